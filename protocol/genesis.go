package protocol

import (
	"bytes"
	"slices"

	"pawnterm/keys"
)

const (
	challengeTag = "PSCHAL01"
	acceptTag    = "PSACPT01"
	startTag     = "PSSTRT01"
)

// Nonce is 16 bytes that its maker drew at random.
type Nonce [16]byte

// Challenge proposes a game, and commits to a nonce without showing it.
type Challenge struct {
	Cert       Cert
	Terms      Terms
	Commitment Hash // of the challenger's nonce
	Bytes      []byte
}

// Accept agrees to one challenge.
type Accept struct {
	Cert  Cert
	Nonce Nonce
	Bytes []byte
}

// Genesis is the three signed messages that begin a game.
type Genesis struct {
	Bytes      []byte // CHALLENGE, ACCEPT and START, joined
	Start      []byte // the last of them
	Hash       Hash
	ID         GameID
	Terms      Terms
	Players    [2]Cert // by Side
	Challenger Side
}

// ChallengersNonce is the nonce that START shows.
func (g *Genesis) ChallengersNonce() Nonce { return Nonce(g.Start[len(startTag)+len(Hash{}):]) }

// NewChallenge signs terms as they are; Terms.Check says whether a peer will take them.
func NewChallenge(key *keys.Private, cert Cert, terms Terms, nonceA Nonce) *Challenge {
	terms.Profile = terms.signedProfile()
	commitment := Sum(nonceA[:])
	b := terms.appendTo(append([]byte(challengeTag), cert.Bytes()...))
	return &Challenge{cert, terms, commitment, appendSig(append(b, commitment[:]...), key)}
}

// NewAccept signs the answer to c.
func NewAccept(key *keys.Private, cert Cert, c *Challenge, nonceB Nonce) *Accept {
	answered := Sum(c.Bytes)
	return &Accept{cert, nonceB, appendSig(slices.Concat([]byte(acceptTag), answered[:], cert.Bytes(), nonceB[:]), key)}
}

// NewGenesis signs START, which shows the nonce given to NewChallenge.
func NewGenesis(key *keys.Private, c *Challenge, a *Accept, nonceA Nonce) *Genesis {
	answered := Sum(a.Bytes)
	return join(c, a, appendSig(slices.Concat([]byte(startTag), answered[:], nonceA[:]), key), nonceA)
}

// ParseChallenge checks the signature and that the terms are playable. For
// terms that are not, the error wraps ErrTerms.
func ParseChallenge(data []byte) (*Challenge, error) {
	r := reader{data: bytes.Clone(data)}
	return finished(&r, r.challenge(toPlay))
}

// ParseAccept checks the signature and that data answers c.
func ParseAccept(data []byte, c *Challenge) (*Accept, error) {
	r := reader{data: bytes.Clone(data)}
	return finished(&r, r.accept(c))
}

// ParseStart checks the signature, that data answers a, and that its nonce is
// the one that c committed to.
func ParseStart(data []byte, c *Challenge, a *Accept) (*Genesis, error) {
	r := reader{data: data}
	return finished(&r, r.startAfter(c, a))
}

// ParseGenesis checks all three messages. It is for games that have begun, so
// it takes any terms that can be replayed, playable or not.
func ParseGenesis(data []byte) (*Genesis, error) {
	r := reader{data: data, batch: &keys.Batch{}}
	if g, err := finished(&r, r.genesis()); err == nil && r.batch.Verify() {
		return g, nil
	}
	// One signature at a time is slower, and finds the first fault.
	r = reader{data: data}
	return finished(&r, r.genesis())
}

func (r *reader) genesis() *Genesis {
	c := r.challenge(toReplay)
	return r.startAfter(c, r.accept(c))
}

func (r *reader) challenge(use purpose) *Challenge {
	defer r.leave(r.enter("challenge"))
	start := r.pos
	r.tag(challengeTag)
	c := &Challenge{Cert: r.cert(), Terms: r.terms(use), Commitment: r.hash("nonce_a_hash")}
	r.sigBy(c.Cert.Device, start)
	c.Bytes = r.since(start)
	return c
}

// accept and startAfter take nil for the earlier messages when Inspect has only
// the one, and then check what they can.
func (r *reader) accept(c *Challenge) *Accept {
	defer r.leave(r.enter("accept"))
	start := r.pos
	r.tag(acceptTag)
	answered := r.hash("challenge_hash")
	r.require(c == nil || answered == Sum(c.Bytes), "it answers another challenge")
	a := &Accept{Cert: r.cert(), Nonce: r.nonce("nonce_b")}
	r.sigBy(a.Cert.Device, start)
	a.Bytes = r.since(start)
	return a
}

func (r *reader) startAfter(c *Challenge, a *Accept) *Genesis {
	defer r.leave(r.enter("start"))
	start := r.pos
	r.tag(startTag)
	answered := r.hash("accept_hash")
	r.require(a == nil || answered == Sum(a.Bytes), "it answers another ACCEPT")
	nonceA := r.nonce("nonce_a")
	if c == nil {
		r.sig()
		return nil
	}
	r.require(Sum(nonceA[:]) == c.Commitment, "it is not the nonce that the challenge committed to")
	r.sigBy(c.Cert.Device, start)
	return join(c, a, r.since(start), nonceA)
}

func join(c *Challenge, a *Accept, start []byte, nonceA Nonce) *Genesis {
	g := &Genesis{Bytes: slices.Concat(c.Bytes, a.Bytes, start), Terms: c.Terms}
	g.Start = g.Bytes[len(g.Bytes)-len(start):]
	g.Hash = Sum(g.Bytes)
	g.ID = GameID(g.Hash[:len(g.ID)])
	g.Challenger = c.Terms.Color.side(nonceA, a.Nonce)
	g.Players[g.Challenger], g.Players[g.Challenger.Other()] = c.Cert, a.Cert
	return g
}

// side is the challenger's. Neither player can steer the toss: one nonce is
// fixed before the other is drawn, and hidden until then.
func (c ColorChoice) side(nonceA, nonceB Nonce) Side {
	switch c {
	case ColorWhite:
		return White
	case ColorBlack:
		return Black
	default:
		return Side(Sum(append(nonceA[:], nonceB[:]...))[0] % 2)
	}
}
