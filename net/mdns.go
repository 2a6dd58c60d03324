package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"time"

	"github.com/grandcat/zeroconf"
)

// probeService keeps ProbeMulticast out of the lobbies.
const probeService = "_pawnterm-probe._udp"

// ProbeMulticast asks for a service of its own on one interface, and waits for the answer. That
// shows that this machine lets mDNS in and out there, and says nothing of the network beyond.
func ProbeMulticast(ctx context.Context, on Interface) error {
	if len(on.Addrs) == 0 {
		return errNoInterface
	}
	name, where := newInstance(), reach{[]stdnet.Interface{on.system}, []string{on.Addrs[0].String()}}
	server, err := register(name, probeService, DefaultPort, []string{"v=" + txtVersion}, where)
	if err != nil {
		return err
	}
	defer server.Shutdown()
	time.Sleep(registrationSettle)
	ctx, cancel := context.WithTimeout(ctx, browseRound)
	entries, err := query(ctx, probeService, where)
	defer drain(entries)
	defer cancel()
	if err != nil {
		return err
	}
	for entry := range entries {
		if entry.Instance == name {
			return nil
		}
	}
	return errors.New("this machine does not hear its own multicast")
}

// register gives explicit addresses: zeroconf finds none on Windows, or on a host with only lo.
func register(name, service string, port Port, txt []string, where reach) (*zeroconf.Server, error) {
	server, err := zeroconf.RegisterProxy(name, service, domain, int(port), "pawnterm-"+name, where.addrs, txt, where.interfaces)
	if err != nil {
		return nil, fmt.Errorf("announce by mDNS: %w", err)
	}
	return server, nil
}

// query asks for a service. The caller must drain the answers, or the resolver never closes its socket.
func query(ctx context.Context, question string, where reach) (<-chan *zeroconf.ServiceEntry, error) {
	entries := make(chan *zeroconf.ServiceEntry, 16)
	resolver, err := zeroconf.NewResolver(zeroconf.SelectIPTraffic(zeroconf.IPv4), zeroconf.SelectIfaces(where.interfaces))
	if err == nil {
		err = resolver.Browse(ctx, question, domain, entries)
	}
	if err != nil {
		return nil, fmt.Errorf("listen for mDNS: %w", err)
	}
	return entries, nil
}

func drain(entries <-chan *zeroconf.ServiceEntry) {
	for open := entries != nil; open; {
		_, open = <-entries
	}
}
