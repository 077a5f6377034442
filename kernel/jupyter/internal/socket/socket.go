// Package socket provides the three listening ZeroMQ sockets that a kernel needs.
//
// zmq4 does the handshake and the reading, but its own sockets are not used: they
// shake hands and write to all peers in one goroutine, so one silent peer stops
// the rest; they drop what is published before a subscription and what is queued
// at Close; and they allocate whatever size a peer announces.
package socket

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTimeout = 30 * time.Second
	// linger is how long Close waits for a peer to take its last messages.
	linger      = time.Second
	acceptRetry = 20 * time.Millisecond
)

// Frames is one multipart message.
type Frames = [][]byte

// server gives each connection to a listener a goroutine of its own.
type server struct {
	listener net.Listener
	kind     zmq4.SocketType
	ctx      context.Context
	cancel   context.CancelFunc
	active   sync.WaitGroup
}

func newServer(listener net.Listener, kind zmq4.SocketType) *server {
	s := &server{listener: listener, kind: kind}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

func (s *server) start(serve func(*peer)) {
	s.active.Go(func() {
		for {
			conn, err := s.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil { // such as a cell holding every file descriptor
				time.Sleep(acceptRetry)
				continue
			}
			s.active.Go(func() { s.attend(conn, serve) })
		}
	})
}

func (s *server) attend(conn net.Conn, serve func(*peer)) {
	p := &peer{server: s, link: newLink(conn), outbox: newQueue()}
	stop := context.AfterFunc(s.ctx, func() { _ = conn.SetReadDeadline(time.Now()) })
	defer func() {
		_ = recover() // zmq4 indexes past the end of a malformed handshake
		stop()
		p.outbox.close()
		_ = conn.SetWriteDeadline(time.Now().Add(linger))
		p.writing.Wait()
		_ = conn.Close()
	}()
	serve(p)
}

// Close delivers what is queued and ends every connection.
func (s *server) Close() error {
	err := s.listener.Close()
	s.cancel()
	s.active.Wait()
	return err
}

// peer is one connection. A peer that does not read delays nobody else.
type peer struct {
	server  *server
	link    *link
	conn    *zmq4.Conn
	outbox  *queue
	writing sync.WaitGroup
}

func (p *peer) handshake() (err error) {
	timeout := time.AfterFunc(handshakeTimeout, func() { _ = p.link.Close() })
	defer timeout.Stop()
	p.conn, err = zmq4.Open(p.link, null.Security(), p.server.kind, nil, true, nil)
	return err
}

// receive returns the next message, or false when the connection has ended.
func (p *peer) receive() (Frames, bool) {
	msg, err := p.conn.RecvMsg()
	return msg.Frames, err == nil
}

// startWriting sends the outbox, with one system call for all that is waiting.
func (p *peer) startWriting() {
	p.writing.Go(func() {
		for batch := p.outbox.take(p.link.offer); batch != nil; batch = p.outbox.take(p.link.offer) {
			if _, err := (*net.Buffers)(&batch).WriteTo(p.link.Conn); err != nil {
				_ = p.link.Close()
				return
			}
		}
	})
}
