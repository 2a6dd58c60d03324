package net

import (
	"fmt"
	stdnet "net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/time/rate"

	"pawnterm/keys"
	"pawnterm/protocol"
)

var epoch = time.Unix(1, 0)

// deafSegment browses on an interface without neighbours, so it sends nothing.
func deafSegment() *segment {
	on := card("lan0", stdnet.FlagMulticast, "10.0.0.1")
	return &segment{mdnsInterface: mdnsInterface{on: on}, lanes: []*lane{{on: on, group: group4}}, roster: roster{}, replies: rate.NewLimiter(0, 0)}
}

func (s *segment) receive(t testing.TB, m *dns.Msg, now time.Time) {
	wire, err := m.Pack()
	must(t, err)
	p := packet{from: netip.MustParseAddrPort("10.0.0.9:5353"), lane: s.lanes[0]}
	must(t, p.Unpack(wire))
	s.listen(p, now)
}

func lobby(n int) announcement {
	return announcement{name: fmt.Sprintf("%04d.%s", n, service), Presence: Presence{Name: "bo", Key: keys.FromSeed([32]byte{byte(n), byte(n >> 8)}).Public(), Port: 1}, checks: true}
}

func TestAnnouncementsAreHostileInput(t *testing.T) {
	a, s := lobby(1), deafSegment()
	a.Name = strings.Repeat("象", protocol.MaxName/3)
	for _, ip := range []string{"10.0.0.2", "224.0.0.1", "255.255.255.255", "0.0.0.0", "127.0.0.1", "fe80::2"} {
		a.ips = append(a.ips, netip.MustParseAddr(ip))
	}
	s.receive(t, a.message(recordTTL), epoch)
	if m := s.roster[a.name]; m.Presence != a.Presence || !slices.Equal(m.ips, a.ips[:1]) {
		t.Errorf("got %+v", m)
	}
	first := func(pair string) []string { return append([]string{pair}, a.txt()...) }
	if p, _ := parseTXT(first("NAME=%1b[2J%e2%80%aebo")); p.Name != "\uFFFD[2Jbo" {
		t.Errorf("the name is %q", p.Name)
	}
	for _, pair := range []string{"v=2", "name=", "name=%zz", "key=00", "key=" + strings.Repeat("00", 32), "key"} {
		if _, ok := parseTXT(first(pair)); ok {
			t.Errorf("%q passed", pair)
		}
	}
	for n := range 2 * maxSightings {
		s.receive(t, lobby(n).message(recordTTL), epoch)
	}
	if len(s.roster) != maxSightings {
		t.Errorf("the roster holds %d", len(s.roster))
	}
}

func TestAnAnswerThatAGoodbyeOvertookIsIgnored(t *testing.T) {
	s := deafSegment()
	for _, ttl := range []uint32{recordTTL, goodbyeTTL, recordTTL} {
		s.receive(t, lobby(1).message(ttl), epoch)
	}
	if present := s.roster.present(); len(present) != 0 {
		t.Errorf("got %v", present)
	}
}

func TestOnlyNeighboursAreAskedUntilTheyFallSilent(t *testing.T) {
	s := deafSegment()
	for n := range 100 {
		a := lobby(n)
		a.checks = n != 51
		s.receive(t, a.message(recordTTL), epoch)
	}
	self, now := lobby(50).name+"x", epoch.Add(neighbourSilence)
	if ask, doubt := s.roster.check(self, now); len(ask) != 2 || len(doubt) != 0 {
		t.Fatalf("asked %d and doubted %v", len(ask), doubt)
	}
	for ; now.Sub(epoch) < 15*time.Second; now = now.Add(checkEvery) {
		s.roster.check(self, now)
	}
	if len(s.roster) > 0 {
		t.Errorf("%d are left 15 s after the network was lost", len(s.roster))
	}
}

func TestCongestionDoesNotMakeEveryoneAskEveryone(t *testing.T) {
	s := deafSegment()
	for n := range 100 {
		s.receive(t, lobby(n).message(recordTTL), epoch)
	}
	now, slow := epoch.Add(time.Minute), 0
	for n := range 100 {
		if m := s.roster[lobby(n).name]; n%3 == 2 {
			m.hear(now)
		} else if n < 20 {
			m.askFrom(now.Add(-overdueAfter))
			slow++
		}
	}
	ask, _ := s.roster.check("", now)
	for _, m := range s.roster {
		if m.unansweredFor(0, now) {
			slow--
		}
	}
	if len(ask) != maxChecks || slow != 0 {
		t.Errorf("%d are asked now, and %d more than before in all", len(ask), -slow)
	}
}

func TestAProgramThatWasRestartedIsSoonListedOnce(t *testing.T) {
	s, restarted := deafSegment(), lobby(1)
	restarted.name = lobby(0).name
	s.receive(t, lobby(1).message(recordTTL), epoch)
	s.receive(t, restarted.message(recordTTL), epoch)
	if s.roster.check("", epoch.Add(dropAfter)); len(s.roster) != 1 || s.roster[restarted.name] == nil {
		t.Errorf("got %v", s.roster.present())
	}
}

func FuzzAnnouncement(f *testing.F) {
	seed, err := lobby(1).message(recordTTL).Pack()
	must(f, err)
	f.Add(seed)
	self := lobby(2)
	f.Fuzz(func(t *testing.T, wire []byte) {
		s := deafSegment()
		s.self = self
		p := packet{from: netip.MustParseAddrPort("10.0.0.9:5353"), lane: s.lanes[0]}
		if p.Unpack(wire) != nil {
			return
		}
		s.listen(p, epoch)
		s.answer(p, epoch)
		for _, a := range s.roster.present() {
			again, _ := parseTXT(a.txt())
			if again.Port = a.Port; again.Presence != a.Presence || strings.ContainsAny(a.Name+a.name, "\x1b\n\u202e") || len(a.ips) == 0 {
				t.Fatalf("%+v came back as %+v", a, again)
			}
		}
	})
}
