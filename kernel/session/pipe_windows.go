package session

import (
	"bytes"
	"crypto/rand"
	"os"
)

// marker, written to a pipe, shows when all before it has been read.
var marker = []byte("\xff" + rand.Text())

// pipe hands what is written to it to a function. Windows cannot read one
// without waiting, so one goroutine does all the reading.
type pipe struct {
	writer  *os.File
	drained chan struct{}
}

func openPipe(receive func([]byte)) (*pipe, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{writer: writer, drained: make(chan struct{}, 1)}
	go p.watch(reader, receive)
	return p, nil
}

// drain returns when all that has been written so far has been received.
func (p *pipe) drain() {
	_, _ = p.writer.Write(marker) // if the pipe is closed, so is drained
	<-p.drained
}

func (p *pipe) watch(reader *os.File, receive func([]byte)) {
	defer close(p.drained)
	defer func() { _ = reader.Close() }()
	buffer := make([]byte, 64<<10)
	for held := 0; ; {
		n, err := reader.Read(buffer[held:])
		text := buffer[:held+n]
		for {
			before, after, found := bytes.Cut(text, marker)
			if !found {
				break
			}
			receive(before)
			p.drained <- struct{}{}
			text = after
		}
		// Hold back what may be the start of a marker.
		whole := len(text)
		if i := bytes.LastIndexByte(text, marker[0]); i >= 0 && err == nil && bytes.HasPrefix(marker, text[i:]) {
			whole = i
		}
		receive(text[:whole])
		held = copy(buffer, text[whole:])
		if err != nil {
			return
		}
	}
}
