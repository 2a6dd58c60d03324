package server

import (
	"fmt"
	stdnet "net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/keys"
	"pawnterm/protocol"
)

func TestBadRequestsAreRefusedWithTheirCause(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.BodyBytes = 4096 })
	ada := v.player("ada").Key
	for _, c := range []struct {
		key        *keys.Private
		path, body string
		status     int
		cause      string
	}{
		{nil, api.AnchorsPath, "{}", 401, "client key"},
		{crowd.NewKey(), api.ReportsPath, "{}", 401, "has not joined"},
		{ada, api.AnchorsPath, strings.Repeat(" ", 5000), 413, "4096 bytes"},
		{ada, api.AnchorsPath, "{", 400, "can't be read"},
		{ada, api.AnchorsPath, `{"side":2}`, 400, "side is 0"},
		{ada, api.AnchorsPath, `{"genesis":"00"}`, 400, "the genesis"},
		{ada, api.AnchorsPath, `{"game":"zz"}`, 400, "32 hex digits"},
		{ada, api.ReportsPath, `{"genesis":"zz"}`, 400, "genesis"},
	} {
		if status, body := v.request(c.key, http.MethodPost, c.path, c.body); status != c.status || !strings.Contains(body, c.cause) {
			t.Errorf("%s %.20q: %d %s", c.path, c.body, status, body)
		}
	}
	if status, body := v.request(nil, http.MethodGet, api.KeysPath, ""); status != http.StatusOK || !strings.Contains(body, fmt.Sprintf("%x", v.at.Key[:])) {
		t.Errorf("the keys, without a client key: %d %s", status, body)
	}
}

func TestRatesAreLimited(t *testing.T) {
	slow := bulkhead.Rate{PerSecond: 0.001, Burst: 2}
	v := newVenue(t, func(c *Config) {
		c.Limits.RequestsPerDevice, c.Limits.FailedJoins, c.Limits.RequestsPerAddress = slow, slow, slow
	})
	ada, bo, _ := v.player("ada"), v.player("bo"), v.player("cy")
	for range 2 {
		ok(ada.Remote.Renew(t.Context()))
		v.wantStatus(http.StatusForbidden, v.tryJoin(api.JoinRequest{Code: "WRONG"}))
	}
	v.wantStatus(http.StatusTooManyRequests, errOf(ada.Remote.Renew(t.Context())))
	v.wantStatus(http.StatusTooManyRequests, v.tryJoin(api.JoinRequest{Code: "WRONG"}))
	ok(bo.Remote.Renew(t.Context()))

	for _, want := range []int{200, 200, 429} {
		recorder := httptest.NewRecorder()
		v.api().ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, api.KeysPath, nil))
		if recorder.Code != want {
			t.Errorf("from another machine: %d, want %d", recorder.Code, want)
		}
	}
}

func TestGamesPerAccountAreLimited(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.GamesPerAccount = 1 })
	ada, bo := v.player("ada"), v.player("bo")
	first, second := v.game(ada, bo, protocol.Hybrid), v.game(ada, bo, protocol.Hybrid)
	ok(ada.Remote.Anchor(t.Context(), anchorOf(first, white)))
	v.wantStatus(http.StatusTooManyRequests, errOf(ada.Remote.Anchor(t.Context(), anchorOf(second, white))))
	ok(ada.Remote.Anchor(t.Context(), anchorOf(first.Close(), white)))
	ok(ada.Remote.Anchor(t.Context(), anchorOf(second, white)))
}

func TestConnectionsAreLimited(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.SessionsPerDevice, c.Limits.PageConnections = 1, 1 })
	ada := v.player("ada")
	v.connect(ada, client.Events{})
	if status, body := v.request(ada.Key, http.MethodGet, api.LivePath, ""); status != http.StatusTooManyRequests {
		t.Errorf("a second live connection: %d %s", status, body)
	}
	first := ok(stdnet.Dial("tcp", v.cfg.Page.Addr().String()))
	defer first.Close()
	if status, body := v.fetch(""); status != http.StatusTooManyRequests {
		t.Errorf("a second connection to the page: %d %s", status, body)
	}
}

func (v *venue) socket(key *keys.Private) *websocket.Conn {
	conn, _, err := websocket.Dial(v.Context(), "https://"+v.at.Address+api.LivePath, &websocket.DialOptions{HTTPClient: v.httpClient(key)}) //nolint:bodyclose // the library closes it
	if err != nil {
		v.Fatal(err)
	}
	v.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func (v *venue) endOf(conn *websocket.Conn) error {
	ended := make(chan error)
	go func() {
		for {
			if _, _, err := conn.Read(v.Context()); err != nil {
				ended <- err
				return
			}
		}
	}()
	return next(v.T, ended)
}

func TestBadLiveMessagesEndTheConnection(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.BodyBytes = 4096 })
	ada := v.player("ada")
	for message, want := range map[string]websocket.StatusCode{"[": websocket.StatusInvalidFramePayloadData, strings.Repeat(" ", 4098): websocket.StatusMessageTooBig} {
		conn := v.socket(ada.Key)
		if err := conn.Write(t.Context(), websocket.MessageText, []byte(message)); err != nil {
			t.Fatal(err)
		}
		if err := v.endOf(conn); websocket.CloseStatus(err) != want {
			t.Errorf("ended with %v, want %v", err, want)
		}
	}
}

func TestSilentConnectionIsDroppedAndAQuietOneKept(t *testing.T) {
	v := newVenue(t)
	down := make(chan error, 4)
	v.connect(v.player("bo"), client.Events{Down: func(err error) { down <- err }})
	_ = v.endOf(v.socket(v.player("ada").Key))
	select {
	case err := <-down:
		t.Errorf("the real client was dropped too: %v", err)
	case <-time.After(2 * sweepInterval):
	}
}
