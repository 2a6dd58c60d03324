package game

import (
	"fmt"
	"slices"

	"pawnterm/protocol"
)

func (g *Game) witnessRecord(e *Entry) {
	if e.Signer == protocol.Arbiter {
		return
	}
	g.witnessHeader(signedHead{e.Head(), e.ID})
	t := &g.evidence.players[e.Signer]
	if int(e.Seq) > len(t.earliest) {
		t.earliest = append(t.earliest, protocol.MaxAt)
	}
	for i := int(e.Seq) - 1; i >= 0 && t.earliest[i] > e.At; i-- {
		t.earliest[i] = e.At
	}
	if e.At < t.latest && !t.contradicted {
		t.contradicted = slices.ContainsFunc(t.beats, t.contradicts)
	}
}

// contradicts reports whether a record has a higher seq and an earlier at than a heartbeat.
func (t *testimony) contradicts(beat protocol.Heartbeat) bool {
	return int(beat.Seq) < len(t.earliest) && t.earliest[beat.Seq] < beat.At
}

// AddHeartbeat takes a heartbeat. An error means that it is rejected. Only the
// latest for each seq is kept, as it proves all that the others do.
func (g *Game) AddHeartbeat(beat protocol.Heartbeat) error {
	if err := g.checkHeartbeat(beat); err != nil {
		return g.pool.reject(item{"heartbeat", beat.Signer, beat.Seq}, beat.Bytes(), err)
	}
	if beat.Seq > protocol.MaxRecords {
		return nil // no record can contradict it
	}
	t := &g.evidence.players[beat.Signer]
	i, found := slices.BinarySearchFunc(t.beats, beat.Seq, func(b protocol.Heartbeat, seq protocol.Seq) int { return int(b.Seq) - int(seq) })
	if !found {
		t.beats = slices.Insert(t.beats, i, beat)
	} else if beat.At > t.beats[i].At {
		t.beats[i] = beat
	}
	t.latest = max(t.latest, beat.At)
	t.contradicted = t.contradicted || t.contradicts(beat)
	return nil
}

func (g *Game) checkHeartbeat(beat protocol.Heartbeat) error {
	if beat.Signer >= protocol.Arbiter || beat.At < 0 || beat.At > protocol.MaxAt {
		return fmt.Errorf("no heartbeat has signer %d and at %d", beat.Signer, beat.At)
	}
	return g.verify(beat.Signer, beat.Signed(g.genesis.Hash), beat.Sig)
}
