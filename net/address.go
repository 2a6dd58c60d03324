package net

import (
	"fmt"
	stdnet "net"
	"net/netip"
	"strconv"
	"strings"
)

// A hostPort is an address as a person wrote it.
type hostPort struct {
	host      string
	port      Port
	portGiven bool
}

func (a hostPort) String() string { return stdnet.JoinHostPort(a.host, strconv.Itoa(int(a.port))) }

// parseHostPort reads host, host:port, :port, an IPv6 address, [IPv6] or [IPv6]:port.
func parseHostPort(text string) (hostPort, error) {
	text = strings.TrimSpace(text)
	bare := text
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		bare = text[1 : len(text)-1]
	}
	if ip, err := netip.ParseAddr(bare); err == nil {
		if zone, port, found := strings.Cut(ip.Zone(), ":"); found { // in fe80::2%lan0:7296, the zone ends the address
			return parseHostPort(stdnet.JoinHostPort(ip.WithZone(zone).String(), port))
		}
		return hostPort{host: bare, port: DefaultPort}, nil
	}
	if !strings.Contains(text, ":") {
		return hostPort{host: text, port: DefaultPort}, nil
	}
	host, digits, err := stdnet.SplitHostPort(text)
	if err != nil {
		return hostPort{}, fmt.Errorf("%q is not an address; write it as host or host:port, such as 192.168.1.20:%d", text, DefaultPort)
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return hostPort{}, fmt.Errorf("the port in %q is not a number from 0 to 65535", text)
	}
	return hostPort{host: host, port: Port(port), portGiven: true}, nil
}

// parseListen also takes a port alone.
func parseListen(text string) (hostPort, error) {
	if _, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64); err == nil {
		text = ":" + strings.TrimSpace(text)
	}
	return parseHostPort(text)
}

// listenIP is the one address that a listen setting names, if it names one.
func listenIP(listen string) (netip.Addr, bool) {
	addr, err := parseListen(listen)
	if err != nil {
		return netip.Addr{}, false
	}
	if strings.EqualFold(addr.host, "localhost") {
		return loopback, true
	}
	ip, err := netip.ParseAddr(addr.host)
	return ip.Unmap(), err == nil && !ip.IsUnspecified()
}

// IsLoopback reports whether a listen setting keeps a device to its own machine.
func IsLoopback(listen string) bool {
	ip, ok := listenIP(listen)
	return ok && ip.IsLoopback()
}

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

func addrPortOf(addr stdnet.Addr) netip.AddrPort {
	udp, _ := addr.(*stdnet.UDPAddr)
	return netip.AddrPortFrom(udp.AddrPort().Addr().Unmap(), udp.AddrPort().Port())
}

// SplitListen reads a listen setting, and says whether it names its port.
func SplitListen(text string) (host string, port Port, portGiven bool, err error) {
	addr, err := parseListen(text)
	return addr.host, addr.port, addr.portGiven, err
}

// WithPort turns an address as a person wrote it into host:port.
func WithPort(text string) (string, error) {
	addr, err := parseHostPort(text)
	return addr.String(), err
}
