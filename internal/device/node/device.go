package node

import (
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

const (
	maxNotices  = 8
	noticeCells = 600
)

// device is what the parts of a node share.
type device struct {
	cfg   Config
	store Store
	world World
	now   clocks.Millis
	next  clocks.Millis // the earliest deadline
	awake clocks.Millis // since when no deadline has been slept through

	links     []*link
	peers     peerList
	arbiterUp bool
	entrant   entrant

	notices []view.Notice
	faults  faultList
	changed bool   // since the last snapshot
	lastID  uint32 // of tickets and challenges
}

// due reports whether an instant has come, and otherwise asks for a Tick then.
func (d *device) due(at clocks.Millis) bool {
	d.wakeAt(at)
	return d.now >= at
}

// wakeAt asks for a Tick at an instant, if that is still to come.
func (d *device) wakeAt(at clocks.Millis) {
	if at > d.now {
		d.next = min(d.next, at)
	}
}

func (d *device) notify(kind view.NoticeKind, format string, args ...any) {
	notice := view.Notice{Number: 1, Kind: kind, Text: protocol.Printable(fmt.Sprintf(format, args...), noticeCells)}
	if len(d.notices) > 0 {
		notice.Number = d.notices[len(d.notices)-1].Number + 1
	}
	d.notices, d.changed = withNewest(d.notices, notice, maxNotices), true
}

func (d *device) nonce() (nonce protocol.Nonce) {
	if _, err := io.ReadFull(d.cfg.Random, nonce[:]); err != nil {
		panic("no randomness for a nonce: " + err.Error())
	}
	return nonce
}

func (d *device) newID() uint32 {
	d.lastID++
	return d.lastID
}

func (d *device) unixNow() protocol.UnixSeconds {
	return protocol.UnixSeconds(d.world.Now().Wall / clocks.Second)
}

// newLimiter allows a burst at once, and then one at every interval.
func newLimiter(burst int, every clocks.Millis) *rate.Limiter {
	return rate.NewLimiter(rate.Every(every.Duration()), burst)
}

// allows goes by device time, so that limits hold in the simulator too.
func (d *device) allows(limit *rate.Limiter) bool {
	return limit.AllowN(time.UnixMilli(int64(d.now)), 1)
}

func printableName(name string) string { return protocol.Printable(name, view.NameCells) }

// find returns the first item that matches, or nil.
func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// without copies, so that a loop over items may go on.
func without[T any](items []*T, gone *T) []*T {
	return slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return item == gone })
}

// withNewest adds an item and keeps the last few. It copies, since a snapshot may hold items.
func withNewest[T any](items []T, item T, most int) []T {
	return slices.Concat(items[max(0, len(items)-most+1):], []T{item})
}
