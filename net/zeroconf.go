package net

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"runtime"
	"strings"
	"time"

	"github.com/grandcat/zeroconf"
	"github.com/miekg/dns"
)

// probeService keeps ProbeMulticast out of the lobbies.
const probeService = "_pawnterm-probe._udp.local."

// ProbeMulticast announces a service of its own on one interface, and waits for a standard DNS-SD browser to
// find it. That shows that this machine lets mDNS out and in there, and says nothing of the network beyond.
func ProbeMulticast(ctx context.Context, on Interface) error {
	ctx, cancel := context.WithCancel(ctx)
	lanes, err := openLanes(ctx, on, on.Addrs, nil)
	defer closeLanes(lanes)
	defer cancel()
	if err != nil {
		return err
	}
	l, id := lanes[0], newInstance()
	entries, err := browseAloud(ctx, probeService, l)
	if err != nil {
		return err
	}
	l.multicast(l.shared, announcement{name: id + "." + probeService, ips: on.Addrs}.message(oneShotTTL))
	err = cmp.Or(l.err, errors.New("this machine does not hear its own multicast"))
	for entry := range entries {
		if entry.Instance == id {
			err = nil
			cancel()
		}
	}
	return err
}

// askAloud asks who is there, for answers by multicast. The lane hears them as it does any announcement.
func askAloud(ctx context.Context, l *lane) {
	if runtime.GOOS == "windows" { // where zeroconf can send only by the default route
		_ = send(l.shared, question(dns.TypePTR, dns.ClassINET, service), l.group)
	} else if entries, err := browseAloud(ctx, service, l); err == nil {
		for range entries { // draining is how the browser gets to close its socket
		}
	}
}

// browseAloud is a standard browse of one second. The caller must drain the entries.
func browseAloud(ctx context.Context, kind string, l *lane) (<-chan *zeroconf.ServiceEntry, error) {
	version := zeroconf.IPType(zeroconf.IPv6)
	if l.is4() {
		version = zeroconf.IPv4
	}
	resolver, err := zeroconf.NewResolver(zeroconf.SelectIPTraffic(version), zeroconf.SelectIfaces([]stdnet.Interface{l.on.system}))
	if err != nil {
		return nil, fmt.Errorf("listen for mDNS: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	time.AfterFunc(time.Second, cancel)
	entries := make(chan *zeroconf.ServiceEntry)
	return entries, resolver.Browse(ctx, strings.TrimSuffix(kind, ".local."), "local.", entries)
}
