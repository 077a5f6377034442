//go:build !windows

package session

import (
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// readRest lets short writes gather in the pipe, where each would wake the reader.
	readRest, shortRead = time.Millisecond, 4 << 10
	// maxPipeBytes is the most that the system holds in a pipe.
	maxPipeBytes = 1 << 20
)

// pipe hands what is written to it to a function. It is no os.Pipe, where
// every write would wake the runtime's poller.
type pipe struct {
	writer  *os.File
	receive func([]byte)

	mu     sync.Mutex
	reader int // -1 once every writer has closed
	buffer [64 << 10]byte
}

func openPipe(receive func([]byte)) (*pipe, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		return nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	if err := syscall.SetNonblock(ends[0], true); err != nil {
		return nil, err
	}
	p := &pipe{writer: os.NewFile(uintptr(ends[1]), "|1"), receive: receive, reader: ends[0]}
	go p.watch()
	return p, nil
}

// drain returns when all that has been written so far has been received.
func (p *pipe) drain() {
	for range maxPipeBytes / len(p.buffer) { // a goroutine may go on writing for ever
		if p.read() < len(p.buffer) {
			return
		}
	}
}

func (p *pipe) watch() {
	readable := []unix.PollFd{{Fd: int32(p.reader), Events: unix.POLLIN}}
	for {
		_, _ = unix.Poll(readable, -1) // after a signal, the read finds nothing
		n := p.read()
		if n == 0 {
			break
		}
		if n < shortRead {
			time.Sleep(readRest)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = syscall.Close(p.reader)
	p.reader = -1
}

// read does not wait. It returns -1 if the pipe is empty, and 0 at its end.
func (p *pipe) read() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	n, err := syscall.Read(p.reader, p.buffer[:])
	if err != nil {
		return -1
	}
	p.receive(p.buffer[:n])
	return n
}
