package conformance

import (
	"fmt"
	"strconv"

	"pawnterm/clocks"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// cast is the signers, as the section "keys" defines them.
type cast struct {
	keys     [3]*keys.Private // by Side
	serverID protocol.KeyID
}

var castNames = [...]string{protocol.White: "white", protocol.Black: "black", protocol.Arbiter: "server"}

func castOf(root value) (c cast) {
	for side, name := range castNames {
		c.keys[side] = keys.FromSeed([32]byte(root.get("keys." + name + "_seed").exactly(32)))
	}
	c.serverID = protocol.KeyID(root.get("keys.server_key_id").exactly(1)[0])
	return c
}

func (c cast) public(side protocol.Side) []byte {
	key := c.keys[side].Public()
	return key[:]
}

// reissue signs anew, for one of the players, a certificate's name and dates.
func (c cast) reissue(like protocol.Cert, player protocol.Side) protocol.Cert {
	like.KeyID, like.Device = c.serverID, c.keys[player].Public()
	return like.SignedBy(c.keys[protocol.Arbiter])
}

func checkKeys(root value) {
	c := castOf(root)
	for side, name := range castNames {
		root.get("keys." + name + "_pk").mustBeBytes(c.public(protocol.Side(side)))
	}
}

func checkVarints(root value) {
	for _, v := range root.get("varint.valid").items() {
		v.get("hex").mustBeBytes(protocol.AppendVarint(nil, v.get("value").number(64)))
		n, _, err := protocol.ParseVarint(v.get("hex").bytes())
		if v.get("hex").ok(err) {
			v.get("value").mustBeNumber(n)
		}
	}
	for _, v := range root.get("varint.invalid").items() {
		_, size, err := protocol.ParseVarint(v.bytes())
		v.require(err != nil || size < len(v.bytes()), "pawnterm accepts this varint")
	}
}

func checkCert(root value) {
	c, v := castOf(root), root.get("cert")
	server := c.keys[protocol.Arbiter]
	built := protocol.Cert{
		KeyID:   protocol.KeyID(v.get("key_id").number(8)),
		User:    v.get("user_id").text(),
		Device:  keys.Public(v.get("device_pk").exactly(32)),
		Issued:  protocol.UnixSeconds(v.get("issued").number(32)),
		Expires: protocol.UnixSeconds(v.get("expires").number(32)),
	}.SignedBy(server)
	v.get("hex").mustBeBytes(built.Bytes())

	parsed, err := protocol.ParseCert(v.get("hex").bytes())
	if v.get("hex").ok(err) {
		v.get("hex").require(parsed == built, "it parses to other fields than those given")
		now := protocol.UnixSeconds(root.get("keys.now").number(32))
		v.get("hex").ok(protocol.Issuers{c.serverID: server.Public()}.CheckRated(parsed, now))
	}
}

// checkProfile takes the profile for an online game's: the draft has no key 14.
func checkProfile(root value) {
	v := root.get("profile")
	tc := protocol.TimeControl{
		Initial:   clocks.Millis(v.get("initial_ms").number(32)),
		Increment: clocks.Millis(v.get("increment_ms").number(32)),
	}
	built := protocol.WhitePawn(tc, v.get("rated").flag(), protocol.Online)
	v.get("hex").mustBeBytes(built.Bytes())
	if parsed, err := protocol.ParseProfile(v.get("hex").bytes()); v.get("hex").ok(err) {
		v.get("hex").require(parsed == built, "it parses to other values than those of whitepawn/1")
	}
}

// handshake is the section "genesis", parsed. The vectors give the terms and
// the second certificate nowhere else.
type handshake struct {
	cast
	challenge      *protocol.Challenge
	accept         *protocol.Accept
	genesis        *protocol.Genesis
	nonceA, nonceB protocol.Nonce
}

func handshakeOf(root value) (h handshake, ok bool) {
	v := root.get("genesis")
	h.cast = castOf(root)
	h.nonceA, h.nonceB = protocol.Nonce(v.get("nonce_a").exactly(16)), protocol.Nonce(v.get("nonce_b").exactly(16))
	var err error
	if h.challenge, err = protocol.ParseChallenge(v.get("challenge").bytes()); !v.get("challenge").ok(err) {
		return h, false
	}
	if h.accept, err = protocol.ParseAccept(v.get("accept").bytes(), h.challenge); !v.get("accept").ok(err) {
		return h, false
	}
	h.genesis, err = protocol.ParseStart(v.get("start").bytes(), h.challenge, h.accept)
	return h, v.get("start").ok(err)
}

// rebuild signs all three messages again. The challenger holds the key named "white".
func (h handshake) rebuild(color protocol.ColorChoice) (*protocol.Challenge, *protocol.Accept, *protocol.Genesis) {
	terms := h.challenge.Terms
	terms.Color, terms.Profile = color, protocol.WhitePawn(terms.Time, terms.Rated, terms.Mode)
	challenger, accepter := h.keys[protocol.White], h.keys[protocol.Black]
	c := protocol.NewChallenge(challenger, h.reissue(h.challenge.Cert, protocol.White), terms, h.nonceA)
	a := protocol.NewAccept(accepter, h.reissue(h.accept.Cert, protocol.Black), c, h.nonceB)
	return c, a, protocol.NewGenesis(challenger, c, a, h.nonceA)
}

func checkGenesis(root value) {
	h, ok := handshakeOf(root)
	if !ok {
		return
	}
	v := root.get("genesis")
	c, a, built := h.rebuild(h.challenge.Terms.Color)
	v.get("challenge").mustBeBytes(c.Bytes)
	v.get("accept").mustBeBytes(a.Bytes)
	v.get("start").mustBeBytes(built.Start)
	joined, err := protocol.ParseGenesis(h.genesis.Bytes)
	if !v.ok(err) {
		return
	}
	for _, g := range []*protocol.Genesis{built, h.genesis, joined} {
		v.get("hash").mustBeBytes(g.Hash[:])
		v.get("game_id").mustBeBytes(g.ID[:])
		v.get("challenger_is_white").mustBe(strconv.FormatBool(g.Challenger == protocol.White))
		for side, cert := range g.Players {
			v.get(fmt.Sprintf("%s_pk", protocol.Side(side))).mustBeBytes(cert.Device[:])
		}
	}
}

func checkReceipt(root value) {
	v, chain := root.get("receipt"), chainOf(root, "chain")
	parsed, err := protocol.ParseReceipt(v.get("hex").bytes())
	if !v.get("hex").ok(err) {
		return
	}
	server := chain.keys[protocol.Arbiter]
	v.get("hex").require(parsed.Verify(server.Public()), protocol.ErrSignature.Error())
	built := protocol.Receipt{
		KeyID: chain.serverID, Genesis: chain.genesis,
		ServerTime: clocks.Millis(v.get("server_ms").number(63)), Number: uint32(v.get("anchor_no").number(32)),
		// The vectors give these three nowhere else.
		StateHash: parsed.StateHash, StateVerified: parsed.StateVerified, Prev: parsed.Prev,
	}
	for side := range built.Heads {
		seq := v.get(castNames[side] + "_seq")
		built.Heads[side].Seq = protocol.Seq(seq.number(32))
		built.Heads[side].ID = chain.id(seq, protocol.Side(side), built.Heads[side].Seq)
	}
	built = built.SignedBy(server)
	v.get("hex").mustBeBytes(built.Bytes())
	hash := built.Hash()
	v.get("hash").mustBeBytes(hash[:])
}
