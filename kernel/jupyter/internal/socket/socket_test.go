package socket

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

const handshake = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER"

// recorded is a connection whose peer has said all that it will.
type recorded struct {
	net.Conn
	said io.Reader
}

func (r recorded) Read(p []byte) (int, error)     { return r.said.Read(p) }
func (recorded) Write(p []byte) (int, error)      { return len(p), nil }
func (recorded) Close() error                     { return nil }
func (recorded) SetWriteDeadline(time.Time) error { return nil }

// messagesIn returns each message of a connection, with "|" between its frames.
func messagesIn(wire string) (messages []string) {
	newServer(nil, zmq4.Router).attend(recorded{said: strings.NewReader(wire)}, func(p *peer) {
		if p.handshake() != nil {
			return
		}
		for frames, ok := p.receive(); ok; frames, ok = p.receive() {
			messages = append(messages, string(bytes.Join(frames, []byte("|"))))
		}
	})
	return messages
}

func TestFraming(t *testing.T) {
	for _, test := range []struct{ name, wire, want string }{
		{"short and long frames", "\x01\x01a\x02\x00\x00\x00\x00\x00\x00\x00\x02bc\x00\x00\x00\x01d", "a|bc,,d"},
		{"a PING is skipped", "\x00\x01a\x04\x07\x04PING\x00\x00\x00\x01b", "a,b"},
		{"too many frames", "\x00\x01a" + strings.Repeat("\x01\x00", maxMessageFrames) + "\x00\x00", "a"},
		{"the limit is for each message", strings.Repeat("\x00\x00", maxMessageFrames+1), strings.Repeat(",", maxMessageFrames)},
	} {
		if got := strings.Join(messagesIn(handshake+test.wire), ","); got != test.want {
			t.Errorf("%s: got %.40q, want %.40q", test.name, got, test.want)
		}
	}
}

func FuzzConnection(f *testing.F) {
	f.Add(handshake + "\x01\x01a\x00\x01b")
	f.Add(handshake + "\x02\x00\x00\x01\x00\x00\x00\x00\x00")
	f.Add(handshake[:greetingBytes] + "\x04\x08\x05READY\x01S")
	f.Fuzz(func(t *testing.T, wire string) {
		if got := strings.Join(messagesIn(wire), ""); len(got) > len(wire) {
			t.Errorf("%d bytes of messages came from %d", len(got), len(wire))
		}
	})
}

func TestAFullQueueDropsItsOldestWholeMessages(t *testing.T) {
	q, megabytes := newQueue(), make([]byte, 2<<20)
	q.offer = func([]byte) int { return 3 }
	q.put([]byte("halfway"))
	for i := range 250 {
		megabytes[i] = byte(i)
		q.put(megabytes[i:][:1<<20])
	}
	kept := q.take(nil)
	if string(kept[0]) != "fway" || len(kept) != maxQueuedBytes>>20+2 || kept[len(kept)-1][0] != 249 {
		t.Errorf("kept %d messages, from %.9q to number %d", len(kept), kept[0], kept[len(kept)-1][0])
	}
}

func TestEncodedMessagesReadBack(t *testing.T) {
	short, long := strings.Repeat("a", 255), strings.Repeat("b", 256)
	got := messagesIn(handshake + string(encode(Frames{[]byte(short), nil, []byte(long)}, Frames{nil})))
	if want := short + "||" + long + ","; strings.Join(got, ",") != want {
		t.Errorf("got %q", got)
	}
}
