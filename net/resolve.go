package net

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"pawnterm/keys"
)

const (
	// namesakeWait is how long after the first bearer of a name a second one may answer.
	namesakeWait   = 150 * time.Millisecond
	hostLookupWait = 2 * time.Second
	maxNamesListed = 8
)

// ErrNotFound is wrapped by Resolve when nobody has the name yet, so that trying again may help.
var ErrNotFound = errors.New("not found")

// A Target is where to dial a peer: pass Addrs and Key to DialAny.
type Target struct {
	Addrs []string
	Key   *keys.Public // the key announced with the name; nil for a host
}

// Resolve finds a peer given as a name on the LAN, in any letter case, or as host[:port].
// A bare word is first a player's name and then a host's. d may be nil.
func Resolve(ctx context.Context, d *Discovery, peer string) (Target, error) {
	if peer = strings.TrimSpace(peer); peer == "" {
		return Target{}, errors.New("the peer is empty; give a name on the LAN, or host:port")
	}
	if isAddress(peer) {
		return resolveHost(ctx, peer)
	}
	players := d.lookFor(ctx, peer)
	if bearers := named(players, peer); len(bearers) > 0 {
		return onlyBearer(bearers)
	}
	if target, err := resolveHost(ctx, peer); err == nil {
		return target, nil
	}
	if err := ctx.Err(); err != nil {
		return Target{}, err
	}
	return Target{}, fmt.Errorf("%q was %w %s", peer, ErrNotFound, notFoundHint(d, players))
}

// isAddress holds for text that no player's announcement may capture.
func isAddress(peer string) bool {
	addr, err := parseHostPort(peer)
	if err != nil {
		host, _, _ := strings.Cut(peer, ":") // an IP address with a bad port deserves that error
		addr.host = host
	}
	_, err = netip.ParseAddr(addr.host)
	return err == nil || addr.portGiven || strings.EqualFold(addr.host, "localhost")
}

func resolveHost(ctx context.Context, host string) (Target, error) {
	ctx, cancel := context.WithTimeout(ctx, hostLookupWait)
	defer cancel()
	addrs, err := lookUp(ctx, host)
	var target Target
	for _, addr := range addrs {
		target.Addrs = append(target.Addrs, addr.String())
	}
	return target, err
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

// named prefers the exact spelling.
func named(players []Sighting, name string) []Sighting {
	bearers := slices.DeleteFunc(slices.Clone(players), func(s Sighting) bool { return !strings.EqualFold(s.Name, name) })
	if slices.ContainsFunc(bearers, func(s Sighting) bool { return s.Name == name }) {
		return slices.DeleteFunc(bearers, func(s Sighting) bool { return s.Name != name })
	}
	return bearers
}

// onlyBearer refuses to choose between devices. Among one device's programs it prefers one that is free.
func onlyBearer(bearers []Sighting) (Target, error) {
	if slices.ContainsFunc(bearers, func(s Sighting) bool { return s.Key != bearers[0].Key }) {
		choices := listSome(bearers, func(s Sighting) string { return s.Addrs[0] + " (" + s.Key.Fingerprint() + ")" })
		return Target{}, fmt.Errorf("several devices call themselves %q; give the address of the one you mean: %s", bearers[0].Name, choices)
	}
	chosen := bearers[max(0, slices.IndexFunc(bearers, func(s Sighting) bool { return !s.Playing }))]
	return Target{Addrs: chosen.Addrs, Key: &chosen.Key}, nil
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
