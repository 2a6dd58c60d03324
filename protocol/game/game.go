package game

import (
	"errors"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Options says whom and what a replay trusts.
type Options struct {
	// Issuers holds the keys of arbiters. Without the key of a game's arbiter,
	// its records and receipts are rejected.
	Issuers protocol.Issuers
	// Compact lets Replay take a player's record with zeros for a signature, if
	// a later record of that chain verifies. It is for compact games and for a
	// store that has imported some; a report must have every signature.
	Compact bool
}

// Game is what is known of one game.
type Game struct {
	genesis *protocol.Genesis
	rules   *rules
	keys    [3]*keys.Verifier
	keyless [3]error // why a signer has no key

	held    *history
	replays replays
	main    *timeline // the one of them that prevails
	views   [2]*timeline

	branches branches
	pool     pool
	evidence evidence
	receipts receipts

	// Set only while Replay runs.
	batch    *keys.Batch // if not nil, signatures are taken on trust until it is verified
	vouching bool
}

// New begins a game that has no records yet.
func New(genesis *protocol.Genesis, options Options) *Game {
	g := &Game{genesis: genesis, rules: newRules(genesis.Terms)}
	for _, side := range players {
		g.keys[side], g.keyless[side] = keys.NewVerifier(genesis.Players[side].Device)
	}
	g.keys[protocol.Arbiter], g.keyless[protocol.Arbiter] = arbiterOf(genesis, options.Issuers)
	g.hold(newHistory(g.rules, cut{}))
	return g
}

func arbiterOf(genesis *protocol.Genesis, issuers protocol.Issuers) (*keys.Verifier, error) {
	key, err := issuers.IssuerOf(genesis)
	switch {
	case errors.Is(err, protocol.ErrUnknownIssuer):
		return nil, fmt.Errorf("the arbiter's key is not known here; name it with --trust %d:HEXKEY", genesis.Players[protocol.White].KeyID)
	case err != nil:
		return nil, fmt.Errorf("the game has no arbiter: %w", err)
	}
	return keys.NewVerifier(key)
}

func (g *Game) hold(h *history) {
	g.held, g.main = h, newTimeline(g.rules, h)
	g.replays = replays{ruled: g.main}
	g.views = [2]*timeline{newTimeline(g.rules, h), newTimeline(g.rules, h)}
}

// catchUp ends every call that changes the game, so that reading it changes nothing.
func (g *Game) catchUp() { g.main = g.replays.seek(g.held.length()) }

// verify checks a signature, or leaves it to the batch.
func (g *Game) verify(signer protocol.Side, message []byte, sig keys.Signature) error {
	switch key := g.keys[signer]; {
	case key == nil:
		return g.keyless[signer]
	case g.batch != nil:
		g.batch.Add(key.Public(), message, sig)
	case !key.Verify(message, sig):
		return protocol.ErrSignature
	}
	return nil
}

// Genesis is how the game began.
func (g *Game) Genesis() *protocol.Genesis { return g.genesis }

// Chain is a signer's records in order. The slice is shared and stays as it is:
// don't change it. After a fork it is one branch; see Branches.
func (g *Game) Chain(signer protocol.Side) []*Entry {
	return slices.Clip(g.held.chains[signer].entries)
}

// Held is the length of each signer's Chain.
func (g *Game) Held() [3]protocol.Seq { return g.held.length() }

// State is the game as it stands.
func (g *Game) State() State { return g.judged(g.main) }

// judged is a timeline's state under the rule that a fork outranks all else.
func (g *Game) judged(t *timeline) State {
	s := t.state()
	switch g.evidence.forked() {
	case [2]bool{true, true}:
		s.Outcome = disputed
	case [2]bool{true, false}:
		s.Outcome = lossFor(protocol.White, protocol.Fork)
	case [2]bool{false, true}:
		s.Outcome = lossFor(protocol.Black, protocol.Fork)
	default:
		return s
	}
	s.Forked, s.Phase, s.EndedBy = true, Ended, Ref{}
	s.Closed, s.EndStands, s.Resumed = false, [2]bool{}, [2]bool{}
	return s
}

// ClaimableAt is the earliest at with which a FLAG_CLAIM passes steps 2 and 3.
// It is false while the opponent's clock is not running or can't be judged.
func (g *Game) ClaimableAt(claimer protocol.Side) (clocks.Millis, bool) {
	at, why := g.main.claimableAt(claimer)
	return at, why == valid && !g.evidence.anyFork()
}

// Unsigned reports whether the game holds records without their signatures, so
// that its Report would not verify as one.
func (g *Game) Unsigned() bool {
	return slices.ContainsFunc(g.Chain(protocol.White), (*Entry).Unsigned) ||
		slices.ContainsFunc(g.Chain(protocol.Black), (*Entry).Unsigned)
}
