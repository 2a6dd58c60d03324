package net

import (
	"encoding/hex"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/miekg/dns"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	service     = "_pawnterm._udp.local."
	allServices = "_services._dns-sd._udp.local."

	txtVersion   = "1"
	maxNameCells = 2 * protocol.MaxName

	// classTopBit asks for a unicast answer in a question. In a record it flushes older ones from caches.
	classTopBit = 1 << 15

	// Lifetimes of records, in seconds.
	recordTTL  = 120
	oneShotTTL = 10 // RFC 6762, 6.7
	goodbyeTTL = 0
)

// An announcement is the DNS-SD records of one program on one interface.
type announcement struct {
	name string // of the instance, in full: ID._pawnterm._udp.local.
	Presence
	ips              []netip.Addr
	direct4, direct6 Port // of its lanes; 0 if it has none
	checks           bool // it checks that its neighbours are alive
}

func (a announcement) host() string {
	id, _, _ := strings.Cut(a.name, ".")
	return "pawnterm-" + id + ".local."
}

func (a announcement) message(ttl uint32) *dns.Msg {
	header := func(name string, kind uint16) dns.RR_Header {
		h := dns.RR_Header{Name: name, Rrtype: kind, Class: dns.ClassINET, Ttl: ttl}
		if kind != dns.TypePTR && ttl != oneShotTTL {
			h.Class |= classTopBit
		}
		return h
	}
	_, kind, _ := strings.Cut(a.name, ".")
	m := &dns.Msg{MsgHdr: dns.MsgHdr{Response: true, Authoritative: true}, Answer: []dns.RR{
		&dns.PTR{Hdr: header(kind, dns.TypePTR), Ptr: a.name},
		&dns.SRV{Hdr: header(a.name, dns.TypeSRV), Port: a.Port, Target: a.host()},
		&dns.TXT{Hdr: header(a.name, dns.TypeTXT), Txt: a.txt()},
	}}
	for _, ip := range a.ips {
		if ip.Is4() {
			m.Answer = append(m.Answer, &dns.A{Hdr: header(a.host(), dns.TypeA), A: ip.AsSlice()})
		} else {
			m.Answer = append(m.Answer, &dns.AAAA{Hdr: header(a.host(), dns.TypeAAAA), AAAA: ip.AsSlice()})
		}
	}
	if ttl != goodbyeTTL && kind == service { // the service outlives one of its instances
		m.Answer = append(m.Answer, &dns.PTR{Hdr: header(allServices, dns.TypePTR), Ptr: kind})
	}
	return m
}

// answers reports whether a question is about these records, and its asker does not have them yet.
func (a announcement) answers(q dns.Question, known []dns.RR) bool {
	knows := func(target string) bool {
		return slices.ContainsFunc(known, func(rr dns.RR) bool {
			ptr, ok := rr.(*dns.PTR)
			return ok && strings.EqualFold(ptr.Ptr, target) && ptr.Hdr.Ttl >= recordTTL/2
		})
	}
	switch strings.ToLower(q.Name) {
	case service:
		return !knows(a.name)
	case allServices:
		return !knows(service)
	case a.name, a.host():
		return true
	}
	return false
}

func question(kind, class uint16, names ...string) *dns.Msg {
	m := new(dns.Msg)
	for _, name := range names {
		m.Question = append(m.Question, dns.Question{Name: name, Qtype: kind, Qclass: class})
	}
	return m
}

func (a announcement) txt() []string {
	txt := []string{"v=" + txtVersion, "name=" + url.PathEscape(a.Name), "key=" + hex.EncodeToString(a.Key[:])}
	add := func(present bool, key string, value Port) {
		if present {
			txt = append(txt, key+"="+strconv.Itoa(int(value)))
		}
	}
	add(a.Playing, "playing", 1)
	add(a.Public, "public", 1)
	add(a.Arbiter, "arbiter", 1)
	add(a.checks, "checks", 1)
	add(a.direct4 != 0, "direct4", a.direct4)
	add(a.direct6 != 0, "direct6", a.direct6)
	return txt
}

// parseTXT reads what anyone on the LAN may have written. As DNS-SD
// has it, keys are of any case, and the first of a kind counts.
func parseTXT(txt []string) (announcement, bool) {
	fields := map[string]string{}
	for _, pair := range slices.Backward(txt) {
		key, value, _ := strings.Cut(pair, "=")
		fields[strings.ToLower(key)] = value
	}
	name, nameErr := url.PathUnescape(fields["name"])
	key, keyErr := hex.DecodeString(fields["key"])
	if fields["v"] != txtVersion || nameErr != nil || keyErr != nil || len(key) != len(keys.Public{}) {
		return announcement{}, false
	}
	port := func(key string) Port {
		n, _ := strconv.ParseUint(fields[key], 10, 16) // a wrong port is only never answered
		return Port(n)
	}
	a := announcement{checks: fields["checks"] == "1", direct4: port("direct4"), direct6: port("direct6"), Presence: Presence{
		Name:    protocol.Printable(name, maxNameCells),
		Key:     keys.Public(key),
		Playing: fields["playing"] == "1",
		Public:  fields["public"] == "1",
		Arbiter: fields["arbiter"] == "1",
	}}
	return a, a.Name != "" && a.Key.Check() == nil
}

// A mention is what one packet says of one instance.
type mention struct {
	goodbye bool
	srv     *dns.SRV
	txt     []string
}

// mentionsIn gives the instances of our service in a response, by their names in lower case.
func mentionsIn(m *dns.Msg) map[string]mention {
	found := map[string]mention{}
	for _, rr := range slices.Concat(m.Answer, m.Extra) {
		name := strings.ToLower(rr.Header().Name)
		if ptr, ok := rr.(*dns.PTR); ok && name == service {
			name = strings.ToLower(ptr.Ptr)
		}
		if !strings.HasSuffix(name, "."+service) {
			continue
		}
		said := found[name]
		switch rr := rr.(type) {
		case *dns.SRV:
			said.srv = rr
		case *dns.TXT:
			said.txt = rr.Txt
		case *dns.PTR:
			said.goodbye = rr.Hdr.Ttl == goodbyeTTL
		}
		found[name] = said
	}
	return found
}

// addressesOf gives a host's addresses in a response, as they are dialed from that interface.
func addressesOf(host string, m *dns.Msg, on Interface) (ips []netip.Addr) {
	for _, rr := range slices.Concat(m.Answer, m.Extra) {
		var ip netip.Addr
		switch rr := rr.(type) {
		case *dns.A:
			ip, _ = netip.AddrFromSlice(rr.A)
		case *dns.AAAA:
			ip, _ = netip.AddrFromSlice(rr.AAAA)
		}
		ip = ip.Unmap()
		dialable := ip.IsGlobalUnicast() || ip.IsLinkLocalUnicast() || ip.IsLoopback() && on.Loopback
		if h := rr.Header(); dialable && h.Ttl != goodbyeTTL && strings.EqualFold(h.Name, host) && len(ips) < maxAddrs {
			ips = append(ips, on.zoned(ip))
		}
	}
	return ips
}
