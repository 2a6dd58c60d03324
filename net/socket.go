package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"strconv"
	"syscall"
)

// A socket counts a packet that can't be sent as lost. quic-go would end the
// connection, although an interface that is down may be back in a moment.
type socket struct{ *stdnet.UDPConn }

func (s socket) WriteTo(packet []byte, to stdnet.Addr) (int, error) {
	_, _ = s.UDPConn.WriteTo(packet, to)
	return len(packet), nil
}

func (s socket) WriteMsgUDP(packet, control []byte, to *stdnet.UDPAddr) (int, int, error) {
	// EIO is how quic-go learns that a card can't split packets for it.
	if _, _, err := s.UDPConn.WriteMsgUDP(packet, control, to); errors.Is(err, syscall.EIO) {
		return 0, 0, err
	}
	return len(packet), len(control), nil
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
	return socket{udp}, nil
}
