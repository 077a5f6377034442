package socket

import (
	"bufio"
	"encoding/binary"
	"errors"
	"math"
	"net"
)

// The limits of one incoming message. A peer that passes them is disconnected.
const (
	maxMessageBytes  = 256 << 20
	maxMessageFrames = 1 << 16
)

// The layout of ZMTP 3.0 (ZeroMQ RFC 23).
const (
	greetingBytes = 64
	flagMore      = 1
	flagLong      = 2
	flagCommand   = 4
)

var errTooLarge = errors.New("the message is too large")

// link buffers a connection for zmq4, and checks each frame's header before
// zmq4 acts on it.
type link struct {
	net.Conn
	in *bufio.Reader

	unread        int // bytes before the next header
	bytes, frames int // of the current message
	greeted       bool
}

func newLink(conn net.Conn) *link {
	return &link{Conn: conn, in: bufio.NewReaderSize(conn, 16<<10), unread: greetingBytes}
}

// encode lays messages out for the wire.
func encode(messages ...Frames) []byte {
	const longHeader = 9
	size := 0
	for _, frames := range messages {
		for _, frame := range frames {
			size += longHeader + len(frame)
		}
	}
	wire := make([]byte, 0, size)
	for _, frames := range messages {
		for i, frame := range frames {
			flags := byte(flagMore)
			if i == len(frames)-1 {
				flags = 0
			}
			if len(frame) > math.MaxUint8 {
				wire = binary.BigEndian.AppendUint64(append(wire, flags|flagLong), uint64(len(frame)))
			} else {
				wire = append(wire, flags, byte(len(frame)))
			}
			wire = append(wire, frame...)
		}
	}
	return wire
}

func (l *link) Read(p []byte) (int, error) {
	for l.unread == 0 {
		if err := l.checkHeader(); err != nil {
			return 0, err
		}
	}
	n, err := l.in.Read(p[:min(len(p), l.unread)])
	l.unread -= n
	return n, err
}

func (l *link) checkHeader() error {
	header, err := l.in.Peek(2)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		if header, err = l.in.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	if size > uint64(maxMessageBytes-l.bytes) || l.frames == maxMessageFrames {
		return errTooLarge
	}
	if flags&flagCommand != 0 && l.greeted {
		// ZMTP 3.0 has no command after the handshake, and zmq4 would answer a
		// PING in the middle of a message that is being written.
		_, err := l.in.Discard(len(header) + int(size))
		return err
	}
	l.greeted, l.unread = true, len(header)+int(size)
	l.bytes, l.frames = l.bytes+int(size), l.frames+1
	if flags&flagMore == 0 {
		l.bytes, l.frames = 0, 0
	}
	return nil
}
