package net

import (
	"cmp"
	"context"
	"fmt"
	stdnet "net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Interface is a network interface of this machine.
type Interface struct {
	Name      string
	Up        bool // and connected
	Loopback  bool
	Multicast bool
	Addrs     []netip.Addr // IPv4 first, and link-local IPv6, with its zone, last

	subnets []netip.Prefix
	system  stdnet.Interface
}

// Interfaces lists this machine's interfaces.
func Interfaces() ([]Interface, error) {
	all, err := stdnet.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("list the network interfaces: %w", err)
	}
	list := make([]Interface, len(all))
	for n, system := range all {
		i := Interface{
			Name:      system.Name,
			Up:        system.Flags&stdnet.FlagUp != 0 && system.Flags&stdnet.FlagRunning != 0,
			Loopback:  system.Flags&stdnet.FlagLoopback != 0,
			Multicast: system.Flags&stdnet.FlagMulticast != 0,
			system:    system,
		}
		addrs, _ := system.Addrs() // one that has just vanished has none
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
				i.Addrs, i.subnets = append(i.Addrs, i.zoned(prefix.Addr())), append(i.subnets, prefix)
			}
		}
		slices.SortStableFunc(i.Addrs, func(a, b netip.Addr) int { return rank(a) - rank(b) })
		list[n] = i
	}
	return list, nil
}

// rank is lower for an address that more machines can reach.
func rank(ip netip.Addr) int {
	r := 0
	for _, worse := range []bool{ip.IsLoopback(), ip.IsLinkLocalUnicast(), ip.Is6()} {
		if r *= 2; worse {
			r++
		}
	}
	return r
}

func needsZone(ip netip.Addr) bool { return ip.Is6() && ip.IsLinkLocalUnicast() }

func (i Interface) zoned(ip netip.Addr) netip.Addr {
	if needsZone(ip) {
		return ip.WithZone(i.Name)
	}
	return ip
}

// onLink reports whether ip is a neighbour on this interface.
func (i Interface) onLink(ip netip.Addr) bool {
	return ip.Zone() == i.Name || slices.ContainsFunc(i.subnets, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (i Interface) tunnel() bool { return i.system.Flags&stdnet.FlagPointToPoint != 0 }

func findInterface(name string) (Interface, error) {
	all, err := Interfaces()
	if err != nil {
		return Interface{}, err
	}
	var names []string
	for _, candidate := range all {
		if candidate.Name == name {
			return candidate, nil
		}
		names = append(names, candidate.Name)
	}
	return Interface{}, fmt.Errorf("there is no network interface %q; this machine has %s", name, strings.Join(names, ", "))
}

// Usable gives the addresses on which a device so configured can be reached through this interface.
func (i Interface) Usable(config DiscoveryConfig) []netip.Addr {
	if !i.Up || config.Interface != "" && config.Interface != i.Name {
		return nil
	}
	only, bound := listenIP(config.Listen)
	return slices.DeleteFunc(slices.Clone(i.Addrs), func(addr netip.Addr) bool {
		return bound && addr != only && addr.WithZone(strconv.Itoa(i.system.Index)) != only
	})
}

// Reachable turns a listener's ip:port into one that somebody on another machine can type.
// iface, if set, is the only interface that the listener uses.
func Reachable(bound, iface string) string {
	addr, err := netip.ParseAddrPort(bound)
	if err != nil {
		return bound
	}
	ip := addr.Addr()
	if ip.IsUnspecified() {
		all, _ := Interfaces() // without them, loopback is all that is known to work
		ip = likeliest(all, iface, defaultSource())
	}
	// A zone names an interface of this machine, and means nothing on another.
	return netip.AddrPortFrom(ip.WithZone(""), addr.Port()).String()
}

// likeliest prefers the interface of the default route to the bridges of virtual machines, and both to a VPN.
func likeliest(all []Interface, iface string, routed netip.Addr) netip.Addr {
	all = slices.DeleteFunc(all, func(i Interface) bool { return len(i.Usable(DiscoveryConfig{Interface: iface})) == 0 })
	if len(all) == 0 {
		return loopback
	}
	detour := func(i Interface) int {
		switch {
		case i.tunnel():
			return 2
		case slices.Contains(i.Addrs, routed):
			return 0
		}
		return 1
	}
	return slices.MinFunc(all, func(a, b Interface) int {
		return cmp.Or(rank(a.Addrs[0])-rank(b.Addrs[0]), detour(a)-detour(b))
	}).Addrs[0]
}

// defaultSource is this machine's address on the default route, if it has one. Nothing is sent.
func defaultSource() netip.Addr {
	route, err := stdnet.Dial("udp4", "192.0.2.1:9")
	if err != nil {
		return netip.Addr{}
	}
	defer route.Close()
	return addrPortOf(route.LocalAddr()).Addr()
}

// pollInterfaces stands in where the system does not report changes.
func pollInterfaces(ctx context.Context, changed func()) {
	for tick := time.Tick(2 * time.Second); ; changed() {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
