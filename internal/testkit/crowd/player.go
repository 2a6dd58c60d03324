// Package crowd fills an arbiter with scripted players, for its tests and its
// benchmark. They use the real client, and sign their games beforehand so that
// they take little of the processor that the arbiter is measured on.
package crowd

import (
	"context"
	"crypto/rand"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/config"
	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Player is a device that has joined.
type Player struct {
	Key       *keys.Private
	Enrolment *config.Enrolment
	Remote    *client.Remote
}

// NewKey draws a device key.
func NewKey() *keys.Private { return keys.FromSeed(protocol.Sum([]byte(rand.Text()))) }

// Join enrols a new device.
func Join(ctx context.Context, at client.Identity, request api.JoinRequest) (*Player, error) {
	p := &Player{Key: NewKey()}
	var err error
	if p.Enrolment, err = client.Join(ctx, at, p.Key, request); err != nil {
		return nil, err
	}
	p.Remote, err = client.NewRemote(p.Enrolment, p.Key)
	return p, err
}

// Terms are those of a rated game in which the challenger has White.
func Terms(tc protocol.TimeControl, mode protocol.Mode) protocol.Terms {
	return protocol.Terms{Time: tc, Rated: true, Mode: mode, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(tc, true, mode)}
}

// NewGame signs a genesis for two players.
func NewGame(white, black *Player, terms protocol.Terms) *game.Game {
	nonce := protocol.Nonce([]byte(rand.Text()))
	challenge := protocol.NewChallenge(white.Key, white.Enrolment.Cert, terms, nonce)
	accept := protocol.NewAccept(black.Key, black.Enrolment.Cert, challenge, nonce)
	return game.New(protocol.NewGenesis(white.Key, challenge, accept, nonce), game.Options{Issuers: white.Enrolment.Issuers})
}
