package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	protocolVersion = "5.4"
	delimiter       = "<IDS|MSG>"
	emptyObject     = "{}"
)

var errSignature = errors.New("its signature is wrong")

// object is the content of a message that we send.
type object = map[string]any

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// message is a message that we received.
type message struct {
	kind    string
	route   [][]byte // what proxies put before the delimiter
	header  []byte   // goes back, untouched, as the parent of every answer
	content []byte
}

// codec signs, checks and frames messages.
type codec struct {
	key     []byte
	macs    sync.Pool // of keyed hashes, which are slow to make
	session string
	sent    atomic.Int64
}

func newCodec(scheme, key string) (*codec, error) {
	hashes := map[string]func() hash.Hash{"hmac-sha256": sha256.New, "hmac-sha384": sha512.New384, "hmac-sha512": sha512.New}
	if key != "" && hashes[scheme] == nil {
		return nil, fmt.Errorf("the signature scheme %q is not hmac-sha256, hmac-sha384 or hmac-sha512", scheme)
	}
	c := &codec{key: []byte(key), session: rand.Text()}
	c.macs.New = func() any { return hmac.New(hashes[scheme], c.key) }
	return c, nil
}

func (c *codec) sign(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := c.macs.Get().(hash.Hash)
	defer c.macs.Put(mac)
	mac.Reset()
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (c *codec) decode(frames [][]byte) (message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return message{}, errors.New("it lacks the delimiter or one of the five frames after it")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if len(c.key) > 0 && !hmac.Equal(signature, c.sign(parts)) {
		return message{}, errSignature
	}
	var h struct {
		Type string `json:"msg_type"`
	}
	if err := json.Unmarshal(parts[0], &h); err != nil {
		return message{}, fmt.Errorf("its header is malformed: %w", err)
	}
	if h.Type == "" {
		return message{}, errors.New("its header has no msg_type")
	}
	return message{kind: h.Type, route: frames[:at], header: parts[0], content: parts[3]}, nil
}

// encode frames a message of the given kind that answers the header parent.
func (c *codec) encode(route [][]byte, parent []byte, kind string, content, metadata object) ([][]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // it would swell every figure
	if err := encoder.Encode(content); err != nil {
		return nil, err
	}
	head, err := json.Marshal(header{
		ID: c.session + "_" + strconv.FormatInt(c.sent.Add(1), 10), Type: kind, Session: c.session,
		Username: "kernel", Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), Version: protocolVersion,
	})
	extra, extraErr := json.Marshal(orEmpty(metadata))
	parts := [][]byte{head, parent, extra, body.Bytes()}
	return slices.Concat(route, [][]byte{[]byte(delimiter), c.sign(parts)}, parts), errors.Join(err, extraErr)
}
