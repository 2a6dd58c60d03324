package ui

import (
	"fmt"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// challengeDialog shows our challenge, or else the oldest of theirs. It waits
// while the player is typing, as the next letter could answer it unseen.
func (m *model) challengeDialog() *dialog {
	if m.table.playing() || m.table != nil && m.table.prompt.text != "" || m.table == nil && m.lobby.question != nil {
		return nil
	}
	if c := m.snapshot.Outgoing; c != nil && !m.table.showsRematch(c) {
		return m.outgoingDialog(c)
	}
	for i := range m.snapshot.Incoming {
		if c := &m.snapshot.Incoming[i]; !m.table.showsRematch(c) {
			return m.incomingDialog(c)
		}
	}
	return nil
}

func (m *model) incomingDialog(c *view.Challenge) *dialog {
	d := m.challengeDetails(c, "Challenge", c.Peer.Name+" challenges you.", false)
	if c.Stage == view.Starting {
		d.card.Lines[0].Text = "Starting the game with " + c.Peer.Name + "..."
		d.card.Buttons = []widget.Button{{Key: "esc", Label: "cancel"}}
		return d
	}
	d.yes = func() { m.submit(view.AcceptChallenge{ID: c.ID}) }
	d.enterIsYes = c.Trust != view.TrustChanged && len(c.Differences) == 0
	d.card.Buttons = []widget.Button{{Key: "y", Label: "accept"}, {Key: "n", Label: "decline"}}
	return d
}

func (m *model) outgoingDialog(c *view.Challenge) *dialog {
	headline := map[view.Stage]string{
		view.Searching:  "Looking for " + c.Peer.Name + "...",
		view.Confirming: "Challenge " + c.Peer.Name + " all the same?",
		view.Waiting:    "Waiting for " + c.Peer.Name + " to answer...",
		view.Starting:   "Starting the game with " + c.Peer.Name + "...",
	}[c.Stage]
	d := m.challengeDetails(c, "Your challenge", headline, true)
	d.card.Buttons = []widget.Button{{Key: "esc", Label: "withdraw"}}
	if c.Stage == view.Confirming {
		d.yes = func() { m.submit(view.AcceptChallenge{ID: c.ID}) }
		d.card.Buttons = []widget.Button{{Key: "y", Label: "trust the new key"}, {Key: "n", Label: "withdraw"}}
	}
	return d
}

// mostListed is how many differences get a row each, and still fit 24 rows.
const mostListed = 8

func (m *model) challengeDetails(c *view.Challenge, title, headline string, ours bool) *dialog {
	card := widget.Card{Title: title, Tone: theme.Accent, Lines: []widget.Line{{Text: headline, Style: widget.Strong}}}
	add := func(lines ...widget.Line) { card.Lines = append(card.Lines, lines...) }
	if c.Trust == view.TrustChanged {
		card.Tone = theme.Bad
		card.Lines[0].Text = "NEW KEY: " + headline
		add(widget.Line{Text: "You know this name with another key. This may be someone else: ask them to read out their fingerprint.", Style: widget.Bad})
	}
	add(widget.Line{}, widget.Line{Label: "Game", Text: describeTerms(c.Terms)}, widget.Line{Label: "You play", Text: colourOf(c.Terms.Color, ours)})
	if c.Stage != view.Searching {
		add(widget.Line{Label: "Fingerprint", Text: c.Peer.Key.Fingerprint()},
			widget.Line{Label: "Key", Text: describeTrust(c.Trust)},
			widget.Line{Label: "Round trip", Text: widget.RoundTrip(c.RoundTrip) + "  " + describePath(c)})
	}
	if len(c.Differences) == 0 {
		add(widget.Line{Label: "Rules", Text: protocol.WhitePawnName})
	} else {
		add(widget.Line{Label: "Rules", Text: "not " + protocol.WhitePawnName + ":", Style: widget.Warn})
	}
	differences := c.Differences
	if len(differences) > mostListed {
		differences = []string{strings.Join(differences, "; ")}
	}
	for _, difference := range differences {
		add(widget.Line{Label: " ", Text: difference, Style: widget.Warn})
	}
	add(widget.Line{})
	return &dialog{card: card, width: detailsWidth, no: func() { m.submit(view.DeclineChallenge{ID: c.ID}) }}
}

func describeTerms(terms protocol.Terms) string {
	text := fmt.Sprintf("%s %s, ", terms.Time, terms.Time.Speed())
	if terms.Rated {
		text += "rated"
	} else {
		text += "casual"
	}
	if terms.Mode != protocol.Offline {
		text += ", " + terms.Mode.String()
	}
	return text
}

func describePath(c *view.Challenge) string {
	if c.Relayed {
		return "through the arbiter"
	}
	return c.Addr
}

func colourOf(challengers protocol.ColorChoice, challenger bool) string {
	switch {
	case challengers == protocol.ColorRandom:
		return "a random colour"
	case challengers == protocol.ColorWhite == challenger:
		return "white"
	}
	return "black"
}

func describeTrust(trust view.Trust) string {
	return [...]string{
		view.TrustNew:     "first game with this name",
		view.TrustKnown:   "the same as last time",
		view.TrustChanged: "changed since your last game",
	}[trust]
}
