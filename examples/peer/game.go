package main

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/notnil/chess"
)

type game struct {
	*link
	start
	checks
	began time.Time
	dice  *rand.Rand // nil to play what chat says
	board *chess.Game

	ids     [2][][]byte // each side's chain, as record ids
	plies   [2][]int    // how many were on the board before each of those
	cue     string      // a line of chat that is still to be obeyed
	unacked uint32      // the seq of our newest record that awaits an ACK, or 0
	ending  *ending
	ended   [2]bool // whose END is in its chain
}

func newGame(l *link, s start, dice *rand.Rand) *game {
	return &game{link: l, start: s, checks: newChecks(), began: time.Now(), dice: dice, board: chess.NewGame()}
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
	case g.failed != 0 && g.ending == nil:
		return g.sign(opDispute, append(u8(g.failed), varint(g.held(1-g.side))...)...)
	case g.ending == nil && g.turn() == g.side && g.dice != nil:
		return g.sign(byte(g.dice.IntN(len(g.board.ValidMoves()))))
	case g.ending == nil && g.cue != "":
		return g.obey()
	case g.ending != nil && g.unacked == 0 && !g.ended[g.side]:
		return g.sign(opEnd, g.ending.result, g.ending.termination)
	}
	kind, payload, err := g.receive(frameRecord, framePing, framePong, frameChat)
	switch {
	case err != nil:
		return err
	case kind == framePing:
		g.pinged(payload)
	case kind == framePong:
		g.ponged(payload)
	case kind == frameRecord:
		return g.admit(payload)
	case g.dice == nil:
		g.cue = string(payload)
	}
	return nil
}

// obey follows a cue of `drill run --cues`, if it is a move or a resignation.
func (g *game) obey() error {
	cue := g.cue
	if g.cue = ""; cue == "/resign" {
		return g.sign(opResign)
	}
	if code := slices.IndexFunc(legalMoves(g.board), func(m *chess.Move) bool { return m.String() == cue }); code >= 0 && g.turn() == g.side {
		return g.sign(byte(code))
	}
	return nil
}

func (g *game) keep(signer byte, header []byte) {
	g.ids[signer], g.plies[signer] = append(g.ids[signer], hash(header)), append(g.plies[signer], len(g.board.Moves()))
}

func (g *game) sign(op byte, args ...byte) error {
	r := record{signer: g.side, seq: g.held(g.side) + 1, seen: g.held(1 - g.side), at: g.clock(), op: op, args: args}
	header := g.header(r)
	r.sig = ed25519.Sign(g.key, header)
	g.keep(g.side, header)
	if op != opAck {
		g.unacked = r.seq
	}
	g.send(frameRecord, r.payload())
	return g.apply(r)
}

// admit verifies a record of the opponent, acknowledges it and applies it.
func (g *game) admit(payload []byte) error {
	r, ok := parseRecord(payload)
	if !ok || r.signer != 1-g.side || r.seq == 0 || r.seq > g.held(r.signer)+1 || r.seen > g.held(g.side) {
		return nil // A record that can't be verified is dropped, and the game goes on.
	}
	header := g.header(r)
	switch {
	case !ed25519.Verify(g.other, header, r.sig):
		return nil
	case r.seq <= g.held(r.signer) && !bytes.Equal(hash(header), g.ids[r.signer][r.seq-1]):
		return fmt.Errorf("the opponent signed two records with number %d, and loses by fork", r.seq)
	case r.seq <= g.held(r.signer):
		return nil // a resend
	}
	g.keep(r.signer, header)
	g.checkStamp(r)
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
	case r.op == opDispute && !g.ended[r.signer]:
		g.ending = &ending{noResult, disputed}
	case r.op == opEnd:
		if g.ending == nil || !bytes.Equal(r.args, []byte{g.ending.result, g.ending.termination}) {
			return fmt.Errorf("END says %v, which is not the ending that this example has worked out", r.args)
		}
		g.ended[r.signer] = true
	case g.ending != nil, g.failed != 0:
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
	case r.op == opCancel && bytes.Equal(r.args, u8(iLeave)):
		g.ending = &ending{noResult, left}
	case r.op == opFlagClaim, r.op == opResume, r.op == opCancel:
		return fmt.Errorf("op %d needs the full replay, which this example lacks", r.op)
	}
	return nil
}
