package ui

import (
	"fmt"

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
		return &widget.Card{Title: "Reconnecting", Tone: theme.Warn, Lines: append(t.giveUpLines(now),
			widget.Line{Text: "The link is down. You can still move."})}
	case t.Link.GiveUpAt != 0 && t.link.downAt == 0:
		return &widget.Card{Title: "Waiting", Tone: theme.Warn, Lines: append(t.giveUpLines(now),
			widget.Line{Text: "The other device is not confirming what we sent."})}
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
	text := t.Link.Arbitration.Describe(t.Opponent(), t.tickDown(t.Link.VerdictAt-now))
	return &widget.Card{Title: "Arbiter", Tone: theme.Warn, Lines: append([]widget.Line{{Text: text}}, t.giveUpLines(now)...)}
}

// tickDown asks for a frame when the seconds that are left change.
func (t *tableScreen) tickDown(left clocks.Millis) clocks.Millis {
	t.model.wakeAfter((left-1)%clocks.Second + 1)
	return max(0, left)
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
	card.Lines = append(card.Lines, widget.Line{Text: "Accepting leaves this game.", Style: widget.Muted})
	if warning := m.snapshot.Event.ChallengeWarning(); warning != "" {
		card.Lines = append(card.Lines, widget.Line{Text: warning, Style: widget.Warn})
	}
	return card
}

func offerCard(title, text string, accept, decline func()) *widget.Card {
	return &widget.Card{
		Title: title, Tone: theme.Accent, Lines: []widget.Line{{Text: text}},
		Buttons: []widget.Button{widget.On("ctrl+y", "accept", accept), widget.On("ctrl+n", "decline", decline)},
	}
}

func (t *tableScreen) pendingCard(offer game.Offer, what string) *widget.Card {
	who := "You"
	if t.Spectating {
		who = t.Name(offer.By)
	}
	return &widget.Card{Tone: theme.Muted, Lines: []widget.Line{{Text: who + " " + what}}}
}

// giveUpLines says when this device will stop waiting, if it will.
func (t *tableScreen) giveUpLines(now clocks.Millis) []widget.Line {
	text, left := t.Patience(now)
	if text == "" {
		return nil
	}
	t.tickDown(left)
	return []widget.Line{{Text: text, Style: widget.Warn}}
}

func (t *tableScreen) suspensionCard(now clocks.Millis) *widget.Card {
	card := &widget.Card{Title: "Suspended", Tone: theme.Warn, Lines: []widget.Line{{Text: t.Ending()}}}
	switch {
	case t.Spectating:
	case t.AsksToResume():
		card.Buttons = []widget.Button{widget.On(yesKeys, "play on", t.acting(view.Resume)), widget.On("ctrl+n", "end it", t.acting(view.Decline))}
	case t.State.Resumed[t.Side]:
		card.Lines = []widget.Line{{Text: "Waiting for " + t.Opponent() + " to resume."}}
	}
	card.Lines = append(card.Lines, t.giveUpLines(now)...)
	return card
}

func (t *tableScreen) resultCard() *widget.Card {
	card := &widget.Card{Title: t.Headline(), Tone: theme.Accent}
	for _, line := range []widget.Line{{Text: t.Ending(), Style: widget.Strong}, {Text: t.Explanation}} {
		if line.Text != "" {
			card.Lines = append(card.Lines, line)
		}
	}
	if t.State.Status() == game.Disputed {
		card.Tone = theme.Bad
	} else if t.Won() {
		card.Tone = theme.Good
	}
	switch {
	case t.State.Closed:
		card.Lines = append(card.Lines, widget.Line{Text: "Signed by both players.", Style: widget.Muted})
	case t.unsigned():
		card.Lines = append(card.Lines, widget.Line{Text: "Waiting for " + t.Opponent() + " to sign.", Style: widget.Muted})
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
	if tally := t.Tally(); tally != "" {
		card.Lines = append(card.Lines, widget.Line{Text: tally})
	}
	if r := t.Ratings; r != nil {
		card.Lines = append(card.Lines, widget.Line{Text: fmt.Sprintf("Your rating: %s (%+d)", describeRating(r.After), r.After.Value-r.Before.Value)})
	}
	m := t.model
	switch theirs, ours := t.rematchOffers(); {
	case theirs != nil:
		card.Lines = append(card.Lines, widget.Line{Text: t.Opponent() + " offers a rematch.", Style: widget.Accent})
		card.Buttons = []widget.Button{
			widget.On("ctrl+y ctrl+r", "rematch", m.submitting(view.AcceptChallenge{ID: theirs.ID})),
			widget.On("ctrl+n", "decline", m.submitting(view.DeclineChallenge{ID: theirs.ID})),
		}
	case ours != nil:
		card.Lines = append(card.Lines, widget.Line{Text: "Rematch offered...", Style: widget.Accent})
		card.Buttons = []widget.Button{widget.On("ctrl+n", "withdraw", m.submitting(view.DeclineChallenge{ID: ours.ID}))}
	default:
		card.Buttons = []widget.Button{widget.On("ctrl+r", "rematch", m.submitting(view.Rematch{})), t.escapeButton()}
	}
}
