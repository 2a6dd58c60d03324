package server

import (
	"bufio"
	stdnet "net"
	"net/http"

	"pawnterm/internal/bulkhead"
)

// A hall has thousands of connections that mostly wait. This file keeps each of them small.

const (
	// TLS has a buffer of its own, so reading needs room only for a frame's header.
	readBuffer = 64
	// writeBuffer holds a move with its receipt, which so leaves in one packet.
	writeBuffer = 1536
)

// smallBuffers spares a WebSocket net/http's 8 KiB of buffers.
type smallBuffers struct{ http.ResponseWriter }

func (w smallBuffers) Hijack() (stdnet.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err == nil && buffers.Reader.Buffered() == 0 {
		buffers = bufio.NewReadWriter(bufio.NewReaderSize(conn, readBuffer), bufio.NewWriterSize(conn, writeBuffer))
	}
	return conn, buffers, err
}

// onOwnStack runs work on a goroutine that ends with it. Signatures take 32 KiB
// of stack, which a connection's own goroutine would keep while it waits.
func onOwnStack(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- bulkhead.Try(work) }()
	return <-done
}
