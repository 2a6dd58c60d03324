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

// A pipe opens with a greeting from each end (version, key, nonce), and then each
// end's signature over pipeDomain, its own greeting and the other's.
const (
	pipeDomain   = "pawnterm/pipe/1"
	pipeVersion  = 1
	pipeNonce    = 16
	greetingSize = 1 + len(keys.Public{}) + pipeNonce
)

// Pipe runs a link as hex lines over r and w, once both ends have proved their keys.
// ctx bounds only that hello. Pipe closes w when it fails or the link ends.
// The lines after the hello are neither sealed nor bound to it: the carrier must be trusted.
func Pipe(ctx context.Context, r io.Reader, w io.WriteCloser, key *keys.Private, dialed bool, h Handler) (Link, error) {
	// A read of r, such as stdin, can't be interrupted, so the link reads through a pipe that can.
	lines, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, r)
		_ = feed.CloseWithError(err)
	}()
	hangUp := func() {
		_ = lines.Close()
		_ = w.Close()
	}
	return openPipe(ctx, plainCarrier{lines, w, hangUp}, key, dialed, h)
}

func openPipe(ctx context.Context, c carrier, key *keys.Private, dialed bool, h Handler) (Link, error) {
	link := newStream(c, hexLines{}, keys.Public{}, dialed)
	stop := context.AfterFunc(ctx, func() { _ = link.abort(fmt.Errorf("the other end did not answer: %w", context.Cause(ctx))) })
	peer, err := pipeHello(link, key)
	if errors.Is(err, io.EOF) {
		err = errHungUp
	}
	if !stop() && err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("the pipe's hello failed: %w", link.abort(err))
	}
	link.peer = peer
	go link.serve(h)
	return link, nil
}

func pipeHello(link *stream, key *keys.Private) (keys.Public, error) {
	public, nonce := key.Public(), make([]byte, pipeNonce)
	_, _ = rand.Read(nonce) // never fails
	ours := slices.Concat([]byte{pipeVersion}, public[:], nonce)
	theirs, err := exchange(link, ours)
	if err != nil {
		return keys.Public{}, err
	}
	peer, err := parseGreeting(theirs)
	if err != nil {
		return keys.Public{}, err
	}
	if bytes.Equal(theirs, ours) { // a mirror could then return our signature as its own
		return keys.Public{}, errors.New("the other end only echoes what it is sent")
	}
	signature := key.Sign(slices.Concat([]byte(pipeDomain), ours, theirs))
	proof, err := exchange(link, signature[:])
	if err != nil {
		return keys.Public{}, err
	}
	if len(proof) != len(signature) || !peer.Verify(slices.Concat([]byte(pipeDomain), theirs, ours), keys.Signature(proof)) {
		return keys.Public{}, fmt.Errorf("the second line is not the peer's signature over %q, its greeting and ours", pipeDomain)
	}
	return peer, nil
}

func exchange(link *stream, line []byte) ([]byte, error) {
	link.Send(line)
	return nextFrame(link.framing, link.reader)
}

func parseGreeting(greeting []byte) (keys.Public, error) {
	if len(greeting) != greetingSize {
		return keys.Public{}, fmt.Errorf("the first line has %d bytes, not the %d of a greeting (version, key, nonce)", len(greeting), greetingSize)
	}
	if greeting[0] != pipeVersion {
		return keys.Public{}, fmt.Errorf("the peer speaks pipe version %d, and this program %d", greeting[0], pipeVersion)
	}
	peer := keys.Public(greeting[1:])
	if err := peer.Check(); err != nil {
		return keys.Public{}, fmt.Errorf("the peer's key is refused: %w", err)
	}
	return peer, nil
}
