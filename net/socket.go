package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
)

// A socket counts a packet that can't be sent as lost. quic-go would end the
// connection, although an interface that is down may be back in a moment.
type socket struct {
	*stdnet.UDPConn
	unsent *atomic.Pointer[unsentPacket] // the latest
}

// An unsentPacket is one that the system would not send.
type unsentPacket struct {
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
		s.unsent.Store(&unsentPacket{addrPortOf(to).Addr(), time.Now(), err})
	}
}

// explainSilence is the error for targets that have not answered since then.
func (s socket) explainSilence(targets []netip.AddrPort, since time.Time) error {
	r := s.unsent.Load()
	if r != nil && !r.at.Before(since) && slices.ContainsFunc(targets, func(t netip.AddrPort) bool { return t.Addr() == r.to }) {
		return fmt.Errorf("%w to %s: %w", ErrNotSent, r.to, sendError(r.err))
	}
	if runtime.GOOS == "darwin" {
		return fmt.Errorf("%w; if nobody does, %w", ErrNoAnswer, errLocalNetwork)
	}
	return ErrNoAnswer
}

func openSocket(config Config) (socket, error) {
	conn, err := bind(config.Addr, config.Interface, func(with *stdnet.ListenConfig, addr string) (stdnet.PacketConn, error) {
		conn, err := with.ListenPacket(context.Background(), "udp", addr)
		if err != nil {
			err = fmt.Errorf("%w; give --listen an address of this machine and a free port, or leave it out", err)
		}
		return conn, err
	})
	if err != nil {
		return socket{}, err
	}
	udp, _ := conn.(*stdnet.UDPConn)
	return socket{udp, new(atomic.Pointer[unsentPacket])}, nil
}

// bind listens as a setting says, on any free port if it names none and the usual one is taken.
func bind[T any](setting, iface string, listen func(*stdnet.ListenConfig, string) (T, error)) (bound T, err error) {
	addr, err := parseListen(setting)
	if err != nil {
		return bound, err
	}
	var with stdnet.ListenConfig
	if iface != "" {
		chosen, err := findInterface(iface)
		ip, named := listenIP(setting)
		switch {
		case err != nil || ip.IsLoopback(): // which is confined already
		case named && !slices.ContainsFunc(chosen.Addrs, func(own netip.Addr) bool { return own.WithZone("") == ip.WithZone("") }):
			err = fmt.Errorf("%s is not an address of the interface %s; change or leave out one of the two settings", ip, iface)
		default:
			err = confine(&with, &addr, chosen)
		}
		if err != nil {
			return bound, err
		}
	}
	bound, err = listen(&with, addr.String())
	if err != nil && !addr.portGiven {
		return listen(&with, stdnet.JoinHostPort(addr.host, "0"))
	}
	return bound, err
}
