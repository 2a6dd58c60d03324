package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// duel is a Rogue (bo) against an honest ada.
type duel struct {
	*scene
	r *Rogue
}

func newDuel(t *testing.T, control protocol.TimeControl, mode protocol.Mode, rogue protocol.ColorChoice, prepare ...func(*scene)) *duel {
	t.Helper()
	s := &scene{T: t, World: NewWorld(1)}
	if mode != protocol.Offline {
		s.AddArbiter()
	}
	s.ada, s.bo = s.AddHost("ada"), s.AddHost("bo")
	for _, p := range prepare {
		p(s)
	}
	d := &duel{scene: s}
	d.r = NewRogue(RogueConfig{Key: s.bo.Key, Cert: s.bo.Cert, Issuers: s.bo.NodeConfig().Issuers, Random: s.World}, s.bo, "ada:1", Terms(control, mode, rogue))
	s.bo.Launch = func() Actor { return d.r }
	s.ada.Start()
	s.bo.Start()
	s.await("the start", 3*time.Second, func() bool { return s.ada.Table() != nil && s.ada.Table().Link.Measured })
	return d
}

func (d *duel) sign(op protocol.Op, args ...byte) *game.Entry {
	d.Helper()
	e, err := d.r.Sign(d.r.Draft(op, args...))
	if err != nil {
		d.Fatal(err)
	}
	return e
}

func (d *duel) moves(text string) {
	d.Helper()
	p := d.r.Game().State().Position
	m, err := p.Parse(text)
	if err != nil {
		d.Fatal(err)
	}
	code, _ := p.Code(m)
	d.sign(code)
	d.pass(300 * time.Millisecond)
}

func stored(t *testing.T, h *Host, id protocol.GameID) *game.Game {
	t.Helper()
	report, _ := h.Disk.Load(id)
	g, err := game.Replay(report, game.Options{Issuers: h.NodeConfig().Issuers})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestAnEarlyClaimCannotHideInASuspension(t *testing.T) {
	d := newDuel(t, blitz, protocol.Offline, protocol.ColorWhite)
	d.moves("e4")
	d.types(d.ada, "e5")
	d.moves("Nf3") // ada is to move, with 180 s
	d.sign(protocol.OpLink)
	d.pass(100 * time.Millisecond)
	d.r.Lies = Lies{Withhold: true, Quiet: true, NoHeartbeats: true}
	d.sign(protocol.OpDrawDecline) // any record, 6 s late, overdraws the settle's ledger
	d.pass(6 * time.Second)
	d.r.HangUp()
	d.r.Jump(200 * clocks.Second) // a forward jump passes on a new link
	d.r.Lies = Lies{}
	d.bo.Post(node.Tick{})
	d.pass(time.Second)
	d.sign(protocol.OpFlagClaim)
	d.pass(time.Second)
	if d.ada.Table().AsksToResume() {
		d.sign(protocol.OpResume)
		d.types(d.ada, "/resume")
	}
	d.pass(5 * time.Second)
	if s := d.ada.Table().State; s.Outcome.Result == protocol.WhiteWins {
		t.Fatalf("%v into a 3+2 game: %q, closed %t", d.Now(), d.ada.Table().Ending(), s.Closed)
	}
}

// An outage can do this to an honest peer: the record voids the claim, and with it the suspension.
func TestARecordThatCrossesAHeldBackClaimIsNoDispute(t *testing.T) {
	for _, op := range []protocol.Op{protocol.OpDrawOffer, protocol.OpTakebackOffer} {
		d := newDuel(t, protocol.TimeControl{Initial: 10 * clocks.Second}, protocol.Offline, protocol.ColorWhite)
		d.moves("e4")
		d.types(d.ada, "e5")
		d.r.Lies = Lies{Withhold: true, Quiet: true, NoHeartbeats: true}
		link, crossing := d.sign(protocol.OpLink), d.sign(op)
		d.pass(5 * time.Second)
		d.r.Release(link.Seq)
		d.await("the suspension", 10*time.Second, func() bool { return signed(d.ada, protocol.OpResume) || d.ada.Table().Asked })
		d.pass(2 * time.Second)
		d.r.Release(crossing.Seq)
		d.pass(time.Second)
		if !signed(d.ada, protocol.OpFlagClaim) || signed(d.ada, protocol.OpDispute) {
			t.Errorf("%s: claimed %t; %s", op, signed(d.ada, protocol.OpFlagClaim), d.ada.Table().Explanation)
		}
	}
}

func TestAGameCannotReviveBehindTheLobby(t *testing.T) {
	d := newDuel(t, blitz, protocol.Offline, protocol.ColorBlack)
	id := d.ada.Table().Genesis.ID
	d.types(d.ada, "e4")
	d.r.Lies = Lies{NoAcks: true, NoEnd: true, Quiet: true}
	d.types(d.ada, "/abort")
	_ = d.try(d.ada, view.CloseTable{}) // it must refuse
	d.pass(2 * time.Second)
	d.moves("e5") // crosses the ABORT
	d.pass(4 * time.Minute)
	if s := stored(t, d.ada, id).State(); s.Outcome.Result == protocol.BlackWins && d.ada.Table() == nil {
		t.Fatalf("ada, in the lobby with %d notices, lost by %s", len(d.ada.Snapshot.Notices), s.Outcome.Termination)
	}
}

func TestAMateInAnOutageStaysOnScreen(t *testing.T) {
	s := newScene(t, blitz, protocol.Offline)
	s.plays("f3 e5 g4")
	id := s.ada.Table().Genesis.ID
	toggle(s.World, &s.bo.Net.Down, 8*time.Second)
	s.types(s.bo, "Qh4")
	_ = s.try(s.bo, view.CloseTable{}) // it must refuse
	s.await("the question", 12*time.Second, func() bool { return s.ada.Table().AsksToResume() })
	s.types(s.ada, "/resume")
	if s.bo.Table() == nil {
		s.pass(time.Minute)
		t.Fatalf("bo is never asked; the game ends by %s", stored(t, s.bo, id).State().Outcome.Termination)
	}
}

func TestAFullDiskTakesAMoveInTime(t *testing.T) {
	s := newScene(t, protocol.TimeControl{Initial: 10 * clocks.Second}, protocol.Offline)
	s.plays("e4 e5")
	s.pass(4 * time.Second)
	toggle(s.World, &s.ada.Disk.Full, 6*time.Second)
	s.pass(2500 * time.Millisecond)
	err := s.try(s.ada, view.Line{Text: "Nf3"})
	s.pass(10 * time.Second)
	if st := s.ada.Table().State; st.Outcome.Result == protocol.BlackWins {
		t.Fatalf("%v; %s", err, s.ada.Table().Ending())
	}
}

type counting struct {
	*Host
	toArbiter, dials int
}

func (c *counting) ToArbiter(m protocol.ToArbiter) { c.toArbiter++; c.Host.ToArbiter(m) }
func (c *counting) Dial(t node.Ticket, addr string, want *keys.Public) {
	if c.dials++; addr[0] != '1' {
		c.Host.Dial(t, addr, want)
	}
}
func (c *counting) install(s *scene) {
	c.Host = s.ada
	s.ada.Launch = func() Actor { return node.New(s.ada.NodeConfig(), s.ada.Disk, c) }
}

func TestCarriedCheckpointsAreLimited(t *testing.T) {
	var c counting
	d := newDuel(t, blitz, protocol.Online, protocol.ColorWhite, c.install)
	d.moves("e4")
	c.toArbiter = 0
	for range 5000 {
		d.r.Send(protocol.CheckpointFrame{Bytes: make([]byte, 2000)})
		d.pass(time.Millisecond)
	}
	if c.toArbiter > 100 {
		t.Fatalf("%d messages to the arbiter in 5 s; link up: %t", c.toArbiter, d.r.Connected())
	}
}

func TestRedialsAreBounded(t *testing.T) {
	var c counting
	s := newScene(t, blitz, protocol.Offline, c.install)
	s.plays("e4 e5")
	s.bo.Crash()
	s.pass(2 * time.Second)
	var fakes []net.Sighting
	for i := range 512 {
		f := net.Sighting{Instance: fmt.Sprint(i), Presence: net.Presence{Name: "bo", Key: s.bo.Key.Public()}}
		for j := range 16 {
			f.Addrs = append(f.Addrs, fmt.Sprintf("1-%d:%d", i, j))
		}
		fakes = append(fakes, f)
	}
	s.ada.Post(node.Sighted{Source: node.ArbiterLobby, Sightings: fakes}) // the sim overwrites the LAN's list
	c.dials = 0
	s.pass(time.Second)
	if c.dials > 500 {
		t.Fatalf("%d dials in one second", c.dials)
	}
}

// puppet is a host whose frames a test writes by hand.
type puppet struct {
	links []net.Link
	got   []protocol.Frame
	greet func(net.Link)
}

func (p *puppet) Deadline() clocks.Millis { return player.Never }
func (p *puppet) Step(e node.Event) error {
	switch e := e.(type) {
	case node.Opened:
		p.links = append(p.links, e.Link)
		p.greet(e.Link)
	case node.Received:
		f, _ := protocol.ParseFrame(e.Frame)
		if echo, ok := f.(protocol.EchoFrame); ok {
			e.Link.Send(protocol.EncodeFrame(protocol.EchoReplyFrame(echo)))
		}
		p.got = append(p.got, f)
	}
	return nil
}

func TestACrossingChallengeCannotReplaceAKnownKey(t *testing.T) {
	s := &scene{T: t, World: NewWorld(1)}
	s.ada, s.bo = s.AddHost("ada"), s.AddHost("bo")
	carol := keys.FromSeed(s.seed()).Public()
	_ = s.ada.Disk.RememberKey("ca", carol)
	cfg := s.ada.NodeConfig()
	cfg.AutoAccept = false
	s.ada.Launch = func() Actor { return node.New(cfg, s.ada.Disk, s.ada) }
	cert := s.bo.Cert
	p := &puppet{greet: func(l net.Link) {
		l.Send(protocol.EncodeFrame(protocol.HelloFrame{Version: protocol.Version, Cert: cert}))
	}}
	s.bo.Launch = func() Actor { return p }
	s.ada.Start()
	s.bo.Start()
	terms := Terms(blitz, protocol.Offline, protocol.ColorRandom)
	s.ada.Ask(view.ChallengePeer{Peer: "bo", Terms: terms})
	s.pass(2 * time.Second)
	cert = protocol.SelfIssue(s.bo.Key, "ca", protocol.UnixSeconds(epoch/1000))
	s.bo.Dial(0, "ada:1", nil)
	s.pass(time.Second)
	challenge := protocol.NewChallenge(s.bo.Key, cert, terms, protocol.Nonce{})
	p.links[1].Send(protocol.EncodeFrame(protocol.ChallengeFrame{Bytes: challenge.Bytes}))
	s.pass(time.Second)
	for _, f := range p.got {
		if a, ok := f.(protocol.AcceptFrame); ok {
			accept, _ := protocol.ParseAccept(a.Bytes, challenge)
			p.links[1].Send(protocol.EncodeFrame(protocol.StartFrame{Bytes: protocol.NewGenesis(s.bo.Key, challenge, accept, protocol.Nonce{}).Start}))
		}
	}
	s.pass(time.Second)
	if key, _, _ := s.ada.Disk.KnownKey("ca"); key != carol {
		t.Fatal("the known key of ca was replaced, with no question")
	}
}

type countingStore struct {
	*Disk
	loads int
}

func (c *countingStore) Load(id protocol.GameID) (protocol.Report, error) {
	c.loads++
	return c.Disk.Load(id)
}

func TestBothAcceptingAtOnceStartsAGame(t *testing.T) {
	s := &scene{T: t, World: NewWorld(1)}
	s.ada, s.bo = s.AddHost("ada"), s.AddHost("bo")
	s.ada.Net.Delay = 5 * time.Millisecond
	s.ada.Start()
	s.bo.Start()
	s.pass(time.Second)
	s.ada.Ask(view.ChallengePeer{Peer: "bo", Terms: Terms(blitz, protocol.Offline, protocol.ColorWhite)})
	s.pass(9 * time.Millisecond)
	s.bo.Ask(view.ChallengePeer{Peer: "ada", Terms: Terms(blitz, protocol.Offline, protocol.ColorWhite)})
	s.pass(time.Minute)
	if s.ada.Table() == nil {
		t.Fatalf("no game; outgoing %v; notices %+v %+v", s.ada.Snapshot.Outgoing, s.ada.Snapshot.Notices, s.bo.Snapshot.Notices)
	}
}

func TestAStrangerCannotKeepUsReadingAFinishedGame(t *testing.T) {
	var disk countingStore
	s := newScene(t, blitz, protocol.Offline, func(s *scene) {
		disk.Disk = s.ada.Disk
		s.ada.Launch = func() Actor { return node.New(s.ada.NodeConfig(), &disk, s.ada) }
	})
	id := s.ada.Table().Genesis.ID
	s.plays("f3 e5 g4 Qh4")
	s.bo.Crash()
	if err := s.try(s.ada, view.CloseTable{}); err != nil {
		t.Fatal(err)
	}
	s.pass(time.Minute)
	cy := s.AddHost("cy")
	stranger := &puppet{greet: func(l net.Link) {
		l.Send(protocol.EncodeFrame(protocol.HelloFrame{Version: protocol.Version, Cert: cy.Cert}))
		for range 19 {
			l.Send(protocol.EncodeFrame(protocol.HaveFrame{Game: id, Side: protocol.Black}))
		}
	}}
	cy.Launch = func() Actor { return stranger }
	cy.Start()
	cy.Dial(0, "ada:1", nil)
	s.pass(time.Second)
	told := slices.ContainsFunc(stranger.got, func(f protocol.Frame) bool { return f.Type() == protocol.HaveFrame{}.Type() })
	if disk.loads == 0 || disk.loads > 3 || told {
		t.Fatalf("19 requests caused %d reads; answered: %t", disk.loads, told)
	}
}

func TestARestoredBackupLearnsFromTheArbiter(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Hybrid} {
		s := newScene(t, blitz, mode)
		s.plays("e4 e5")
		id := s.ada.Table().Genesis.ID
		backup := copyOf(t, s.ada, id, protocol.White)
		s.plays("f3 d6 Bc4 a6 Qe2 a5")
		s.types(s.bo, "/resign")
		s.wantClosed(protocol.Resignation)
		s.bo.Crash()
		s.ada.Crash()
		s.pass(time.Hour)
		s.ada.Disk.MemoryStore = backup
		toggle(s.World, &s.Arbiter.Net.Down, 100*time.Millisecond) // its connection comes up just after the resume
		s.resume(s.ada)                                            // signs FLAGGED at once, under the number of f3
		s.await("the end", 5*time.Minute, func() bool { return s.ada.Table().Done })
		seat, _, _ := s.ada.Disk.Seat(id, protocol.White)
		if !seat.Retired {
			report, _ := s.ada.Disk.Load(id)
			s.Arbiter.Upload(protocol.White, report)
			t.Errorf("%s: not retired; after the upload the arbiter has %+v", mode, s.Arbiter.Referee().Game().State().Outcome)
		}
	}
}

func TestAHybridOpponentThatAnswersNoPing(t *testing.T) {
	s := &scene{T: t, World: NewWorld(1)}
	s.AddArbiter()
	s.ada, s.bo = s.AddHost("ada"), s.AddHost("bo")
	terms := Terms(protocol.TimeControl{Initial: 20 * clocks.Second}, protocol.Hybrid, protocol.ColorWhite)
	d := &duel{s, NewRogue(RogueConfig{Key: s.bo.Key, Cert: s.bo.Cert, Issuers: s.bo.NodeConfig().Issuers, Random: s.World}, s.bo, "ada:1", terms)}
	d.r.Lies.Quiet = true
	s.bo.Launch = func() Actor { return d.r }
	s.ada.Start()
	s.bo.Start()
	s.pass(time.Second)
	d.moves("e4")
	d.types(d.ada, "e5")
	if !d.RunUntil(10*time.Minute, func() bool { return d.ada.Table().Done }) {
		d.types(d.ada, "/leave")
		t.Fatalf("still waiting after 10 minutes of a 20 s game; after /leave: %s", d.ada.Table().Ending())
	}
}

func TestRecordsAfterAFork(t *testing.T) {
	d := newDuel(t, blitz, protocol.Offline, protocol.ColorWhite)
	d.moves("e4")
	twin, _ := game.Replay(d.r.Game().Report(), game.Options{})
	e, _ := twin.Sign(d.r.Key, d.r.Draft(protocol.OpResign))
	d.r.Send(protocol.HeadFrame{Head: e.Head()})
	d.sign(protocol.OpDrawOffer)
	d.sign(protocol.OpDrawDecline)
	d.pass(time.Second)
	if said := d.ada.Table().Explanation; said != "" {
		t.Fatal(said)
	}
}
