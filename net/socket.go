package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
)

// A socket counts a packet that can't be sent as lost. quic-go would end the
// connection, although an interface that is down may be back in a moment.
type socket struct {
	*stdnet.UDPConn
	refused *atomic.Pointer[refusal] // the latest
}

// A refusal is a packet that the system would not send.
type refusal struct {
	to  netip.Addr
	at  time.Time
	err error
}

func (s socket) WriteTo(packet []byte, to stdnet.Addr) (int, error) {
	_, err := s.UDPConn.WriteTo(packet, to)
	s.note(to, err)
	return len(packet), nil
}

func (s socket) WriteMsgUDP(packet, control []byte, to *stdnet.UDPAddr) (int, int, error) {
	_, _, err := s.UDPConn.WriteMsgUDP(packet, control, to)
	if errors.Is(err, syscall.EIO) { // how quic-go learns that a card can't split packets for it
		return 0, 0, err
	}
	s.note(to, err)
	return len(packet), len(control), nil
}

func (s socket) note(to stdnet.Addr, err error) {
	if err != nil {
		s.refused.Store(&refusal{addrPortOf(to).Addr(), time.Now(), err})
	}
}

// explainSilence is the error for targets that have not answered since then.
func (s socket) explainSilence(targets []netip.AddrPort, since time.Time) error {
	r := s.refused.Load()
	if r != nil && !r.at.Before(since) && slices.ContainsFunc(targets, func(t netip.AddrPort) bool { return t.Addr() == r.to }) {
		return fmt.Errorf("%w to %s: %w", ErrNotSent, r.to, sendError(r.err))
	}
	if runtime.GOOS == "darwin" {
		return fmt.Errorf("%w; if nobody does, %w", ErrNoAnswer, errLocalNetwork)
	}
	return ErrNoAnswer
}

func openSocket(config Config) (socket, error) {
	addr, err := parseListen(config.Addr)
	if err != nil {
		return socket{}, err
	}
	var listener stdnet.ListenConfig
	if config.Interface != "" {
		chosen, err := findInterface(config.Interface)
		if err != nil {
			return socket{}, err
		}
		if err := confine(&listener, &addr, chosen); err != nil {
			return socket{}, err
		}
	}
	listen := func(port Port) (stdnet.PacketConn, error) {
		return listener.ListenPacket(context.Background(), "udp", stdnet.JoinHostPort(addr.host, strconv.Itoa(int(port))))
	}
	conn, err := listen(addr.port)
	if err != nil && !addr.portGiven {
		conn, err = listen(0)
	}
	if err != nil {
		return socket{}, fmt.Errorf("%w; give --listen an address of this machine and a free port, or leave it out", err)
	}
	udp, _ := conn.(*stdnet.UDPConn)
	return socket{udp, new(atomic.Pointer[refusal])}, nil
}
