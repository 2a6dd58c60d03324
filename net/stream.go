package net

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"pawnterm/keys"
	"pawnterm/protocol"
)

var (
	errHungUp    = errors.New("the peer hung up without a goodbye")
	errQueueFull = errors.New("too many frames were left unread")
)

// A carrier is the byte stream under a link.
type carrier interface {
	io.ReadWriter
	// tryWrite takes all of the bytes without blocking, or none.
	tryWrite([]byte) bool
	// hangUp ends the stream, and with it any Read or Write.
	hangUp(cause error)
}

// A stream is the ordered half of every kind of link, and on its own a Link without datagrams.
type stream struct {
	peer    keys.Public
	dialed  bool
	addr    string // see Link.Addr
	carrier carrier
	framing framing
	reader  *bufio.Reader
	hungUp  sync.Once
	// backlogs has a place for each link of an endpoint that may queue much. Nil means no such limit.
	backlogs chan struct{}

	mu       sync.Mutex
	queue    []byte
	draining bool  // a goroutine is writing the queue out
	backlog  bool  // it holds a place in backlogs
	cause    error // the first reason to end; once set, no frame is sent or delivered
}

func newStream(c carrier, f framing, peer keys.Public, dialed bool) *stream {
	return &stream{peer: peer, dialed: dialed, carrier: c, framing: f, reader: bufio.NewReaderSize(c, maxLine)}
}

func (s *stream) PeerKey() keys.Public { return s.peer }
func (s *stream) Dialed() bool         { return s.dialed }
func (s *stream) Addr() string         { return s.addr }
func (s *stream) SendCopies([]byte)    {}
func (s *stream) SendUnordered([]byte) {}

func (s *stream) Send(frames ...[]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cause != nil {
		return
	}
	for _, frame := range frames {
		if len(frame) > protocol.MaxFrame {
			s.sayGoodbye(oversized(len(frame)), "")
			return
		}
		s.queue = s.framing.appendFrame(s.queue, frame)
	}
	if !s.queueFits() {
		s.cause = errQueueFull
		s.abortAfter(0, errQueueFull)
		return
	}
	s.flush()
}

// queueFits takes a place in backlogs when the queue needs one. The caller holds mu.
func (s *stream) queueFits() bool {
	if s.backlogs != nil && !s.backlog && len(s.queue) > backlogBytes {
		select {
		case s.backlogs <- struct{}{}:
			s.backlog = true
		default:
			return false
		}
	}
	return len(s.queue) <= maxQueuedBytes
}

// dropQueue gives up the queue and its place in backlogs. The caller holds mu.
func (s *stream) dropQueue() {
	if s.queue = nil; s.backlog {
		s.backlog = false
		<-s.backlogs
	}
}

func (s *stream) Close(reason string) {
	reason = protocol.Printable(reason, maxReasonCells)
	s.end(&ClosedError{Reason: reason}, reason)
}

func (s *stream) end(cause error, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cause == nil {
		s.sayGoodbye(cause, reason)
	}
}

// sayGoodbye leaves the hanging up to the peer, since QUIC drops whatever is
// unread when a connection closes. The caller holds mu.
func (s *stream) sayGoodbye(cause error, reason string) {
	s.cause = cause
	goodbye := append([]byte{goodbyeType}, reason...)
	s.queue = s.framing.appendFrame(s.queue, goodbye[:min(len(goodbye), protocol.MaxFrame)])
	s.flush()
	s.abortAfter(closeLinger, cause)
}

// flush writes from the caller's goroutine when it can. The caller holds mu.
func (s *stream) flush() {
	switch {
	case s.draining:
	case s.carrier.tryWrite(s.queue):
		s.queue = s.queue[:0]
	default:
		s.draining = true
		go s.drain()
	}
}

func (s *stream) drain() {
	defer s.abortOnPanic()
	for batch := s.takeQueue(); len(batch) > 0; batch = s.takeQueue() {
		if _, err := s.carrier.Write(batch); err != nil {
			// The reader may still have frames to deliver, and usually learns a better cause.
			s.abortAfter(closeLinger, errHungUp)
			return
		}
	}
}

func (s *stream) takeQueue() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := s.queue
	if s.queue, s.draining = nil, len(batch) > 0; !s.draining {
		s.dropQueue()
	}
	return batch
}

// abort hangs up now, and returns the first cause that the link had to end.
func (s *stream) abort(cause error) error {
	s.mu.Lock()
	if s.cause == nil {
		s.cause = cause
	}
	cause = s.cause
	s.dropQueue()
	s.mu.Unlock()
	s.hungUp.Do(func() { s.carrier.hangUp(cause) })
	return cause
}

func (s *stream) abortAfter(delay time.Duration, cause error) {
	time.AfterFunc(delay, func() { _ = s.abort(cause) })
}

// awaitSent returns when the queue is written out, or after patience.
func (s *stream) awaitSent(patience time.Duration) {
	draining := func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.draining
	}
	for deadline := time.Now().Add(patience); draining() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func (s *stream) open() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cause == nil
}

// serve runs a link that has no datagrams.
func (s *stream) serve(h Handler) {
	defer func() { h.Closed(s, s.abort(errHungUp)) }() // abort returns the earlier cause
	defer s.abortOnPanic()
	h.Opened(s)
	_ = s.receive(s, h)
}

// abortOnPanic must be deferred directly. It ends one link, not a process that may hold many users' links.
func (s *stream) abortOnPanic() {
	if cause := recover(); cause != nil {
		_ = s.abort(fmt.Errorf("panic: %v", cause))
	}
}

// receive delivers ordered frames as link's until the stream ends, and returns why it did.
func (s *stream) receive(link Link, h Handler) error {
	for {
		frame, err := nextFrame(s.framing, s.reader)
		if broken, ok := errors.AsType[framingError](err); ok {
			s.end(broken, broken.Error())
			_, _ = io.Copy(io.Discard, s.reader) // until the peer has read why, or closeLinger
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return s.abort(errHungUp)
		case err != nil:
			return s.abort(err)
		case frame[0] == goodbyeType:
			return s.abort(closedByPeer(string(frame[1:])))
		case s.open():
			h.Received(link, frame, true)
		}
	}
}

func closedByPeer(reason string) error {
	return &ClosedError{ByPeer: true, Reason: protocol.Printable(reason, maxReasonCells)}
}

// plainCarrier is a carrier whose every write may block.
type plainCarrier struct {
	io.Reader
	io.Writer
	close func()
}

func (plainCarrier) tryWrite([]byte) bool { return false }
func (c plainCarrier) hangUp(error)       { c.close() }
