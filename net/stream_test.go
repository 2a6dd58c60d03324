package net

import (
	"errors"
	"io"
	"strings"
	"testing"

	"pawnterm/keys"
)

// panicker is a handler that panics at a frame, and a writer that panics at a write.
type panicker chan error

func (panicker) Opened(Link)                  {}
func (panicker) Received(Link, []byte, bool)  { panic("on purpose") }
func (panicker) Write([]byte) (int, error)    { panic("on purpose") }
func (p panicker) Closed(_ Link, cause error) { p <- cause }

func TestAPanicOnALinksGoroutineEndsOnlyTheLink(t *testing.T) {
	reading, sender := make(panicker, 1), make(panicker, 1)
	link, _ := Pair(keys.Public{1}, keys.Public{2}, sender, reading)
	link.Send([]byte("frame"))

	writing := make(panicker, 1)
	silence, end := io.Pipe()
	broken := newStream(plainCarrier{silence, writing, func() { _ = end.Close() }}, lengthPrefixed{}, keys.Public{}, true)
	go broken.serve(writing)
	broken.Send([]byte("frame"))

	for _, closed := range []panicker{reading, writing} {
		if cause := <-closed; !strings.Contains(cause.Error(), "panic: on purpose") {
			t.Errorf("the link ended with %v", cause)
		}
	}
	if cause := <-sender; !errors.Is(cause, errHungUp) {
		t.Errorf("the other end learns %v", cause)
	}
}
