package node

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pawnterm/clocks"
	"pawnterm/internal/device/player"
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
	score    view.Score
	chat     []view.ChatLine
	lastLine int
	muted    bool
	heard    player.Bucket
}

func (m *match) meet(opponent keys.Public, now clocks.Millis) {
	if opponent != m.opponent {
		*m = match{opponent: opponent, lastLine: m.lastLine, muted: m.muted, heard: player.NewBucket(chatBurst, chatEvery, now)}
	}
	m.games++
}

func (m *match) count(s *seat) {
	if s.opponent().Device != m.opponent {
		return
	}
	switch s.view.State.Outcome.Result {
	case protocol.WinFor(s.side):
		m.score.Wins++
	case protocol.WinFor(s.side.Other()):
		m.score.Losses++
	case protocol.Draw:
		m.score.Draws++
	default:
	}
}

func (m *match) addLine(mine bool, text string) {
	m.lastLine++
	kept := m.chat[max(0, len(m.chat)-maxChatLines+1):]
	m.chat = slices.Concat(kept, []view.ChatLine{{Number: m.lastLine, Mine: mine, Text: protocol.Printable(text, protocol.MaxChat)}})
}

// bestLink is a link to the opponent at the table, one that answers if there is one.
func (n *Node) bestLink() *link {
	if l := n.findLink(func(l *link) bool { return l.seat == n.table && n.table.player.Answers(l.id) }); l != nil {
		return l
	}
	return n.findLink(func(l *link) bool { return l.seat == n.table && l.inGame() })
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
	if n.table != nil && l.seat == n.table && !n.match.muted && n.match.heard.Take(n.now) {
		n.match.addLine(false, text)
		n.changed = true
	}
}

func (n *Node) mute(c view.Mute) error {
	n.match.muted, n.changed = c.On, true
	if c.On {
		n.match.chat = slices.DeleteFunc(slices.Clone(n.match.chat), func(line view.ChatLine) bool { return !line.Mine })
	}
	return nil
}

func colorOf(side protocol.Side) protocol.ColorChoice {
	if side == protocol.White {
		return protocol.ColorWhite
	}
	return protocol.ColorBlack
}

// isRematch reports whether a challenge on l, by the player who had the given side, repeats the table's game.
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
	if in := n.findIncoming(func(in *incoming) bool { return n.isRematch(in.link, in.challenge.Terms, false) }); in != nil {
		return n.acceptChallenge(view.AcceptChallenge{ID: in.id})
	}
	alreadyStarted := n.match.games > 1 && !s.view.Done && s.view.State.Position.Ply() == 0
	if o := n.outgoing; alreadyStarted || o != nil && n.isRematch(o.link, o.terms, true) {
		return nil
	}
	terms := s.view.Genesis.Terms
	terms.Color = colorOf(s.side.Other())
	l, addrs := n.bestLink(), s.player.Memo().Addrs
	if l == nil && len(addrs) == 0 {
		return errors.New("the opponent has gone")
	}
	target := s.opponent().User
	if l == nil {
		target = addrs[0]
	}
	if err := n.challengePeer(view.ChallengePeer{Peer: target, Terms: terms}); err != nil {
		return err
	}
	if l != nil {
		n.outgoing.dialed = append(n.outgoing.dialed, l.Link)
	}
	return nil
}
