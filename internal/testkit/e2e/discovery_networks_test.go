//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/keys"
)

// peersSeenBy gives each line of `peers` as a name and its addresses.
func peersSeenBy(h *playHome, flags ...string) (peers []string) {
	h.Helper()
	for line := range bytes.Lines(h.output(nil, append([]string{"peers", "--json"}, flags...)...)) {
		var peer struct {
			Name  string
			Addrs []string
		}
		h.must(json.Unmarshal(line, &peer))
		peers = append(peers, peer.Name+" "+strings.Join(peer.Addrs, " "))
	}
	return peers
}

// wantPeers gives a busy machine several tries.
func wantPeers(h *playHome, want ...string) {
	h.Helper()
	var got []string
	for range 10 {
		if got = peersSeenBy(h); slices.Equal(got, want) {
			return
		}
	}
	h.Fatalf("%s sees %q, want %q", h.name, got, want)
}

func TestDiscoveryWithOnlyIPv6(t *testing.T) {
	t.Parallel()
	for _, peer := range []string{"bo", "[fe80::2%lan0]:7300", "[fe80::2]:7300"} {
		t.Run(peer, func(t *testing.T) {
			t.Parallel()
			lan := netns.ForTest(t, 2)
			ada, bo := playHomeOn(t, "ada", lan.Hosts[0]), playHomeOn(t, "bo", lan.Hosts[1])
			ada.must(lan.OnlyIPv6())
			if bo.network = []string{"--listen", "[fe80::2%lan0]:7300"}; peer != "bo" {
				ada.network = []string{"--no-discovery"} // so that only the stored address resumes the game
			}
			g := playBetween(ada, bo, peer)
			g.move(playOpera[:2]...)
			wantWords(t, string(ada.output(nil, "doctor", peer)), "bo answers at [fe80::2%lan0]:7300")
			g.white.kill()
			g.resume(g.white)
			g.mate()
		})
	}
}

func TestDiscoveryIsConfined(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--interface", "wire0"}, {"--listen", "10.88.0.1"}} {
		t.Run(flags[0], func(t *testing.T) {
			t.Parallel()
			hosts := netns.ForTest(t, 3).Hosts
			ada, wired, outsider := playHomeOn(t, "ada", hosts[0]), playHomeOn(t, "bo", hosts[1]), playHomeOn(t, "cy", hosts[2])
			ada.must(hosts[0].Wire(hosts[1]))
			other, err := hosts[0].Tap(netns.Interface) // another program on ada's machine listens for mDNS on the LAN
			ada.must(err)
			defer other.Close()
			start := time.Now()
			ada.network = flags
			ada.play().addr()
			wired.network = []string{"--interface", "wire0"}
			wantPeers(wired, "ada 10.88.0.1:7296")
			lan, err := hosts[2].Tap(netns.Interface)
			ada.must(err)
			defer lan.Close()
			wantPeers(ada, "ada 10.88.0.1:7296")
			if total, _ := lan.Since(start); total > 0 {
				t.Errorf("%d packets reached the LAN", total)
			}
			outsider.play().addr()
			if seen := slices.Concat(peersSeenBy(outsider), peersSeenBy(ada)); !slices.Equal(seen, []string{"cy 10.77.0.3:7296", "ada 10.88.0.1:7296"}) {
				t.Errorf("the two sides see %q", seen)
			}
		})
	}
}

// Such a firewall stops the unicast answers.
func TestDiscoveryBehindAFirewallThatAdmitsOnlyItsPorts(t *testing.T) {
	t.Parallel()
	hosts := netns.ForTest(t, 2).Hosts
	ada, bo := playHomeOn(t, "ada", hosts[0]), playHomeOn(t, "bo", hosts[1])
	ada.must(errors.Join(hosts[0].AdmitOnly(5353, 7296), hosts[1].AdmitOnly(5353, 7296)))
	bo.play().addr()
	time.Sleep(5 * time.Second) // bo's first announcements pass
	if seen := peersSeenBy(ada, "--wait", "3s"); !slices.Equal(seen, []string{"bo 10.77.0.2:7296"}) {
		t.Errorf("ada sees %q", seen)
	}
	onlooker := onlookerOn(t, hosts[0])
	onlooker.hear("came bo.")
	time.Sleep(10 * time.Second)
	if strings.Contains(onlooker.transcript(), "went") {
		t.Error("bo was dropped")
	}
}

func TestDiscoveryWithAvahiAndALocalName(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "avahi-publish")
	hosts := netns.ForTest(t, 2).Hosts
	ada, bo := playHomeOn(t, "ada", hosts[0]), playHomeOn(t, "bo", hosts[1])
	key := keys.FromSeed([32]byte{1}).Public()
	avahi := hosts[1].Isolated(netns.Avahi("bo") + fmt.Sprintf("avahi-publish -s 'Cy at home' _pawnterm._udp 9 v=1 name=cy key=%x", key[:]))
	ada.must(avahi.Start())
	defer func() { _, _ = avahi.Process.Kill(), avahi.Wait() }()
	wantPeers(ada, "cy 10.77.0.2:9")
	bo.network = []string{"--no-discovery"}
	run := ada.run
	ada.run = func(program string, args ...string) *exec.Cmd { // with the resolver of a build without cgo
		return run("env", append([]string{"GODEBUG=netdns=go", program}, args...)...)
	}
	playBetween(ada, bo, "Bo.local").move("e4")
}

func TestARefusedSendIsReported(t *testing.T) {
	t.Parallel()
	host := netns.ForTest(t, 2).Hosts[0]
	ada := playHomeOn(t, "ada", host)
	ada.must(host.Blackout())
	ada.start("peers").wantExit(1, "send mDNS on lan0", "firewall on this machine")
	doctor := ada.start("doctor", "10.77.0.2")
	doctor.hear("send mDNS on lan0")
	doctor.hear("can't send to 10.77.0.2")
}

func TestAnAddressOffTheChosenInterfaceIsRefusedUnlessItIsLoopback(t *testing.T) {
	t.Parallel()
	hosts := netns.ForTest(t, 2).Hosts
	ada, bo := playHomeOn(t, "ada", hosts[0]), playHomeOn(t, "bo", hosts[0])
	ada.must(hosts[0].Wire(hosts[1]))
	ada.network = []string{"--interface", "wire0", "--listen", "127.0.0.1:0"}
	local := ada.play()
	bo.play(local.addr())
	local.await("challenge")
	ada.network = []string{"--interface", "wire0", "--listen", "10.77.0.1"}
	ada.play().wantExit(1, "10.77.0.1 is not an address of the interface wire0")
}
