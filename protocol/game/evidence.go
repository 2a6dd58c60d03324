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
	contradicted bool
}

func (e *evidence) forked() (forked [2]bool) {
	for side := range e.players {
		forked[side] = e.players[side].twoHeads != nil || e.players[side].contradicted
	}
	return forked
}

func (e *evidence) anyFork() bool { return e.forked() != [2]bool{} }

// describe puts one proof against each player who forked into words.
func (e *evidence) describe() []string {
	proofs := []string{}
	for _, side := range players {
		t := &e.players[side]
		if t.twoHeads != nil {
			proofs = append(proofs, fmt.Sprintf("%s signed two different records with seq %d", side, t.twoHeads[0].Seq))
		} else if i := slices.IndexFunc(t.beats, t.contradicts); i >= 0 {
			proofs = append(proofs, fmt.Sprintf("%s's heartbeat at %d says that its newest record was %d, but a later record is dated %d",
				side, t.beats[i].At, t.beats[i].Seq, t.earliest[t.beats[i].Seq]))
		}
	}
	return proofs
}

// ForkEvidence is what proves the forks that the game knows of. A heartbeat
// does so together with the record that it contradicts.
func (g *Game) ForkEvidence() (heads, heartbeats [][]byte) {
	for _, t := range g.evidence.players {
		for _, head := range t.twoHeads {
			if head.Sig != (protocol.Head{}).Sig {
				heads = append(heads, head.Bytes())
			}
		}
		if t.contradicted {
			heartbeats = append(heartbeats, t.beats[slices.IndexFunc(t.beats, t.contradicts)].Bytes())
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
	if h.Signer == protocol.Arbiter {
		return
	}
	if known := g.evidence.players[h.Signer].twoHeads; known != nil && known[0].Seq <= h.Seq {
		return // the lowest is kept, since that does not depend on the order of arrival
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
