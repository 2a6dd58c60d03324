package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/time/rate"

	"pawnterm/internal/bulkhead"
	"pawnterm/internal/view"
)

const (
	maxMessageBytes = 2 << 10
	// A phone's own taps come nowhere near these, which count every message, understood or not.
	messagesPerSecond, messageBurst = 40, 120
	greetingTimeout                 = 10 * time.Second
	// stallTimeout is how long a phone may take over a message or a ping before it is hung up on. It keeps its seat.
	stallTimeout = 10 * time.Second
	// keepAlive is about the longest that a phone hears nothing.
	keepAlive = 2 * time.Second
	// lobbyGap gathers the comings and goings of a full hall into one message.
	lobbyGap = 50 * time.Millisecond
)

// Why a socket is closed, beside the host's own refusals.
const (
	errGarbled view.GuestRefusal = "The arbiter could not read this page's message. Please reload the page."
	errTooLong view.GuestRefusal = "That message was too long, so the connection was closed. Do come back."
	errFault   view.GuestRefusal = "Something went wrong at the arbiter. Your seat is kept."
)

// greeting is a phone's first message: its token, or what a new guest gives.
type greeting struct {
	Token  string `json:"token"`
	Name   string `json:"name"`
	Invite string `json:"invite"`
}

// farewell is the last message, after which the phone does not come back by itself.
type farewell struct {
	Ended  string `json:"ended"`
	Forget bool   `json:"forget,omitempty"` // its token is of no more use
}

// phone is one connection to a guest's seat.
type phone struct {
	conn  *websocket.Conn
	pace  *rate.Limiter
	visit view.Visit

	newest  atomic.Pointer[view.Snapshot]
	woken   chan struct{}
	answers chan error // one for each request, in order
}

// serveSocket relies on Accept to refuse any origin but the page's own.
func serveSocket(host view.GuestHost, log *slog.Logger, w http.ResponseWriter, r *http.Request) {
	pace := rate.NewLimiter(messagesPerSecond, messageBurst)
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		OnPingReceived: func(ctx context.Context, _ []byte) bool { return pace.Wait(ctx) == nil },
		OnPongReceived: func(ctx context.Context, _ []byte) { _ = pace.Wait(ctx) },
	})
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	p := &phone{conn: conn, pace: pace, woken: make(chan struct{}, 1), answers: make(chan error)}
	if err := p.greet(r.Context(), host, r.RemoteAddr); err != nil {
		p.sayFarewell(r.Context(), err)
		return
	}
	p.attend(r.Context(), log)
}

func (p *phone) greet(ctx context.Context, host view.GuestHost, from string) error {
	ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	var g greeting
	_, err := p.read(ctx, &g)
	switch {
	case err != nil:
	case g.Token != "":
		p.visit, err = host.Return(view.GuestPass{Token: g.Token})
	default:
		p.visit, err = host.Arrive(view.Arrival{Name: g.Name, Invite: g.Invite, From: from})
	}
	return err
}

// attend serves the visit until it or the connection ends.
func (p *phone) attend(ctx context.Context, log *slog.Logger) {
	var working sync.WaitGroup
	defer working.Wait()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	jobs := []func(context.Context) error{p.listen, p.push, p.ping}
	ended := make(chan error, len(jobs))
	ctx = bulkhead.Within(ctx, func(err error) {
		log.Error("a guest's phone connection failed", "err", err)
		ended <- errFault
	})
	for _, job := range jobs {
		working.Go(func() {
			defer bulkhead.Catch(ctx)
			ended <- job(ctx)
		})
	}
	var why error
	select {
	case why = <-ended:
	case <-p.visit.Done():
		why = cmp.Or(p.visit.Err(), errLost)
	}
	p.visit.Leave()
	p.sayFarewell(ctx, why)
}

// errLost marks a failure of the connection, after which the phone comes back by itself.
var errLost = errors.New("the connection is lost")

func lost(err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", errLost, err)
	}
	return nil
}

func (p *phone) sayFarewell(ctx context.Context, why error) {
	forget := errors.Is(why, view.ErrNoSeat)
	if !errors.Is(why, errLost) && p.write(ctx, farewell{why.Error(), forget}) == nil {
		_ = p.conn.Close(websocket.StatusNormalClosure, "") // which waits, so that a reset can't overtake the words
	}
}

func (p *phone) read(ctx context.Context, into any) (size int, err error) {
	_, reader, err := p.conn.Reader(ctx)
	if err != nil {
		return 0, lost(err)
	}
	message, err := io.ReadAll(io.LimitReader(reader, maxMessageBytes+1))
	switch {
	case err != nil:
		return 0, lost(err)
	case len(message) > maxMessageBytes:
		return 0, errTooLong
	case json.Unmarshal(message, into) != nil:
		return 0, errGarbled
	}
	return len(message), nil
}

func (p *phone) write(ctx context.Context, message any) error {
	ctx, cancel := context.WithTimeout(ctx, stallTimeout)
	defer cancel()
	return lost(wsjson.Write(ctx, p.conn, message))
}

// ping finds a phone that has gone without a word. Writes alone would fill buffers for minutes.
func (p *phone) ping(ctx context.Context) (err error) {
	for err == nil {
		select {
		case <-ctx.Done():
		case <-time.After(stallTimeout):
		}
		waiting, cancel := context.WithTimeout(ctx, stallTimeout)
		err = lost(p.conn.Ping(waiting))
		cancel()
	}
	return err
}

// listen takes one request at a time, so a phone can queue no work.
func (p *phone) listen(ctx context.Context) error {
	for {
		var r request
		size, err := p.read(ctx, &r)
		if err != nil {
			return err
		}
		if !p.pace.Allow() {
			return view.ErrGuestFlood
		}
		if !p.visit.Input(size) {
			return cmp.Or(p.visit.Err(), errLost)
		}
		select {
		case p.answers <- p.carryOut(ctx, r):
		case <-ctx.Done():
			return lost(ctx.Err())
		}
	}
}

func (p *phone) carryOut(ctx context.Context, r request) error {
	command, err := r.command(p.newest.Load())
	if command == nil {
		return err
	}
	select {
	case err := <-p.visit.Submit(command):
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// post runs on the device's goroutine, and never waits for the phone.
func (p *phone) post(s *view.Snapshot) {
	p.newest.Store(s)
	select {
	case p.woken <- struct{}{}:
	default:
	}
}

// push sends what has changed. A slow phone skips snapshots, and uses up no memory.
func (p *phone) push(ctx context.Context) error {
	p.visit.Observe(p.post)
	shown := newScreen(p.visit.Token(), p.visit.Downloads())
	countdown := time.NewTicker(time.Second)
	defer countdown.Stop()
	for spoke := time.Now(); ; {
		select {
		case <-ctx.Done():
			return lost(ctx.Err())
		case err := <-p.answers:
			shown.answer(err)
		case <-p.woken:
		case <-countdown.C:
		}
		snapshot := p.newest.Load()
		if snapshot == nil {
			continue
		}
		if u := shown.follow(snapshot, p.visit.Now()); !u.empty() || time.Since(spoke) >= keepAlive-time.Second/2 {
			if err := p.write(ctx, u); err != nil {
				return err
			}
			if spoke = time.Now(); snapshot.Table == nil {
				time.Sleep(lobbyGap)
			}
		}
	}
}
