package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"pawnterm/keys"
	"pawnterm/net"
)

const (
	pipeAddr = "pipe:"
	// pipeHelloTimeout leaves time to type a password for ssh.
	pipeHelloTimeout = time.Minute
	pipeCloseTimeout = 3 * time.Second
)

// pipeHandler notes the end of a pipe on its way to the node.
type pipeHandler struct {
	net.Handler
	ended context.CancelCauseFunc
}

func (h pipeHandler) Closed(l net.Link, cause error) {
	h.Handler.Closed(l, cause)
	h.ended(cause)
}

// openPipe adds one link, over a command or, for "-", over this process's own
// stdin and stdout. The context that it returns ends when that link does.
func (d *device) openPipe(ctx context.Context, command string, dialed bool) (context.Context, error) {
	ctx, cancel := context.WithTimeout(ctx, pipeHelloTimeout)
	defer cancel()
	open, ended := context.WithCancelCause(context.Background())
	handler := pipeHandler{d, ended}
	var link net.Link
	var err error
	if command == "-" {
		link, err = net.Pipe(ctx, os.Stdin, os.Stdout, d.config.Key, dialed, handler)
	} else {
		link, err = net.PipeCommand(ctx, command, d.config.Key, dialed, handler)
	}
	if err != nil {
		return nil, fmt.Errorf("--pipe: %w", err)
	}
	d.dialers = append(d.dialers, dialer{pipeAddr, func(context.Context, string, *keys.Public) (net.Link, error) { return link, context.Cause(open) }})
	d.closers = append(d.closers, func() {
		link.Close("the program has ended")
		select {
		case <-open.Done():
		case <-time.After(pipeCloseTimeout):
		}
	})
	return open, nil
}
