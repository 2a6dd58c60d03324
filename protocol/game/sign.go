package game

import (
	"errors"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Draft is a record to be signed. Seen may be lower than what the game holds.
type Draft struct {
	Signer    protocol.Side
	Seen      protocol.Seq // the opponent's record; White's, for the arbiter
	SeenBlack protocol.Seq // the arbiter's only
	At        clocks.Millis
	Op        protocol.Op
	Args      []byte
}

// Sign makes a draft the signer's next record, and admits it. The record may be void.
func (g *Game) Sign(key *keys.Private, d Draft) (*Entry, error) {
	defer g.catchUp()
	e, err := g.draft(d)
	if err != nil {
		return nil, err
	}
	if err := g.checkKey(d.Signer, key); err != nil {
		return nil, err
	}
	if len(g.branches.at[e.slot()]) > 0 {
		return nil, fmt.Errorf("%s has a record %d already, on another branch of a fork", e.Signer, e.Seq)
	}
	head := e.Sign(key, g.genesis.Hash, e.context(g.genesis.Hash))
	e.ID, e.Wire, e.bodyHash = head.ID(g.genesis.Hash), e.Record.Wire(), head.BodyHash
	g.admit(e)
	g.wake()
	return e, nil
}

func (g *Game) checkKey(signer protocol.Side, key *keys.Private) error {
	switch want := g.keys[signer]; {
	case want == nil:
		return g.keyless[signer]
	case want.Public() != key.Public():
		return fmt.Errorf("the key is not that of %s in this game", signer)
	}
	return nil
}

// Try returns what the game would be with a draft, and why the record would be
// void: "" if it would not. It changes nothing.
func (g *Game) Try(d Draft) (State, string) {
	e, err := g.draft(d)
	if err != nil {
		return g.State(), err.Error()
	}
	before := g.held.length()
	g.held.push(e)
	g.catchUp()
	state, why := g.State(), g.main.voidOf(e.Ref()).String()
	g.main = g.replays.seek(before)
	g.held.pop(e.Signer)
	if state.Forked && e.Op != protocol.OpAck {
		why = "the game has ended by a fork"
	}
	return state, why
}

// voidOf says why a record is void. It searches from the newest.
func (t *timeline) voidOf(record Ref) void {
	for _, v := range slices.Backward(t.voids) {
		if v.Ref == record {
			return v.why
		}
		if v.Signer == record.Signer && v.Seq < record.Seq {
			break
		}
	}
	return valid
}

func (g *Game) draft(d Draft) (*Entry, error) {
	if d.Signer > protocol.Arbiter || d.At < 0 || d.At > protocol.MaxAt {
		return nil, fmt.Errorf("no record has signer %d and at %d", d.Signer, d.At)
	}
	seq := g.held.length()[d.Signer] + 1
	if seq > protocol.MaxRecords {
		return nil, errChainFull
	}
	wire := protocol.Record{Signer: d.Signer, Seq: seq, Seen: d.Seen, SeenBlack: d.SeenBlack, At: d.At, Op: d.Op, Args: d.Args}.Wire()
	rec, err := protocol.ParseRecord(d.Signer, wire)
	if err != nil {
		return nil, fmt.Errorf("the record would not decode: %w", err)
	}
	from, ok := g.held.parentsAt(needs(&rec))
	if !ok {
		return nil, errors.New("the record claims to have seen one that the game does not hold")
	}
	return g.entry(rec, from), nil
}
