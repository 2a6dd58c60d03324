package drill

import (
	"cmp"
	"math/rand/v2"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	honestName = "ada"
	cheatName  = "mallory"
	graderName = "grader"
)

// lab is the simulator as a venue. Each game gets a world of its own, with the same keys.
type lab struct {
	seed uint64
	// shape, if set, changes each host before it starts.
	shape func(*sim.World, *sim.Host)
	// limit is how far time may go before pause is called.
	limit clocks.Millis
	pause func()

	games        uint64
	earlier      clocks.Millis // the time that earlier worlds took
	world        *sim.World
	honest, host *sim.Host
	rogue        *sim.Rogue
	user         user
}

func (l *lab) open(u setup) *sim.Rogue {
	l.earlier, l.world = l.now(), sim.NewWorld(l.seed)
	w := l.world
	if u.mode != protocol.Offline || u.rated {
		w.AddArbiter()
	}
	l.honest, l.host = w.AddHost(honestName), w.AddHost(cmp.Or(u.name, cheatName))
	l.games++
	w.Rand = rand.New(rand.NewPCG(l.seed, l.games))

	cfg := l.host.NodeConfig()
	rogue := sim.NewRogue(sim.RogueConfig{Key: cfg.Key, Cert: cfg.Cert, Issuers: cfg.Issuers, Random: w}, l.host, l.honest.Addrs[0], u.terms())
	l.rogue, l.host.Launch = rogue, func() sim.Actor { return rogue }
	honest := l.honest.NodeConfig()
	honest.AutoAccept = u.jMin == 0 // other rules take the user's consent
	l.honest.Launch = func() sim.Actor { return node.New(honest, l.honest.Disk, l.honest) }
	l.honest.Net.NoArbiter = u.cutOff
	l.user = user{world: w, host: l.honest, line: u.line, think: u.think, wary: u.wary}
	l.honest.OnSnapshot = l.user.look
	for _, h := range w.Hosts {
		if l.shape != nil {
			l.shape(w, h)
		}
		h.Start()
	}
	return rogue
}

func (l *lab) now() clocks.Millis {
	if l.world == nil {
		return 0
	}
	return l.earlier + clocks.MillisOf(l.world.Now())
}

func (l *lab) until(patience clocks.Millis, done func() bool) bool {
	l.host.Post(node.Tick{})
	for end := l.world.Now() + patience.Duration(); ; l.pause() {
		left := end - l.world.Now()
		allowed := min(left, max(0, l.limit-l.now()).Duration())
		if came := l.world.RunUntil(allowed, done); came || allowed == left {
			return came
		}
	}
}

func (l *lab) shut() (held []protocol.Report) {
	if g := l.ruling(); g != nil {
		held = append(held, g.Report())
	}
	if l.honest.Table() != nil {
		held = append(held, l.stored())
	}
	return held
}

// stored is the honest device's report, from its disk.
func (l *lab) stored() protocol.Report {
	report, _ := l.honest.Disk.Load(l.honest.Table().Genesis.ID) // a game on the table is stored
	return report
}

// act has the honest user do something at once.
func (l *lab) act(action view.Action) { l.honest.Ask(view.Act{Action: action}) }

// ruling is the arbiter's copy of the game, or nil.
func (l *lab) ruling() *game.Game {
	if a := l.world.Arbiter; a != nil && a.Referee() != nil {
		return a.Referee().Game()
	}
	return nil
}
