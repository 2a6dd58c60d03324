package server

import (
	"context"
	"errors"
	"io"
	"log/slog"
	stdnet "net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	white, black = protocol.White, protocol.Black
	patience     = 20 * time.Second
)

// venue is a server in this process, on loopback.
type venue struct {
	*testing.T
	*Server
	at   client.Identity
	stop func()
}

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newVenue(t *testing.T, changes ...func(*Config)) *venue {
	t.Parallel()
	cfg := Config{Dir: t.TempDir(), Title: "The hall", Limits: DefaultLimits(), Log: slog.New(slog.DiscardHandler)}
	for _, change := range changes {
		change(&cfg)
	}
	v := &venue{T: t}
	v.serve(cfg, "127.0.0.1:0")
	return v
}

func (v *venue) serve(cfg Config, address string) {
	page := "127.0.0.1:0"
	if cfg.Page != nil { // a restart
		page = cfg.Page.Addr().String()
	}
	cfg.API, cfg.Page = ok(stdnet.Listen("tcp", address)), ok(stdnet.Listen("tcp", page))
	cfg.Join = cfg.API.Addr().String()
	server := ok(Open(cfg))
	id, key := server.Key()
	v.Server, v.at = server, client.Identity{Address: cfg.Join, KeyID: id, Key: key}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx) }()
	v.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			v.Error(err)
		}
	})
	v.Cleanup(v.stop)
}

func (v *venue) player(name string) *crowd.Player {
	return ok(crowd.Join(v.Context(), v.at, api.JoinRequest{Name: name}))
}

// game has no records yet. Its builder can't sign for the arbiter, so online games take play, not Move.
func (v *venue) game(w, b *crowd.Player, mode protocol.Mode) *gametest.Builder {
	return v.gameUnder(w, b, mode, func(*protocol.Profile) {})
}

func (v *venue) gameUnder(w, b *crowd.Player, mode protocol.Mode, change func(*protocol.Profile)) *gametest.Builder {
	terms := crowd.Terms(protocol.TimeControl{Initial: 300 * clocks.Second}, mode)
	change(&terms.Profile)
	g := crowd.NewGame(w, b, terms)
	return &gametest.Builder{Game: g, Keys: [3]*keys.Private{w.Key, b.Key}}
}

func play(b *gametest.Builder, moves ...string) *gametest.Builder {
	for _, move := range moves {
		mover := b.State().Position.Turn()
		b.Put(b.Draft(mover, b.Code(move)))
		b.Put(b.Draft(mover.Other(), protocol.OpAck))
	}
	return b
}

func anchorOf(b *gametest.Builder, side protocol.Side) protocol.ToArbiter {
	records := b.Report().Records
	return protocol.ToArbiter{Game: b.Genesis().ID, Side: side, Genesis: b.Genesis().Bytes, Records: [2]protocol.HexList{records[white], records[black]}}
}

func (v *venue) publish(b *gametest.Builder, side protocol.Side, p *crowd.Player) {
	m := anchorOf(b, side)
	m.Public = true
	ok(p.Remote.Anchor(v.Context(), m))
}

func (v *venue) connect(p *crowd.Player, events client.Events) *client.Client {
	up, told := make(chan struct{}), events.Up
	first := sync.OnceFunc(func() { close(up) })
	events.Up = func() {
		if first(); told != nil {
			told()
		}
	}
	c := ok(client.Connect(v.Context(), client.Config{Enrolment: p.Enrolment, Key: p.Key, Events: events}))
	v.Cleanup(c.Close)
	next(v.T, up)
	return c
}

func (v *venue) listen(p *crowd.Player) (*client.Client, chan protocol.FromArbiter) {
	heard := make(chan protocol.FromArbiter, 100)
	return v.connect(p, client.Events{Message: func(m protocol.FromArbiter) { heard <- m }}), heard
}

func next[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func (v *venue) eventually(what string, holds func() bool) {
	v.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			v.Fatalf("never: %s", what)
		}
	}
}

func (v *venue) wantStatus(want int, err error) {
	v.Helper()
	if refusal, refused := errors.AsType[*api.Refusal](err); !refused || refusal.Status != want {
		v.Errorf("got %v, want status %d", err, want)
	}
}

func errOf[T any](_ T, err error) error { return err }

func (v *venue) httpClient(key *keys.Private) *http.Client {
	config := ok(net.ArbiterTLS(crowd.NewKey(), &v.at.Key))
	if config.Certificates = nil; key != nil {
		config = ok(net.ArbiterTLS(key, &v.at.Key))
	}
	return &http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
}

func (v *venue) request(key *keys.Private, method, path, body string) (int, string) {
	return read(v.httpClient(key).Do(ok(http.NewRequest(method, "https://"+v.at.Address+path, strings.NewReader(body)))))
}

func (v *venue) pageURL() string { return "http://" + v.cfg.Page.Addr().String() + "/" }

func (v *venue) fetch(path string) (int, string) {
	return read(http.Get(v.pageURL() + path))
}

func read(response *http.Response, err error) (int, string) {
	defer ok(response, err).Body.Close()
	return response.StatusCode, string(ok(io.ReadAll(response.Body)))
}
