package sim

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// ledger is everything signed that ever left a device, kept apart from the code under test.
type ledger struct {
	records    [2]map[protocol.Seq]protocol.Record
	heartbeats []protocol.Heartbeat
	err        error
}

func (l *ledger) note(raw []byte) {
	switch frame, _ := protocol.ParseFrame(raw); frame := frame.(type) {
	case protocol.HeartbeatFrame:
		l.heartbeats = append(l.heartbeats, frame.Heartbeat)
	case protocol.RecordFrame:
		record, err := protocol.ParseRecord(frame.Signer, frame.Wire)
		if err != nil || frame.Signer == protocol.Arbiter {
			l.err = errors.Join(l.err, err)
			return
		}
		if earlier, ok := l.records[frame.Signer][record.Seq]; ok && earlier.Sig != record.Sig && l.err == nil {
			l.err = fmt.Errorf("fork: %s sent two records %d", frame.Signer, record.Seq)
		}
		l.records[frame.Signer][record.Seq] = record
	}
}

func (t *trial) audit() error {
	if t.ledger.err != nil {
		return t.ledger.err
	}
	var reports []protocol.Report
	for _, h := range t.world.Hosts {
		if report, err := h.Disk.Load(t.game); err == nil {
			reports = append(reports, report)
			if err := t.auditDisk(h, report); err != nil {
				return err
			}
		}
	}
	if a := t.world.Arbiter; a != nil && a.Fault != nil {
		return a.Fault
	} else if a != nil && a.Saved.Report.Genesis != nil {
		reports = append(reports, a.Saved.Report)
	}
	g, err := t.exchange(reports)
	if err != nil {
		return err
	}
	state := g.State()
	t.Outcome, t.Closed, t.Plies = state.Outcome, state.Closed, state.Position.Ply()
	return errors.Join(t.auditHeartbeats(g), t.auditEnding(g), t.auditScreens(&state))
}

// auditDisk finds on a device's disk all that it sent, and all that it acknowledged.
func (t *trial) auditDisk(h *Host, report protocol.Report) error {
	for side, sent := range t.ledger.records {
		if _, ours, _ := h.Disk.Seat(t.game, protocol.Side(side)); !ours {
			continue
		}
		own, theirs := report.Records[side], report.Records[protocol.Side(side).Other()]
		for seq := protocol.Seq(1); int(seq) <= len(sent); seq++ {
			if record, ok := sent[seq]; ok && (int(seq) > len(own) || !bytes.Equal(own[seq-1], record.Wire()) || int(record.Seen) > len(theirs)) {
				return fmt.Errorf("lost: %s sent its record %d, and its disk lacks that or what it acknowledges", h.Name, seq)
			}
		}
	}
	return nil
}

// exchange gives every holder the others' records, and wants one verdict from all.
func (t *trial) exchange(reports []protocol.Report) (*game.Game, error) {
	var options game.Options
	if a := t.world.Arbiter; a != nil {
		options.Issuers = a.Config.Issuers()
	}
	var first *game.Game
	for i, own := range reports {
		if i > 0 && reflect.DeepEqual(own, reports[0]) {
			continue
		}
		g, err := game.Replay(own, options)
		if err != nil {
			return nil, err
		}
		for _, other := range reports {
			merge(g, other)
		}
		if rejected := g.Rejected(); len(rejected) > 0 {
			return nil, fmt.Errorf("rejected: %+v", rejected[0])
		}
		if faults := g.ReceiptFaults(); len(faults) > 0 {
			return nil, faults[0]
		}
		if first == nil {
			first = g
		} else if a, b := first.Verdict(), g.Verdict(); !reflect.DeepEqual(a, b) {
			return nil, fmt.Errorf("two verdicts: %+v and %+v", a, b)
		}
	}
	return first, nil
}

// merge leaves what is wrong for Game.Rejected to list.
func merge(g *game.Game, report protocol.Report) {
	for signer, records := range report.Records {
		for _, wire := range records[min(len(records), len(g.Chain(protocol.Side(signer)))):] {
			_, _ = g.Add(protocol.Side(signer), wire)
		}
	}
	held := len(g.Receipts())
	for _, receipt := range report.Receipts {
		if parsed, err := protocol.ParseReceipt(receipt); err != nil || int(parsed.Number) > held {
			_ = g.AddReceipt(receipt)
		}
	}
}

func (t *trial) auditHeartbeats(g *game.Game) error {
	for _, beat := range t.ledger.heartbeats {
		if chain := g.Chain(beat.Signer); int(beat.Seq) < len(chain) && chain[beat.Seq].At < beat.At {
			return fmt.Errorf("fork: %s dated record %d before its heartbeat at %d", beat.Signer, beat.Seq+1, beat.At)
		}
	}
	return nil
}

func (t *trial) auditEnding(g *game.Game) error {
	state := g.State()
	disputes := func(e *game.Entry) bool { return e.Op == protocol.OpDispute }
	switch {
	case state.Forked:
		return errors.New("fork")
	case slices.ContainsFunc(g.Chain(protocol.White), disputes) || slices.ContainsFunc(g.Chain(protocol.Black), disputes):
		return errors.New("dispute")
	default:
		if err := t.auditCause(g); err != nil {
			return err
		}
	}
	if state.Phase == game.Running {
		return errors.New("both devices are done, and the game still runs")
	}
	return nil
}

// auditCause wants a reason for every ending that neither the board nor a user brought about.
func (t *trial) auditCause(g *game.Game) error {
	state, awayAfter := g.State(), t.terms.Profile.AwayAfter.Duration()
	how := state.Outcome.Termination
	for _, verdict := range g.Chain(protocol.Arbiter) {
		if verdict.Op == protocol.OpVerdictAbandon && how == protocol.Abandoned && !t.absences.seenToLeave(g.Genesis().Players[verdict.Against()], awayAfter) {
			return fmt.Errorf("%s lost by abandoned, and the arbiter never saw it leave", verdict.Against())
		}
	}
	if t.Asked && len(t.Faults) == 1 && t.steady && t.terms.Time.Initial >= 60*clocks.Second {
		return errors.New("a player was asked, with no outage")
	}
	switch ample := t.spare - t.trouble - time.Duration(t.Plies)*time.Second/2; {
	case ample < 5*time.Second:
	case how == protocol.Timeout:
		return errors.New("a player with time to spare lost on time")
	case (how == protocol.OpponentGone || how == protocol.Outage) && !t.Asked && !t.users[0].Left && !t.users[1].Left && t.trouble < awayAfter/2:
		return fmt.Errorf("with both players there, the game was canceled (%s) unasked", how)
	}
	return nil
}

// auditScreens wants a game that was shown as closed to stay as shown.
func (t *trial) auditScreens(state *game.State) error {
	for _, h := range t.world.Hosts {
		if table := h.Table(); table != nil && table.State.Closed && table.State.Outcome != state.Outcome {
			return fmt.Errorf("%s showed %v as closed, and the verdict is %v", h.Name, table.State.Outcome, state.Outcome)
		}
	}
	return nil
}
