package server

import (
	"bytes"
	"io"
	"log/slog"
	stdnet "net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

func TestLookAlikeNamesAreRefused(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.FailedJoins.Burst = 100 })
	for _, name := range []string{"ada", "Bo", "ada l", "Νίκος", "Иван", "José", "Jose", "太郎 T", "Ivan Петров"} {
		v.player(name)
	}
	for _, name := range []string{
		"\u0430da", "\u0430\u0501\u0430", "\u0251da", "\u0412\u043e", "\u0392\u03bf", "B\u0585", "\u13aada", "ΝΊΚΟΣ", "Jose\u0301",
		"ada  l", "ada\u00a0l", "ada\ufe0f", "ad\u034fa", "ada\u3164", "ada\u2800", "ad\u200da",
	} {
		if err := v.tryJoin(api.JoinRequest{Name: name}); err == nil || !strings.Contains(err.Error(), "name") {
			t.Errorf("%+q: %v", name, err)
		}
	}
}

func TestRequestUnderWayGainsNothingAfterItsRevocation(t *testing.T) {
	v := newVenue(t)
	ada := v.player("ada")
	stolen := ok(crowd.Join(t.Context(), v.at, api.JoinRequest{Code: ok(ada.Remote.NewCode(t.Context())).Code}))
	admitted := caller{w: httptest.NewRecorder(), device: ok(v.ledger.Device(stolen.Key.Public()))}
	ok(ada.Remote.SignOutEverywhere(t.Context()))
	v.wantStatus(http.StatusForbidden, v.refusalFor(v.newCode(admitted)))
	v.wantStatus(http.StatusForbidden, v.refusalFor(v.signOut(admitted)))
	if _, err := ada.Remote.Renew(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestLogNamesOnlyPublicGames(t *testing.T) {
	var log bytes.Buffer
	v := newVenue(t, func(c *Config) { c.Log = slog.New(slog.NewTextHandler(&log, nil)) })
	ada, bo := v.player("ada"), v.player("bo")
	private, public := v.game(ada, bo, protocol.Offline).Move("e4", "e5").Close(), v.game(ada, bo, protocol.Hybrid)
	ok(ada.Remote.Upload(t.Context(), private.Report()))
	v.publish(public, white, ada)
	v.publish(public, black, bo)
	v.publish(public.Move("d4", "d5").Close(), white, ada)
	v.stop()
	if text := log.String(); strings.Contains(text, private.Genesis().ID.String()) || !strings.Contains(text, public.Genesis().ID.String()) {
		t.Error(text)
	}
}

func TestFullAPIAnswers429(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.Connections = 1 })
	first := ok(stdnet.Dial("tcp", v.at.Address))
	defer first.Close()
	v.wantStatus(http.StatusTooManyRequests, v.tryJoin(api.JoinRequest{Name: "ada"}))
}

func TestBodyThatNeverComesFreesItsConnection(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Limits.RequestTime = 500 * time.Millisecond })
	conn := ok(stdnet.Dial("tcp", v.cfg.Page.Addr().String()))
	defer conn.Close()
	ok(io.WriteString(conn, "GET /state.json HTTP/1.1\r\nHost: hall\r\nContent-Length: 9\r\n\r\n"))
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	if _, err := io.ReadAll(conn); err != nil {
		t.Error(err)
	}
}

func TestLiveConnectionOutlastsTheRequestTime(t *testing.T) {
	const requestTime = time.Second
	v := newVenue(t, func(c *Config) { c.Limits.RequestTime = requestTime })
	down := make(chan error, 4)
	v.connect(v.player("ada"), client.Events{Down: func(err error) { down <- err }})
	select {
	case err := <-down:
		t.Error(err)
	case <-time.After(api.KeepAlive + requestTime):
	}
}

func (v *venue) nextMillisecond() {
	now := ledger.Now()
	v.eventually("the next millisecond", func() bool { return ledger.Now() > now })
}

func TestSigningOutSavesNoGameUnderWay(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	spare := ok(crowd.Join(t.Context(), v.at, api.JoinRequest{Code: ok(bo.Remote.NewCode(t.Context())).Code}))
	lost, won := v.game(bo, ada, protocol.Hybrid).Move("f3", "e5"), v.game(ada, bo, protocol.Hybrid).Move("f3", "e5")
	claimed := v.game(bo, ada, protocol.Offline).Move("e4", "e5")
	claimed.Now += 301 * clocks.Second
	claimed.Put(claimed.Draft(black, protocol.OpFlagClaim))
	ok(ada.Remote.Upload(t.Context(), claimed.Report()))
	ok(ada.Remote.Anchor(t.Context(), anchorOf(lost, black)))
	ok(ada.Remote.Anchor(t.Context(), anchorOf(won, white)))
	v.nextMillisecond()
	ok(spare.Remote.SignOutEverywhere(t.Context()))

	later := v.game(bo, ada, protocol.Offline).Move("f3", "e5")
	for b, want := range map[*gametest.Builder]ratings.Counting{lost: ratings.Counts, won: ratings.RevokedDevice, later: ratings.RevokedDevice} {
		ok(ada.Remote.Upload(t.Context(), b.Move("g4", "Qh4").Close().Report()))
		v.wantCounting(b, want)
	}
	v.wantCounting(claimed, ratings.AwaitingReport)
	// Its report is still heard: a claim must not count against half the evidence.
	ok(bo.Remote.Upload(t.Context(), claimed.Act(white, protocol.OpDispute, protocol.LateAck.Args(1)...).Report()))
	v.wantCounting(claimed, ratings.NoResult)
}

func TestOperatorsRevocationStrikesALostGameToo(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	lost := v.game(bo, ada, protocol.Hybrid).Move("f3", "e5")
	ok(ada.Remote.Anchor(t.Context(), anchorOf(lost, black)))
	v.nextMillisecond()
	ok(v.ledger.Revoke("bo", ledger.Now()))
	v.nextMillisecond()
	ok(crowd.Join(t.Context(), v.at, api.JoinRequest{Code: ok(v.ledger.NewCode(nil, "bo")).Code}))
	ok(ada.Remote.Upload(t.Context(), lost.Move("g4", "Qh4").Close().Report()))
	v.wantCounting(lost, ratings.RevokedDevice)
}
