package ssh_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/testkit/guesthall"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui"
	"pawnterm/ui/ssh"
)

type hall struct {
	*guesthall.Hall
	t        *testing.T
	addr     string
	received *atomic.Int64 // by all clients
}

type panickingCollection struct{}

func (panickingCollection) List(string, int, int) (ui.Page, error) { panic("in a command") }

func (panickingCollection) Replay(protocol.GameID) (*game.Game, protocol.Side, error) {
	panic("in a command")
}

// serve gives screens that panic at "s" on their loop, and at "g" off it.
func serve(t *testing.T, adjust func(*ssh.Limits)) hall {
	return serveWith(t, adjust, func(ui.Choice) (protocol.Terms, error) { panic("in an update") })
}

// serveWith gives screens that call terms on their loop at "s".
func serveWith(t *testing.T, adjust func(*ssh.Limits), terms func(ui.Choice) (protocol.Terms, error)) hall {
	t.Parallel()
	h := hall{Hall: guesthall.Open(t, nil), t: t, received: new(atomic.Int64)}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	h.Must(err)
	cfg := ssh.Config{Host: h.Host, HostKey: gametest.Key("host").Ed25519(), Limits: ssh.DefaultLimits(), Log: h.Log, Options: func(view.Visit, string) ui.Options {
		return ui.Options{Guest: true, Collection: panickingCollection{}, Terms: terms}
	}}
	if adjust != nil {
		adjust(&cfg.Limits)
	}
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { _ = ssh.Serve(ctx, listener, cfg) })
	t.Cleanup(func() { stop(); serving.Wait() })
	h.addr = listener.Addr().String()
	return h
}

var noKey = gossh.KeyboardInteractive(func(string, string, []string, []bool) ([]string, error) { return nil, nil })

func (h hall) keyOf(name string) gossh.Signer {
	signer, err := gossh.NewSignerFromKey(gametest.Key(name).Ed25519())
	h.Must(err)
	return signer
}

func (h hall) dial(name string, auth ...gossh.AuthMethod) (*gossh.Client, error) {
	conn, err := new(net.Dialer).DialContext(h.t.Context(), "tcp", h.addr)
	h.Must(err)
	h.t.Cleanup(func() { _ = conn.Close() })
	sealed, channels, requests, err := gossh.NewClientConn(countedConn{conn, h.received}, h.addr, &gossh.ClientConfig{User: name, Auth: append(auth, noKey), HostKeyCallback: gossh.FixedHostKey(h.keyOf("host").PublicKey())})
	if err != nil {
		return nil, err
	}
	return gossh.NewClient(sealed, channels, requests), nil
}

type countedConn struct {
	net.Conn
	received *atomic.Int64
}

func (c countedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.received.Add(int64(n))
	return n, err
}

// screen keeps all that it is sent.
type screen struct {
	*gossh.Session
	hall   hall
	client *gossh.Client
	keys   io.Writer
	mu     sync.Mutex
	output []byte
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output = append(s.output, p...)
	return len(p), nil
}

func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.output)
}

func (s *screen) await(text string) {
	s.hall.t.Helper()
	s.hall.Eventually(text, func() bool { return strings.Contains(s.text(), text) })
}

func (h hall) open(name string, columns, rows int, auth ...gossh.AuthMethod) *screen {
	h.t.Helper()
	client, err := h.dial(name, auth...)
	h.Must(err)
	s := &screen{hall: h, client: client}
	s.Session, err = client.NewSession()
	h.Must(err)
	s.Stdout, s.Stderr = s, s
	s.keys, err = s.StdinPipe()
	h.Must(errors.Join(err, s.RequestPty("xterm-256color", rows, columns, nil), s.Shell()))
	return s
}

func TestAGuestWhoPanicsFloodsOrStallsStopsNoGame(t *testing.T) {
	h := serve(t, nil)
	game := h.StartGame(h.Seat("white"), h.Seat("black"))
	for _, key := range []string{"s", "g"} {
		s := h.open("ann", 80, 24)
		s.await("Opponents")
		_, _ = io.WriteString(s.keys, key)
		s.await("Sorry, the screen failed")
	}
	game.Play("e4", "e5")

	flooder := h.open("bo", 80, 24)
	flooder.await("Opponents")
	go io.WriteString(flooder.keys, strings.Repeat("\x0c", 1<<20)) //nolint:errcheck // each asks for a whole screen, until it is cut off
	game.Play("Nf3", "Nc6")
	flooder.await(string(view.ErrGuestFlood))

	staller := h.open("cy", 160, 50, gossh.PublicKeys(h.keyOf("cy")))
	staller.await("Opponents")
	staller.mu.Lock()
	defer staller.mu.Unlock()
	const window = 2 << 20 // what the client takes unread
	h.received.Store(0)
	h.Eventually("a full window", func() bool {
		_, _ = io.WriteString(staller.keys, "\x0c")
		return h.received.Load() > window
	})
	_, _ = io.WriteString(staller.keys, strings.Repeat("\x0c", 10))
	game.Play("Bb5", "a6")
	h.open("cy", 80, 24, gossh.PublicKeys(h.keyOf("cy"))).await("guest~cy")
}

func TestAScreenPastItsShareKeepsOnlyItsOwnKeysWaiting(t *testing.T) {
	const work = 250 * time.Millisecond
	worked := make(chan struct{}, 16)
	h := serveWith(t, func(l *ssh.Limits) { l.ScreenShare = 0.02 }, func(ui.Choice) (protocol.Terms, error) {
		time.Sleep(work)
		worked <- struct{}{}
		return protocol.Terms{}, errors.New("no terms")
	})
	hungry := h.open("ann", 80, 24)
	hungry.await("Opponents")
	_, _ = io.WriteString(hungry.keys, strings.Repeat("s", cap(worked)))
	h.Eventually("the first key", func() bool { return len(worked) > 0 })
	time.Sleep(time.Second + 2*work)
	if spent := time.Duration(len(worked)) * work; spent > time.Second+work {
		t.Errorf("the screen has worked for %v", spent)
	}
	h.open("bo", 80, 24).await("guest~bo")
}

func TestQuestionsAreLimited(t *testing.T) {
	s := serve(t, nil).open("guest~ann", 80, 24)
	_, _ = io.WriteString(s.keys, strings.Repeat("\r", 20))
	if err := s.Wait(); err == nil || strings.Count(s.text(), "Your name:") != 6 {
		t.Errorf("%v after %q", err, s.text())
	}
}

// borrowedKey is a public key without its private half.
type borrowedKey struct{ gossh.Signer }

func (borrowedKey) Sign(io.Reader, []byte) (*gossh.Signature, error) {
	return nil, errors.ErrUnsupported
}

func TestToOfferAnothersPublicKeyGivesNoSeatOfTheirs(t *testing.T) {
	h := serve(t, nil)
	ann := h.open("ann", 80, 24, gossh.PublicKeys(h.keyOf("ann")))
	ann.await("guest~ann")
	h.open("mal", 80, 24, gossh.PublicKeys(borrowedKey{h.keyOf("ann")})).await("guest~mal")
	h.open("ann", 80, 24).await("guest~ann2")
	if strings.Contains(ann.text(), string(view.ErrSeatMoved)) {
		t.Error("ann lost her seat")
	}
	h.open("other", 80, 24, gossh.PublicKeys(h.keyOf("ann"))).await("guest~ann")
	ann.await(string(view.ErrSeatMoved))
}

func TestAHugeWindowIsUsedInPart(t *testing.T) {
	h := serve(t, func(l *ssh.Limits) { l.Columns, l.Rows = 100, 30 })
	s := h.open("ann", 60000, 60000)
	s.await("Opponents")
	moves := regexp.MustCompile(`\x1b\[(\d+);(\d+)H`).FindAllStringSubmatch(s.text(), -1)
	for _, move := range moves {
		row, _ := strconv.Atoi(move[1])
		if column, _ := strconv.Atoi(move[2]); row > 30 || column > 100 {
			t.Fatalf("it draws at row %d, column %d", row, column)
		}
	}
	if len(moves) == 0 {
		t.Fatal("it draws nothing")
	}
	h.Must(s.WindowChange(24, 80))
	h.Eventually("the lobby at the new size", func() bool { return strings.Count(s.text(), "Opponents") > 1 })
}

func TestOneConnectionGetsOneBoard(t *testing.T) {
	s := serve(t, nil).open("ann", 80, 24)
	if _, err := s.client.NewSession(); err == nil || !strings.Contains(err.Error(), "one board") {
		t.Errorf("a second session: %v", err)
	}
}

func TestConnectionsAreLimited(t *testing.T) {
	for name, adjust := range map[string]func(*ssh.Limits){
		"in all": func(l *ssh.Limits) { l.Connections = 1 }, "without a seat": func(l *ssh.Limits) { l.Arriving = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			h := serve(t, adjust)
			first, err := h.dial("ann")
			h.Must(err)
			conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", h.addr)
			h.Must(err)
			defer conn.Close()
			if line, _ := bufio.NewReader(conn).ReadString('\n'); !strings.HasPrefix(line, "Sorry") {
				t.Errorf("the second is told %q", line)
			}
			h.Must(first.Close())
			h.Eventually("room", func() bool { _, err := h.dial("bo"); return err == nil })
		})
	}
}

func TestAConnectionThatTakesNoSeatIsClosed(t *testing.T) {
	t.Run("after its time", func(t *testing.T) {
		h := serve(t, func(l *ssh.Limits) { l.Arrival = 50 * time.Millisecond })
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", h.addr)
		h.Must(err)
		defer conn.Close()
		h.Must(conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.ReadAll(conn)
		h.Must(err)
	})
	t.Run("after its bytes", func(t *testing.T) {
		h := serve(t, nil)
		client, err := h.dial("ann")
		h.Must(err)
		session, err := client.NewSession()
		h.Must(err)
		for sent := 0; session.Setenv("LANG", strings.Repeat("x", 1000)) == nil; sent += 1000 {
			if sent > ssh.DefaultLimits().ArrivalBytes {
				t.Fatal("it takes any amount of environment")
			}
		}
	})
}
