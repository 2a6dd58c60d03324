package server

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"testing"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/config"
	"pawnterm/internal/store"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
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

// device is a player's home, with finished games in its store.
type device struct {
	client.Config
	problems chan error
}

func (v *venue) device(p *crowd.Player, played ...*gametest.Builder) device {
	home := config.FindHome(v.TempDir())
	d := device{client.Config{Key: p.Key, Enrolment: p.Enrolment, Home: &home, Games: ok(store.Open(home.Dir))}, make(chan error, 16)}
	d.Problem = func(err error) { d.problems <- err }
	v.Cleanup(func() { ok(0, d.Games.Close()) })
	ok(0, home.SaveEnrolment(p.Enrolment))
	for _, b := range played {
		seat := &store.Seat{Done: true}
		if b.Genesis().Players[black].Device == p.Key.Public() {
			seat.Side = black
		}
		ok(0, d.Games.Commit(store.Batch{Genesis: b.Genesis(), Records: slices.Concat(b.Chain(white), b.Chain(black)), Seat: seat, Summary: new(store.Summarize(b.Game))}))
	}
	return d
}

// sync runs the device's client until it has uploaded everything.
func (v *venue) sync(d device) {
	v.Helper()
	defer ok(client.Connect(v.Context(), d.Config)).Close()
	v.eventually("all is uploaded", func() bool { return len(ok(d.Games.AwaitingUpload(d.Enrolment))) == 0 })
}

func (d device) listed(b *gametest.Builder) store.Listed {
	return ok(d.Games.Find(b.Genesis().ID.String()))
}

func TestOnlyTheArbitersOwnGamesAreUploaded(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	// Another arbiter may have the same key_id.
	other := crowd.NewKey()
	under := func(issuer *keys.Private, id protocol.KeyID, p *crowd.Player) *crowd.Player {
		return &crowd.Player{Key: p.Key, Enrolment: &config.Enrolment{Cert: protocol.Issue(issuer, id, p.Enrolment.Cert.User, p.Key.Public(), 1)}}
	}
	guest := under(bo.Key, protocol.SelfIssued, bo)
	own := v.game(ada, bo, protocol.Offline).Move("e4", "e5").Close()
	private := []*gametest.Builder{
		v.game(under(ada.Key, protocol.SelfIssued, ada), guest, protocol.Offline).Close(),
		v.game(ada, guest, protocol.Offline).Close(),
		v.game(under(other, v.at.KeyID, ada), under(other, v.at.KeyID, bo), protocol.Offline).Close(),
	}
	d := v.device(ada, append(private, own)...)
	v.stop()
	ok(client.Connect(t.Context(), d.Config)).Close()
	if !d.listed(own).AwaitsUpload || slices.ContainsFunc(private, func(b *gametest.Builder) bool { return d.listed(b).AwaitsUpload }) {
		t.Fatalf("while the arbiter is down: %+v", ok(d.Games.Page(0, 9)))
	}
	v.serve(v.cfg, v.at.Address)
	v.sync(d)
	v.wantCounting(own, ratings.Counts)
	if len(d.problems) > 0 {
		t.Errorf("a private game was offered: %v", <-d.problems)
	}
	g := ok(ok(d.Games.Holding(own.Genesis().ID)).Verify(ada.Enrolment.Issuers))
	if receipts := g.Receipts(); len(receipts) != 1 || receipts[0].Heads[black].Seq != g.Held()[black] {
		t.Errorf("the device keeps the receipts %+v", receipts)
	}
}

func TestDeviceThatFinishedAloneGetsTheArbitersResult(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Offline).Move("f3", "e5", "g4")
	d := v.device(ada, b)
	ok(bo.Remote.Upload(t.Context(), b.Move("Qh4").Close().Report()))
	v.sync(d)
	if l := d.listed(b); l.Outcome != b.State().Outcome || l.Imported || l.AwaitsUpload {
		t.Errorf("listed as %+v", l)
	}
}

func TestDeviceLearnsWhatItsOpponentUploadsLater(t *testing.T) {
	for when, running := range map[string]bool{"while it runs": true, "at its next start": false} {
		t.Run(when, func(t *testing.T) {
			v := newVenue(t)
			ada, bo := v.player("ada"), v.player("bo")
			b := v.game(ada, bo, protocol.Offline).Move("f3", "e5", "g4")
			d, up := v.device(ada, b), make(chan bool, 8)
			d.Up = func() { up <- true }
			c := ok(client.Connect(t.Context(), d.Config))
			next(t, up)
			v.eventually("the upload", func() bool { return !d.listed(b).AwaitsUpload })
			if !running {
				c.Close()
			}
			ok(bo.Remote.Upload(t.Context(), b.Move("Qh4").Close().Report()))
			if !running {
				c = ok(client.Connect(t.Context(), d.Config))
			}
			v.eventually("the device has the arbiter's result", func() bool { return d.listed(b).Outcome == b.State().Outcome })
			c.Close()
			if l := d.listed(b); l.Imported || l.AwaitsUpload || len(d.problems) > 0 {
				t.Errorf("listed as %+v, with %d problems", l, len(d.problems))
			}
		})
	}
}

func TestGameThatGrowsAfterItsUploadIsUploadedAgain(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	b := v.game(ada, bo, protocol.Offline).Move("f3", "e5", "g4")
	d, heard := v.device(ada, b), make(chan protocol.FromArbiter, 100)
	d.Message = func(m protocol.FromArbiter) { heard <- m }
	c := ok(client.Connect(t.Context(), d.Config))
	defer c.Close()
	v.eventually("the connection, which also asks for an upload", func() bool {
		c.Send(protocol.ToArbiter{})
		return len(heard) > 0
	})
	v.eventually("the first upload", func() bool { return !d.listed(b).AwaitsUpload })
	b.Move("Qh4").Close()
	ok(0, d.Games.Commit(store.Batch{Game: b.Genesis().ID, Records: slices.Concat(b.Chain(white), b.Chain(black))}))
	v.eventually("the second upload", func() bool { return !d.listed(b).AwaitsUpload })
	v.wantCounting(b, ratings.Counts)
}

func TestMovedArbiterIsFoundByItsKey(t *testing.T) {
	for _, how := range []string{"announced", "joined again"} {
		t.Run(how, func(t *testing.T) {
			v := newVenue(t)
			d, up := v.device(v.player("ada")), make(chan bool, 8)
			d.Up = func() { up <- true }
			stranger := &venue{T: t}
			stranger.serve(Config{Dir: t.TempDir(), Limits: v.cfg.Limits, Log: v.log}, "127.0.0.1:0")
			announced := make(chan string, 1)
			d.Browse = func(ctx context.Context, changed func([]net.Sighting)) {
				posing := net.Sighting{Presence: net.Presence{Arbiter: true, Key: d.Enrolment.Arbiter()}, Addrs: []string{stranger.at.Address}}
				changed([]net.Sighting{posing})
				select {
				case address := <-announced:
					changed([]net.Sighting{posing, {Presence: posing.Presence, Addrs: []string{address}}})
				case <-ctx.Done():
				}
			}
			defer ok(client.Connect(t.Context(), d.Config)).Close()
			next(t, up)
			v.stop()
			v.serve(v.cfg, "127.0.0.1:0")
			if how == "announced" {
				announced <- v.at.Address
			} else {
				ok(0, d.Home.SaveEnrolment(ok(client.Join(t.Context(), v.at, d.Key, api.JoinRequest{}))))
			}
			next(t, up)
			if saved := ok(d.Home.LoadEnrolment()).Address; saved != v.at.Address {
				t.Errorf("saved %s, want %s", saved, v.at.Address)
			}
		})
	}
}

func TestLobbyAndPlayersLearnTheRatings(t *testing.T) {
	v := newVenue(t)
	ada, bo := v.player("ada"), v.player("bo")
	lobby, rated := make(chan map[keys.Public]api.Rating, 16), make(chan api.RatingChange, 16)
	v.connect(ada, client.Events{Ratings: func(r map[keys.Public]api.Rating) { lobby <- r }, Rated: func(c api.RatingChange) { rated <- c }}).Announce(net.Presence{})
	if got := next(t, lobby)[ada.Key.Public()]; got != (api.Rating{Value: 1500, Provisional: true}) {
		t.Errorf("a newcomer has %+v", got)
	}
	b := v.game(ada, bo, protocol.Offline).Move("f3", "e5", "g4", "Qh4").Close()
	ok(bo.Remote.Upload(t.Context(), b.Report()))
	if c := next(t, rated); c.Game != b.Genesis().ID || c.Before[white].Value != 1500 || c.After[white].Value != 1338 || c.After[black].Value != 1662 {
		t.Errorf("the change is %+v", c)
	}
	if got := next(t, lobby)[ada.Key.Public()]; got.Value != 1338 {
		t.Errorf("after a loss: %+v", got)
	}
}
