package sim

import (
	"flag"
	"fmt"
	"runtime/debug"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/net"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

var hostileSeeds = flag.Int("hostile", 20, "games against a random hostile peer")
var hostileFrom = flag.Int("hostile-from", 0, "first seed")

func pick[T any](w *World, from ...T) T { return from[w.Rand.IntN(len(from))] }

func hostileFrame(w *World, r *Rogue) []byte {
	g := r.Game()
	when := func() clocks.Millis {
		return pick(w, 0, 1, r.Time(), r.Time(), r.Time()+50, protocol.MaxAt, protocol.MaxAt/2)
	}
	seq := func() protocol.Seq {
		return pick(w, 0, 1, g.Held()[0], g.Held()[1], g.Held()[0]+1, 6000, 6001, 1<<32-1)
	}
	side := pick(w, protocol.White, protocol.Black, protocol.Arbiter)
	var head protocol.Head
	var wire []byte
	if chain := g.Chain(side); len(chain) > 0 {
		e := pick(w, chain...)
		head, wire = e.Head(), e.Wire
	}
	junk := make([]byte, pick(w, 0, 1, 16, 86, 254))
	_, _ = w.Read(junk)
	raw := protocol.EncodeFrame(pick[protocol.Frame](w,
		protocol.HaveFrame{Game: g.Genesis().ID, Side: side, Held: [3]protocol.Seq{seq(), seq(), seq()}, Public: w.Chance(.5), Yours: pick(w, nil, &head)},
		protocol.HaveFrame{Game: g.Genesis().ID, Side: r.Side(), Held: g.Held(), Public: true},
		protocol.PingFrame{T: when()}, protocol.PongFrame{ID: uint16(w.Rand.IntN(64)), Received: when(), Sent: when()},
		protocol.RecordFrame{Signer: side, Wire: wire}, protocol.HeadFrame{Head: head},
		protocol.HeartbeatFrame{Heartbeat: protocol.NewHeartbeat(r.Key, g.Genesis().Hash, r.Side(), seq(), when())},
		protocol.ReceiptFrame{Bytes: junk}, protocol.NonceFrame{Bytes: junk}, protocol.CheckpointFrame{Bytes: junk},
		protocol.WatchFrame{}, protocol.GenesisFrame{Bytes: g.Genesis().Bytes}, protocol.StartFrame{Bytes: g.Genesis().Start},
		protocol.ChallengeFrame{Bytes: r.challenge.Bytes}, protocol.AcceptFrame{Bytes: junk}, protocol.ChatFrame{Text: "\x1b[2J"},
		protocol.DeclineFrame{Reason: protocol.DeclineReason(w.Rand.IntN(9))}, protocol.EchoReplyFrame{},
	))
	if w.Chance(.2) {
		raw[w.Rand.IntN(len(raw))] = byte(w.Rand.Uint32())
	}
	return raw
}

type watchful struct {
	Actor
	host  *Host
	spins int
}

func (a *watchful) Step(e node.Event) error {
	before := a.host.Now().Device
	err := a.Actor.Step(e)
	if _, tick := e.(node.Tick); tick && a.Deadline() <= before {
		if a.spins++; a.spins > 50 {
			panic("the node spins")
		}
	} else if tick {
		a.spins = 0
	}
	return err
}

func hostileGame(seed uint64) (fault string) {
	defer func() {
		if cause := recover(); cause != nil {
			fault = fmt.Sprint("PANIC ", cause, string(debug.Stack()))
		}
	}()
	w := NewWorld(seed)
	mode := pick(w, protocol.Offline, protocol.Offline, protocol.Hybrid, protocol.Online)
	if mode != protocol.Offline {
		w.AddArbiter()
	}
	ada, bo, cy, di := w.AddHost("ada"), w.AddHost("bo"), w.AddHost("cy"), w.AddHost("di")
	cfg := ada.NodeConfig()
	cfg.Public = true
	ada.Launch = func() Actor { return &watchful{Actor: node.New(cfg, ada.Disk, ada), host: ada} }
	terms := Terms(protocol.TimeControl{Initial: 60 * clocks.Second}, mode, protocol.ColorRandom)
	r := NewRogue(RogueConfig{Key: bo.Key, Cert: bo.Cert, Issuers: cfg.Issuers, Random: w}, bo, "ada:1", terms)
	bo.Launch = func() Actor { return r }
	stranger := &puppet{greet: func(l net.Link) {
		l.Send(protocol.EncodeFrame(protocol.HelloFrame{Version: protocol.Version, Cert: cy.Cert}))
	}}
	cy.Launch = func() Actor { return stranger }
	user := ada.SeatUser()
	user.Whim = .2
	for _, h := range w.Hosts {
		h.Start()
	}
	if !w.RunUntil(3*time.Second, r.Connected) {
		return "no game"
	}
	id, me, began := r.Game().Genesis().ID, r.Side().Other(), w.Now()
	wild := pick(w, 0, .02, .2)
	for range 150 {
		g := r.Game()
		switch n := w.Rand.IntN(100); {
		case w.Chance(wild) && r.link != nil:
			pick(w, func(f []byte) { r.link.Send(f) }, r.link.SendUnordered)(hostileFrame(w, r))
		case n < 35:
			if p := g.State().Position; len(p.Legal()) > 0 && (p.Turn() == r.Side() || w.Chance(.1)) {
				_, _ = r.Sign(r.Draft(protocol.Op(w.Rand.IntN(len(p.Legal())))))
			}
		case n < 55:
			d := r.Draft(pick(w, protocol.OpLink, protocol.OpLink, protocol.OpResume, protocol.OpResume, protocol.OpFlagClaim, protocol.OpDrawOffer, protocol.OpAck,
				protocol.OpTakebackOffer, protocol.OpTakebackAccept, protocol.OpDrawDecline))
			if w.Chance(.1) {
				d = r.Draft(protocol.OpEnd, g.State().Outcome.Args()...)
			}
			d.Seen = pick(w, d.Seen, g.Held()[me])
			_, _ = r.Sign(d)
		case n < 63:
			r.Lies = Lies{Withhold: w.Chance(.4), Quiet: true, NoHeartbeats: true, NoAcks: w.Chance(.4), NoEnd: true}
		case n < 66:
			r.Release(r.released + min(1, g.Held()[r.Side()]-r.released))
		case n < 68:
			r.HangUp()
			if w.Chance(.3) {
				r.Jump(pick[clocks.Millis](w, 3000, 70_000))
			}
		case n < 71:
			w.Run(w.Between(0, 3*time.Second))
		case n < 73:
			cy.Dial(0, "ada:1", nil)
		case n < 80 && len(stranger.links) > 0:
			stranger.links[len(stranger.links)-1].Send(hostileFrame(w, r))
		case n == 80:
			di.Ask(view.Watch{Peer: "ada"})
		case n == 81 && w.Chance(.3):
			ada.Crash()
			ada.Start()
		case n == 82 && w.Chance(.3) && wild > .1: // a fork
			if twin, err := game.Replay(g.Report(), game.Options{Issuers: r.Issuers}); err == nil {
				if e, err := twin.Sign(r.Key, r.Draft(protocol.OpResign)); err == nil {
					_, _ = r.Sign(r.Draft(protocol.OpDrawOffer))
					r.Send(pick[protocol.Frame](w, protocol.RecordFrame{Signer: r.Side(), Wire: e.Wire}, protocol.HeadFrame{Head: e.Head()}))
				}
			}
		}
		bo.Post(node.Tick{})
		w.Run(w.Between(0, 150*time.Millisecond))
		if t := ada.Table(); t != nil {
			_, _ = t.Ending(), t.LeavingCosts()
		}
	}
	spent := w.Now() - began
	r.Lies = Lies{}
	bo.Post(node.Tick{})
	w.Run(time.Second)
	bo.Crash()
	cy.Crash()
	di.Crash()
	done := w.RunUntil(4*time.Minute, func() bool { seat, _, _ := ada.Disk.Seat(id, me); return seat.Done })
	report, _ := ada.Disk.Load(id)
	g, err := game.Replay(report, game.Options{Issuers: cfg.Issuers})
	if err != nil {
		return err.Error()
	}
	s, left := g.State(), false
	for _, e := range g.Chain(me) {
		left = left || e.Op == protocol.OpCancel && e.CancelReason() == protocol.CancelLeave
	}
	seat, _, _ := ada.Disk.Seat(id, me)
	switch how := s.Outcome.Termination; {
	case seat.Retired:
		return "retired"
	case !done:
		return fmt.Sprintf("%s: never done: %v %s %+v", mode, s.Phase, how, ada.Snapshot.Notices)
	case s.Outcome.Result == protocol.WinFor(r.Side()) && how != protocol.Checkmate && how != protocol.Resignation && !left:
		return fmt.Sprintf("%s: lost by %s (%s) after %v", mode, how, s.EndedBy.Op, spent)
	}
	return ""
}

func TestARandomHostilePeer(t *testing.T) {
	for seed := *hostileFrom; seed < *hostileFrom+*hostileSeeds; seed++ {
		if fault := hostileGame(uint64(seed)); fault != "" {
			t.Errorf("seed %d: %.1800s", seed, fault)
		}
	}
}
