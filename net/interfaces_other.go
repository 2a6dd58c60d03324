//go:build !linux

package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"syscall"
)

// confine listens on the interface's present address, unless one was given.
func confine(_ *stdnet.ListenConfig, addr *hostPort, to Interface) error {
	if addr.host != "" {
		return nil
	}
	if len(to.Addrs) == 0 {
		return fmt.Errorf("the interface %s has no address; connect it, or choose another", to.Name)
	}
	addr.host = to.Addrs[0].String()
	return nil
}

func bindToDevice(syscall.RawConn, Interface) error { return errors.ErrUnsupported }

func (l *lane) join() error {
	options, _ := l.options(l.shared)
	return options.JoinGroup(&l.on.system, stdnet.UDPAddrFromAddrPort(l.group))
}

// watchInterfaces calls changed at once, and then whenever an interface or address may have changed.
func watchInterfaces(ctx context.Context, changed func()) {
	changed()
	pollInterfaces(ctx, changed)
}
