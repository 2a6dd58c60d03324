package net

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	stdnet "net"
	"testing"

	"pawnterm/protocol"
)

// Each kind of link joins ada, who dials, to bo.
var kinds = map[string]func(t *testing.T, a, b Handler){
	"quic": func(t *testing.T, a, b Handler) { dial(t, listen(t, ada, a), listen(t, bo, b)) },
	"pair": func(_ *testing.T, a, b Handler) { Pair(ada.Public(), bo.Public(), a, b) },
	"seal": func(t *testing.T, a, b Handler) {
		connA, connB := stdnet.Pipe()
		must(t, errors.Join(both(t.Context(),
			func(ctx context.Context) (Link, error) { return Seal(ctx, connA, "", ada, true, new(bo.Public()), a) },
			func(ctx context.Context) (Link, error) { return Seal(ctx, connB, "", bo, false, nil, b) })))
	},
	"pipe": func(t *testing.T, a, b Handler) {
		fromA, toB := io.Pipe()
		fromB, toA := io.Pipe()
		must(t, errors.Join(both(t.Context(),
			func(ctx context.Context) (Link, error) { return Pipe(ctx, fromB, toB, ada, true, a) },
			func(ctx context.Context) (Link, error) { return Pipe(ctx, fromA, toA, bo, false, b) })))
	},
}

type end struct {
	Link
	*recorder
}

func forEachKind(t *testing.T, test func(t *testing.T, a, b end)) {
	t.Parallel()
	for name, join := range kinds {
		t.Run(name, func(t *testing.T) {
			a, b := newRecorder(), newRecorder()
			join(t, a, b)
			test(t, end{next(t, a.opened), a}, end{next(t, b.opened), b})
		})
	}
}

func TestEachEndKnowsTheOther(t *testing.T) {
	forEachKind(t, func(t *testing.T, a, b end) {
		if a.PeerKey() != bo.Public() || b.PeerKey() != ada.Public() || !a.Dialed() || b.Dialed() {
			t.Fatal("a key or a role is wrong")
		}
		b.Send([]byte("the dialer need not speak first"))
		a.expect(t, "the dialer need not speak first")
	})
}

func TestCloseDeliversEverythingInOrderFirst(t *testing.T) {
	forEachKind(t, func(t *testing.T, a, b end) {
		random := rand.New(rand.NewPCG(1, 2))
		frames := [][]byte{{1}, bytes.Repeat([]byte{7}, protocol.MaxFrame)}
		for i := range uint32(3000) {
			frames = append(frames, append(binary.BigEndian.AppendUint32([]byte{1}, i), make([]byte, random.IntN(200))...))
		}
		a.Send(frames[:10]...)
		for _, frame := range frames[10:] {
			reused := bytes.Clone(frame)
			a.Send(reused)
			clear(reused)
		}
		a.Close("good\x1b[2J game")
		a.Send([]byte("too late"))
		for _, frame := range frames {
			b.expect(t, string(frame))
		}
		b.expectClosed(t, ClosedError{ByPeer: true, Reason: "good\uFFFD[2J game"})
		a.expectClosed(t, ClosedError{Reason: "good\uFFFD[2J game"})
		if len(b.ordered)+len(a.closed)+len(b.closed) > 0 {
			t.Error("something came after Closed")
		}
	})
}

func TestAPeersReasonIsMadePrintable(t *testing.T) {
	forEachKind(t, func(t *testing.T, a, b end) {
		a.Send([]byte("\x00\x1b]0;title\a"))
		b.expectClosed(t, ClosedError{ByPeer: true, Reason: "\uFFFD]0;title\uFFFD"})
	})
}

func TestBothEndsMayCloseAtOnce(t *testing.T) {
	forEachKind(t, func(t *testing.T, a, b end) {
		go a.Close("bye")
		b.Close("bye")
		mentions(t, next(t, a.closed), "bye")
		mentions(t, next(t, b.closed), "bye")
	})
}

func TestAnOversizedFrameIsNotSent(t *testing.T) {
	forEachKind(t, func(t *testing.T, a, b end) {
		a.Send(make([]byte, protocol.MaxFrame+1))
		mentions(t, next(t, a.closed), "2049 bytes is over the limit")
		b.expectClosed(t, ClosedError{ByPeer: true})
	})
}

func TestAPeerThatStopsReadingIsDropped(t *testing.T) {
	forEachKind(t, func(t *testing.T, a, _ end) {
		frame := bytes.Repeat([]byte{1}, protocol.MaxFrame)
		for sent := 0; sent < 3*maxQueuedBytes; sent += len(frame) {
			a.Send(frame)
		}
		if err := next(t, a.closed); !errors.Is(err, errQueueFull) {
			t.Fatal(err)
		}
	})
}

func TestOnlySoManyLinksHaveABacklog(t *testing.T) {
	backlogs := make(chan struct{}, 1)
	stalled := func() *stream {
		conn, _ := stdnet.Pipe()
		s := newStream(plainCarrier{conn, conn, func() { conn.Close() }}, lengthPrefixed{}, bo.Public(), false)
		s.backlogs = backlogs
		for range 3 * backlogBytes / protocol.MaxFrame {
			s.Send(make([]byte, protocol.MaxFrame))
		}
		return s
	}
	first := stalled()
	if !first.open() || stalled().open() {
		t.Fatal("want the first link kept and the second dropped")
	}
	_ = first.abort(errHungUp)
	third := stalled()
	if !third.open() {
		t.Fatal("the place was not given back")
	}
	_ = third.abort(errHungUp)
}

func TestSealHidesFramesAndNoticesTampering(t *testing.T) {
	connA, relayA := stdnet.Pipe()
	relayB, connB := stdnet.Pipe()
	var relayed bytes.Buffer
	relaying := make(chan error)
	go func() { _, _ = io.Copy(relayA, relayB) }()
	go func() {
		_, err := io.Copy(relayB, io.TeeReader(relayA, &relayed))
		relaying <- err
	}()
	a, b := newRecorder(), newRecorder()
	must(t, errors.Join(both(t.Context(),
		func(ctx context.Context) (Link, error) { return Seal(ctx, connA, "", ada, true, nil, a) },
		func(ctx context.Context) (Link, error) { return Seal(ctx, connB, "", bo, false, nil, b) })))
	next(t, a.opened).Send([]byte("a secret plan"))
	b.expect(t, "a secret plan")
	connA.Close()
	must(t, next(t, relaying))
	if bytes.Contains(relayed.Bytes(), []byte("secret")) {
		t.Error("the relay could read the frame")
	}
	relayA.Close()
	_, err := relayB.Write(append([]byte{23, 3, 3, 0, 32}, make([]byte, 32)...))
	must(t, err)
	mentions(t, next(t, b.closed), "bad record MAC")
}

func TestSealRefusesAnotherKey(t *testing.T) {
	connA, connB := stdnet.Pipe()
	_, err := both(t.Context(),
		func(ctx context.Context) (Link, error) { return Seal(ctx, connA, "", ada, true, nil, newRecorder()) },
		func(ctx context.Context) (Link, error) {
			return Seal(ctx, connB, "", bo, false, new(testKey(3).Public()), newRecorder())
		})
	if wrong, ok := errors.AsType[*WrongKeyError](err); !ok || wrong.Got != ada.Public() {
		t.Fatal(err)
	}
}
