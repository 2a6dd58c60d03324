package net

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"

	"pawnterm/keys"
)

// A pipe or a WebSocket opens with a greeting from each end (version, key, nonce),
// and then each end's signature over pipeDomain, its own greeting and the other's.
const (
	pipeDomain   = "pawnterm/pipe/1"
	pipeVersion  = 1
	pipeNonce    = 16
	greetingSize = 1 + len(keys.Public{}) + pipeNonce
)

// A hello proves both keys on a carrier that has no TLS.
type hello struct {
	key  *keys.Private
	want *keys.Public // nil takes any device
	// provesLast signs only for a peer that has proved its key. Otherwise anyone
	// could call two listeners, and have each prove itself to the other.
	provesLast bool
}

// run sets the link's peer, or ends the link. A peer that has made a mistake is told which.
func (h hello) run(ctx context.Context, link *stream) error {
	stop := context.AfterFunc(ctx, func() { _ = link.abort(fmt.Errorf("the other end did not answer: %w", context.Cause(ctx))) })
	peer, err := h.exchange(link)
	if errors.Is(err, io.EOF) {
		err = errHungUp
	}
	if !stop() && err == nil {
		err = ctx.Err()
	}
	if IsBreach(err) {
		link.end(err, err.Error())
		link.awaitSent(exitLinger)
	}
	if err != nil {
		return link.abort(err)
	}
	link.peer = peer
	return nil
}

func (h hello) exchange(link *stream) (keys.Public, error) {
	public, nonce := h.key.Public(), make([]byte, pipeNonce)
	_, _ = rand.Read(nonce) // never fails
	ours := slices.Concat([]byte{pipeVersion}, public[:], nonce)
	link.Send(ours)
	theirs, err := readHello(link, greetingSize)
	if err != nil {
		return keys.Public{}, err
	}
	peer, err := parseGreeting(theirs)
	switch {
	case err != nil:
		return peer, err
	case bytes.Equal(theirs, ours): // a mirror could then return our signature as its own
		return peer, framingError("the other end only echoes what it is sent")
	case h.want != nil && peer != *h.want:
		return peer, &WrongKeyError{Want: *h.want, Got: peer}
	}
	signature := h.key.Sign(slices.Concat([]byte(pipeDomain), ours, theirs))
	if !h.provesLast {
		link.Send(signature[:])
	}
	proof, err := readHello(link, len(signature))
	if err != nil {
		return peer, err
	}
	if len(proof) != len(signature) || !peer.Verify(slices.Concat([]byte(pipeDomain), theirs, ours), keys.Signature(proof)) {
		return peer, framingError(fmt.Sprintf("the proof is not the peer's signature over %q, its own greeting and then the other's", pipeDomain))
	}
	if h.provesLast {
		link.Send(signature[:])
	}
	return peer, nil
}

// readHello tells a goodbye by its size too, since a signature may begin with any byte.
func readHello(link *stream, size int) ([]byte, error) {
	frame, err := nextFrame(link.framing, link.reader)
	if err == nil && frame[0] == goodbyeType && len(frame) != size {
		return nil, closedByPeer(string(frame[1:]))
	}
	return frame, err
}

func parseGreeting(greeting []byte) (keys.Public, error) {
	if len(greeting) != greetingSize {
		return keys.Public{}, framingError(fmt.Sprintf("what came first has %d bytes, not the %d of a greeting (version, key, nonce)", len(greeting), greetingSize))
	}
	if greeting[0] != pipeVersion {
		return keys.Public{}, framingError(fmt.Sprintf("the peer speaks pipe version %d, and this program %d", greeting[0], pipeVersion))
	}
	peer := keys.Public(greeting[1:])
	if err := peer.Check(); err != nil {
		return keys.Public{}, framingError("the peer's key is refused: " + err.Error())
	}
	return peer, nil
}
