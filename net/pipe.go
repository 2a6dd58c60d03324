package net

import (
	"context"
	"fmt"
	"io"

	"pawnterm/keys"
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
	if err := (hello{key: key}).run(ctx, link); err != nil {
		return nil, fmt.Errorf("the pipe's hello failed: %w", err)
	}
	go link.serve(h)
	return link, nil
}
