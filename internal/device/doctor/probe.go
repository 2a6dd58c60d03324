package doctor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	echoes       = 100
	echoInterval = 20 * time.Millisecond
	lastEchoWait = time.Second
	answerWait   = 4 * time.Second
)

var errSilent = errors.New("the peer connects, but does not answer a hello and an echo")

// A probe is the doctor's end of a link: it says hello, and times echoes.
type probe struct {
	cert     protocol.Cert
	answered chan struct{} // closed when the echo on the stream is back
	complete chan struct{} // closed when every datagram echo is back
	closed   chan error

	mu       sync.Mutex
	peerName string
	greeted  bool
	sentAt   map[uint32]time.Time // by token, until answered
	trips    []time.Duration
}

func newProbe(cert protocol.Cert) *probe {
	return &probe{
		cert: cert, answered: make(chan struct{}), complete: make(chan struct{}),
		closed: make(chan error, 1), sentAt: map[uint32]time.Time{},
	}
}

func (p *probe) Opened(link net.Link) {
	if !link.Dialed() {
		link.Close("this is `pawnterm doctor`, which does not play")
		return
	}
	link.Send(
		protocol.EncodeFrame(protocol.HelloFrame{Version: protocol.Version, Cert: p.cert}),
		protocol.EncodeFrame(protocol.EchoFrame{Token: echoes}),
	)
}

func (p *probe) Received(_ net.Link, data []byte, ordered bool) {
	now := time.Now()
	frame, err := protocol.ParseFrame(data)
	if err != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch frame := frame.(type) {
	case protocol.HelloFrame:
		p.peerName = protocol.Printable(frame.Cert.User, protocol.MaxName)
	case protocol.EchoReplyFrame:
		if ordered && !p.greeted {
			p.greeted = true
			close(p.answered)
		}
		if sent, ok := p.sentAt[frame.Token]; ok && !ordered {
			delete(p.sentAt, frame.Token)
			if p.trips = append(p.trips, now.Sub(sent)); len(p.trips) == echoes {
				close(p.complete)
			}
		}
	}
}

func (p *probe) Closed(link net.Link, cause error) {
	if link.Dialed() {
		p.closed <- cause
	}
}

// greeting waits for the peer's hello and first echo, and returns its name.
func (p *probe) greeting(ctx context.Context) (string, error) {
	if err := p.wait(ctx, answerWait, p.answered); err != nil {
		return "", err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.greeted {
		return "", errSilent
	}
	return p.peerName, nil
}

// measure returns the sorted round trips of the echoes that came back. They
// go as datagrams, since the stream would hide a loss by sending again.
func (p *probe) measure(ctx context.Context, link net.Link) ([]time.Duration, error) {
	for token := range uint32(echoes) {
		if err := p.wait(ctx, echoInterval, nil); err != nil {
			return nil, err
		}
		p.mu.Lock()
		p.sentAt[token] = time.Now()
		p.mu.Unlock()
		link.SendUnordered(protocol.EncodeFrame(protocol.EchoFrame{Token: token}))
	}
	err := p.wait(ctx, lastEchoWait, p.complete)
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(slices.Values(p.trips)), err
}

// wait ends with done or after the limit, and fails if the link or ctx ends first.
func (p *probe) wait(ctx context.Context, limit time.Duration, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-time.After(limit):
		return nil
	case cause := <-p.closed:
		return cause
	case <-ctx.Done():
		return ctx.Err()
	}
}
