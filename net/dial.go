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

// DialAny dials a ws:// address, or every host[:port] of one device at once, and opens one link, to the first
// that answers. A nil want takes any device; otherwise another device's answer is a *WrongKeyError. ctx bounds
// only the dial. The handler is told of the link from another goroutine, possibly before DialAny returns.
func (e *Endpoint) DialAny(ctx context.Context, addrs []string, want *keys.Public) (Link, error) {
	if len(addrs) == 1 && IsWebSocket(addrs[0]) {
		return e.dialWebSocket(ctx, addrs[0], want)
	}
	return e.dial(ctx, addrs, func(ctx context.Context, target netip.AddrPort) (*quic.Conn, error) {
		return e.connect(ctx, target, want)
	})
}

func (e *Endpoint) dial(ctx context.Context, addrs []string, connect func(context.Context, netip.AddrPort) (*quic.Conn, error)) (Link, error) {
	targets, err := e.scope.lookUpAll(ctx, addrs)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	var attempts []attempt
	for _, target := range targets {
		attempts = append(attempts, func(ctx context.Context) (*quic.Conn, error) {
			if err := checkRoute(target); err != nil {
				return nil, err
			}
			return connect(ctx, target)
		})
	}
	conn, err := race(ctx, attempts...)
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

type attempt func(context.Context) (*quic.Conn, error)

// race returns the first connection made, or else the most telling error.
func race(ctx context.Context, attempts ...attempt) (*quic.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	winner, failures, over := make(chan *quic.Conn), make(chan error, len(attempts)), make(chan struct{})
	defer close(over)
	for _, connect := range attempts {
		go func() {
			conn, err := connect(ctx)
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
	for range attempts {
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

// checkRoute lets a dial with no route fail at once, not after a timeout. It sends nothing.
func checkRoute(target netip.AddrPort) error {
	route, err := stdnet.DialUDP("udp", nil, stdnet.UDPAddrFromAddrPort(target))
	if err != nil {
		return fmt.Errorf("%w to %s: %w", ErrNotSent, target.Addr(), sendError(err))
	}
	return route.Close()
}

func (e *Endpoint) connect(ctx context.Context, target netip.AddrPort, want *keys.Public) (*quic.Conn, error) {
	config, err := e.tlsConfig(want)
	if err != nil {
		return nil, err
	}
	conn, err := e.transport.Dial(ctx, stdnet.UDPAddrFromAddrPort(target), config, quicConfig(-1))
	return conn, inPlainWords(err)
}
