package net

import (
	"context"
	"fmt"
	stdnet "net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// An Interface is a network interface of this machine.
type Interface struct {
	Name      string
	Up        bool // and connected
	Loopback  bool
	Multicast bool
	Addrs     []netip.Addr // IPv4 only, as discovery is

	system stdnet.Interface
}

// Interfaces lists this machine's interfaces.
func Interfaces() ([]Interface, error) {
	all, err := stdnet.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("list the network interfaces: %w", err)
	}
	list := make([]Interface, len(all))
	for i, system := range all {
		list[i] = Interface{
			Name:      system.Name,
			Up:        system.Flags&stdnet.FlagUp != 0 && system.Flags&stdnet.FlagRunning != 0,
			Loopback:  system.Flags&stdnet.FlagLoopback != 0,
			Multicast: system.Flags&stdnet.FlagMulticast != 0,
			system:    system,
		}
		addrs, _ := system.Addrs() // one that has just vanished has none
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().Is4() {
				list[i].Addrs = append(list[i].Addrs, prefix.Addr())
			}
		}
	}
	return list, nil
}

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

// A reach is where a device speaks mDNS, and the addresses that it gives there.
type reach struct {
	interfaces []stdnet.Interface
	addrs      []string
}

func (r reach) equal(other reach) bool {
	sameIndex := func(a, b stdnet.Interface) bool { return a.Index == b.Index }
	return slices.Equal(r.addrs, other.addrs) && slices.EqualFunc(r.interfaces, other.interfaces, sameIndex)
}

// Usable gives the addresses on which a device so configured can be reached through this interface.
func (i Interface) Usable(config DiscoveryConfig) []string {
	if !i.Up || config.Interface != "" && config.Interface != i.Name {
		return nil
	}
	var addrs []string
	only, bound := listenIP(config.Listen)
	for _, addr := range i.Addrs {
		if !bound || addr == only {
			addrs = append(addrs, addr.String())
		}
	}
	return addrs
}

// reachOf always takes in the loopback interface, over which two programs on one machine
// meet when there is no network, but gives its address only for lack of any other.
func reachOf(all []Interface, config DiscoveryConfig) reach {
	var r reach
	var local []string
	for _, candidate := range all {
		if !candidate.Up || !candidate.Multicast && !candidate.Loopback {
			continue
		}
		addrs := candidate.Usable(config)
		if candidate.Loopback {
			local = addrs
		} else {
			r.addrs = append(r.addrs, addrs...)
		}
		if candidate.Loopback || len(addrs) > 0 {
			r.interfaces = append(r.interfaces, candidate.system)
		}
	}
	if len(r.addrs) == 0 {
		r.addrs = local
	}
	r.addrs = r.addrs[:min(len(r.addrs), maxAddrs)]
	return r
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
