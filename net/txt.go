package net

import (
	"encoding/hex"
	"fmt"
	stdnet "net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/grandcat/zeroconf"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	txtVersion   = "1"
	maxNameCells = 2 * protocol.MaxName
	maxLabel     = 63 // DNS's own limit
)

// instanceName is the mDNS name of a program's nth registration.
func instanceName(instance string, generation uint32) string {
	return fmt.Sprintf("%s-%d", instance, generation)
}

func (p Presence) txt() []string {
	txt := []string{"v=" + txtVersion, "name=" + url.PathEscape(p.Name), "key=" + hex.EncodeToString(p.Key[:])}
	if p.Playing {
		txt = append(txt, "playing=1")
	}
	if p.Public {
		txt = append(txt, "public=1")
	}
	if p.Arbiter {
		txt = append(txt, "arbiter=1")
	}
	return txt
}

// parseTXT reads what anyone on the LAN may have written. As DNS-SD
// has it, keys are of any case, and the first of a kind counts.
func parseTXT(txt []string) (Presence, bool) {
	fields := map[string]string{}
	for _, pair := range slices.Backward(txt) {
		key, value, _ := strings.Cut(pair, "=")
		fields[strings.ToLower(key)] = value
	}
	name, nameErr := url.PathUnescape(fields["name"])
	key, keyErr := hex.DecodeString(fields["key"])
	if fields["v"] != txtVersion || nameErr != nil || keyErr != nil || len(key) != len(keys.Public{}) {
		return Presence{}, false
	}
	p := Presence{
		Name:    protocol.Printable(name, maxNameCells),
		Key:     keys.Public(key),
		Playing: fields["playing"] == "1",
		Public:  fields["public"] == "1",
		Arbiter: fields["arbiter"] == "1",
	}
	return p, p.Name != "" && p.Key.Check() == nil
}

func parseEntry(entry *zeroconf.ServiceEntry) (s Sighting, generation uint32, ok bool) {
	if entry == nil { // from a closed channel
		return s, 0, false
	}
	label, ours := strings.CutSuffix(entry.Instance+"."+entry.Service, "."+service)
	if !ours || len(label) > maxLabel {
		return s, 0, false
	}
	if s.Presence, ok = parseTXT(entry.Text); !ok {
		return s, 0, false
	}
	s.Instance = label
	if instance, digits, found := strings.Cut(label, "-"); found {
		if n, err := strconv.ParseUint(digits, 10, 32); err == nil {
			s.Instance, generation = instance, uint32(n)
		}
	}
	s.Instance = protocol.Printable(s.Instance, maxLabel)
	s.Port = Port(entry.Port)
	s.Addrs = dialable(entry.AddrIPv4, s.Port)
	return s, generation, s.Port != 0 && len(s.Addrs) > 0
}

func dialable(ips []stdnet.IP, port Port) []string {
	var addrs []string
	for _, raw := range ips[:min(len(ips), maxAddrs)] {
		if ip, _ := netip.AddrFromSlice(raw.To4()); ip.IsGlobalUnicast() || ip.IsLinkLocalUnicast() || ip.IsLoopback() {
			addrs = append(addrs, netip.AddrPortFrom(ip, port).String())
		}
	}
	slices.Sort(addrs)
	return slices.Compact(addrs)
}
