package net

import (
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pawnterm/internal/testkit/netns"
)

func announced(t *testing.T, p Presence) *Discovery {
	d := NewDiscovery(DiscoveryConfig{})
	t.Cleanup(d.Close)
	d.Announce(p)
	return d
}

func TestProgramsOnAMachineWithOnlyLoopbackMeet(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	first := announced(t, Presence{Name: "ada", Key: ada.Public(), Port: 1})
	players, all := watch(t, first.Browse), watch(t, first.BrowseAll)
	twin := Presence{Name: "ada", Key: ada.Public(), Port: 2}
	second := announced(t, twin)
	announced(t, Presence{Name: "hall", Key: bo.Public(), Port: 3, Arbiter: true})
	eventually(t, "both are seen", func() bool { return len(all()) == 2 && len(players()) > 0 })
	if want := []Sighting{{second.instance, twin, []string{"127.0.0.1:2"}}}; !slices.EqualFunc(players(), want, Sighting.equal) {
		t.Fatalf("the players are %v", players())
	}
	for i := range 20 {
		twin.Playing, twin.Public = i%2 == 1, i == 19
		second.Announce(twin)
	}
	eventually(t, "the change is seen", func() bool { return len(players()) == 1 && players()[0].Presence == twin })
	announced(t, twin).Close()
	if first.Close(); first.Err() != nil {
		t.Error(first.Err())
	}
}

func TestResolveByName(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	for port, name := range []string{1: "Ada", 2: "bo", 3: "bo", 4: "127.0.0.1:9"}[1:] {
		announced(t, Presence{Name: name, Key: testKey(byte(port + 1)).Public(), Port: Port(port + 1)})
	}
	d := NewDiscovery(DiscoveryConfig{})
	everyone := watch(t, d.Browse)
	eventually(t, "all are announced", func() bool { return len(everyone()) == 4 })

	target, err := Resolve(t.Context(), d, " ADA ")
	if err != nil || *target.Key != ada.Public() || target.Addrs[0] != "127.0.0.1:1" {
		t.Errorf("got %v, %v", target, err)
	}
	if target, err = Resolve(t.Context(), d, "127.0.0.1:9"); err != nil || target.Addrs[0] != "127.0.0.1:9" {
		t.Errorf("a name captured an address: %v, %v", target, err)
	}
	_, err = Resolve(t.Context(), d, "bo")
	mentions(t, err, `several devices call themselves "bo"`)
	_, err = Resolve(t.Context(), d, "no one")
	mentions(t, err, "the players here are 127.0.0.1:9, Ada, bo, bo")
	if _, err = Resolve(t.Context(), nil, "no one"); !errors.Is(err, ErrNotFound) {
		t.Error(err)
	}
}

func TestLookUpAddresses(t *testing.T) {
	for peer, want := range map[string]string{
		"10.1.2.3": "10.1.2.3:7296", "10.1.2.3:80": "10.1.2.3:80", ":80": "127.0.0.1:80", "0.0.0.0:80": "127.0.0.1:80",
		"fd00::1": "[fd00::1]:7296", "[fd00::1]": "[fd00::1]:7296", "[fe80::1%lan0]:80": "[fe80::1%lan0]:80",
		"10.1.2.3:chess": "is not a number", "10.1.2.3:": "is not a number", "10.1.2.3:0": "can't be dialed",
	} {
		targets, err := DiscoveryConfig{}.lookUpAll(t.Context(), []string{peer})
		if got := fmt.Sprint(targets, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", peer, got, want)
		}
	}
}

func card(name string, flags stdnet.Flags, addrs ...string) Interface {
	i := Interface{Name: name, Up: name != "unplugged", Loopback: name == "lo", Multicast: flags&stdnet.FlagMulticast != 0}
	i.system = stdnet.Interface{Index: len(name), Flags: flags}
	for _, addr := range addrs {
		i.Addrs = append(i.Addrs, i.zoned(netip.MustParseAddr(addr)))
	}
	return i
}

func laptop() []Interface {
	return []Interface{
		card("lo", 0, "127.0.0.1", "::1"), card("vpn", stdnet.FlagPointToPoint, "10.3.0.2"), card("vbox", stdnet.FlagMulticast, "10.1.0.2"),
		card("wlan0", stdnet.FlagMulticast, "10.0.0.2", "fe80::2"), card("unplugged", stdnet.FlagMulticast, "10.2.0.2"),
		card("utun10", stdnet.FlagMulticast|stdnet.FlagPointToPoint, "fe80::9"),
	}
}

func TestReaches(t *testing.T) {
	const everywhere = "vbox[10.1.0.2] wlan0[10.0.0.2 fe80::2%wlan0] lo[127.0.0.1 ::1]"
	for config, want := range map[DiscoveryConfig]string{
		{}:                            everywhere,
		{Listen: "0.0.0.0:1"}:         everywhere,
		{Interface: "vbox"}:           "vbox[10.1.0.2] lo[10.1.0.2]",
		{Listen: "10.0.0.2"}:          "wlan0[10.0.0.2] lo[10.0.0.2]",
		{Listen: "[fe80::2%wlan0]:1"}: "wlan0[fe80::2%wlan0]",
		{Listen: "fe80::2%5"}:         "wlan0[fe80::2%wlan0]",
		{Listen: "localhost:0"}:       "lo[127.0.0.1]",
		{Listen: "[::1]:0"}:           "lo[::1]",
		{Interface: "vpn"}:            "",
	} {
		var got []string
		for _, r := range mdnsInterfacesAmong(laptop(), config) {
			got = append(got, fmt.Sprintf("%s%v", r.on.Name, r.addrs))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v: got %s, want %s", config, got, want)
		}
	}
}

func TestTheAddressToTellAColleague(t *testing.T) {
	for _, c := range []struct{ iface, routed, want string }{
		{"", "10.0.0.2", "10.0.0.2"}, {"", "10.3.0.2", "10.1.0.2"}, {"vpn", "10.0.0.2", "10.3.0.2"}, {"unplugged", "10.0.0.2", "127.0.0.1"},
	} {
		if got := likeliest(laptop(), c.iface, netip.MustParseAddr(c.routed)); got.String() != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if got := Reachable("[fe80::2%wlan0]:7296", ""); got != "[fe80::2]:7296" {
		t.Errorf("got %s", got)
	}
}

func TestARefusedSendNamesTheSetting(t *testing.T) {
	refused := &stdnet.OpError{Op: "write", Err: os.NewSyscallError("sendto", syscall.EHOSTUNREACH)}
	mentions(t, explainSend(refused, "darwin"), "Privacy & Security > Local Network")
	if got := explainSend(refused, "linux").Error(); got != syscall.EHOSTUNREACH.Error() {
		t.Errorf("got %s", got)
	}
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"host", "host:80", "[::1]:80", "::1", "7296"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if addr, err := parseListen(text); err == nil && !addr.portGiven && addr.port != DefaultPort {
			t.Fatalf("%q has the port %d", text, addr.port)
		}
		if ip, err := netip.ParseAddrPort(text); err == nil && !IsAddress(ip.String()) {
			t.Fatalf("%q could be captured by a name", text)
		}
	})
}
