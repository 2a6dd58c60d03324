package net

import (
	stdnet "net"
	"net/netip"
	"testing"
	"time"

	"github.com/grandcat/zeroconf"
	"github.com/miekg/dns"

	"pawnterm/internal/testkit/netns"
)

func loopbackLane(t *testing.T, packets chan<- packet) *lane {
	lo, err := findInterface("lo")
	must(t, err)
	lanes, err := openLanes(t.Context(), lo, []netip.Addr{loopback}, packets)
	must(t, err)
	t.Cleanup(func() { closeLanes(lanes) })
	return lanes[0]
}

// The first release announces and browses with zeroconf alone.
func TestZeroconfSeesUsAndIsSeen(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	l, d := loopbackLane(t, nil), announced(t, Presence{Name: "ada", Key: ada.Public(), Port: 1})
	seen := watch(t, d.Browse)
	server, err := zeroconf.RegisterProxy("b-1", "_pawnterm._udp", "local.", 2, "b", []string{"127.0.0.1"}, lobby(0).txt(), []stdnet.Interface{l.on.system})
	must(t, err)
	eventually(t, "it is seen", func() bool { return len(seen()) == 1 && seen()[0].Addrs[0] == "127.0.0.1:2" })
	eventually(t, "we are seen", func() (found bool) {
		entries, err := browseAloud(t.Context(), service, l)
		must(t, err)
		for entry := range entries {
			found = found || entry.Instance == d.instance && entry.Port == 1 && len(entry.AddrIPv4) == 1
		}
		return found
	})
	server.Shutdown()
	eventually(t, "it is gone", func() bool { return len(seen()) == 0 })
}

func TestRecordsAreMulticastAtMostOnceASecond(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	packets := make(chan packet, 1000)
	l, start, p := loopbackLane(t, packets), time.Now(), Presence{Name: "ada", Key: ada.Public(), Port: 1}
	d := announced(t, p)
	for answers := 0; answers < 3; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("no answers came")
		}
		p.Playing = !p.Playing
		d.Announce(p)
		l.multicast(l.shared, question(dns.TypePTR, dns.ClassINET, service))
		for range len(packets) {
			if (<-packets).Response {
				answers++
			}
		}
	}
	if took := time.Since(start); took < 2*time.Second {
		t.Errorf("three multicasts within %v", took)
	}
}
