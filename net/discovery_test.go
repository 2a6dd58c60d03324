package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grandcat/zeroconf"

	"pawnterm/internal/testkit/netns"
	"pawnterm/protocol"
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

func TestARoundThatDoesNotAskStillHears(t *testing.T) {
	t.Parallel()
	if !netns.Inside(t) {
		return
	}
	seen := roster{}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	asker := announced(t, Presence{Name: "ada", Key: ada.Public(), Port: 1})
	watch(t, asker.Browse)
	eventually(t, "an answer is overheard", func() bool {
		NewDiscovery(DiscoveryConfig{}).round(ctx, false, seen, cancel)
		return seen[asker.instance].Name == "ada"
	})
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

func TestResolveAddresses(t *testing.T) {
	for peer, want := range map[string]string{
		"10.1.2.3": "10.1.2.3:7296", " 10.1.2.3:80\n": "10.1.2.3:80", ":80": "127.0.0.1:80", "0.0.0.0:80": "127.0.0.1:80",
		"fd00::1": "[fd00::1]:7296", "[fd00::1]": "[fd00::1]:7296", "[fe80::1%lan0]:80": "[fe80::1%lan0]:80",
		"10.1.2.3:chess": "is not a number", "10.1.2.3:": "is not a number", " ": "is empty",
	} {
		target, err := Resolve(t.Context(), nil, peer)
		if got := fmt.Sprint(target.Addrs, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", peer, got, want)
		}
	}
}

func TestReach(t *testing.T) {
	card := func(index int, name, addr string, up, multicast bool) Interface {
		return Interface{name, up, name == "lo", multicast, []netip.Addr{netip.MustParseAddr(addr)}, stdnet.Interface{Index: index, Name: name}}
	}
	machine := []Interface{
		card(1, "lo", "127.0.0.1", true, false), card(2, "wifi", "10.0.0.2", true, true), card(3, "wire", "10.1.0.2", true, true),
		card(4, "unplugged", "10.2.0.2", false, true), card(5, "vpn", "10.3.0.2", true, false),
	}
	for config, want := range map[DiscoveryConfig]string{
		{}:                      "[lo wifi wire] [10.0.0.2 10.1.0.2]",
		{Listen: "0.0.0.0:1"}:   "[lo wifi wire] [10.0.0.2 10.1.0.2]",
		{Interface: "wire"}:     "[lo wire] [10.1.0.2]",
		{Listen: "10.0.0.2"}:    "[lo wifi] [10.0.0.2]",
		{Listen: "127.0.0.1:0"}: "[lo] [127.0.0.1]",
		{Listen: "localhost:0"}: "[lo] [127.0.0.1]",
		{Listen: "[::1]:0"}:     "[lo] []",
		{Interface: "vpn"}:      "[lo] []",
	} {
		r := reachOf(machine, config)
		var names []string
		for _, i := range r.interfaces {
			names = append(names, i.Name)
		}
		if got := fmt.Sprint(names, r.addrs); got != want {
			t.Errorf("%+v: got %s, want %s", config, got, want)
		}
	}
}

func entryOf(instance string, txt []string, ips ...string) *zeroconf.ServiceEntry {
	entry := zeroconf.NewServiceEntry(instance, service, domain)
	entry.Port, entry.Text = 7296, txt
	for _, ip := range ips {
		entry.AddrIPv4 = append(entry.AddrIPv4, stdnet.ParseIP(ip))
	}
	return entry
}

func TestAnnouncementsAreHostileInput(t *testing.T) {
	longest := Presence{Name: strings.Repeat("象", protocol.MaxName/3), Key: ada.Public(), Port: 7296, Playing: true}
	good := longest.txt()
	s, generation, ok := parseEntry(entryOf("abc-7", good, "10.0.0.2", "224.0.0.1", "255.255.255.255", "0.0.0.0", "10.0.0.2"))
	if !ok || generation != 7 || !s.equal(Sighting{"abc", longest, []string{"10.0.0.2:7296"}}) || len(good[1]) > 255 {
		t.Errorf("got %v, generation %d", s, generation)
	}
	first := func(pair string) []string { return append([]string{pair}, good...) }
	if p, _ := parseTXT(first("NAME=%1b[2J%e2%80%aebo")); p.Name != "\uFFFD[2Jbo" {
		t.Errorf("the name is %q", p.Name)
	}
	for _, pair := range []string{"v=2", "name=", "name=%zz", "key=00", "key=" + strings.Repeat("00", 32), "key"} {
		if _, ok := parseTXT(first(pair)); ok {
			t.Errorf("%q passed", pair)
		}
	}
}

func TestRoster(t *testing.T) {
	r, start := roster{}, time.Unix(0, 0)
	old, renewed := Sighting{Instance: "a"}, Sighting{Instance: "a", Presence: Presence{Playing: true}}
	if !r.add(old, 1, start) || r.add(old, 1, start) || !r.add(renewed, 2, start) || r.add(old, 1, start) {
		t.Error("want a change for a new instance or presence, and none for a repeat or a stale one")
	}
	for i := range 10 * maxSightings {
		r.add(Sighting{Instance: fmt.Sprint(i)}, 1, start)
	}
	r.add(renewed, 2, start.Add(time.Second))
	if len(r) != maxSightings || !r.missedSince(start.Add(time.Second)) {
		t.Errorf("the roster holds %d", len(r))
	}
	if changed, next := r.expire(start.Add(sightingLife)); !changed || next != time.Second || len(r) != 1 {
		t.Errorf("%d are left, and the next goes in %v", len(r), next)
	}
}

func FuzzAnnouncement(f *testing.F) {
	f.Add("abc-1", strings.Join(Presence{Name: "Бо", Key: ada.Public(), Arbiter: true}.txt(), "\n"), "10.0.0.2")
	f.Fuzz(func(t *testing.T, instance, txt, ip string) {
		s, _, ok := parseEntry(entryOf(instance, strings.Split(txt, "\n"), ip))
		if !ok {
			return
		}
		again, _ := parseTXT(s.txt())
		if again.Port = s.Port; again != s.Presence || strings.ContainsAny(s.Name+s.Instance, "\x1b\n\u202e") {
			t.Fatalf("%+v came back as %+v", s, again)
		}
	})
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
