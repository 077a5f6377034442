package socket

import (
	"net"
	"sync"

	"github.com/go-zeromq/zmq4"
)

// Publisher is a PUB socket that loses nothing to a slow joiner: a peer gets
// all that follows its connection, and what nobody heard waits for the next
// subscriber. Topics are left to the subscribers, which filter for themselves.
type Publisher struct {
	*server
	mu         sync.Mutex
	subscribed map[*peer]bool // false until the subscription arrives
	unheard    *queue
}

// NewPublisher starts accepting subscribers.
func NewPublisher(listener net.Listener) *Publisher {
	pub := &Publisher{server: newServer(listener, zmq4.Pub), subscribed: map[*peer]bool{}, unheard: newQueue()}
	pub.start(pub.serve)
	return pub
}

// Publish sends messages to every peer, in one write. It never waits for one.
func (pub *Publisher) Publish(messages ...Frames) {
	wire := encode(messages...)
	pub.mu.Lock()
	defer pub.mu.Unlock()
	for p := range pub.subscribed {
		p.outbox.put(wire)
	}
	if !pub.heard() {
		pub.unheard.put(wire)
	}
}

func (pub *Publisher) heard() bool {
	for _, subscribed := range pub.subscribed {
		if subscribed {
			return true
		}
	}
	return false
}

func (pub *Publisher) serve(p *peer) {
	pub.mu.Lock()
	pub.subscribed[p] = false
	pub.mu.Unlock()
	defer func() {
		pub.mu.Lock()
		defer pub.mu.Unlock()
		delete(pub.subscribed, p)
	}()
	if p.handshake() != nil {
		return
	}
	// All that a subscriber sends is subscriptions.
	if _, ok := p.receive(); !ok {
		return
	}
	pub.mu.Lock()
	if !pub.heard() {
		p.outbox, pub.unheard = pub.unheard, newQueue()
	}
	pub.subscribed[p] = true
	pub.mu.Unlock()
	p.startWriting()
	for ok := true; ok; {
		_, ok = p.receive()
	}
}
