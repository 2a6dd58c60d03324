package main

import (
	"bytes"
	"errors"
	"slices"
)

const (
	white = 0
	black = 1
)

// start is what the three signed messages settle.
type start struct {
	genesisHash []byte
	side        byte
}

// blitzProfile is whitepawn/1 for an unrated offline game of 3+2.
func blitzProfile() []byte {
	values := []uint32{30, 2, 16, 5000, 250, 1000, 10000, 30000, 1, 0, 1, 1, 7, 4}
	profile := slices.Concat(str("whitepawn/1"), varint(uint32(len(values))))
	for i, value := range values {
		profile = slices.Concat(profile, varint(uint32(i+1)), varint(value))
	}
	return profile
}

func (l *link) challenge(color byte) (start, error) {
	const unrated, offline = 0, 0
	nonceA := newNonce()
	challenge := signed(l.key, []byte("PSCHAL01"), l.cert, u32(180_000), u32(2_000), u8(unrated), u8(offline), u8(color),
		blitzProfile(), hash(nonceA))
	l.send(frameChallenge, challenge)

	_, accept, err := l.receive(frameAccept)
	if err != nil {
		return start{}, err
	}
	r := reader{rest: accept}
	tag, answered, device, nonceB := r.take(8), r.take(32), r.cert(), r.take(16)
	if r.short || string(tag) != "PSACPT01" || !bytes.Equal(answered, hash(challenge)) ||
		!device.Equal(l.other) || !signedBy(l.other, accept) {
		return start{}, errors.New("the ACCEPT does not verify")
	}

	begin := signed(l.key, []byte("PSSTRT01"), hash(accept), nonceA)
	l.send(frameStart, begin)
	return start{hash(challenge, accept, begin), challengerSide(color, nonceA, nonceB)}, nil
}

// accept takes any terms. A real app shows them to its player first, and checks the profile's bounds.
func (l *link) accept() (start, error) {
	_, challenge, err := l.receive(frameChallenge)
	if err != nil {
		return start{}, err
	}
	r := reader{rest: challenge}
	tag, device := r.take(8), r.cert()
	r.take(4 + 4 + 1 + 1) // the time control, rated and arbiter
	color := r.u8()
	r.take(int(r.u8())) // the profile's name
	for pairs := r.varint(); pairs > 0 && !r.short; pairs-- {
		r.varint()
		r.varint()
	}
	commitment := r.take(32)
	if r.short || string(tag) != "PSCHAL01" || !device.Equal(l.other) || !signedBy(l.other, challenge) {
		return start{}, errors.New("the CHALLENGE does not verify")
	}

	nonceB := newNonce()
	accept := signed(l.key, []byte("PSACPT01"), hash(challenge), l.cert, nonceB)
	l.send(frameAccept, accept)

	_, begin, err := l.receive(frameStart)
	if err != nil {
		return start{}, err
	}
	r = reader{rest: begin}
	tag, answered, nonceA := r.take(8), r.take(32), r.take(16)
	if r.short || string(tag) != "PSSTRT01" || !bytes.Equal(answered, hash(accept)) ||
		!bytes.Equal(hash(nonceA), commitment) || !signedBy(l.other, begin) {
		return start{}, errors.New("the START does not verify")
	}
	return start{hash(challenge, accept, begin), 1 - challengerSide(color, nonceA, nonceB)}, nil
}

func challengerSide(color byte, nonceA, nonceB []byte) byte {
	if color == colorCodes["white"] || color == colorCodes["random"] && hash(nonceA, nonceB)[0]%2 == 0 {
		return white
	}
	return black
}
