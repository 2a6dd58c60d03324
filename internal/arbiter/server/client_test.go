package server

import (
	"bytes"
	"net/http"
	"testing"

	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/store"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

type linkLog struct {
	opened chan net.Link
	frames chan []byte
	closed chan error
}

func newLinkLog() linkLog {
	return linkLog{make(chan net.Link, 8), make(chan []byte, 8), make(chan error, 8)}
}

func (l linkLog) Opened(link net.Link)                      { l.opened <- link }
func (l linkLog) Received(_ net.Link, frame []byte, _ bool) { l.frames <- frame }
func (l linkLog) Closed(_ net.Link, err error)              { l.closed <- err }

func TestLobbyLeadsToASealedLink(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	adaLinks, boLinks, lobby := newLinkLog(), newLinkLog(), make(chan []net.Sighting, 16)
	caller := v.connect(ada, client.Events{Links: adaLinks, Lobby: func(s []net.Sighting) { lobby <- s }})
	callee := v.connect(bo, client.Events{Links: boLinks})
	callee.Announce(net.Presence{Name: "the boss", Playing: true})
	caller.Announce(net.Presence{})
	seen := next(t, lobby)
	for len(seen) == 0 {
		seen = next(t, lobby)
	}
	if want := (net.Presence{Name: "bo", Key: bo.Key.Public(), Playing: true}); len(seen) != 1 || seen[0].Presence != want {
		t.Fatalf("the lobby lists %+v", seen)
	}

	link := ok(caller.Dial(t.Context(), seen[0].Addrs[0], &seen[0].Key))
	answered := next(t, boLinks.opened)
	if next(t, adaLinks.opened) != link || answered.PeerKey() != ada.Key.Public() || link.Addr() != seen[0].Addrs[0] {
		t.Errorf("the link is to %s, and from %s", link.Addr(), answered.PeerKey().Fingerprint())
	}
	large := bytes.Repeat([]byte{7}, protocol.MaxFrame)
	link.Send(large)
	answered.Send([]byte("back"))
	if !bytes.Equal(next(t, boLinks.frames), large) || string(next(t, adaLinks.frames)) != "back" {
		t.Error("a frame changed on its way")
	}
	link.Close("bye")
	if err := next(t, boLinks.closed); err.Error() != "the peer closed the link: bye" {
		t.Errorf("closed with %v", err)
	}

	callee.Close()
	for len(seen) > 0 {
		seen = next(t, lobby)
	}
	key := bo.Key.Public()
	v.wantStatus(http.StatusNotFound, errOf(caller.Dial(t.Context(), link.Addr(), &key)))
	v.connect(bo, client.Events{Links: boLinks})
	v.eventually("the old address leads to the restarted program", func() bool { return errOf(caller.Dial(t.Context(), link.Addr(), &key)) == nil })
}

func TestUploaderWaitsForTheArbiter(t *testing.T) {
	v := newVenue(t)
	ada, bo, cy := v.player("ada"), v.player("bo"), v.player("cy")
	games := ok(store.Open(t.TempDir()))
	defer games.Close()
	foreign, own := v.game(bo, cy, protocol.Offline).Close(), v.game(ada, bo, protocol.Offline).Move("e4", "e5").Close()
	for _, g := range []*game.Game{foreign.Game, own.Game} {
		id, summary := g.Genesis().ID, store.Summarize(g)
		records := append(append([]*game.Entry{}, g.Chain(white)...), g.Chain(black)...)
		if err := games.Commit(store.Batch{Game: id, Genesis: g.Genesis(), Records: records, Seat: &store.Seat{Game: id, Done: true}, Summary: &summary}); err != nil {
			t.Fatal(err)
		}
	}
	v.stop()
	refused := make(chan error, 4)
	cfg := client.Config{Enrolment: ada.Enrolment, Key: ada.Key, Games: games, Events: client.Events{Problem: func(err error) { refused <- err }}}
	ok(client.Connect(t.Context(), cfg)).Close()
	if waiting := ok(games.AwaitingUpload(9)); len(waiting) != 2 {
		t.Fatalf("%d games wait while the arbiter is down", len(waiting))
	}
	uploader := ok(client.Connect(t.Context(), cfg))
	defer uploader.Close()
	v.serve(v.cfg, v.at.Address)
	v.eventually("all uploaded", func() bool { return len(ok(games.AwaitingUpload(9))) == 0 })
	v.wantStatus(http.StatusNotFound, next(t, refused))
	v.wantCounting(own, Counts)
}
