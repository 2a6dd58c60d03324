package sim

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// hangsAfter is far more simulated time than any of these games needs.
const hangsAfter = 2 * time.Hour

// Trial is one honest game with faults, all drawn from its seed.
type Trial struct {
	Seed uint64
	Mode protocol.Mode
	// Faults names each kind that struck, once.
	Faults []string
	// Asked says that a user was asked whether to go on.
	Asked   bool
	Outcome protocol.Outcome
	Closed  bool
	Plies   int
	// Err is the promise that was broken, if any.
	Err error
}

// TrialOptions change a trial, for looking into it and for testing the simulator itself.
type TrialOptions struct {
	Trace io.Writer
	// Sabotage is called with each host before it starts.
	Sabotage func(*Host)
	// Only, if set, is the one kind of fault that strikes.
	Only string
}

type trial struct {
	Trial
	world    *World
	terms    protocol.Terms
	game     protocol.GameID
	ledger   ledger
	users    []*User
	calmAt   time.Duration // all trouble is over
	span     time.Duration // in which faults strike
	trouble  time.Duration // the lengths of all faults together
	spare    time.Duration // on a clock, whatever its player thinks
	steady   bool          // no fault strikes in the course of the game
	blame    error         // a fault that a device reported
	absences *absences     // nil without an arbiter
}

// RunTrial plays one game between two honest devices.
func RunTrial(seed uint64, options TrialOptions) Trial {
	t := &trial{Trial: Trial{Seed: seed}, world: NewWorld(seed), ledger: ledger{records: [2]map[protocol.Seq]protocol.Record{{}, {}}}}
	t.world.Trace = options.Trace
	t.setUp()
	for _, h := range t.world.Hosts {
		if options.Sabotage != nil {
			options.Sabotage(h)
		}
	}
	t.drawFaults(options.Only)
	if t.Err = t.play(); t.Err == nil {
		t.Err = errors.Join(t.audit(), t.blame)
	}
	if t.Err != nil {
		t.Err = fmt.Errorf("seed %d (%s, %q): %w", seed, t.Mode, t.Faults, t.Err)
	}
	return t.Trial
}

func (t *trial) setUp() {
	w := t.world
	t.Mode = []protocol.Mode{protocol.Offline, protocol.Offline, protocol.Offline, protocol.Hybrid, protocol.Online}[w.Rand.IntN(5)]
	if t.Mode != protocol.Offline {
		w.AddArbiter()
		t.absences = watchAbsences(w)
	}
	control, think, plies := protocol.TimeControl{Initial: 3 * 60 * clocks.Second, Increment: 2 * clocks.Second}, 400*millisecond, 4+w.Rand.IntN(24)
	switch style := w.Rand.IntN(100); {
	case style < 15: // flags fall
		control = protocol.TimeControl{Initial: 2 * clocks.Second}
	case style < 30:
		control = protocol.TimeControl{Initial: 60 * clocks.Second}
	case style < 40: // the windows fill
		think, plies = 300*millisecond, 40+w.Rand.IntN(40)
	case style < 41: // drift adds up
		think, plies = 8*time.Second, 30
	case style < 44: // a thought outlasts away_after
		think, plies = 40*time.Second, 7
	}
	// Random moves seldom end a game on the board.
	opening := strings.Fields([]string{"", "", "", "f3 e5 g4 Qh4", "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"}[w.Rand.IntN(6)])
	if len(opening) > 0 && think < 10*time.Second {
		plies = len(opening) + 1
	}
	t.spare = control.Initial.Duration() - think*time.Duration(plies/2)
	t.terms, t.span = Terms(control, t.Mode, protocol.ColorChoice(w.Rand.IntN(3))), think/2*time.Duration(plies)
	for _, name := range []string{"ada", "bo"} {
		h := w.AddHost(name)
		user := h.SeatUser()
		t.users = append(t.users, user)
		user.ResignAt, user.Whim, user.Stubborn = plies, 0.15, 0.1
		user.Think = func() time.Duration { return w.Between(0, think) }
		user.Choose = following(opening, user.Choose)
		h.OnSend = t.ledger.note
		excused := map[string]bool{} // a fault stays in the snapshots long after its cause
		h.OnSnapshot = func(s *view.Snapshot) {
			t.Asked = t.Asked || s.Table != nil && s.Table.AsksToResume()
			for _, f := range s.Faults {
				excused[f.Sentence()] = excused[f.Sentence()] || t.causesSilence(f) || t.sleptThroughHello(f, h)
				if f.Code != view.FaultOurs && !excused[f.Sentence()] {
					t.blame = fmt.Errorf("%s blamed an honest peer: %s", name, f.Sentence())
				}
			}
			user.look(s)
		}
	}
}

// causesSilence reports whether a device may really have been there and said nothing: with
// a full disk, or frozen while its network is up, as when a partition ends during a suspend.
func (t *trial) causesSilence(f view.Fault) bool {
	struck := func(name string) bool { return slices.Contains(t.Faults, name) }
	frozen := struck("suspend") && struck("partition")
	return f.Code == view.FaultPong && (frozen || struck("full disk")) || f.Code == view.FaultHello && frozen
}

// sleptThroughHello reports whether the witness's opponent closed the lid just as a link opened.
func (t *trial) sleptThroughHello(f view.Fault, witness *Host) bool {
	const inFlight = 2 * time.Second // a HELLO sent on waking, over the slowest link
	justAsleep := func(h *Host) bool { return h != witness && h.busyUntil > t.world.now-inFlight }
	return f.Code == view.FaultHello && slices.Contains(t.Faults, "suspend") && slices.ContainsFunc(t.world.Hosts[:2], justAsleep)
}

func following(opening []string, otherwise func(*view.Game) board.Move) func(*view.Game) board.Move {
	return func(v *view.Game) board.Move {
		if position := v.State.Position; position.Ply() < len(opening) {
			if move, err := position.Parse(opening[position.Ply()]); err == nil {
				return move
			}
		}
		return otherwise(v)
	}
}

func (t *trial) drawFaults(only string) {
	w := t.world
	faults := slices.DeleteFunc(Faults(), func(f Fault) bool {
		return f.needsArbiter && w.Arbiter == nil || only != "" && f.Name != only
	})
	count := 1 + w.Rand.IntN(4)
	if only != "" {
		count = len(faults)
	}
	t.steady = true
	for range count {
		fault, h := faults[w.Rand.IntN(len(faults))], w.Hosts[w.Rand.IntN(2)]
		strike := func() {
			w.tracef("fault at %s: %s", h.Name, fault.Name)
			length := fault.strike(w, h)
			t.calmAt, t.trouble = max(t.calmAt, w.now+length), t.trouble+length
			w.After(t.calmAt-w.now, func() {}) // keeps time going until then
			if !slices.Contains(t.Faults, fault.Name) {
				t.Faults = append(t.Faults, fault.Name)
			}
		}
		if fault.lasting {
			strike()
			continue
		}
		t.steady = false
		at := w.Between(0, t.span)
		if w.Chance(0.05) {
			at = w.Between(0, 10*millisecond) // into the handshake
		}
		w.After(at, strike)
	}
}

func (t *trial) play() error {
	const attempts, attemptTime = 24, 15 * time.Second
	w := t.world
	ada, bo := w.Hosts[0], w.Hosts[1]
	ada.Start()
	bo.Start()
	// The game exists once the challenger has stored it, even if START never gets out.
	begun := func() bool {
		if open, _ := ada.Disk.Unfinished(); len(open) > 0 {
			t.game = open[0].Seat.Game
		} else if table := ada.Table(); table != nil && table.Done { // a full disk took it all in one write
			t.game = table.Genesis.ID
		}
		return t.game != protocol.GameID{}
	}
	for range attempts {
		target := bo.Addrs[0]
		if len(bo.Addrs) > 1 {
			target = bo.Name
		}
		ada.Ask(view.ChallengePeer{Peer: target, Terms: t.terms})
		if w.RunUntil(attemptTime, begun) {
			break
		}
	}
	if !begun() {
		return errors.New("the game never began")
	}
	if !w.RunUntil(hangsAfter, func() bool { return w.now >= t.calmAt && atRest(ada) && atRest(bo) }) {
		return errors.New("the game hangs")
	}
	w.Run(300 * millisecond) // for the last records on their way
	return nil
}

func atRest(h *Host) bool {
	s := h.Snapshot
	return s != nil && len(s.Unfinished) == 0 && len(s.Incoming) == 0 && s.Outgoing == nil && (s.Table == nil || s.Table.Done)
}
