// Package session runs the Go cells of one notebook. It knows nothing of sockets.
//
// A session takes over the process's standard streams, its default
// logger and its command line, so only one may be open at a time.
package session

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/types"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fnnlab/fnnlab/kernel/cell"
	"github.com/fnnlab/fnnlab/kernel/internal/host"
	"github.com/fnnlab/fnnlab/kernel/nb"
	"github.com/fnnlab/fnnlab/kernel/session/internal/modules"
	"github.com/fnnlab/fnnlab/kernel/session/internal/vm"
)

// maxCellSize is far above a typed cell, and keeps a pasted data file from
// occupying the compiler for minutes.
const maxCellSize = 4 << 20

// Session is the state of one notebook. It implements cell.Interactive.
type Session struct {
	// busy serialises all that uses the machine or the scope.
	busy           sync.Mutex
	machine        *vm.Machine
	scope          scope
	symbols        symbols
	lastImported   map[string]string
	packageMembers map[*types.Package][]types.Object
	cells          sync.Map // *source by name, for quoting lines
	streams        *streams
	input          input
	comms          comms
	modules        modules.Finder
	externals      map[string]external

	contextMu sync.Mutex
	context   context.Context
	cancel    context.CancelFunc

	definedFlags map[string]*flag.Flag

	// The process's own, for Close.
	args  []string
	flags *flag.FlagSet
	stdin *os.File
}

// New returns a session with nothing defined.
func New() (*Session, error) {
	machine, err := vm.New()
	if err != nil {
		return nil, err
	}
	s := &Session{
		machine: machine, scope: newScope(), symbols: symbols{}, lastImported: map[string]string{},
		packageMembers: map[*types.Package][]types.Object{},
		streams:        newStreams(), args: os.Args, flags: flag.CommandLine, stdin: os.Stdin, externals: map[string]external{},
	}
	machine.Override("flag.Parse", s.parseFlags)
	limitMatrices(machine)
	machine.AroundStderr(s.streams.drain)
	machine.Insist(reflect.TypeFor[nb.HTML]().PkgPath() + ".Check")
	host.Attach(s)
	vm.OnOrphanFailure(s.reportLate)
	return s, nil
}

// Close gives the process its standard streams back.
func (s *Session) Close() error {
	s.interrupt()
	host.Attach(nil)
	os.Args, flag.CommandLine, os.Stdin = s.args, s.flags, s.stdin
	s.input.end()
	s.streams.close()
	return s.modules.Close()
}

// Execute runs one cell.
func (s *Session) Execute(ctx context.Context, req cell.Request, out cell.Output) error {
	s.busy.Lock()
	defer s.busy.Unlock()
	if len(req.Code) > maxCellSize {
		return s.compileError(problem{message: fmt.Sprintf("the cell is larger than %d MB; read data from a file instead", maxCellSize>>20)})
	}
	if err := errors.Join(s.streams.begin(out), s.input.open()); err != nil {
		return err
	}
	defer s.streams.end()
	typed := &source{name: fmt.Sprintf("In[%d]", req.Count), text: strings.TrimPrefix(req.Code, "\uFEFF")}
	s.cells.Store(typed.name, typed)
	prepared, err := s.prepare(ctx, typed)
	if err != nil {
		return err
	}
	c, program, own, err := s.compile(ctx, &source{name: typed.name, text: prepared.code.String(), removes: prepared.removed})
	if err != nil {
		return err
	}
	for _, note := range c.commit(program, own) {
		s.streams.note("note: " + note)
	}
	defer c.undoUninitialised()
	if p, lost := c.lostInput(); lost {
		return s.runtimeError(&vm.FatalError{Kind: vm.StaleKind, Message: p.message, Calls: []vm.Call{{Position: p.position}}})
	}
	s.resetFlags(prepared.args)
	if start := time.Now(); prepared.timed {
		defer func() { fmt.Printf("took %v\n", roundDuration(time.Since(start))) }()
	}
	return c.run(ctx, program, own)
}

// roundDuration keeps three digits.
func roundDuration(d time.Duration) time.Duration {
	return d.Round(time.Duration(math.Pow10(len(strconv.Itoa(int(d))) - 3)))
}

func (s *Session) compile(ctx context.Context, source *source) (c *compilation, program *vm.Program, own map[string]*variable, err error) {
	defer func() {
		// The type checker, the SSA builder and ixgo all give up by panicking.
		if cause := recover(); cause != nil {
			err = s.compileError(problem{message: unmark(fmt.Sprintf("the interpreter cannot run %s: %v", source.name, cause))})
		}
	}()
	if c, err = s.check(ctx, source); err != nil {
		return nil, nil, nil, err
	}
	if program, own, err = c.translate(); err != nil {
		err = s.compileError(problem{message: err.Error()})
	}
	return c, program, own, err
}

// Context ends at the next interrupt, so one kept in a variable also serves later cells.
func (s *Session) Context() context.Context {
	s.contextMu.Lock()
	defer s.contextMu.Unlock()
	if s.context == nil {
		s.context, s.cancel = context.WithCancel(context.Background())
	}
	return s.context
}

func (s *Session) interrupt() {
	s.contextMu.Lock()
	defer s.contextMu.Unlock()
	if s.context != nil {
		s.cancel()
		s.context = nil
	}
}
