package net

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/miekg/dns"
)

// ask has everyone answer by unicast. A firewall that admits only port 5353
// stops such answers, so if none has come, it also asks in the usual way.
func (s *segment) ask(ctx context.Context, now time.Time) {
	if s.questions > 0 && !s.heardDirect && !s.askedAloud && !s.on.Loopback {
		s.askedAloud = true
		go askAloud(ctx, s.lanes[0])
	} else {
		m := question(dns.TypePTR, dns.ClassINET|classTopBit, service)
		for name := range s.roster { // who is known need not answer
			if len(m.Answer) < maxKnownAnswers {
				m.Answer = append(m.Answer, &dns.PTR{Hdr: dns.RR_Header{Name: service, Rrtype: dns.TypePTR, Class: dns.ClassINET, Ttl: recordTTL}, Ptr: name})
			}
		}
		for _, l := range s.lanes {
			l.multicast(l.direct, m)
		}
	}
	s.asked, s.askAt = now, time.Time{}
	if s.questions++; s.questions == 1 {
		s.askSoon()
	}
}

func (s *segment) askSoon() { s.askAt = earliest(s.askAt, s.asked.Add(askGap)) }

func (s *segment) check(now time.Time) {
	if stall := now.Sub(s.checked) - checkEvery; stall > checkEvery {
		s.roster.excuse(stall)
	}
	if now.Round(0).Sub(s.checked.Round(0)) > sleepGap { // by the wall clock, which runs on in sleep
		for _, m := range s.roster {
			m.askFrom(now.Add(askingTime))
		}
		s.lookAround(now)
	}
	s.checked = now
	before := len(s.roster)
	ask, doubt := s.roster.check(s.self.name, now)
	s.changed = s.changed || len(s.roster) != before
	for _, m := range ask {
		m.lane.unicast(m.lane.direct, question(dns.TypeSRV, dns.ClassINET|classTopBit, m.name), m.direct)
	}
	if len(doubt) > 0 && now.Sub(s.doubted) >= time.Second {
		s.doubted = now
		for _, l := range s.lanes {
			l.multicast(l.shared, question(dns.TypeSRV, dns.ClassINET, doubt...))
		}
	}
}

func (s *segment) listen(p packet, now time.Time) {
	if s.roster == nil {
		return
	}
	if p.socket == p.lane.direct && !slices.Contains(s.on.Addrs, p.from.Addr()) {
		s.heardDirect = true
	}
	for name, said := range mentionsIn(&p.Msg) {
		m := s.roster[name]
		switch {
		case name == s.self.name || m != nil && m.left:
		case said.goodbye && m != nil:
			m.hear(now)
			m.left, s.changed = true, true
		case !said.goodbye:
			s.meet(name, said, p, now)
		}
	}
}

// meet adds or renews a member. When the roster is full, those who are on it keep their places.
func (s *segment) meet(name string, said mention, p packet, now time.Time) {
	m, known := s.roster[name]
	if known {
		m.hear(now)
	}
	a, ok := parseTXT(said.txt)
	if !ok || said.srv == nil || said.srv.Port == 0 || !known && len(s.roster) >= maxSightings {
		return
	}
	port := a.direct6
	if p.lane.is4() {
		port = a.direct4
	} else if known && port == 0 {
		return // other responders leave their IPv4 addresses out over IPv6
	}
	a.name, a.Port, a.ips = name, said.srv.Port, addressesOf(said.srv.Target, &p.Msg, s.on)
	if len(a.ips) == 0 {
		a.ips = []netip.Addr{p.from.Addr()}
	}
	a.ips = s.dialable(a.ips)
	if !known {
		s.roster.suspectRestart(a, now)
		m = &member{heard: now}
		s.roster[name] = m
	}
	s.changed = s.changed || m.Presence != a.Presence || !slices.Equal(m.ips, a.ips)
	m.announcement, m.lane, m.direct = a, p.lane, netip.AddrPortFrom(p.from.Addr(), cmp.Or(port, mdnsPort))
	if known {
		return
	}
	if a.checks && s.self.Port != 0 && s.replies.AllowN(now, 1) { // it may have lost our announcement
		p.lane.unicast(p.lane.direct, s.self.message(recordTTL), m.direct)
	}
	if len(p.Question) > 0 && now.Sub(s.began) < askingTime { // it answers our question, so others may have lost that
		s.askSoon()
	}
}

// dialable keeps IPv4 addresses if both sides have one, so that a dial is not made twice over, and else the IPv6 ones.
func (s *segment) dialable(ips []netip.Addr) []netip.Addr {
	use4 := slices.ContainsFunc(ips, netip.Addr.Is4) && s.lanes[0].is4() || !slices.ContainsFunc(ips, netip.Addr.Is6)
	return slices.DeleteFunc(ips, func(ip netip.Addr) bool { return ip.Is4() != use4 })
}
