package ui

import (
	"slices"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// challengeDialog shows our challenge, or else the oldest of theirs. It waits
// while the player is typing, as the next letter could answer it unseen.
func (m *model) challengeDialog() *dialog {
	if m.table.playing() || m.typing() {
		return nil
	}
	ours := m.snapshot.Outgoing
	theirs := slices.DeleteFunc(slices.Clone(m.snapshot.Incoming), func(c view.Challenge) bool { return m.table.showsRematch(&c) })
	switch crossed := slices.IndexFunc(theirs, func(c view.Challenge) bool { return c.Crossed }); {
	case crossed >= 0: // each player would otherwise wait for the other
		return m.incomingDialog(&theirs[crossed])
	case ours != nil && !m.table.showsRematch(ours):
		return m.outgoingDialog(ours)
	case len(theirs) > 0:
		return m.incomingDialog(&theirs[0])
	}
	return nil
}

// typing reports whether the screen in front is in the middle of a line.
func (m *model) typing() bool {
	switch front := m.front().(type) {
	case *lobbyScreen:
		return front.question != nil || m.pause != nil
	case *tableScreen:
		return front.prompt.Text() != ""
	case *reviewScreen:
		return front.trial.prompt.Text() != ""
	case *gamesScreen:
		return front.filtering
	}
	return false
}

func (m *model) incomingDialog(c *view.Challenge) *dialog {
	accept, decline := m.submitting(view.AcceptChallenge{ID: c.ID}), m.submitting(view.DeclineChallenge{ID: c.ID})
	headline, keys := c.Peer.Name+" challenges you.", safeYesKeys
	if c.Stage == view.Starting {
		return m.challengeDetails(c, "Challenge", c.Progress(), false, widget.On(escapeKeys, "cancel", decline))
	}
	if c.Crossed {
		headline = c.Peer.Name + " challenged you at the same time, on these terms."
	}
	if c.NeedsReading() || m.snapshot.Event.ChallengeWarning() != "" || c.Crossed { // the Enter that sent ours may come twice
		keys = yesKeys
	}
	return m.challengeDetails(c, "Challenge", headline, false, widget.On(keys, "accept", accept), widget.On(noKeys, "decline", decline))
}

func (m *model) outgoingDialog(c *view.Challenge) *dialog {
	trust := widget.On(yesKeys, "trust the new key", m.submitting(view.AcceptChallenge{ID: c.ID})).If(c.Stage == view.Confirming)
	return m.challengeDetails(c, "Your challenge", c.Progress(), true, trust, widget.On(escapeKeys, "withdraw", m.submitting(view.DeclineChallenge{ID: c.ID})))
}

// mostListed is how many differences get a row each, and still fit 24 rows.
const mostListed = 8

func (m *model) challengeDetails(c *view.Challenge, title, headline string, ours bool, buttons ...widget.Button) *dialog {
	card := widget.NewCard(title, theme.Accent, "", buttons...).Add(headline, widget.Strong).Add(m.snapshot.Event.ChallengeWarning(), widget.Warn)
	add := func(lines ...widget.Line) { card.Lines = append(card.Lines, lines...) }
	if c.Trust == view.TrustChanged {
		card.Tone = theme.Bad
		card.Lines[0].Text = "NEW KEY: " + headline
		card.Add("You know this name with another key. This may be someone else: ask them to read out their fingerprint.", widget.Bad)
	}
	add(widget.Line{}, widget.Line{Label: "Game", Text: view.DescribeTerms(c.Terms)}, widget.Line{Label: "You play", Text: c.Colour(ours)})
	if c.Stage != view.Searching {
		add(widget.Line{Label: "Fingerprint", Text: c.Peer.Key.Fingerprint()},
			widget.Line{Label: "Key", Text: trustInWords[c.Trust]},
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
	return &dialog{Card: card, width: detailsWidth}
}

func describePath(c *view.Challenge) string {
	if c.Relayed {
		return "through the arbiter"
	}
	return c.Addr
}

var trustInWords = [...]string{
	view.TrustNew:     "first game with this name",
	view.TrustKnown:   "the same as last time",
	view.TrustChanged: "changed since your last game",
}
