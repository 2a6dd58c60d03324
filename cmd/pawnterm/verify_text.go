package main

import (
	"bytes"
	"fmt"
	"strings"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	verdictNameCells = 40
	verdictLineCells = 500
	// verdictListLines is how much of a long list is printed for people; --json has it all.
	verdictListLines = 20
)

func writeVerdict(out *bytes.Buffer, where string, g *game.Game, v verdictLine) {
	field := func(label, text string) {
		fmt.Fprintf(out, "  %-9s%s\n", label, protocol.Printable(text, verdictLineCells))
	}
	list := func(label string, length int, line func(int) string) {
		for i := range min(length, verdictListLines) {
			field(label, line(i))
		}
		if length > verdictListLines {
			field(label, fmt.Sprintf("and %d more; --json lists them all", length-verdictListLines))
		}
	}
	headline := "verified"
	if len(v.Rejected) > 0 {
		headline = fmt.Sprintf("NOT VERIFIED, %d rejected; the verdict is on the rest", len(v.Rejected))
	}
	fmt.Fprintf(out, "%s: %s\n", protocol.Printable(where, verdictLineCells), headline)
	field("game", v.GameID+", "+verdictTerms(g.Genesis().Terms))
	field("white", verdictPlayer(g.Genesis().Players[protocol.White], v.Certified))
	field("black", verdictPlayer(g.Genesis().Players[protocol.Black], v.Certified))
	field("result", verdictResult(v.Verdict))
	field("clocks", fmt.Sprintf("white %s, black %s after ply %d", verdictClock(v.WhiteMS), verdictClock(v.BlackMS), len(v.Moves)))
	list("void", len(v.Void), func(i int) string {
		return fmt.Sprintf("%s's record %d: %s", v.Void[i].Signer, v.Void[i].Seq, v.Void[i].Reason)
	})
	list("rejected", len(v.Rejected), func(i int) string {
		return strings.TrimPrefix(v.Rejected[i].Signer+"'s "+v.Rejected[i].Reason, "'s ")
	})
	list("warning", len(v.Warnings), func(i int) string { return v.Warnings[i] })
	list("fork", len(v.Forks), func(i int) string { return v.Forks[i] })
	if v.Steps != nil {
		out.WriteByte('\n')
		writeSteps(out, v.Steps)
	}
	out.WriteByte('\n')
}

func verdictTerms(terms protocol.Terms) string {
	text := fmt.Sprintf("%s, %s", terms.Time, terms.Mode)
	if terms.Rated {
		text += ", marked rated"
	}
	if differences := terms.Differences(); differences != nil {
		text += "; " + strings.Join(differences, "; ")
	}
	return text
}

// verdictPlayer says who vouches for a name, since anyone can sign as anybody.
func verdictPlayer(cert protocol.Cert, certified bool) string {
	voucher := fmt.Sprintf("issuer %d, unconfirmed", cert.KeyID)
	switch {
	case certified:
		voucher = fmt.Sprintf("certified by issuer %d", cert.KeyID)
	case cert.KeyID == protocol.SelfIssued:
		voucher = "self-issued"
	}
	return fmt.Sprintf("%s, %s (%s)", protocol.Printable(cert.User, verdictNameCells), cert.Device.Fingerprint(), voucher)
}

func verdictResult(v game.Verdict) string {
	how, closing := strings.ReplaceAll(v.Termination, "_", " "), "not closed"
	if v.Closed {
		closing = "closed by both players"
	}
	switch v.State {
	case game.Pending:
		return "none yet: the game is pending"
	case game.Final:
		return fmt.Sprintf("%s (%s), final, %s", v.Result, how, closing)
	case game.Disputed:
		return "none: disputed, " + closing
	default:
		return fmt.Sprintf("none: canceled (%s), %s", how, closing)
	}
}

func verdictClock(ms clocks.Millis) string {
	if ms < 0 {
		return "-" + verdictClock(-ms)
	}
	return fmt.Sprintf("%d:%02d.%03d", ms/(60*clocks.Second), ms/clocks.Second%60, ms%clocks.Second)
}
