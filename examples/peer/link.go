package main

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	frameGoodbye   = 0
	frameHello     = 1
	frameChallenge = 2
	frameAccept    = 3
	frameStart     = 4
	frameDecline   = 5
	frameHave      = 6
	frameRecord    = 7
	framePing      = 8
	framePong      = 9
	frameChat      = 13
	frameEcho      = 14
	frameEchoReply = 15
)

const version = 1

// link carries frames to a peer that has proved its key.
type link struct {
	carrier
	key   ed25519.PrivateKey
	cert  []byte
	other ed25519.PublicKey
}

// openLink exchanges the greetings and the proofs, and sends HELLO.
func openLink(c carrier, key ed25519.PrivateKey) (*link, error) {
	const label = "pawnterm/pipe/1"
	const month = 30 * 24 * 60 * 60
	public, now := key.Public().(ed25519.PublicKey), uint32(time.Now().Unix())
	l := &link{carrier: c, key: key}
	name := fmt.Sprintf("example-%x", public[:4]) // pawnterm remembers each name's key
	l.cert = signed(key, []byte("PSCERT01"), u8(0), str(name), public, u32(now), u32(now+month))

	ours := slices.Concat(u8(version), public, newNonce())
	l.write(ours)
	theirs, err := l.next()
	if err != nil {
		return nil, err
	}
	if len(theirs) != len(ours) || theirs[0] != version {
		return nil, errors.New("the first message is not a greeting of version 1")
	}
	l.other = theirs[1 : 1+ed25519.PublicKeySize]

	l.write(ed25519.Sign(key, slices.Concat([]byte(label), ours, theirs)))
	proof, err := l.next()
	if err != nil {
		return nil, err
	}
	if !ed25519.Verify(l.other, slices.Concat([]byte(label), theirs, ours), proof) {
		return nil, errors.New("the other end did not prove its key")
	}
	l.send(frameHello, u8(version), l.cert)
	return l, nil
}

// next skips empty messages.
func (l *link) next() ([]byte, error) {
	for {
		if message, err := l.read(); err != nil || len(message) > 0 {
			return message, err
		}
	}
}

func (l *link) send(kind byte, fields ...[]byte) {
	l.write(append(u8(kind), slices.Concat(fields...)...))
}

// receive returns the next frame of one of the wanted types. It answers ECHOs on the way, and skips the rest.
func (l *link) receive(wanted ...byte) (kind byte, payload []byte, err error) {
	for {
		frame, err := l.next()
		if err != nil {
			return 0, nil, err
		}
		switch kind, payload = frame[0], frame[1:]; {
		case slices.Contains(wanted, kind):
			return kind, payload, nil
		case kind == frameEcho:
			l.send(frameEchoReply, payload)
		case kind == frameDecline:
			return 0, nil, fmt.Errorf("declined: %q", payload)
		case kind == frameGoodbye:
			return 0, nil, fmt.Errorf("the other end hung up: %q", payload)
		}
	}
}
