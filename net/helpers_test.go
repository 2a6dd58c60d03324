package net

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pawnterm/keys"
)

// patience only ends a test that has already failed.
const patience = 20 * time.Second

func testKey(n byte) *keys.Private { return keys.FromSeed([32]byte{n}) }

var ada, bo = testKey(1), testKey(2)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func next[T any](t testing.TB, events <-chan T) T {
	t.Helper()
	select {
	case event := <-events:
		return event
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func mentions(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

// A recorder is a Handler. Its small buffers make it block, as a busy one would.
type recorder struct {
	opened             chan Link
	ordered, unordered chan []byte
	closed             chan error
}

func newRecorder() *recorder {
	return &recorder{make(chan Link, 512), make(chan []byte, 16), make(chan []byte, 512), make(chan error, 512)}
}

func (r *recorder) Opened(link Link)         { r.opened <- link }
func (r *recorder) Closed(_ Link, err error) { r.closed <- err }

func (r *recorder) Received(_ Link, frame []byte, ordered bool) {
	if ordered {
		r.ordered <- frame
	} else {
		r.unordered <- frame
	}
}

func (r *recorder) expect(t testing.TB, want string) {
	t.Helper()
	if got := next(t, r.ordered); string(got) != want {
		t.Fatalf("received %q, want %q", got, want)
	}
}

func (r *recorder) expectClosed(t testing.TB, want ClosedError) {
	t.Helper()
	err := next(t, r.closed)
	if got, ok := errors.AsType[*ClosedError](err); !ok || *got != want {
		t.Fatalf("closed with %q, want %q", err, &want)
	}
}

// onFrame is a Handler that cares only for frames.
type onFrame func(link Link, frame []byte, ordered bool)

func (onFrame) Opened(Link)                                      {}
func (onFrame) Closed(Link, error)                               {}
func (f onFrame) Received(link Link, frame []byte, ordered bool) { f(link, frame, ordered) }

var echo = onFrame(func(link Link, frame []byte, _ bool) { link.Send(frame) })

func listenOn(t testing.TB, config Config, h Handler) *Endpoint {
	t.Helper()
	e, err := Listen(config, h)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

func listen(t testing.TB, key *keys.Private, h Handler) *Endpoint {
	t.Helper()
	return listenOn(t, Config{Key: key, Addr: "127.0.0.1:0"}, h)
}

func dial(t testing.TB, from, to *Endpoint) Link {
	t.Helper()
	link, err := from.DialAny(t.Context(), []string{to.Addr()}, nil)
	must(t, err)
	return link
}

// both runs the two ends of a handshake at once.
func both(ctx context.Context, a, b func(context.Context) (Link, error)) (errA, errB error) {
	done := make(chan error)
	go func() {
		_, err := b(ctx)
		done <- err
	}()
	_, errA = a(ctx)
	return errA, <-done
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// watch browses in the background, and returns a function that gives the latest list.
func watch(t testing.TB, browse func(context.Context, func([]Sighting))) func() []Sighting {
	var latest atomic.Pointer[[]Sighting]
	latest.Store(new([]Sighting))
	go browse(t.Context(), func(list []Sighting) { latest.Store(&list) })
	return func() []Sighting { return *latest.Load() }
}
