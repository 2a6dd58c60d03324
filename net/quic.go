package net

import (
	"errors"
	stdnet "net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"pawnterm/keys"
	"pawnterm/protocol"
)

var (
	// ErrNoAnswer is the cause of a dial or link that timed out.
	ErrNoAnswer  = errors.New("the peer does not answer")
	errRestarted = errors.New("the peer has restarted")
	errRefused   = errors.New("the peer takes no more connections; try again in a moment")
)

func quicConfig(incomingStreams int64) *quic.Config {
	return &quic.Config{
		HandshakeIdleTimeout:           handshakeTimeout,
		MaxIdleTimeout:                 idleTimeout,
		KeepAlivePeriod:                keepAlive,
		MaxIncomingStreams:             incomingStreams,
		MaxIncomingUniStreams:          -1,
		InitialStreamReceiveWindow:     receiveWindow,
		MaxStreamReceiveWindow:         receiveWindow,
		InitialConnectionReceiveWindow: receiveWindow,
		MaxConnectionReceiveWindow:     receiveWindow,
		EnableDatagrams:                true,
		// Frames are small, and the least size fits through any tunnel.
		InitialPacketSize:       1200,
		DisablePathMTUDiscovery: true,
	}
}

// A quicLink is a stream plus the datagrams of its connection.
type quicLink struct {
	*stream
	conn      *quic.Conn
	datagrams *datagramQueue
}

func newQUICLink(conn *quic.Conn, s *quic.Stream, peer keys.Public, dialed bool) *quicLink {
	return &quicLink{
		stream:    newStream(&quicCarrier{conn: conn, stream: s}, lengthPrefixed{}, peer, dialed),
		conn:      conn,
		datagrams: &datagramQueue{timer: time.NewTimer(0)},
	}
}

func (l *quicLink) Addr() string               { return addrPortOf(l.conn.RemoteAddr()).String() }
func (l *quicLink) SendCopies(frame []byte)    { l.datagrams.add(frame, copyDelays[:]...) }
func (l *quicLink) SendUnordered(frame []byte) { l.datagrams.add(frame, 0) }

func (l *quicLink) serve(h Handler) {
	// A datagram that is too large or finds the link gone is one more lost packet.
	go l.datagrams.run(l.conn.Context(), func(frame []byte) { _ = l.conn.SendDatagram(frame) })
	h.Opened(l)
	var unordered sync.WaitGroup
	unordered.Go(func() { l.receiveDatagrams(h) })
	cause := l.receive(l, h)
	unordered.Wait()
	h.Closed(l, cause)
}

func (l *quicLink) receiveDatagrams(h Handler) {
	for {
		frame, err := l.conn.ReceiveDatagram(l.conn.Context())
		if err != nil {
			return
		}
		if len(frame) > 0 && frame[0] != goodbyeType && l.open() {
			h.Received(l, frame, false)
		}
	}
}

// maxDirectBytes bounds what tryWrite may pile up inside quic-go, which only the peer's
// window would otherwise limit. A blocking Write returns once that pile has left.
const maxDirectBytes = 32 << 10

type quicCarrier struct {
	conn   *quic.Conn
	stream *quic.Stream
	direct atomic.Int64 // bytes offered to tryWrite since the last Write
}

func (c *quicCarrier) Read(p []byte) (int, error) {
	n, err := c.stream.Read(p)
	return n, inPlainWords(err)
}

func (c *quicCarrier) Write(p []byte) (int, error) {
	defer c.direct.Store(0)
	return c.stream.Write(p)
}

func (c *quicCarrier) tryWrite(p []byte) bool {
	return c.direct.Add(int64(len(p))) <= maxDirectBytes && c.stream.TryWriteAll(p) == nil
}

// hangUp repeats the reason, in case the goodbye frame is stuck behind unread ones.
func (c *quicCarrier) hangUp(cause error) {
	reason := cause.Error()
	if closed, ok := errors.AsType[*ClosedError](cause); ok {
		reason = closed.Reason
	}
	_ = c.conn.CloseWithError(0, reason)
}

// inPlainWords replaces quic-go's errors, some of which quote the peer.
func inPlainWords(err error) error {
	if wrong, ok := errors.AsType[*WrongKeyError](err); ok {
		return wrong
	}
	if closed, ok := errors.AsType[*quic.ApplicationError](err); ok && closed.Remote {
		return closedByPeer(closed.ErrorMessage)
	}
	if _, ok := errors.AsType[*quic.StatelessResetError](err); ok {
		return errRestarted
	}
	if failed, ok := errors.AsType[*quic.TransportError](err); ok {
		if failed.ErrorCode == quic.ConnectionRefused {
			return errRefused
		}
		return errors.New("the QUIC connection failed: " + protocol.Printable(failed.Error(), maxReasonCells))
	}
	if timeout, ok := errors.AsType[stdnet.Error](err); ok && timeout.Timeout() {
		return ErrNoAnswer
	}
	return err
}
