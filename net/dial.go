package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"strings"
	"time"

	"github.com/quic-go/quic-go"

	"pawnterm/keys"
)

// Dial opens a link to host[:port]. A nil want takes any device; otherwise another device's
// answer is a *WrongKeyError. ctx bounds only the dial. The handler is told of the link
// from another goroutine, possibly before Dial returns.
func (e *Endpoint) Dial(ctx context.Context, addr string, want *keys.Public) (Link, error) {
	return e.DialAny(ctx, []string{addr}, want)
}

// DialAny dials all the addresses of one device at once, and opens one link, to the first that answers.
func (e *Endpoint) DialAny(ctx context.Context, addrs []string, want *keys.Public) (Link, error) {
	targets, err := e.scope.lookUpAll(ctx, addrs)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	conn, err := e.race(ctx, targets, want)
	if errors.Is(err, ErrNoAnswer) {
		err = e.socket.explainSilence(targets, began)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", strings.Join(addrs, ", "), err)
	}
	s, err := conn.OpenStream()
	if err != nil {
		_ = conn.CloseWithError(0, "no stream could be opened")
		return nil, fmt.Errorf("open a stream to %s: %w", conn.RemoteAddr(), inPlainWords(err))
	}
	return e.start(conn, s, true)
}

// race returns the first connection made, or else the most telling error.
func (e *Endpoint) race(ctx context.Context, targets []netip.AddrPort, want *keys.Public) (*quic.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	winner, failures, over := make(chan *quic.Conn), make(chan error, len(targets)), make(chan struct{})
	defer close(over)
	for _, target := range targets {
		go func() {
			conn, err := e.connect(ctx, target, want)
			if err != nil {
				failures <- err
				return
			}
			select {
			case winner <- conn:
			case <-over:
				_ = conn.CloseWithError(0, "another address answered first")
			}
		}()
	}
	cause := ErrNoAnswer
	for range targets {
		select {
		case conn := <-winner:
			return conn, nil
		case err := <-failures:
			if errors.Is(cause, ErrNoAnswer) {
				cause = err
			}
		}
	}
	return nil, cause
}

func (e *Endpoint) connect(ctx context.Context, target netip.AddrPort, want *keys.Public) (*quic.Conn, error) {
	remote := stdnet.UDPAddrFromAddrPort(target)
	// Without a route, fail at once and not after a timeout. This sends nothing.
	route, err := stdnet.DialUDP("udp", nil, remote)
	if err != nil {
		return nil, fmt.Errorf("%w to %s: %w", ErrNotSent, target.Addr(), sendError(err))
	}
	_ = route.Close()
	config, err := e.tlsConfig(want)
	if err != nil {
		return nil, err
	}
	conn, err := e.transport.Dial(ctx, remote, config, quicConfig(-1))
	return conn, inPlainWords(err)
}
