package game

import (
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// evidence is what players signed besides records, and the forks proven.
type evidence struct {
	heads   map[slot][]signedHead // two that differ are enough for a slot
	players [2]testimony
}

type signedHead struct {
	protocol.Head
	id protocol.Hash
}

// A testimony is one player's word on when it signed what.
type testimony struct {
	beats  []protocol.Heartbeat // one for each seq, the latest, in order of seq
	latest clocks.Millis        // of all the beats
	// earliest holds, at seq-1, the lowest at of the records from seq on.
	earliest []clocks.Millis

	twoHeads     []protocol.Head
	contradicted []protocol.Heartbeat
}

func (e *evidence) forked() (forked [2]bool) {
	for side := range e.players {
		forked[side] = e.players[side].twoHeads != nil || e.players[side].contradicted != nil
	}
	return forked
}

func (e *evidence) anyFork() bool { return e.forked() != [2]bool{} }

// ForkEvidence is what proves the forks that the game knows of. A heartbeat
// does so together with the record that it contradicts.
func (g *Game) ForkEvidence() (heads, heartbeats [][]byte) {
	for _, t := range g.evidence.players {
		for _, head := range t.twoHeads {
			if head.Sig != (protocol.Head{}).Sig {
				heads = append(heads, head.Bytes())
			}
		}
		for _, beat := range t.contradicted {
			heartbeats = append(heartbeats, beat.Bytes())
		}
	}
	return heads, heartbeats
}

// AddHead takes a signed header. An error means that it is rejected.
func (g *Game) AddHead(head protocol.Head) error {
	defer g.catchUp()
	return g.addHead(head)
}

func (g *Game) addHead(head protocol.Head) error {
	s, header := slot{head.Signer, head.Seq}, head.Header(g.genesis.Hash)
	if err := g.checkHead(head, header); err != nil {
		return g.pool.reject(item{"head", head.Signer, head.Seq}, head.Bytes(), err)
	}
	signed, kept := signedHead{head, header.ID()}, g.evidence.heads[s]
	g.witnessHeader(signed)
	if len(kept) == 0 || len(kept) == 1 && kept[0].id != signed.id {
		if g.evidence.heads == nil {
			g.evidence.heads = map[slot][]signedHead{}
		}
		g.evidence.heads[s] = append(kept, signed)
		g.recheckReceipts(s)
	}
	return nil
}

func (g *Game) checkHead(head protocol.Head, header protocol.Header) error {
	switch {
	case head.Signer > protocol.Arbiter || head.Seq == 0:
		return fmt.Errorf("no record has signer %d and seq %d", head.Signer, head.Seq)
	case head.Seq > protocol.MaxRecords:
		return errChainFull
	}
	if e := g.held.at(slot{head.Signer, head.Seq}); e != nil && e.Head() == head && !e.Unsigned() {
		return nil
	}
	return g.verify(head.Signer, header[:], head.Sig)
}

// witnessHeader looks for another header in the slot of one that has verified.
func (g *Game) witnessHeader(h signedHead) {
	if h.Signer == protocol.Arbiter || g.evidence.players[h.Signer].twoHeads != nil {
		return
	}
	s := slot{h.Signer, h.Seq}
	others := slices.Clip(g.evidence.heads[s])
	for e := range g.versions(s) {
		others = append(others, signedHead{e.Head(), e.ID})
	}
	for _, other := range others {
		if other.id != h.id {
			g.evidence.players[h.Signer].twoHeads = []protocol.Head{other.Head, h.Head}
			return
		}
	}
}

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
	if e.At < t.latest && t.contradicted == nil {
		for _, beat := range t.beats {
			t.crossExamine(beat)
		}
	}
}

// crossExamine looks for a record with a higher seq and an earlier at.
func (t *testimony) crossExamine(beat protocol.Heartbeat) {
	if int(beat.Seq) < len(t.earliest) && t.earliest[beat.Seq] < beat.At && t.contradicted == nil {
		t.contradicted = []protocol.Heartbeat{beat}
	}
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
	t.crossExamine(beat)
	return nil
}

func (g *Game) checkHeartbeat(beat protocol.Heartbeat) error {
	if beat.Signer >= protocol.Arbiter || beat.At < 0 || beat.At > protocol.MaxAt {
		return fmt.Errorf("no heartbeat has signer %d and at %d", beat.Signer, beat.At)
	}
	return g.verify(beat.Signer, beat.Signed(g.genesis.Hash), beat.Sig)
}
