package lines

import (
	"fmt"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func (n *narrator) challenges(changes *view.Changes) {
	for _, c := range changes.Challenges {
		answer := "Type /accept or /decline."
		if c.Stage == view.Starting {
			answer = "Accepted."
		} else if c.Crossed {
			answer = "It crossed yours, on other terms. Type /accept to play on these, or /decline."
		}
		n.emit(describe("challenge", c, c.Peer.Name+" challenges you", answer))
		n.notice(n.last.Event.ChallengeWarning())
	}
	switch c := changes.Outgoing; {
	case c == nil:
	case c.Stage == view.Confirming:
		n.emit(describe("confirm", *c, "You are about to challenge "+c.Peer.Name, "Type /accept to challenge anyway, or /decline."))
	case c.Stage == view.Waiting:
		// The start of the game repeats the terms, and a fingerprint takes long to hear.
		e := describe("challenge_sent", *c, "", "")
		e.spoken = "You challenged " + c.Peer.Name + ". Waiting for the answer."
		n.emit(e)
		n.notice(n.last.Event.ChallengeWarning())
	}
}

func describe(name string, c view.Challenge, opening, closing string) challengeEvent {
	e := challengeEvent{
		Opponent: c.Peer.Name, Fingerprint: c.Peer.Key.Fingerprint(),
		Key:  []string{view.TrustNew: "new", view.TrustKnown: "known", view.TrustChanged: "changed"}[c.Trust],
		Time: c.Terms.Time.String(), Color: c.Terms.Color.String(), Mode: c.Terms.Mode.String(), Rated: c.Terms.Rated,
		RoundTrip: c.RoundTrip, Differences: append([]string{}, c.Differences...), Rematch: c.Rematch,
	}
	terms := spokenTime(c.Terms.Time)
	if c.Terms.Mode != protocol.Offline {
		terms += ", " + e.Mode
	}
	if e.Rated {
		terms += ", rated"
	}
	colour := "The colours are drawn."
	if c.Terms.Color != protocol.ColorRandom {
		colour = "You would play " + c.Colour(name != "challenge") + "."
	}
	var rules string
	if len(c.Differences) > 0 {
		rules = "The rules are not the usual ones: " + strings.Join(c.Differences, "; ") + "."
	}
	e.base = base{name, sentences(
		opening+": "+terms+".", colour, rules,
		fmt.Sprintf("Round trip %s.", view.Counted(max(1, c.RoundTrip), "millisecond")), spokenKey(c), closing,
	)}
	return e
}

func spokenKey(c view.Challenge) string {
	switch c.Trust {
	case view.TrustKnown:
		return "The key is the one you know."
	case view.TrustChanged:
		return "Warning: this name had another key before. It is now " + c.Peer.Key.Fingerprint() + "."
	default:
		return "The key is new to you: " + c.Peer.Key.Fingerprint() + "."
	}
}
