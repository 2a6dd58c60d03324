package main

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/notnil/chess"
)

type game struct {
	*link
	start
	began time.Time
	dice  *rand.Rand
	board *chess.Game

	ids     [2][][]byte // each side's chain, as record ids
	unacked uint32      // the seq of our newest record that awaits an ACK, or 0
	ending  *ending
	ended   [2]bool // whose END is in its chain
}

func newGame(l *link, s start, dice *rand.Rand) *game {
	return &game{link: l, start: s, began: time.Now(), dice: dice, board: chess.NewGame()}
}

func (g *game) clock() uint32         { return uint32(time.Since(g.began).Milliseconds()) }
func (g *game) held(side byte) uint32 { return uint32(len(g.ids[side])) }
func (g *game) turn() byte            { return byte(len(g.board.Moves()) % 2) }

// play runs until the game is closed. One goroutine stamps and writes, so frames leave in the order of their stamps.
func (g *game) play() error {
	const private = 0
	g.send(frameHave, g.genesisHash[:16], u8(g.side), varint(0), varint(0), varint(0), u8(private))
	if _, _, err := g.receive(frameHave); err != nil {
		return err
	}
	for !g.ended[white] || !g.ended[black] || g.unacked != 0 {
		if err := g.step(); err != nil {
			return err
		}
	}
	return nil
}

// step signs what is due, or else waits for one frame.
func (g *game) step() error {
	switch {
	case g.ending == nil && g.turn() == g.side:
		return g.sign(byte(g.dice.IntN(len(g.board.ValidMoves()))))
	case g.ending != nil && g.unacked == 0 && !g.ended[g.side]:
		return g.sign(opEnd, g.ending.result, g.ending.termination)
	}
	kind, payload, err := g.receive(frameRecord, framePing)
	switch {
	case err != nil:
		return err
	case kind == framePing:
		now := u32(g.clock())
		g.send(framePong, payload, now, now)
		return nil
	}
	return g.admit(payload)
}

func (g *game) sign(op byte, args ...byte) error {
	r := record{signer: g.side, seq: g.held(g.side) + 1, seen: g.held(1 - g.side), at: g.clock(), op: op, args: args}
	header := g.header(r)
	r.sig = ed25519.Sign(g.key, header)
	g.ids[g.side] = append(g.ids[g.side], hash(header))
	if op != opAck {
		g.unacked = r.seq
	}
	g.send(frameRecord, r.payload())
	return g.apply(r)
}

// admit verifies a record of the opponent, acknowledges it and applies it.
func (g *game) admit(payload []byte) error {
	r, ok := parseRecord(payload)
	switch {
	case !ok || r.signer != 1-g.side:
		return errors.New("a RECORD that is not the opponent's")
	case r.seq <= g.held(r.signer):
		return nil // A resend. A real app compares it with the one it holds: a difference is a fork.
	case r.seq > g.held(r.signer)+1 || r.seen > g.held(g.side):
		return fmt.Errorf("record %d comes after a gap", r.seq)
	}
	header := g.header(r)
	if !ed25519.Verify(g.other, header, r.sig) {
		return fmt.Errorf("record %d does not verify", r.seq)
	}
	g.ids[r.signer] = append(g.ids[r.signer], hash(header))
	if r.seen >= g.unacked {
		g.unacked = 0
	}
	if r.op == opAck {
		return nil
	}
	return errors.Join(g.sign(opAck), g.apply(r))
}

// apply gives a record of either side its effect. Offers need no answer: the next move lets them lapse.
func (g *game) apply(r record) error {
	switch {
	case r.op == opEnd:
		if g.ending == nil || !bytes.Equal(r.args, []byte{g.ending.result, g.ending.termination}) {
			return fmt.Errorf("END says %v, but the ending here is %v", r.args, g.ending)
		}
		g.ended[r.signer] = true
	case g.ending != nil:
	case r.isMove():
		moves := legalMoves(g.board)
		if r.signer != g.turn() || int(r.op) >= len(moves) {
			return fmt.Errorf("record %d is not a legal move", r.seq)
		}
		if err := g.board.Move(moves[r.op]); err != nil {
			return err
		}
		g.ending = boardEnding(g.board, r.signer)
	case r.op == opResign:
		g.ending = &ending{wonBy(1 - r.signer), resignation}
	case r.op == opFlagged:
		g.ending = &ending{wonBy(1 - r.signer), timeout}
	case r.op == opAbort && len(g.board.Moves()) < 2:
		g.ending = &ending{noResult, aborted}
	case r.op == opFlagClaim, r.op == opDispute, r.op == opResume, r.op == opCancel:
		return fmt.Errorf("op %d needs the full replay, which this example lacks", r.op)
	}
	return nil
}
