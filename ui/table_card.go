package ui

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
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
		return offerCard("Draw?", t.opponent()+" offers a draw.")
	case t.asks(state.TakebackOffer):
		return offerCard("Takeback?", t.opponent()+" asks to take a move back.")
	case t.model.snapshot.Trouble != "": // which is why nothing is confirmed, and has a card of its own
	case t.link.down && t.Genesis.Terms.Mode == protocol.Online:
		return &widget.Card{Title: "Reconnecting", Tone: theme.Warn, Lines: append(t.countdown(now),
			widget.Line{Text: "The arbiter can't be reached. You can still move."})}
	case t.link.down:
		return &widget.Card{Title: "Reconnecting", Tone: theme.Warn, Lines: append(t.countdown(now),
			widget.Line{Text: "The link is down. You can still move."})}
	case t.Link.GiveUpAt != 0 && t.link.downAt == 0:
		return &widget.Card{Title: "Waiting", Tone: theme.Warn, Lines: append(t.countdown(now),
			widget.Line{Text: "The other device is not confirming what we sent."})}
	case state.DrawOffer.Stands:
		return t.pendingCard(state.DrawOffer, "offered a draw.")
	case state.TakebackOffer.Stands:
		return t.pendingCard(state.TakebackOffer, "asked for a takeback.")
	}
	return nil
}

func (t *tableScreen) asks(offer game.Offer) bool {
	return offer.Stands && offer.By != t.Side && !t.Spectating
}

func offerCard(title, text string) *widget.Card {
	return &widget.Card{
		Title: title, Tone: theme.Accent, Lines: []widget.Line{{Text: text}},
		Buttons: []widget.Button{{Key: "ctrl+y", Label: "accept"}, {Key: "ctrl+n", Label: "decline"}},
	}
}

func (t *tableScreen) pendingCard(offer game.Offer, what string) *widget.Card {
	who := "You"
	if t.Spectating {
		who = t.Name(offer.By)
	}
	return &widget.Card{Tone: theme.Muted, Lines: []widget.Line{{Text: who + " " + what}}}
}

// countdown says when this device will stop waiting, if it will.
func (t *tableScreen) countdown(now clocks.Millis) []widget.Line {
	if t.Link.GiveUpAt == 0 {
		return nil
	}
	left := max(0, t.Link.GiveUpAt-now)
	if left > 0 {
		t.model.wakeAfter((left-1)%clocks.Second + 1)
	}
	return []widget.Line{{Text: fmt.Sprintf("The game is canceled in %d s.", (left+clocks.Second-1)/clocks.Second), Style: widget.Warn}}
}

func (t *tableScreen) suspensionCard(now clocks.Millis) *widget.Card {
	card := &widget.Card{Title: "Suspended", Tone: theme.Warn, Lines: []widget.Line{{Text: t.Ending()}}}
	switch {
	case t.Spectating:
	case t.AsksToResume():
		if t.State.EndedBy.Seq == 0 { // else the longer text says what a yes would let stand
			card.Lines = []widget.Line{{Text: "An outage used up the pause budget. Play on?"}}
		}
		card.Buttons = []widget.Button{{Key: "y", Label: "resume"}, {Key: "ctrl+n", Label: "end it"}}
	case t.State.Resumed[t.Side]:
		card.Lines = []widget.Line{{Text: "Waiting for " + t.opponent() + " to resume."}}
	}
	card.Lines = append(card.Lines, t.countdown(now)...)
	return card
}

func (t *tableScreen) resultCard() *widget.Card {
	card := &widget.Card{Title: "Game over", Tone: theme.Accent}
	for _, line := range []widget.Line{{Text: t.Ending(), Style: widget.Strong}, {Text: t.Explanation}} {
		if line.Text != "" {
			card.Lines = append(card.Lines, line)
		}
	}
	switch result := t.State.Outcome.Result; {
	case t.State.Status() == game.Disputed:
		card.Title, card.Tone = "Disputed", theme.Bad
	case result == protocol.NoResult:
	case t.Spectating || result == protocol.Draw:
		card.Title += ", " + result.String()
	case result == protocol.WhiteWins == (t.Side == protocol.White):
		card.Title, card.Tone = "You won, "+result.String(), theme.Good
	default:
		card.Title = "You lost, " + result.String()
	}
	switch {
	case t.State.Closed:
		card.Lines = append(card.Lines, widget.Line{Text: "Signed by both players.", Style: widget.Muted})
	case t.unsigned():
		card.Lines = append(card.Lines, widget.Line{Text: "Waiting for " + t.opponent() + " to sign.", Style: widget.Muted})
	}
	if !t.Spectating {
		t.offerRematch(card)
	}
	return card
}

func (t *tableScreen) offerRematch(card *widget.Card) {
	if t.Score != (view.Score{}) {
		score := fmt.Sprintf("Score: you %s, %s %s", points(t.Score.Wins, t.Score.Draws), t.opponent(), points(t.Score.Losses, t.Score.Draws))
		card.Lines = append(card.Lines, widget.Line{Text: score})
	}
	switch theirs, ours := t.rematchOffers(); {
	case theirs != nil:
		card.Lines = append(card.Lines, widget.Line{Text: t.opponent() + " offers a rematch.", Style: widget.Accent})
		card.Buttons = []widget.Button{{Key: "ctrl+y", Label: "rematch"}, {Key: "ctrl+n", Label: "decline"}}
	case ours != nil:
		card.Lines = append(card.Lines, widget.Line{Text: "Rematch offered...", Style: widget.Accent})
		card.Buttons = []widget.Button{{Key: "ctrl+n", Label: "withdraw"}}
	default:
		card.Buttons = []widget.Button{{Key: "ctrl+r", Label: "rematch"}, {Key: "esc", Label: "lobby"}}
	}
}

func points(wins, draws int) string { return fmt.Sprint(float64(wins) + float64(draws)/2) }
