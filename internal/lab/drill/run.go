package drill

import (
	"iter"

	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
)

const (
	// forever is longer than any drill.
	forever = 24 * 3600 * second
	stopped = "the drill was stopped"
)

// Run is one drill under way in the simulator. It is not safe for concurrent use.
type Run struct {
	stage  *stage
	resume func() (struct{}, bool)
	stop   func()
	result *Result
	tap    *wiretap
}

// Start sets the drill up. No time has passed yet. One seed always gives one run.
func (d Drill) Start(seed uint64) *Run {
	l, tap := &lab{seed: seed}, &wiretap{}
	l.shape = func(_ *sim.World, h *sim.Host) {
		if h == l.host {
			*tap = wiretap{rogue: l.rogue}
			h.OnSend = tap.note
		}
	}
	run := d.startIn(l)
	run.tap = tap
	return run
}

func (d Drill) startIn(l *lab) *Run {
	run := &Run{stage: &stage{venue: l, lab: l}}
	run.resume, run.stop = iter.Pull(func(yield func(struct{}) bool) {
		l.pause = func() {
			if !yield(struct{}{}) {
				panic(halt{observed: stopped})
			}
		}
		run.stage.onLine = l.pause
		result := run.stage.perform(d)
		run.result = &result
	})
	return run
}

// Advance lets simulated time pass. It returns early at each new line of the story.
func (r *Run) Advance(length clocks.Millis) {
	r.stage.lab.limit = r.Now() + min(length, forever)
	r.resume()
}

// Next runs to the next line of the story, or the next move on the honest device's board.
func (r *Run) Next() {
	const step = 20
	progress := func() [2]int { return [2]int{len(r.Story()), r.stage.lab.user.demand.ply} }
	for before := progress(); !r.Done() && progress() == before; {
		r.Advance(step)
	}
}

// Done reports whether the drill has its result.
func (r *Run) Done() bool { return r.result != nil }

// Finish runs the drill to its end.
func (r *Run) Finish() Result {
	for !r.Done() {
		r.Advance(forever)
	}
	return *r.result
}

// Close frees a run that may not have finished.
func (r *Run) Close() {
	if r.stop(); r.result == nil { // it never began
		r.result = &Result{Observed: stopped}
	}
}

// Now is the simulated time since the drill began.
func (r *Run) Now() clocks.Millis { return r.stage.now() }

// Story is what has happened so far.
func (r *Run) Story() []Line { return r.stage.result.Story }

// Honest is the honest device's screen, never nil, and its device time.
func (r *Run) Honest() (*view.Snapshot, clocks.Millis) {
	h := r.stage.lab.honest
	if h == nil || h.Snapshot == nil {
		return &view.Snapshot{}, 0
	}
	return h.Snapshot, h.Now().Device
}

// Rogue is the cheat's copy of the game, nil before the game starts, and its device time.
func (r *Run) Rogue() (*view.Game, clocks.Millis) {
	rogue := r.stage.lab.rogue
	if rogue == nil || rogue.Game() == nil {
		return nil, 0
	}
	shown, now := rogue.View()
	return &shown, now
}
