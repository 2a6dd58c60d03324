// Package gametest makes signed games for tests and benchmarks. The same Config
// always gives the same bytes. A call that can't do what it is asked panics.
package gametest

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// ArbiterID is the key_id of the arbiter of a hybrid, online or rated game.
const ArbiterID protocol.KeyID = 1

// Config describes a game. The zero value is ada against bo, offline, at 5+3.
type Config struct {
	Seed         uint64 // of the nonces and the random moves
	White, Black string // a name always has the same key: see Key
	Time         protocol.TimeControl
	Mode         protocol.Mode
	Rated        bool
	Issued       protocol.UnixSeconds    // the date of the certificates
	Profile      func(*protocol.Profile) // changes whitepawn/1
}

// Builder signs for all parties of one game. Their clocks all read Now.
type Builder struct {
	*game.Game
	Keys    [3]*keys.Private // by side
	Options game.Options     // trusts the arbiter
	Now     clocks.Millis
	Rand    *rand.Rand
}

// Key is the device key of a name.
func Key(name string) *keys.Private { return keys.FromSeed(protocol.Sum([]byte("gametest " + name))) }

// New signs a genesis.
func New(c Config) *Builder {
	names := [2]string{cmp.Or(c.White, "ada"), cmp.Or(c.Black, "bo")}
	b := &Builder{
		Keys: [3]*keys.Private{Key(names[0]), Key(names[1]), Key("the arbiter")},
		Rand: rand.New(rand.NewPCG(c.Seed, 0)),
	}
	b.Options.Issuers = protocol.Issuers{ArbiterID: b.Keys[protocol.Arbiter].Public()}

	var certs [2]protocol.Cert
	for side, name := range names {
		issuer, id := b.Keys[side], protocol.SelfIssued
		if c.Mode != protocol.Offline || c.Rated {
			issuer, id = b.Keys[protocol.Arbiter], ArbiterID
		}
		certs[side] = protocol.Issue(issuer, id, name, b.Keys[side].Public(), cmp.Or(c.Issued, 1_798_000_000))
	}
	var nonce protocol.Nonce
	binary.BigEndian.PutUint64(nonce[:], c.Seed)
	challenge := protocol.NewChallenge(b.Keys[protocol.White], certs[protocol.White], c.terms(), nonce)
	accept := protocol.NewAccept(b.Keys[protocol.Black], certs[protocol.Black], challenge, nonce)
	b.Game = game.New(protocol.NewGenesis(b.Keys[protocol.White], challenge, accept, nonce), b.Options)
	return b
}

func (c Config) terms() protocol.Terms {
	tc := cmp.Or(c.Time, protocol.TimeControl{Initial: 300 * clocks.Second, Increment: 3 * clocks.Second})
	terms := protocol.Terms{Time: tc, Rated: c.Rated, Mode: c.Mode, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(tc, c.Rated, c.Mode)}
	if c.Profile != nil {
		c.Profile(&terms.Profile)
	}
	return terms
}

// Played is a closed game of these moves, in SAN or UCI. If they don't end it, the mover resigns.
func Played(c Config, moves ...string) *Builder { return New(c).Move(moves...).Close() }

// Random is a closed game of that many random plies, or fewer if every move would end it.
func Random(c Config, plies int) *Builder { return New(c).RandomMoves(plies).Close() }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
