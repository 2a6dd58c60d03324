package net

import (
	"context"
	"errors"
	stdnet "net"
	"net/netip"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// confine ties the socket to the interface itself, so that it outlives a change of address.
func confine(listener *stdnet.ListenConfig, _ *hostPort, to Interface) error {
	listener.Control = func(_, _ string, raw syscall.RawConn) error { return bindToDevice(raw, to) }
	return nil
}

func bindToDevice(raw syscall.RawConn, to Interface) (bindErr error) {
	err := raw.Control(func(fd uintptr) { bindErr = unix.BindToDevice(int(fd), to.Name) })
	return errors.Join(err, bindErr)
}

// join uses the oldest socket options: emulators such as qemu lack the one that x/net uses.
func (l *lane) join() error {
	raw, err := l.shared.SyscallConn()
	if err != nil {
		return err
	}
	group, index := l.group.Addr(), l.on.system.Index
	controlErr := raw.Control(func(fd uintptr) {
		if own := slices.IndexFunc(l.on.Addrs, netip.Addr.Is4); l.is4() && own >= 0 {
			err = unix.SetsockoptIPMreq(int(fd), unix.IPPROTO_IP, unix.IP_ADD_MEMBERSHIP, &unix.IPMreq{Multiaddr: group.As4(), Interface: l.on.Addrs[own].As4()})
		} else {
			err = unix.SetsockoptIPv6Mreq(int(fd), unix.IPPROTO_IPV6, unix.IPV6_JOIN_GROUP, &unix.IPv6Mreq{Multiaddr: group.As16(), Interface: uint32(index)})
		}
	})
	return errors.Join(controlErr, err)
}

// watchInterfaces calls changed once it is watching, and then whenever an
// interface or address may have changed. In between it sleeps.
func watchInterfaces(ctx context.Context, changed func()) {
	events, err := subscribe()
	changed()
	if err == nil {
		context.AfterFunc(ctx, func() { _ = events.Close() })
		// The contents don't matter, nor does an overflow: the caller looks at everything anew.
		for event := make([]byte, 1); err == nil || errors.Is(err, unix.ENOBUFS); changed() {
			_, err = events.Read(event)
		}
	}
	pollInterfaces(ctx, changed)
}

func subscribe() (*os.File, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_ROUTE)
	if err != nil {
		return nil, err
	}
	if err := unix.Bind(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK, Groups: unix.RTMGRP_LINK | unix.RTMGRP_IPV4_IFADDR | unix.RTMGRP_IPV6_IFADDR}); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), "netlink"), nil
}
