package net

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	// namesakeWait is how long after the first bearer of a name a second one may answer.
	namesakeWait   = 150 * time.Millisecond
	hostLookupWait = 2 * time.Second
	maxNamesListed = 8
)

// ErrNotFound is wrapped by Match and Resolve when nobody has the name yet, so that trying again may help.
var ErrNotFound = errors.New("not found")

// A Target is where to dial a peer: pass Addrs and Key to DialAny.
type Target struct {
	Addrs []string
	Name  string       // as announced; empty for a host
	Key   *keys.Public // the key announced with the name; nil for a host
}

// handlePrefix keeps handles apart from names and addresses, so that none can pass for another.
const handlePrefix = "instance/"

// Handle is the PEER that means this program and no other. It is for picking from a list.
func (s Sighting) Handle() string { return handlePrefix + s.Instance }

// IsAddress reports whether a PEER is an IP address, host:port, a dotted host name,
// localhost or a WebSocket's address. No announcement can capture such a PEER, whatever it calls itself.
func IsAddress(peer string) bool {
	peer = strings.TrimSpace(peer)
	if strings.HasPrefix(peer, handlePrefix) {
		return false
	}
	if IsWebSocket(peer) {
		return true
	}
	addr, err := parseHostPort(peer)
	if err != nil { // an address with a bad port deserves that error
		addr.host, _, _ = strings.Cut(peer, ":")
	}
	_, err = netip.ParseAddr(addr.host)
	return err == nil || addr.portGiven || hostName.MatchString(addr.host) || strings.HasPrefix(peer, "[") && strings.Contains(peer, "]:")
}

var hostName = regexp.MustCompile(`^(?i:localhost\.?|[\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+)+\.?)$`)

// Match says where to dial a PEER, given who is present. It does no I/O. A PEER is an address,
// a Handle, or a player's name in any letter case and Unicode composition.
func Match(peer string, present []Sighting) (Target, error) {
	if peer = strings.TrimSpace(peer); peer == "" {
		return Target{}, errors.New("the peer is empty; give a name on the LAN, or host:port")
	}
	if IsWebSocket(peer) {
		_, err := parseWebSocket(peer)
		return Target{Addrs: []string{peer}}, err
	}
	if IsAddress(peer) {
		_, err := parseHostPort(peer)
		return Target{Addrs: []string{peer}}, err
	}
	bearers := named(present, peer)
	if len(bearers) == 0 {
		return Target{}, fmt.Errorf("%q was %w", peer, ErrNotFound)
	}
	return onlyBearer(bearers)
}

// Resolve is Match with a look at the LAN. A bare word that no player bears is tried as a host. d may be nil.
func Resolve(ctx context.Context, d *Discovery, peer string) (Target, error) {
	if IsAddress(peer) {
		return Match(peer, nil)
	}
	players := d.lookFor(ctx, strings.TrimSpace(peer))
	target, err := Match(peer, players)
	if !errors.Is(err, ErrNotFound) {
		return target, err
	}
	brief, cancel := context.WithTimeout(ctx, hostLookupWait)
	defer cancel()
	if _, err := (DiscoveryConfig{}).lookUp(brief, strings.TrimSpace(peer)); err == nil {
		return Target{Addrs: []string{peer}}, nil
	}
	return Target{}, cmp.Or(ctx.Err(), fmt.Errorf("%w %s", err, notFoundHint(d, players)))
}

// lookFor browses until the name is seen or the wait is over, and returns everyone seen.
func (d *Discovery) lookFor(ctx context.Context, name string) (players []Sighting) {
	if d == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, SurveyWait)
	defer cancel()
	d.Browse(ctx, func(list []Sighting) {
		if len(named(players, name)) == 0 && len(named(list, name)) > 0 {
			time.AfterFunc(namesakeWait, cancel)
		}
		players = list
	})
	return players
}

// named prefers the exact letter case.
func named(present []Sighting, peer string) []Sighting {
	where := func(holds func(Sighting) bool) []Sighting {
		return slices.DeleteFunc(slices.Clone(present), func(s Sighting) bool { return s.Arbiter || len(s.Addrs) == 0 || !holds(s) })
	}
	if strings.HasPrefix(peer, handlePrefix) {
		return where(func(s Sighting) bool { return s.Handle() == peer })
	}
	name := norm.NFC.String(peer)
	if exact := where(func(s Sighting) bool { return norm.NFC.String(s.Name) == name }); len(exact) > 0 {
		return exact
	}
	return where(func(s Sighting) bool { return protocol.FoldName(s.Name) == protocol.FoldName(peer) })
}

// onlyBearer refuses to choose between devices. Among one device's programs it prefers those that are free.
func onlyBearer(bearers []Sighting) (Target, error) {
	if slices.ContainsFunc(bearers, func(s Sighting) bool { return s.Key != bearers[0].Key }) {
		choices := listSome(bearers, func(s Sighting) string { return s.Addrs[0] + " (" + s.Key.Fingerprint() + ")" })
		return Target{}, fmt.Errorf("several devices call themselves %q; give the address of the one you mean: %s", bearers[0].Name, choices)
	}
	chosen := bearers[max(0, slices.IndexFunc(bearers, func(s Sighting) bool { return !s.Playing }))]
	target := Target{Name: chosen.Name, Key: &chosen.Key}
	for _, s := range bearers { // one that was killed stays listed for a while
		if s.Playing == chosen.Playing {
			target.Addrs = append(target.Addrs, s.Addrs...)
		}
	}
	target.Addrs = slices.Compact(target.Addrs)
	target.Addrs = target.Addrs[:min(len(target.Addrs), maxAddrs)]
	return target, nil
}

func notFoundHint(d *Discovery, players []Sighting) string {
	switch {
	case d == nil:
		return "as a host, and discovery is off; give the peer's host:port"
	case len(players) == 0:
		return "on the LAN, nor was anyone else; check that pawnterm runs there, give its host:port, or run `pawnterm doctor`"
	default:
		return "on the LAN; the players here are " + listSome(players, func(s Sighting) string { return s.Name })
	}
}

func listSome(sightings []Sighting, describe func(Sighting) string) string {
	var items []string
	for _, s := range sightings[:min(len(sightings), maxNamesListed)] {
		items = append(items, describe(s))
	}
	if more := len(sightings) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, ", ")
}
