package net

import (
	"context"
	"errors"
	"fmt"
	stdnet "net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"
)

// systemFirst is how long the system's resolver has for a name in .local before mDNS is asked too.
const systemFirst = 300 * time.Millisecond

func (c DiscoveryConfig) lookUpAll(ctx context.Context, addrs []string) ([]netip.AddrPort, error) {
	var targets []netip.AddrPort
	for _, text := range addrs {
		addr, err := parseHostPort(text)
		if err != nil {
			return nil, err
		}
		if addr.port == 0 {
			return nil, fmt.Errorf("port 0 in %q can't be dialed; use the port that the other side shows", text)
		}
		ips, err := c.lookUp(ctx, addr.host)
		if err != nil {
			return nil, err
		}
		for _, ip := range ips {
			targets = append(targets, netip.AddrPortFrom(ip.Unmap(), addr.port))
		}
	}
	if len(targets) == 0 {
		return nil, errors.New("there is no address to dial")
	}
	return targets[:min(len(targets), maxAddrs)], nil
}

func (c DiscoveryConfig) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	ip, err := netip.ParseAddr(host)
	switch {
	case host == "" || ip.IsUnspecified(): // as a listener on this machine prints its address
		return []netip.Addr{loopback}, nil
	case err == nil && needsZone(ip) && ip.Zone() == "":
		return c.inEveryZone(ip), nil
	case err == nil:
		return []netip.Addr{ip}, nil
	}
	if isLocalName(host) {
		// Without cgo, Go on Linux does not use the system's mDNS.
		brief, cancel := context.WithTimeout(ctx, systemFirst)
		defer cancel()
		if ips, err := stdnet.DefaultResolver.LookupNetIP(brief, "ip", host); err == nil {
			return ips, nil
		}
		if ips := c.askForHost(ctx, dns.Fqdn(host)); len(ips) > 0 {
			return ips, nil
		}
	}
	ips, err := stdnet.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, fmt.Errorf("the host %q was not found; check its name, or use its IP address", host)
	}
	return ips, nil
}

func isLocalName(host string) bool {
	return strings.HasSuffix(strings.ToLower(dns.Fqdn(host)), ".local.")
}

// inEveryZone serves a link-local address that was read off another machine's screen.
func (c DiscoveryConfig) inEveryZone(ip netip.Addr) (ips []netip.Addr) {
	all, _ := Interfaces() // without them there is no address to dial, which the caller says
	for _, i := range all {
		if slices.ContainsFunc(i.Usable(c), needsZone) {
			ips = append(ips, i.zoned(ip))
		}
	}
	return ips
}

// askForHost returns the first answer by mDNS. It asks for one by unicast, and then for one by multicast.
func (c DiscoveryConfig) askForHost(ctx context.Context, host string) []netip.Addr {
	ctx, cancel := context.WithCancel(ctx)
	packets := make(chan packet)
	var lanes []*lane
	used, _ := c.mdnsInterfaces() // with none, nobody answers
	for _, r := range used {
		opened, _ := openLanes(ctx, r.on, r.addrs, packets)
		lanes = append(lanes, opened...)
	}
	defer closeLanes(lanes)
	defer cancel()
	m := question(dns.TypeA, dns.ClassINET, host)
	m.Question = append(m.Question, question(dns.TypeAAAA, dns.ClassINET, host).Question...)
	for _, l := range lanes {
		l.multicast(l.direct, m)
	}
	for again, over := time.After(askGap), time.After(askGap+multicastGap); ; {
		select {
		case p := <-packets:
			if ips := addressesOf(host, &p.Msg, p.lane.on); p.Response && len(ips) > 0 {
				return ips
			}
		case <-again:
			for _, l := range lanes {
				l.multicast(l.shared, m)
			}
		case <-over:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// DialTCP connects to host:port, where the host may be anything that Endpoint.DialAny takes.
func DialTCP(ctx context.Context, addr string, timeout time.Duration) (conn stdnet.Conn, err error) {
	dialer := stdnet.Dialer{Timeout: timeout}
	host, _, _ := stdnet.SplitHostPort(addr)
	if ip, _ := netip.ParseAddr(host); !isLocalName(host) && !needsZone(ip) {
		conn, err = dialer.DialContext(ctx, "tcp", addr)
		return conn, sendError(err)
	}
	targets, err := DiscoveryConfig{}.lookUpAll(ctx, []string{addr})
	for _, target := range targets {
		if conn, err = dialer.DialContext(ctx, "tcp", target.String()); err == nil {
			break
		}
	}
	return conn, sendError(err)
}
