package gametest

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Transit is how long a record takes to reach the opponent.
const Transit clocks.Millis = 5

// Draft is a record dated Now that has seen all that the game holds.
func (b *Builder) Draft(signer protocol.Side, op protocol.Op, args ...byte) game.Draft {
	d, held := game.Draft{Signer: signer, At: b.Now, Op: op, Args: args}, b.Held()
	if signer == protocol.Arbiter {
		d.Seen, d.SeenBlack = held[protocol.White], held[protocol.Black]
	} else {
		d.Seen = held[signer.Other()]
	}
	return d
}

// Put signs a draft, which nobody acknowledges yet.
func (b *Builder) Put(d game.Draft) *game.Entry { return must(b.Sign(b.Keys[d.Signer], d)) }

// Act signs a record and, if it is a player's, the opponent's ACK. In an online
// game the arbiter gives it a receipt.
func (b *Builder) Act(signer protocol.Side, op protocol.Op, args ...byte) *Builder {
	online := b.Genesis().Terms.Mode == protocol.Online
	if _, begun := b.Stamp(protocol.White, 0); online && !begun {
		b.Anchor(0)
	}
	b.Put(b.Draft(signer, op, args...))
	if signer == protocol.Arbiter {
		return b
	}
	if online {
		b.Anchor(b.Now)
	}
	b.Now += Transit
	b.Put(b.Draft(signer.Other(), protocol.OpAck))
	return b
}

// Anchor signs a receipt for the newest records.
func (b *Builder) Anchor(serverTime clocks.Millis) protocol.Receipt {
	r := protocol.Receipt{ServerTime: serverTime}
	for side := range r.Heads {
		if chain := b.Chain(protocol.Side(side)); len(chain) > 0 {
			r.Heads[side] = protocol.Anchored{Seq: chain[len(chain)-1].Seq, ID: chain[len(chain)-1].ID}
		}
	}
	return must(b.SignReceipt(b.Keys[protocol.Arbiter], r))
}

// Code is the op of a move, in SAN or UCI, in the current position.
func (b *Builder) Code(move string) protocol.Op {
	position := b.State().Position
	code, _ := position.Code(must(position.Parse(move)))
	return code
}

// Move plays moves, in SAN or UCI, each after a second's thought.
func (b *Builder) Move(moves ...string) *Builder {
	for _, move := range moves {
		b.play(b.Code(move), clocks.Second)
	}
	return b
}

// play thinks for as long as asked, unless that would cost much of the clock.
func (b *Builder) play(code protocol.Op, think clocks.Millis) {
	s := b.State()
	b.Now += min(think, s.Clocks[s.Position.Turn()]/20)
	b.Act(s.Position.Turn(), code)
}

// RandomMoves plays moves that don't end the game, and stops early if there is none.
func (b *Builder) RandomMoves(plies int) *Builder {
	for range plies {
		code, found := b.randomMove()
		if !found {
			break
		}
		b.play(code, clocks.Millis(200+b.Rand.IntN(4000)))
	}
	return b
}

func (b *Builder) randomMove() (protocol.Op, bool) {
	position := b.State().Position
	for _, code := range b.Rand.Perm(len(position.Legal())) {
		if after, _ := position.Play(protocol.Op(code)); after.Ending() == 0 {
			return protocol.Op(code), true
		}
	}
	return 0, false
}

// Close signs both ENDs. If the game is running, the mover first resigns.
func (b *Builder) Close() *Builder {
	if s := b.State(); s.Phase == game.Running {
		b.Act(s.Position.Turn(), protocol.OpResign)
	}
	s := b.State()
	if b.Genesis().Terms.Mode == protocol.Online {
		b.Act(protocol.Arbiter, protocol.OpVerdictResult, s.Outcome.VerdictArgs(s.Clocks)...)
	}
	return b.Act(protocol.White, protocol.OpEnd, s.Outcome.Args()...).Act(protocol.Black, protocol.OpEnd, s.Outcome.Args()...)
}

// Branch is a copy of the builder, which can go on differently.
func (b *Builder) Branch() *Builder {
	other := *b
	other.Game = must(game.Replay(b.Report(), b.Options))
	return &other
}
