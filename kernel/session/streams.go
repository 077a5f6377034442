package session

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/fnnlab/fnnlab/kernel/cell"
)

const (
	// batchDelay keeps a chatty loop far below Jupyter's 1,000 messages a second.
	batchDelay = 25 * time.Millisecond
	// maxTurns bounds the messages of one batch, for the same reason. Past it,
	// the order between the two streams is lost.
	maxTurns = 16
	// Jupyter drops output past 3 MB in 3 s, so a cell that prints more must wait.
	burstBytes  = 2 << 20
	burstWindow = 3 * time.Second
	// maxPrinted is all that one cell can print. A browser shows no more.
	maxPrinted = 8 << 20
)

// streams turns what the process prints into a cell's output. It uses real pipes
// because compiled code and child processes write to os.Stdout too.
type streams struct {
	stdout, stderr *os.File // the process's own
	pipes          []*stream
	draining       sync.Mutex

	mu         sync.Mutex
	out        cell.Output
	batch      []turn
	timer      *time.Timer
	printed    int
	burst      int
	burstStart time.Time
	hurried    chan struct{}
}

type stream struct {
	*pipe
	name       cell.StreamName
	unfinished []byte // the start of a character
}

// turn is what one stream printed before the other took over.
type turn struct {
	name cell.StreamName
	text []byte
}

func newStreams() *streams {
	return &streams{stdout: os.Stdout, stderr: os.Stderr, hurried: make(chan struct{})}
}

// begin sends everything printed from now on to out.
func (s *streams) begin(out cell.Output) error {
	s.mu.Lock()
	s.deliver()
	s.out, s.printed, s.burst, s.hurried = out, 0, 0, make(chan struct{})
	pipes := s.pipes
	s.mu.Unlock()
	// An earlier cell may have closed a stream, or assigned to os.Stdout.
	if pipes == nil || isClosed(pipes[0].writer) || isClosed(pipes[1].writer) {
		pipes = nil
		for _, name := range []cell.StreamName{cell.Stdout, cell.Stderr} {
			p := &stream{name: name}
			var err error
			if p.pipe, err = openPipe(func(text []byte) { s.add(p, text) }); err != nil {
				return fmt.Errorf("capturing the cell's output: %w", err)
			}
			pipes = append(pipes, p)
		}
		s.mu.Lock()
		s.pipes = pipes
		s.mu.Unlock()
		log.SetOutput(pipes[1].writer)
	}
	if os.Stdout != pipes[0].writer || os.Stderr != pipes[1].writer {
		os.Stdout, os.Stderr = pipes[0].writer, pipes[1].writer
	}
	return nil
}

func isClosed(f *os.File) bool {
	raw, err := f.SyscallConn()
	return err != nil || raw.Control(func(uintptr) {}) != nil
}

// end delivers all that has been printed, even half a character.
func (s *streams) end() {
	s.drain()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pipes {
		s.extend(p.name, p.unfinished)
		p.unfinished = nil
	}
	s.deliver()
}

// drain adds all that has been printed so far to the batch.
func (s *streams) drain() {
	s.draining.Lock()
	defer s.draining.Unlock()
	s.mu.Lock()
	pipes := s.pipes
	s.mu.Unlock()
	for _, p := range pipes {
		p.drain()
	}
}

// inOrder calls show after all that has been printed so far has been delivered.
func (s *streams) inOrder(show func(cell.Output)) {
	s.drain()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deliver()
	if s.out != nil {
		show(s.out)
	}
}

func (s *streams) output() cell.Output {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out
}

// note tells the user something on standard error.
func (s *streams) note(text string) {
	s.inOrder(func(out cell.Output) { out.Stream(cell.Stderr, text+"\n") })
}

// hurry stops pacing the current cell, which has been interrupted.
func (s *streams) hurry() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.hurried)
}

func (s *streams) close() {
	s.end()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = nil
	if s.pipes == nil {
		return
	}
	os.Stdout, os.Stderr = s.stdout, s.stderr
	log.SetOutput(s.stderr)
	for _, p := range s.pipes {
		_ = p.writer.Close() // a cell may have closed it already
	}
	s.pipes = nil
}

func (s *streams) add(p *stream, text []byte) {
	s.mu.Lock()
	if len(text) == 0 || s.printed > maxPrinted {
		s.mu.Unlock()
		return
	}
	s.extend(p.name, p.wholeCharacters(text))
	if s.printed += len(text); s.printed > maxPrinted {
		p.unfinished = nil
		s.extend(p.name, fmt.Appendf(nil, "\n[the cell has printed %d MB; the rest of its output is not shown]\n", maxPrinted>>20))
	}
	if s.timer == nil {
		s.timer = time.AfterFunc(batchDelay, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.deliver()
		})
	}
	if s.burst == 0 {
		s.burstStart = time.Now()
	}
	s.burst += len(text)
	full, pause, hurried := s.burst > burstBytes, time.Until(s.burstStart.Add(burstWindow+4*batchDelay)), s.hurried
	if full {
		s.burst = 0
	}
	s.mu.Unlock()
	if full {
		select {
		case <-time.After(pause):
		case <-hurried:
		}
	}
}

// wholeCharacters holds back a character that a read has cut.
func (p *stream) wholeCharacters(text []byte) []byte {
	if len(p.unfinished) > 0 {
		text = append(p.unfinished, text...)
	}
	whole := max(0, len(text)-utf8.UTFMax+1)
	for whole < len(text) && utf8.FullRune(text[whole:]) {
		whole++
	}
	p.unfinished = bytes.Clone(text[whole:])
	return text[:whole]
}

// extend needs mu.
func (s *streams) extend(name cell.StreamName, text []byte) {
	last := len(s.batch) - 1
	switch {
	case len(text) == 0:
	case last >= 0 && s.batch[last].name == name:
		s.batch[last].text = append(s.batch[last].text, text...)
	case len(s.batch) == maxTurns:
		s.batch[last-1].text = append(s.batch[last-1].text, text...)
	default:
		s.batch = append(s.batch, turn{name, bytes.Clone(text)})
	}
}

// deliver needs mu.
func (s *streams) deliver() {
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	for _, t := range s.batch {
		if s.out != nil {
			s.out.Stream(t.name, strings.ToValidUTF8(string(t.text), "\uFFFD"))
		}
	}
	s.batch = nil
}
