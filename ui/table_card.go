package ui

import (
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol/game"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// card is the most pressing thing to say about the game, or nil.
func (t *tableScreen) card(now clocks.Millis) *widget.Card {
	state := &t.State
	switch {
	case state.Phase == game.Ended || t.Done:
		return t.resultCard()
	case state.Phase == game.Suspended:
		return t.suspensionCard(now)
	case t.asks(state.DrawOffer):
		return offerCard("Draw?", t.Opponent()+" offers a draw.", t.acting(view.Accept), t.acting(view.Decline))
	case t.asks(state.TakebackOffer):
		// Not Accept: a draw offer could arrive first, and be accepted unseen.
		return offerCard("Takeback?", t.Opponent()+" asks to take a move back.", t.acting(view.AcceptTakeback), t.acting(view.DeclineTakeback))
	case t.Solo && len(t.model.snapshot.Incoming) > 0:
		return t.challengeCard(&t.model.snapshot.Incoming[0])
	case t.model.snapshot.Trouble != "": // which is why nothing is confirmed, and has a card of its own
	case t.Link.Arbitration > view.WitnessLost:
		return t.arbiterCard(now)
	case t.link.down:
		return widget.NewCard("Reconnecting", theme.Warn, "").Add(t.giveUpText(now), widget.Warn).Add("The link is down. You can still move.", widget.Plain)
	case t.Link.GiveUpAt != 0 && t.link.downAt == 0:
		return widget.NewCard("Waiting", theme.Warn, "").Add(t.giveUpText(now), widget.Warn).Add("The other device is not confirming what we sent.", widget.Plain)
	case state.DrawOffer.Stands:
		return t.pendingCard(state.DrawOffer, "offered a draw.")
	case state.TakebackOffer.Stands:
		return t.pendingCard(state.TakebackOffer, "asked for a takeback.")
	}
	return t.eventCard()
}

func (t *tableScreen) asks(offer game.Offer) bool {
	return offer.Stands && offer.By != t.Side && !t.Spectating
}

// arbiterCard stays for as long as an online game's arbiter is lost, or waits.
func (t *tableScreen) arbiterCard(now clocks.Millis) *widget.Card {
	left := max(0, t.Link.VerdictAt-now)
	t.model.countDown(left)
	return widget.NewCard("Arbiter", theme.Warn, t.Link.Arbitration.Describe(t.Opponent(), left)).Add(t.giveUpText(now), widget.Warn)
}

// challengeCard asks with keys that no move has in it. A challenge that needs reading opens its dialog first.
func (t *tableScreen) challengeCard(c *view.Challenge) *widget.Card {
	m := t.model
	accept := m.submitting(view.AcceptChallenge{ID: c.ID})
	if c.NeedsReading() {
		accept = func() {
			m.dialog = m.incomingDialog(c)
			m.dialog.stands = func() bool { return len(m.snapshot.Incoming) > 0 && m.snapshot.Incoming[0].ID == c.ID }
		}
	}
	card := offerCard("Challenge", c.Peer.Name+" challenges you: "+view.DescribeTerms(c.Terms)+".", accept, m.submitting(view.DeclineChallenge{ID: c.ID}))
	return card.Add("Accepting leaves this game.", widget.Muted).Add(m.snapshot.Event.ChallengeWarning(), widget.Warn)
}

func offerCard(title, text string, accept, decline func()) *widget.Card {
	return widget.NewCard(title, theme.Accent, text, widget.On("ctrl+y", "accept", accept), widget.On("ctrl+n", "decline", decline))
}

func (t *tableScreen) pendingCard(offer game.Offer, what string) *widget.Card {
	who := "You"
	if t.Spectating {
		who = t.Name(offer.By)
	}
	return widget.NewCard("", theme.Muted, who+" "+what)
}

// giveUpText says when this device will stop waiting, and is "" if it never will.
func (t *tableScreen) giveUpText(now clocks.Millis) string {
	text, left := t.Patience(now)
	t.model.countDown(left)
	return text
}

func (t *tableScreen) suspensionCard(now clocks.Millis) *widget.Card {
	card := widget.NewCard("Suspended", theme.Warn, t.Ending())
	switch {
	case t.Spectating:
	case t.AsksToResume():
		card.Buttons = []widget.Button{widget.On(yesKeys, "play on", t.acting(view.Resume)), widget.On("ctrl+n", "end it", t.acting(view.Decline))}
	case t.State.Resumed[t.Side]:
		card.Lines = []widget.Line{{Text: "Waiting for " + t.Opponent() + " to resume."}}
	}
	return card.Add(t.giveUpText(now), widget.Warn)
}

func (t *tableScreen) resultCard() *widget.Card {
	card := widget.NewCard(t.Headline(), theme.Accent, "").Add(t.Ending(), widget.Strong).Add(t.Explanation, widget.Plain)
	if t.State.Status() == game.Disputed {
		card.Tone = theme.Bad
	} else if t.Won() {
		card.Tone = theme.Good
	}
	switch {
	case t.State.Closed:
		card.Add("Signed by both players.", widget.Muted)
	case t.unsigned():
		card.Add("Waiting for "+t.Opponent()+" to sign.", widget.Muted)
	}
	if e := t.event(); e != nil {
		t.offerStandings(card, e)
	} else if !t.Spectating {
		t.offerRematch(card)
	}
	if t.State.Phase == game.Ended && t.viewer.Plies() > 0 {
		card.Buttons = append([]widget.Button{widget.On("enter", "review", t.model.reviewTable)}, card.Buttons...)
	}
	return card
}

func (t *tableScreen) offerRematch(card *widget.Card) {
	card.Add(t.Tally(), widget.Plain)
	if r := t.Ratings; r != nil {
		card.Add(fmt.Sprintf("Your rating: %s (%+d)", describeRating(r.After), r.After.Value-r.Before.Value), widget.Plain)
	}
	m := t.model
	theirs := slices.IndexFunc(m.snapshot.Incoming, func(c view.Challenge) bool { return t.showsRematch(&c) })
	switch ours := m.snapshot.Outgoing; {
	case theirs >= 0:
		id := m.snapshot.Incoming[theirs].ID
		card.Add(t.Opponent()+" offers a rematch.", widget.Accent)
		card.Buttons = []widget.Button{
			widget.On("ctrl+y ctrl+r", "rematch", m.submitting(view.AcceptChallenge{ID: id})),
			widget.On("ctrl+n", "decline", m.submitting(view.DeclineChallenge{ID: id})),
		}
	case ours != nil && t.showsRematch(ours):
		card.Add("Rematch offered...", widget.Accent)
		card.Buttons = []widget.Button{widget.On("ctrl+n", "withdraw", m.submitting(view.DeclineChallenge{ID: ours.ID}))}
	default:
		card.Buttons = []widget.Button{widget.On("ctrl+r", "rematch", m.submitting(view.Rematch{})), t.escapeButton()}
	}
}
