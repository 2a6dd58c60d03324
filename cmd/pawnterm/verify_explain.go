package main

import (
	"bytes"
	"fmt"
	"strings"
	"text/tabwriter"

	"pawnterm/clocks"
	"pawnterm/internal/files/pgn"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// explainedStep is one record in `verify --explain`.
type explainedStep struct {
	Signer    string            `json:"signer"`
	Seq       protocol.Seq      `json:"seq"`
	Seen      protocol.Seq      `json:"seen"`
	SeenBlack protocol.Seq      `json:"seen_black,omitzero"`
	At        clocks.Millis     `json:"at"`
	Record    string            `json:"record"`
	Think     *clocks.Millis    `json:"think_ms,omitzero"`
	Samples   []explainedSample `json:"samples"`
	J         clocks.Millis     `json:"j_ms"`
	PauseLeft clocks.Millis     `json:"pause_left_ms"`
	WhiteMS   clocks.Millis     `json:"white_ms"`
	BlackMS   clocks.Millis     `json:"black_ms"`
	Void      string            `json:"void,omitzero"`
	Effect    string            `json:"effect,omitzero"`
}

type explainedSample struct {
	Seq       protocol.Seq  `json:"seq"` // of the opponent's record
	Sample    clocks.Millis `json:"sample_ms"`
	Floor     clocks.Millis `json:"floor_ms"`
	Excess    clocks.Millis `json:"excess_ms"`
	Collected bool          `json:"collected,omitzero"`
}

func explainSteps(g *game.Game) []explainedStep {
	steps, before := []explainedStep{}, game.State{}
	for _, step := range g.Explain() {
		e, s := step.Entry, step.State
		explained := explainedStep{
			Signer: e.Signer.String(), Seq: e.Seq, Seen: e.Seen, SeenBlack: e.SeenBlack, At: e.At, Record: recordInWords(e.Record),
			Samples: []explainedSample{}, J: s.J, PauseLeft: s.PauseLeft, WhiteMS: s.Clocks[protocol.White], BlackMS: s.Clocks[protocol.Black],
			Void: step.Void, Effect: effectInWords(before, s),
		}
		if ply, played := step.Played(); played {
			explained.Record = pgn.Number(ply.Position.Ply()-1) + " " + ply.SAN
			explained.Think = &ply.Think
		}
		for _, t := range step.Transits {
			explained.Samples = append(explained.Samples, explainedSample{t.Of.Seq, t.Sample, t.Floor, t.Excess, t.Collected})
		}
		steps, before = append(steps, explained), s
	}
	return steps
}

func recordInWords(rec protocol.Record) string {
	switch rec.Op {
	case protocol.OpEnd, protocol.OpVerdictResult:
		return fmt.Sprintf("%s %s %s", rec.Op, rec.Outcome().Result, rec.Outcome().Termination)
	case protocol.OpCancel:
		return fmt.Sprintf("%s %s", rec.Op, rec.CancelReason())
	case protocol.OpVerdictFlag, protocol.OpVerdictAbandon:
		return fmt.Sprintf("%s %s", rec.Op, rec.Against())
	case protocol.OpDispute:
		reason, subject := rec.Dispute()
		return fmt.Sprintf("%s %s, record %d", rec.Op, reason, subject)
	default:
		return rec.Op.String()
	}
}

func effectInWords(before, after game.State) string {
	switch {
	case after.Closed && !before.Closed:
		return "closed"
	case after.Phase == game.Suspended && before.Phase != game.Suspended && after.EndedBy.Seq > 0:
		return "suspended, and the ending is held back"
	case after.Phase == game.Suspended && before.Phase != game.Suspended:
		return "suspended"
	case after.Phase == game.Running && before.Phase == game.Suspended:
		return "running again"
	case after.Outcome != before.Outcome:
		return fmt.Sprintf("ends: %s %s", after.Outcome.Result, after.Outcome.Termination)
	case after.Settles > before.Settles:
		return "the settle closes"
	case after.Settling && !before.Settling:
		return "a settle opens"
	case before.Position != nil && after.Position.Ply() < before.Position.Ply():
		return fmt.Sprintf("back to ply %d", after.Position.Ply())
	}
	return ""
}

// writeSteps prints a table, in which a record takes a row for each of its samples.
func writeSteps(out *bytes.Buffer, steps []explainedStep) {
	var padded bytes.Buffer
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  #\tsigner\tseq\tseen\tat\trecord\tthink\tsample\tfloor\tJ\texcess\tbudget\tnote")
	for i, s := range steps {
		seen, think, note := fmt.Sprint(s.Seen), "", s.Effect
		if s.Signer == protocol.Arbiter.String() {
			seen = fmt.Sprintf("%d,%d", s.Seen, s.SeenBlack)
		}
		if s.Think != nil {
			think = fmt.Sprint(*s.Think)
		}
		if s.Void != "" {
			note = strings.TrimPrefix(note+"; void: "+s.Void, "; ")
		}
		record := fmt.Sprintf("  %d\t%s\t%d\t%s\t%d\t%s\t%s\t", i+1, s.Signer, s.Seq, seen, s.At, s.Record, think)
		if len(s.Samples) == 0 {
			fmt.Fprintf(table, "%s\t\t\t\t\t%s\n", record, note)
		}
		for _, sample := range s.Samples {
			excess := fmt.Sprint(sample.Excess)
			if sample.Collected {
				excess = "later"
			}
			fmt.Fprintf(table, "%s%d\t%d\t%d\t%s\t%d\t%s\n", record, sample.Sample, sample.Floor, s.J, excess, s.PauseLeft, note)
			record, note = strings.Repeat("\t", strings.Count(record, "\t")), ""
		}
	}
	_ = table.Flush() // a buffer takes every write
	out.WriteString(withoutTrailingSpaces(padded.String()))
	fmt.Fprintln(out, "  Times are in ms. A sample and its floor include the offset between the two clocks.")
}
