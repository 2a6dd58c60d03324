package node

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/net"
)

const (
	// searchTimeout is how long a peer gets to answer, and so does the arbiter of an online game.
	searchTimeout = 10 * clocks.Second
	searchEvery   = clocks.Second
	// sightingTime is how long a bare name is only looked for, before it is also tried as a host.
	sightingTime = 3 * clocks.Second
)

// search finds a link to the peer that the user named.
type search struct {
	target    string       // "" if only the link in dialed will do
	want      *keys.Public // if set, target is an address at which that device was
	onlyThere bool         // and none of its other addresses is tried
	began     clocks.Millis
	nextTry   clocks.Millis
	sighted   net.Target
	cause     error // of the last failure
	dials     dials
	dialed    []net.Link
	link      *link // nil until it is found
}

func (d *device) newSearch(target string, open net.Link) search {
	s := search{target: strings.TrimSpace(target), began: d.now}
	if open != nil {
		s.dialed = []net.Link{open}
	}
	return s
}

func (s *search) owns(l *link) bool { return slices.Contains(s.dialed, l.Link) }

func (s *search) answered(e Dialed) {
	switch {
	case !s.dials.answered(e):
	case e.Err != nil:
		s.cause = e.Err
	default:
		s.dialed = append(s.dialed, e.Link)
	}
}

// pursue sets s.link once a link has greeted us and been timed, and fails when there is no hope.
func (s *search) pursue(d *device) error {
	ready := func(l *link) bool {
		return s.owns(l) && l.peer != nil && (l.echoes > 0 || d.due(l.echoSent+searchEvery))
	}
	switch s.link = find(d.links, ready); {
	case s.link != nil:
		return nil
	case find(d.links, s.owns) != nil && !d.due(s.began+searchTimeout+helloTimeout): // it is about to
		return nil
	case s.target == "" && s.cause != nil:
		return s.cause
	case d.due(s.began + searchTimeout):
		return s.notFound(d)
	case s.target == "" && len(s.dialed) > 0 || !d.due(s.nextTry):
		return nil
	}
	s.nextTry = d.now + searchEvery
	d.wakeAt(s.nextTry)
	if s.want != nil {
		for _, addr := range append(d.peers.addrsOf(*s.want), s.target) {
			if !s.onlyThere || addr == s.target {
				s.dials.start(d, addr, s.want)
			}
		}
		return nil
	}
	target, err := net.Match(s.target, d.peers.present())
	switch {
	case err == nil:
		s.sighted = target
	case !errors.Is(err, net.ErrNotFound):
		return err
	case s.mayBeSighted(d) && d.now < s.began+sightingTime:
	default:
		if _, err := net.WithPort(s.target); err != nil && !s.mayBeSighted(d) {
			return err
		}
		target.Addrs = []string{s.target}
	}
	for _, addr := range target.Addrs {
		s.dials.start(d, addr, target.Key)
	}
	return nil
}

func (s *search) mayBeSighted(d *device) bool {
	return (d.cfg.Discovery || d.cfg.Joined) && s.target != "" && !net.IsAddress(s.target)
}

func (s *search) notFound(d *device) error {
	if s.sighted.Name == "" && s.mayBeSighted(d) {
		return fmt.Errorf("no player called %s was seen in %d s; `pawnterm peers` lists who is there, and host:port works without multicast",
			printableName(s.target), searchTimeout/clocks.Second)
	}
	return fmt.Errorf("%s could not be reached (%w); check that pawnterm is running there, or try `pawnterm doctor`", s.name(), cmp.Or(s.cause, net.ErrNoAnswer))
}

func (s *search) name() string {
	return printableName(cmp.Or(s.sighted.Name, s.target, "the opponent"))
}
