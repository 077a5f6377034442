package socket

import "sync"

// maxQueuedBytes bounds the memory held for a peer that has stopped reading.
const maxQueuedBytes = 128 << 20

// queue holds the encoded messages that wait for one peer. Past its limit the oldest go.
type queue struct {
	mu       sync.Mutex
	changed  sync.Cond
	messages [][]byte
	bytes    int
	closed   bool
	// offer is set while the writer is idle. It sends what it can without
	// waiting, which is quicker than waking the writer.
	offer func([]byte) (sent int)
	begun []byte // the rest of such a message, which must not be dropped
}

func newQueue() *queue {
	q := &queue{}
	q.changed.L = &q.mu
	return q
}

// put reports false if the peer has gone.
func (q *queue) put(message []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return false
	}
	if q.offer != nil {
		if sent := q.offer(message); sent < len(message) {
			q.begun, q.offer = message[sent:], nil
			q.changed.Signal()
		}
		return true
	}
	for len(q.messages) > 0 && q.bytes > maxQueuedBytes {
		q.bytes -= len(q.messages[0])
		q.messages[0], q.messages = nil, q.messages[1:]
	}
	q.messages, q.bytes = append(q.messages, message), q.bytes+len(message)
	return true
}

// take waits for messages and returns them all, or nil once closed and empty.
// While it waits, new ones go to offer first.
func (q *queue) take(offer func([]byte) (sent int)) [][]byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.messages) == 0 && q.begun == nil && !q.closed {
		q.offer = offer
		q.changed.Wait()
	}
	batch := q.messages
	if q.begun != nil {
		batch = append([][]byte{q.begun}, batch...)
	}
	q.messages, q.bytes, q.begun, q.offer = nil, 0, nil, nil
	return batch
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
}
