package web

import (
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// scene is a snapshot at one instant. Its methods make the parts of the screen.
type scene struct {
	*view.Snapshot
	now       clocks.Millis
	downloads view.DownloadPath
}

// tone is a card's colour.
type tone string

const (
	plain tone = ""
	good  tone = "good"
	warn  tone = "warn"
	bad   tone = "bad"
)

// card is a title, some sentences and some buttons.
type card struct {
	Title   string   `json:"title"`
	Tone    tone     `json:"tone,omitempty"`
	Lines   []string `json:"lines,omitempty"`
	Buttons []button `json:"buttons,omitempty"`
	// Sudden says that the guest did not ask for it, so its buttons wait a moment.
	Sudden bool `json:"sudden,omitempty"`
}

// button sends a request, opens a card or saves a file. With none of them it closes the card that was opened.
type button struct {
	Label   string   `json:"label"`
	Icon    string   `json:"icon,omitempty"`
	Primary bool     `json:"primary,omitempty"`
	Request *request `json:"request,omitempty"`
	Opens   *card    `json:"opens,omitempty"`
	Saves   string   `json:"saves,omitempty"`
}

func newCard(title string, t tone, lines ...string) *card {
	return &card{Title: title, Tone: t, Lines: slices.DeleteFunc(lines, func(line string) bool { return line == "" })}
}

func (c *card) with(buttons ...button) *card {
	c.Buttons = append(c.Buttons, buttons...)
	return c
}

// asking adds a no and a yes, which the guest did not see coming.
func (c *card) asking(no, yes button) *card {
	c.Sudden = true
	return c.with(no, yes.primary())
}

func (b button) primary() button {
	b.Primary = true
	return b
}

func (s scene) act(label string, do verb) button {
	return button{Label: label, Request: &request{Do: do, Game: s.Table.Genesis.ID}}
}

func accept(label string, c *view.Challenge) button {
	return button{Label: label, Request: &request{Do: "accept-challenge", Challenge: c.ID}}
}

func decline(label string, c *view.Challenge) button {
	return button{Label: label, Request: &request{Do: "decline-challenge", Challenge: c.ID}}
}

func (s scene) playing() bool {
	return s.Table != nil && !s.Table.Done && s.Table.State.Phase != game.Ended
}

// card is the most pressing thing to say about the game, or nil.
func (s scene) card() *card {
	t, state := s.Table, &s.Table.State
	patience, _ := t.Patience(s.now)
	asks := func(offer game.Offer) bool { return offer.Stands && offer.By != t.Side }
	switch {
	case !s.playing():
		return s.result()
	case t.AsksToResume(): // which is the question
		return nil
	case state.Phase == game.Suspended && state.Resumed[t.Side]:
		return newCard("Suspended", warn, "Waiting for "+t.Opponent()+" to resume.", patience)
	case state.Phase == game.Suspended:
		return newCard("Suspended", warn, t.Ending(), patience)
	case asks(state.DrawOffer):
		return newCard("Draw?", warn, t.Opponent()+" offers a draw.").asking(s.act("Decline", "decline"), s.act("Accept", "accept"))
	case asks(state.TakebackOffer):
		return newCard("Takeback?", warn, t.Opponent()+" asks to take a move back.").
			asking(s.act("Decline", "decline-takeback"), s.act("Accept", "accept-takeback"))
	case t.Solo && len(s.Incoming) > 0:
		c := s.incoming(&s.Incoming[0])
		c.Lines = append(c.Lines, "Accepting leaves this game.")
		return c
	case s.Trouble != "":
		return newCard("The game waits", bad, s.Trouble)
	case t.Link.Arbitration == view.ArbiterAwaitsOpponent:
		return newCard("Arbiter", warn, t.Link.Arbitration.Describe(t.Opponent(), 0)).with(s.act("Quit", "lobby"))
	case t.Link.Arbitration > view.WitnessLost:
		return newCard("Arbiter", warn, t.Link.Arbitration.Describe(t.Opponent(), max(0, t.Link.VerdictAt-s.now)), patience)
	case patience != "" && (state.Position.Ply() > 0 || t.Link.Measured): // a game begins before its first pong
		return newCard("Waiting", warn, "The device of "+t.Opponent()+" does not answer. You can still move.", patience)
	}
	return s.eventCard()
}

func (s scene) inEvent() bool { return s.Table.InEvent && s.Event.Inside() }

func (s scene) eventCard() *card {
	switch e := s.Event; {
	case e.PairedWarning(s.Table) != "":
		return newCard(e.Name, warn, e.PairedWarning(s.Table))
	case !s.inEvent():
	case e.Pairing.Remark() != "":
		return newCard(e.Name, warn, e.Pairing.Remark())
	case s.Table.MyTurn() && s.Table.State.Position.Ply() < 2:
		return newCard(e.Name, warn, e.FirstMoveWarning())
	}
	return nil
}

func (s scene) result() *card {
	t, look := s.Table, plain
	if t.State.Status() == game.Disputed {
		look = bad
	} else if t.Won() {
		look = good
	}
	result := func(more ...string) *card {
		return newCard(t.Headline(), look, append([]string{t.Ending(), t.Explanation, s.Trouble}, more...)...)
	}
	switch e, theirs := s.Event, slices.IndexFunc(s.Incoming, func(c view.Challenge) bool { return s.onResult(&c) }); {
	case !t.Done:
		return result("Waiting for " + t.Opponent() + " to sign.")
	case s.inEvent():
		return result(e.Pairing.Remark(), strings.TrimSpace(e.Rank()+" "+e.Prospect(s.now))).with(eventButtons(e)...)
	case e.Next() != nil:
		return result(e.Prospect(s.now))
	case theirs >= 0:
		return newCard(t.Headline(), look, t.Opponent()+" offers a rematch.", t.Ending()).
			with(decline("Decline", &s.Incoming[theirs]), accept("Accept", &s.Incoming[theirs]).primary())
	case s.Outgoing != nil && s.onResult(s.Outgoing):
		return result("Rematch offered...").with(decline("Withdraw", s.Outgoing))
	}
	return result(t.Tally()).with(s.act("Rematch", "rematch").primary())
}

// onResult reports whether the result's card stands in for c's question. It has no room for a warning.
func (s scene) onResult(c *view.Challenge) bool {
	return s.Table != nil && s.Table.Done && !s.inEvent() && c.Rematch && c.Trust != view.TrustChanged && s.Event.ChallengeWarning() == ""
}

// question covers the screen until it is answered: whether to bear more lag, or a challenge. It may be nil.
// Of two challenges that crossed it shows theirs, or both players would wait.
func (s scene) question() *card {
	if t := s.Table; s.playing() && t.AsksToResume() {
		patience, _ := t.Patience(s.now)
		return newCard("Play on?", warn, t.Ending(), patience).asking(s.act("End it", "decline"), s.act("Play on", "resume"))
	} else if s.playing() {
		return nil
	}
	for i := range s.Incoming {
		if c := &s.Incoming[i]; !s.onResult(c) && (s.Outgoing == nil || c.Crossed || s.onResult(s.Outgoing)) {
			return s.incoming(c)
		}
	}
	c := s.Outgoing
	if c == nil || s.onResult(c) {
		return nil
	}
	ours := s.challengeCard(c.Progress(), c, true)
	if c.Stage == view.Confirming {
		return ours.asking(decline("Withdraw", c), accept("Trust the new key", c))
	}
	return ours.with(decline("Withdraw", c))
}

func (s scene) incoming(c *view.Challenge) *card {
	if c.Stage == view.Starting {
		return s.challengeCard(c.Progress(), c, false).with(decline("Cancel", c))
	}
	return s.challengeCard(c.Peer.Name+" challenges you", c, false).asking(decline("Decline", c), accept("Accept", c))
}

func (s scene) challengeCard(title string, c *view.Challenge, ours bool) *card {
	var newKey, rules string
	var look tone
	if len(c.Differences) > 0 {
		rules, look = "The rules are not "+protocol.WhitePawnName+": "+strings.Join(c.Differences, "; ")+".", warn
	}
	if c.Trust == view.TrustChanged {
		newKey, look = "You know this name with another key, so this may be someone else. The new one is "+c.Peer.Key.Fingerprint()+".", bad
	}
	return newCard(title, look, view.DescribeTerms(c.Terms)+". You play "+c.Colour(ours)+".", s.Event.ChallengeWarning(), newKey, rules)
}
