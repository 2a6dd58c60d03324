package protocol_test

import (
	"crypto/sha256"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pawnterm/protocol"
)

func TestBothSidesReachOneGenesis(t *testing.T) {
	sent, answer, want := shakeHands(blitzTerms())
	c, err := protocol.ParseChallenge(sent.Bytes)
	if err != nil || !reflect.DeepEqual(c, sent) {
		t.Fatalf("challenge: %+v, %v", c, err)
	}
	a, err := protocol.ParseAccept(answer.Bytes, c)
	if err != nil || !reflect.DeepEqual(a, answer) {
		t.Fatalf("accept: %+v, %v", a, err)
	}
	if g, err := protocol.ParseStart(want.Start, c, a); err != nil || !reflect.DeepEqual(g, want) {
		t.Errorf("start: %+v, %v", g, err)
	}
	if g, err := protocol.ParseGenesis(want.Bytes); err != nil || !reflect.DeepEqual(g, want) {
		t.Errorf("genesis: %+v, %v", g, err)
	}
}

func TestColours(t *testing.T) {
	terms := blitzTerms()
	for nonce := range byte(16) {
		nonceB := protocol.Nonce{nonce}
		toss := protocol.Side(sha256.Sum256(slices.Concat(adaNonce[:], nonceB[:]))[0] & 1)
		for color, want := range []protocol.Side{toss, protocol.White, protocol.Black} {
			terms.Color = protocol.ColorChoice(color)
			c := protocol.NewChallenge(adaKey, adaCert, terms, adaNonce)
			g := protocol.NewGenesis(adaKey, c, protocol.NewAccept(boKey, boCert, c, nonceB), adaNonce)
			if g.Challenger != want || g.Players[want] != adaCert || g.Players[want.Other()] != boCert {
				t.Errorf("%s, nonce %d: the challenger is %s", terms.Color, nonce, g.Challenger)
			}
		}
	}
}

func TestTheHandshakeIsBoundTogether(t *testing.T) {
	c, a, _ := shakeHands(blitzTerms())
	other := protocol.NewChallenge(adaKey, adaCert, blitzTerms(), protocol.Nonce{5})
	otherAccept := protocol.NewAccept(boKey, boCert, c, protocol.Nonce{6})
	start := func(g *protocol.Genesis) error { return errorOf(protocol.ParseStart(g.Start, c, a)) }

	wantError(t, errorOf(protocol.ParseAccept(a.Bytes, other)), "accept.challenge_hash at byte 8: it answers another challenge")
	wantError(t, start(protocol.NewGenesis(adaKey, c, otherAccept, adaNonce)), "it answers another ACCEPT")
	wantError(t, start(protocol.NewGenesis(adaKey, c, a, protocol.Nonce{5})), "start.nonce_a at byte 40")
	wantCause(t, start(protocol.NewGenesis(boKey, c, a, adaNonce)), protocol.ErrSignature)
	wantCause(t, errorOf(protocol.ParseAccept(protocol.NewAccept(adaKey, boCert, c, boNonce).Bytes, c)), protocol.ErrSignature)
	wantCause(t, errorOf(protocol.ParseChallenge(protocol.NewChallenge(boKey, adaCert, blitzTerms(), adaNonce).Bytes)), protocol.ErrSignature)
}

func TestNoByteOfAGenesisCanChange(t *testing.T) {
	_, _, g := shakeHands(blitzTerms())
	for offset := range g.Bytes {
		if _, err := protocol.ParseGenesis(flipped(g.Bytes, offset)); err == nil {
			t.Errorf("byte %d can change", offset)
		}
	}
}

func TestTheLargestGenesisFitsAFrame(t *testing.T) {
	name, terms := strings.Repeat("x", 255), blitzTerms()
	terms.Profile.Name = name
	c := protocol.NewChallenge(adaKey, protocol.SelfIssue(adaKey, name, today), terms, adaNonce)
	g := protocol.NewGenesis(adaKey, c, protocol.NewAccept(boKey, protocol.SelfIssue(boKey, name, today), c, boNonce), adaNonce)
	if in := protocol.Inspect(protocol.KindFrame, protocol.EncodeFrame(protocol.GenesisFrame{Bytes: g.Bytes})); in.Err != nil {
		t.Error(in.Err)
	}
}
