package node

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/net"
)

const (
	searchTimeout = 10 * clocks.Second
	searchEvery   = clocks.Second
	// sightingTime is how long a bare name is only looked for, before it is also tried as a host.
	sightingTime = 3 * clocks.Second
)

// search finds a link to the peer that the user named.
type search struct {
	target  string
	ticket  Ticket
	began   clocks.Millis
	nextTry clocks.Millis
	sighted string // the name under which it was seen
	cause   error  // of the last failure
	dialed  []net.Link
	link    *link // nil until it is found
}

func (n *Node) newSearch(target string) search {
	return search{target: strings.TrimSpace(target), ticket: Ticket(n.newID()), began: n.now}
}

// searches lists those that have not found their link yet.
func (n *Node) searches() (open []*search) {
	if n.outgoing != nil && n.outgoing.link == nil {
		open = append(open, &n.outgoing.search)
	}
	if n.watching != nil && n.watching.link == nil && !n.watching.over {
		open = append(open, &n.watching.search)
	}
	return open
}

func (e Dialed) apply(n *Node) error {
	for _, s := range n.searches() {
		switch {
		case s.ticket != e.Ticket:
		case e.Err != nil:
			s.cause = e.Err
		default:
			s.dialed = append(s.dialed, e.Link)
		}
	}
	return nil
}

func (s *search) owns(l *link) bool { return slices.Contains(s.dialed, l.Link) }

// pursue sets s.link once a link has greeted us and been timed, and fails when there is no hope.
func (n *Node) pursue(s *search) error {
	ready := func(l *link) bool {
		return s.owns(l) && l.peer != nil && (l.echoes > 0 || n.due(l.echoSent+searchEvery))
	}
	if s.link = n.findLink(ready); s.link != nil {
		return nil
	}
	if _, err := net.WithPort(s.target); err != nil && s.cause != nil && s.sighted == "" && !n.mayBeSighted(s.target) {
		return s.cause // it is no address, so trying again can't help
	}
	if n.due(s.began + searchTimeout) {
		return n.notFound(s)
	}
	if !n.due(s.nextTry) || n.findLink(s.owns) != nil {
		return nil
	}
	s.nextTry = n.now + searchEvery
	n.due(s.nextTry)
	matches := n.peersCalled(s.target)
	switch {
	case len(matches) > 1:
		return fmt.Errorf("%d players are called %s; name one by its address, which `pawnterm peers` lists", len(matches), printableName(s.target))
	case len(matches) == 1:
		s.sighted = matches[0].Name
		for _, addr := range matches[0].Addrs {
			n.world.Dial(s.ticket, addr, &matches[0].Key)
		}
	case !n.mayBeSighted(s.target) || n.now >= s.began+sightingTime:
		n.world.Dial(s.ticket, s.target, nil)
	}
	return nil
}

func (n *Node) mayBeSighted(target string) bool {
	return (n.cfg.Discovery || n.cfg.Joined) && !strings.ContainsAny(target, ".:") && target != "localhost"
}

func (n *Node) peersCalled(target string) []view.Peer {
	for _, match := range []func(view.Peer) bool{
		func(p view.Peer) bool { return p.ID == target },
		func(p view.Peer) bool { return p.Name == target },
		func(p view.Peer) bool { return strings.EqualFold(p.Name, target) },
	} {
		if found := slices.DeleteFunc(slices.Clone(n.peers), func(p view.Peer) bool { return !match(p) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (n *Node) notFound(s *search) error {
	if s.sighted == "" && n.mayBeSighted(s.target) {
		return fmt.Errorf("no player called %s was seen in %d s; `pawnterm peers` lists who is there, and host:port works without multicast",
			printableName(s.target), searchTimeout/clocks.Second)
	}
	if s.cause == nil {
		s.cause = errors.New("no answer")
	}
	return fmt.Errorf("%s could not be reached (%w); check that pawnterm is running there, or try `pawnterm doctor`", s.name(), s.cause)
}

func (s *search) name() string {
	if s.sighted != "" {
		return s.sighted
	}
	return printableName(s.target)
}
