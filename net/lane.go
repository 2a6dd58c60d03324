package net

import (
	"cmp"
	"context"
	"fmt"
	stdnet "net"
	"net/netip"
	"slices"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

const mdnsPort = 5353

var (
	group4 = netip.MustParseAddrPort("224.0.0.251:5353")
	group6 = netip.MustParseAddrPort("[ff02::fb]:5353")
)

// A lane is mDNS on one interface in one IP version. It has sockets of its
// own because Windows can't choose the interface of a single packet.
type lane struct {
	on    Interface
	group netip.AddrPort
	// shared is on port 5353. Other programs have that port too, and only one of them gets
	// the unicast that is sent to it. So unicast goes to direct, whose port is ours alone.
	shared, direct *stdnet.UDPConn
	tied           bool  // the system gives the sockets only what arrives on the interface
	err            error // of the latest multicast

	announced, announceAt time.Time // when our records were last multicast, and when they will be; zero for never
}

// A packet is a DNS message as it arrived.
type packet struct {
	dns.Msg
	from   netip.AddrPort
	lane   *lane
	socket *stdnet.UDPConn
}

// openLanes opens a lane for each IP version among addrs, and delivers their packets until ctx ends.
// It fails only if none opens. The caller closes them.
func openLanes(ctx context.Context, on Interface, addrs []netip.Addr, packets chan<- packet) (lanes []*lane, err error) {
	for _, group := range []netip.AddrPort{group4, group6} {
		is4 := group == group4
		wanted := slices.ContainsFunc(addrs, func(ip netip.Addr) bool { return ip.Is4() == is4 })
		if on.Loopback && !is4 || !on.Loopback && !wanted {
			continue
		}
		l := &lane{on: on, group: netip.AddrPortFrom(group.Addr().WithZone(on.Name), mdnsPort)}
		if err = l.open(); err != nil {
			l.close()
			continue
		}
		go l.receive(ctx, l.shared, packets)
		go l.receive(ctx, l.direct, packets)
		lanes = append(lanes, l)
	}
	if len(lanes) == 0 {
		return nil, fmt.Errorf("listen for mDNS on %s: %w", on.Name, err)
	}
	return lanes, nil
}

func (l *lane) is4() bool { return l.group.Addr().Is4() }

func (l *lane) open() (err error) {
	network := "udp6"
	if l.is4() {
		network = "udp4"
	}
	// Given a group, Go binds every address and shares the port.
	if l.shared, err = stdnet.ListenUDP(network, stdnet.UDPAddrFromAddrPort(l.group)); err != nil {
		return err
	}
	if l.direct, err = stdnet.ListenUDP(network, nil); err != nil {
		return err
	}
	return cmp.Or(l.configure(l.shared), l.configure(l.direct), l.join())
}

// multicastOptions are those that both IP versions have.
type multicastOptions interface {
	JoinGroup(*stdnet.Interface, stdnet.Addr) error
	SetMulticastInterface(*stdnet.Interface) error
}

func (l *lane) options(conn *stdnet.UDPConn) (options multicastOptions, setHops func(int) error) {
	if l.is4() {
		c := ipv4.NewPacketConn(conn)
		return c, c.SetMulticastTTL
	}
	c := ipv6.NewPacketConn(conn)
	return c, c.SetMulticastHopLimit
}

func (l *lane) configure(conn *stdnet.UDPConn) error {
	_ = conn.SetReadBuffer(1 << 20) // a whole hall answers at once; a smaller buffer only costs another question
	options, setHops := l.options(conn)
	raw, err := conn.SyscallConn()
	if l.tied = err == nil && bindToDevice(raw, l.on) == nil; !l.tied {
		err = options.SetMulticastInterface(&l.on.system)
	}
	return cmp.Or(err, setHops(255))
}

func (l *lane) close() {
	for _, conn := range []*stdnet.UDPConn{l.shared, l.direct} {
		if conn != nil {
			_ = conn.Close()
		}
	}
}

func (l *lane) receive(ctx context.Context, socket *stdnet.UDPConn, packets chan<- packet) {
	for buffer := make([]byte, maxPacket); ctx.Err() == nil; {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if l.on.Loopback && (l.tied || from.Addr().IsUnspecified()) { // Linux borrows the source of a multicast on lo
			from = netip.AddrPortFrom(loopback, from.Port())
		}
		p := packet{from: from, lane: l, socket: socket}
		if err != nil || !l.tied && !l.on.onLink(from.Addr()) || p.Unpack(slices.Clone(buffer[:n])) != nil {
			continue
		}
		select {
		case packets <- p:
		case <-ctx.Done():
		}
	}
}

func (l *lane) multicast(socket *stdnet.UDPConn, m *dns.Msg) {
	if l.err = send(socket, m, l.group); l.err != nil {
		l.err = fmt.Errorf("send mDNS on %s: %w", l.on.Name, sendError(l.err))
	}
}

// unicast goes only to a neighbour, so a forged source can't aim it at a stranger.
func (l *lane) unicast(socket *stdnet.UDPConn, m *dns.Msg, to netip.AddrPort) {
	if l.on.onLink(to.Addr()) {
		_ = send(socket, m, to) // one absent neighbour says nothing of the lane
	}
}

func send(socket *stdnet.UDPConn, m *dns.Msg, to netip.AddrPort) error {
	m.Compress = true
	wire, err := m.Pack()
	if err == nil {
		_, err = socket.WriteToUDPAddrPort(wire, to)
	}
	return err
}

func closeLanes(lanes []*lane) {
	for _, l := range lanes {
		l.close()
	}
}

// failure is why no lane can send, or nil if one can.
func failure(lanes []*lane) error {
	if slices.ContainsFunc(lanes, func(l *lane) bool { return l.err == nil }) {
		return nil
	}
	return lanes[0].err
}
