package doctor

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"pawnterm/net"
)

const diskSamples = 15

// checkInterfaces also returns the interfaces that lead to other machines.
func checkInterfaces(o Options) ([]net.Interface, Finding) {
	f := Finding{Check: "interfaces", Status: Problem}
	all, err := net.Interfaces()
	if err != nil {
		f.Detail, f.Next = printable(err), "Run pawnterm outside any sandbox that hides the network."
		return nil, f
	}
	var usable []net.Interface
	var described []string
	for _, i := range all {
		if addrs := i.Usable(o.scope()); len(addrs) > 0 && !i.Loopback {
			usable = append(usable, i)
			described = append(described, i.Name+" "+strings.Trim(fmt.Sprint(addrs), "[]"))
		}
	}
	switch {
	case net.IsLoopback(o.Listen):
		f.Status, f.Detail = OK, "loopback only, as the listen setting asks; other machines can't connect"
	case len(usable) > 0:
		f.Status, f.Detail = OK, strings.Join(described, ", ")
	case o.Interface != "":
		f.Detail = fmt.Sprintf("%q is not a connected network interface with a usable address", o.Interface)
		f.Next = "Connect it, or leave out --interface."
	default:
		f.Status, f.Detail = Warning, "no connected interface has a usable address, so the lobby shows only this machine"
		f.Next = "Connect to the Wi-Fi or plug in a cable. If you gave --listen, check its address."
	}
	return usable, f
}

// checkPort returns an endpoint to dial from, or nil.
func checkPort(o Options, h net.Handler) (*net.Endpoint, Finding) {
	f := Finding{Check: "port", Status: OK}
	config := net.Config{Key: o.Key, Addr: o.Listen, Interface: o.Interface}
	endpoint, err := net.Listen(config, h)
	switch {
	case err != nil:
		f.Status, f.Detail = Problem, printable(err)
		f.Next = "If another pawnterm holds the port, all is well. Otherwise change --listen or --interface."
	case o.Listen == "" && endpoint.Port() != net.DefaultPort:
		f.Status, f.Detail = Warning, fmt.Sprintf("UDP port %d is taken, so a free one is used", net.DefaultPort)
		f.Next = "If another pawnterm holds it, all is well. To be dialed by address, fix a port with --listen."
	default:
		f.Detail = "can listen on UDP " + net.Reachable(endpoint.Addr(), o.Interface)
	}
	if err != nil && o.Peer != "" {
		// The peer can still be checked from another port.
		if config.Addr = ":0"; net.IsLoopback(o.Listen) {
			config.Addr = "127.0.0.1:0"
		}
		endpoint, _ = net.Listen(config, h) // the finding says why if this fails too
	}
	return endpoint, f
}

func checkMulticast(ctx context.Context, o Options, usable []net.Interface) Finding {
	f := Finding{Check: "multicast", Status: Skipped}
	switch {
	case !o.Discovery:
		f.Detail = "discovery is off"
		return f
	case !o.multicasts() || len(usable) == 0:
		f.Detail = "no interface in use leads to another machine"
		return f
	}
	var working, failing []string
	for _, i := range usable {
		if !i.Multicast {
			failing = append(failing, i.Name+": it has no multicast")
		} else if err := net.ProbeMulticast(ctx, i); err != nil {
			failing = append(failing, i.Name+": "+printable(err))
		} else {
			working = append(working, i.Name)
		}
	}
	if len(working) == 0 {
		f.Status, f.Detail = Problem, strings.Join(failing, "; ")
		f.Next = orSystemSetting("Allow UDP port 5353 (mDNS) in this machine's firewall, or play by address: pawnterm play HOST")
		return f
	}
	works := "this machine sends and receives mDNS on " + strings.Join(working, ", ")
	f.Status, f.Detail = OK, strings.Join(append([]string{works}, failing...), "; ")
	return f
}

func judgeSightings(present []net.Sighting, usable []net.Interface, err error) Finding {
	elsewhere := slices.DeleteFunc(slices.Clone(present), func(s net.Sighting) bool { return isLocal(s, usable) })
	f := Finding{Check: "discovery", Status: OK}
	f.Detail = fmt.Sprintf("announcements heard: %d from other machines, %d from this one", len(elsewhere), len(present)-len(elsewhere))
	if err != nil {
		f.Detail = printable(err)
	}
	if len(elsewhere) == 0 {
		f.Status = Warning
		f.Next = orSystemSetting("If pawnterm is running on another machine, multicast does not get from there to here (guest Wi-Fi and VPNs " +
			"often drop it). Play by address, or meet at an arbiter.")
	}
	return f
}

// isLocal needs every address to match: machines often share one, that of a container bridge.
func isLocal(s net.Sighting, usable []net.Interface) bool {
	var own []netip.Addr
	for _, i := range usable {
		own = append(own, i.Addrs...)
	}
	return !slices.ContainsFunc(s.Addrs, func(addr string) bool {
		at, _ := netip.ParseAddrPort(addr)
		return !at.Addr().IsLoopback() && !slices.Contains(own, at.Addr())
	})
}

func checkDisk(o Options) Finding {
	times, err := timeSyncs(o.Dir)
	if err != nil {
		return Finding{Check: "disk", Status: Problem, Detail: printable(err),
			Next: "A move is sent only once it is saved. Free some space, fix the folder's permissions, or choose another with --home."}
	}
	slow := percentile(times, 90)
	f := timed("disk", percentile(times, 50), "to save a move; 9 in 10 take at most "+millis(slow))
	if advice := allowanceAdvice(slow, o.JMin); advice != "" {
		f.Status, f.Next = Warning, advice+", or put --home on a faster disk."
	}
	return f
}

// timeSyncs appends and flushes a page at a time, as the store's log does, and returns the sorted times.
func timeSyncs(dir string) ([]time.Duration, error) {
	file, err := os.CreateTemp(dir, ".doctor-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	page, times := make([]byte, 4096), make([]time.Duration, diskSamples)
	for i := range times {
		start := time.Now()
		if _, err := file.Write(page); err != nil {
			return nil, err
		}
		if err := file.Sync(); err != nil {
			return nil, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times, nil
}
