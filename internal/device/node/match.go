package node

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
)

const (
	maxChatLines               = 100
	chatBurst                  = 20
	chatEvery    clocks.Millis = 250
)

// match is what lasts through the games against one opponent.
type match struct {
	opponent keys.Public
	games    int
	chat     []view.ChatLine
	lastLine int
	muted    bool
	heard    *rate.Limiter
}

func (m *match) meet(opponent keys.Public) {
	if opponent != m.opponent {
		*m = match{opponent: opponent, lastLine: m.lastLine, muted: m.muted, heard: newLimiter(chatBurst, chatEvery)}
	}
	m.games++
}

func (m *match) addLine(mine bool, text string) {
	m.lastLine++
	m.chat = withNewest(m.chat, view.ChatLine{Number: m.lastLine, Mine: mine, Text: protocol.Printable(text, protocol.MaxChat)}, maxChatLines)
}

// bestLink is a link to the opponent at the table, one that answers if there is one.
func (n *Node) bestLink() *link {
	if l := find(n.links, func(l *link) bool { return l.seat == n.table && n.table.player.Answers(l.id) }); l != nil {
		return l
	}
	return find(n.links, func(l *link) bool { return l.seat == n.table && l.inGame() })
}

func (n *Node) say(c view.Say) error {
	text := strings.TrimSpace(c.Text)
	switch {
	case n.table == nil:
		return errNoGame
	case text == "":
		return errors.New("there is nothing to say: /say TEXT")
	case len(text) > protocol.MaxChat:
		return fmt.Errorf("a line of chat holds at most %d bytes, and this one has %d", protocol.MaxChat, len(text))
	case !utf8.ValidString(text):
		return errors.New("the text is not UTF-8")
	}
	l := n.bestLink()
	if l == nil {
		return errors.New("the line was not sent: there is no link to the opponent")
	}
	l.send(protocol.ChatFrame{Text: text})
	n.match.addLine(true, text)
	n.changed = true
	return nil
}

func (n *Node) heardChat(l *link, text string) {
	if n.table != nil && l.seat == n.table && !n.match.muted && n.allows(n.match.heard) {
		n.match.addLine(false, text)
		n.changed = true
	}
}

func (m *match) mute(on bool) {
	if m.muted = on; on {
		m.chat = slices.DeleteFunc(slices.Clone(m.chat), func(line view.ChatLine) bool { return !line.Mine })
	}
}

func colorOf(side protocol.Side) protocol.ColorChoice {
	if side == protocol.White {
		return protocol.ColorWhite
	}
	return protocol.ColorBlack
}

// isRematch reports whether a challenge on l repeats the table's game with the colours swapped.
func (n *Node) isRematch(l *link, terms protocol.Terms, byUs bool) bool {
	s := n.table
	if s == nil || l == nil || l.PeerKey() != s.opponent().Device {
		return false
	}
	nextSide := s.side
	if byUs {
		nextSide = s.side.Other()
	}
	return sameGame(terms, s.view.Genesis.Terms) && terms.Color == colorOf(nextSide)
}

func (n *Node) rematch() error {
	s := n.table
	if s == nil {
		return errNoGame
	}
	if in := find(n.challenges.incoming, func(in *incoming) bool { return n.isRematch(in.link, in.challenge.Terms, false) }); in != nil {
		return n.challenges.agree(in.id)
	}
	alreadyStarted := n.match.games > 1 && !s.view.Done && s.view.State.Position.Ply() == 0
	if o := n.challenges.outgoing; alreadyStarted || o != nil && n.isRematch(o.link, o.terms, true) {
		return nil
	}
	terms := s.view.Genesis.Terms
	terms.Color = colorOf(s.side.Other())
	var addr string
	if addrs := s.player.Memo().Addrs; len(addrs) > 0 {
		addr = addrs[0]
	}
	again := n.newSearch(addr, nil)
	again.want = new(s.opponent().Device)
	if l := n.bestLink(); l != nil {
		again.dialed = append(again.dialed, l.Link)
	} else if addr == "" {
		return errors.New("the opponent has gone")
	}
	again.sighted.Name = s.opponent().User
	return n.challenge(again, terms)
}
