package sim

import (
	"strconv"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/player"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// Actor is the program on a host: a *node.Node, or a dishonest player.
type Actor interface {
	Step(node.Event) error
	// Deadline is the device time at which it wants a node.Tick, or player.Never.
	Deadline() clocks.Millis
}

// Host is one machine. It is the node.World of its Actor.
type Host struct {
	Name  string
	Key   *keys.Private
	Cert  protocol.Cert
	Addrs []string
	Clock Clock
	Disk  *Disk
	Net   Conditions // of its way to everything else
	// Launch makes the program, at each Start.
	Launch func() Actor
	// OnSnapshot and OnSend, if set, see what the program publishes and sends.
	OnSnapshot func(*view.Snapshot)
	OnSend     func(frame []byte)
	// Snapshot is the latest one; nil while the program is not running.
	Snapshot *view.Snapshot

	world      *World
	actor      Actor
	generation int // counts starts, so that nothing reaches the wrong process
	inbox      []delivery
	busyUntil  time.Duration
	spent      time.Duration // on the disk, in the step that is running
	stepping   bool
	wakeAt     time.Duration
	browsing   bool
	crashIn    int // crash at that many more writes and sends; 0 for never
	onCrash    func()
}

type delivery struct {
	event node.Event
	done  func(error)
}

// Clock is a machine's clocks.
type Clock struct {
	Drift clocks.PPM
	// Tick, unless 0, is the step in which they advance.
	Tick     time.Duration
	Boot     int // counts reboots
	WallStep clocks.Millis
	origin   time.Duration
}

// AddHost adds a machine with an honest node, not yet started. It has joined
// the arbiter if there is one already.
func (w *World) AddHost(name string) *Host {
	h := &Host{Name: name, Key: keys.FromSeed(w.seed()), Addrs: []string{name + ":1"}, world: w, Net: Conditions{Delay: 200 * time.Microsecond}}
	h.Clock.origin = w.Between(0, time.Hour)
	h.Disk = &Disk{host: h, Latency: time.Millisecond}
	h.Cert = protocol.SelfIssue(h.Key, name, protocol.UnixSeconds(epoch/clocks.Second))
	if w.Arbiter != nil {
		h.Cert = w.Arbiter.Certify(name, h.Key.Public())
	}
	h.Launch = func() Actor { return node.New(h.NodeConfig(), h.Disk, h) }
	w.Hosts = append(w.Hosts, h)
	return h
}

// NodeConfig is that of an honest device on this host, which accepts challenges.
func (h *Host) NodeConfig() node.Config {
	cfg := node.Config{Key: h.Key, Cert: h.Cert, Random: h.world, Addr: h.Addrs[0], Discovery: true, AutoAccept: true}
	if a := h.world.Arbiter; a != nil {
		cfg.Joined, cfg.Issuers = true, a.Config.Issuers()
	}
	return cfg
}

// Start runs the program.
func (h *Host) Start() {
	if h.Running() {
		return
	}
	h.world.tracef("%s starts", h.Name)
	h.generation++
	h.actor, h.busyUntil, h.wakeAt = h.Launch(), h.world.now, 0
	h.Post(node.Tick{})
	if a := h.world.Arbiter; a != nil {
		a.connect(h)
	}
}

// Running is false between a crash and the next Start.
func (h *Host) Running() bool { return h.actor != nil }

// Crash kills the program at once. Only what is on its disk remains.
func (h *Host) Crash() {
	if h.actor == nil {
		return
	}
	h.world.tracef("%s crashes", h.Name)
	h.generation++
	h.actor, h.Snapshot, h.inbox, h.browsing, h.crashIn = nil, nil, nil, false, 0
	h.Disk.unwritten = nil
	for _, l := range h.Links() {
		l.hostGone()
	}
	if a := h.world.Arbiter; a != nil {
		a.hostGone(h)
	}
	if then := h.onCrash; then != nil {
		h.onCrash = nil
		then()
	}
}

// CrashWithin kills the program in the middle of a step, at its nth write or send from now.
func (h *Host) CrashWithin(n int, then func()) { h.crashIn, h.onCrash = n, then }

type powerCut struct{}

// mayCrash marks a point at which a step can be cut short.
func (h *Host) mayCrash() {
	if h.crashIn > 0 && h.stepping {
		if h.crashIn--; h.crashIn == 0 {
			panic(powerCut{})
		}
	}
}

// Reboot gives a crashed host's boot clock a new origin.
func (h *Host) Reboot() {
	h.Clock.Boot++
	h.Clock.origin = h.world.Between(0, time.Minute) - h.world.now
}

// Stall stops the program for a while, as SIGSTOP or a closed lid does. Its clocks go on.
func (h *Host) Stall(length time.Duration) { h.busyUntil = max(h.busyUntil, h.world.now+length) }

// Post hands the program an event, in order with all others.
func (h *Host) Post(event node.Event) { h.Submit(event, nil) }

// Ask is Post for a command of the user.
func (h *Host) Ask(command view.Command) { h.Post(node.Asked{Command: command}) }

// Submit is Post for a command whose answer matters.
func (h *Host) Submit(event node.Event, done func(error)) {
	if h.actor == nil {
		return
	}
	if h.inbox = append(h.inbox, delivery{event, done}); len(h.inbox) == 1 {
		h.Later(h.busyUntil-h.world.now, h.work)
	}
}

// Later schedules do, unless the program has crashed by then.
func (h *Host) Later(delay time.Duration, do func()) {
	generation := h.generation
	h.world.After(delay, func() {
		if h.generation == generation {
			do()
		}
	})
}

func (h *Host) work() {
	if h.world.now >= h.busyUntil && !h.step(h.inbox[0]) {
		h.Crash()
		return
	}
	if len(h.inbox) > 0 {
		h.Later(h.busyUntil-h.world.now, h.work)
	}
}

func (h *Host) step(d delivery) (survived bool) {
	defer func() {
		h.stepping, h.spent = false, 0
		if cause := recover(); cause != nil && cause != (powerCut{}) {
			panic(cause)
		}
	}()
	h.stepping = true
	if err := h.actor.Step(d.event); d.done != nil {
		d.done(err)
	}
	h.inbox, h.busyUntil = h.inbox[1:], max(h.busyUntil, h.world.now+h.spent)
	h.setAlarm()
	return true
}

func (h *Host) setAlarm() {
	deadline := h.actor.Deadline()
	if deadline == player.Never {
		return
	}
	// An alarm that rings early is simply set again, so the drift needs no exact inverse.
	wait := (deadline - h.Now().Device).Duration()
	at := h.world.now + h.spent + max(wait-wait/512, 100*time.Microsecond)
	if h.wakeAt > h.world.now && h.wakeAt <= at {
		return
	}
	h.wakeAt = at
	h.Later(at-h.world.now, func() {
		if h.wakeAt == at {
			h.Post(node.Tick{})
		}
	})
}

// Now implements node.World.
func (h *Host) Now() player.Instant {
	const million = 1_000_000
	now := h.world.now + h.spent
	elapsed := now + now/million*time.Duration(h.Clock.Drift)
	return player.Instant{
		Device: clocks.MillisOf((elapsed + h.Clock.origin).Truncate(h.Clock.Tick)), Boot: strconv.Itoa(h.Clock.Boot),
		Wall: epoch + clocks.MillisOf(elapsed) + h.Clock.WallStep,
	}
}

// Publish implements node.World.
func (h *Host) Publish(s *view.Snapshot) {
	if h.Snapshot = s; h.OnSnapshot != nil {
		h.OnSnapshot(s)
	}
}

// Table is the game on the host's screen, or nil.
func (h *Host) Table() *view.Table {
	if h.Snapshot == nil {
		return nil
	}
	return h.Snapshot.Table
}

// Announce implements node.World. Every running host can be sighted.
func (h *Host) Announce(net.Presence) {}

// Browse implements node.World.
func (h *Host) Browse(on bool) {
	if was := h.browsing; on && !was {
		h.Later(h.world.Between(10*time.Millisecond, 300*time.Millisecond), h.sight)
	}
	h.browsing = on
}

func (h *Host) sight() {
	if !h.browsing {
		return
	}
	var found []net.Sighting
	for _, other := range h.world.Hosts {
		if other != h && other.Running() && h.reaches(other) {
			found = append(found, net.Sighting{Instance: other.Name, Presence: net.Presence{Name: other.Name, Key: other.Key.Public()}, Addrs: other.Addrs})
		}
	}
	h.Post(node.Sighted{Source: node.LAN, Sightings: found})
	h.Later(time.Second, h.sight)
}

// ToArbiter implements node.World.
func (h *Host) ToArbiter(message protocol.ToArbiter) {
	if a := h.world.Arbiter; a != nil {
		h.mayCrash()
		a.fromHost(h, message)
	}
}
