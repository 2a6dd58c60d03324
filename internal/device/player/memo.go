package player

import (
	"encoding/json"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// Instant is one reading of the device's clocks.
type Instant struct {
	// Device never runs backwards and goes on while the machine sleeps.
	Device clocks.Millis `json:"device_ms"`
	// Boot names the origin of Device. It is "" where Device starts anew with each process.
	Boot string `json:"boot"`
	// Wall is Unix time, which may be stepped.
	Wall clocks.Millis `json:"wall_ms"`
}

const (
	// leaseLength is the most that a restart without the boot clock can put the game clock ahead.
	leaseLength = 2 * clocks.Second
	maxAddrs    = 4
)

// Memo is what a side must remember across a restart, besides the records.
// It is stored as JSON, so names may be added and never changed.
type Memo struct {
	// At the instant Mark, the game clock read Game.
	Mark Instant       `json:"mark"`
	Game clocks.Millis `json:"game_ms"`
	// Lease is later than every stamp that has left the process.
	Lease clocks.Millis `json:"lease_ms"`
	// Offset is Least as it last was with a confirmed clock. It proves nothing, so it outlasts a sleep or a reboot.
	Offset clocks.Bound `json:"offset,omitzero"`
	Reboot Reboot       `json:"reboot,omitzero"`

	Least          clocks.Bound      `json:"least_offset,omitzero"`
	RoundTrip      clocks.Millis     `json:"round_trip_ms"` // shown with the challenge
	Lag            clocks.LagAccount `json:"lag,omitzero"`
	Heartbeat      protocol.HexBytes `json:"heartbeat,omitempty"`
	Addrs          []string          `json:"addrs,omitempty"` // the opponent's, newest first
	Public         bool              `json:"public,omitempty"`
	OpponentPublic bool              `json:"opponent_public,omitempty"`

	Done        bool   `json:"done,omitempty"`
	Retired     bool   `json:"retired,omitempty"`
	Explanation string `json:"explanation,omitempty"`
}

// NewMemo starts a game clock at now.
func NewMemo(now Instant, roundTrip clocks.Millis, public bool) Memo {
	return Memo{Mark: now, RoundTrip: roundTrip, Public: public}
}

// ParseMemo reads what Bytes wrote.
func ParseMemo(data []byte) (Memo, error) {
	var m Memo
	if err := json.Unmarshal(data, &m); err != nil {
		return Memo{}, fmt.Errorf("the stored state of this game's clock is damaged: %w", err)
	}
	return m, nil
}

// Bytes is the stored form.
func (m Memo) Bytes() []byte {
	data, _ := json.Marshal(m) //nolint:errchkjson // numbers, strings and booleans always encode
	return data
}

func (m *Memo) sameBoot(now Instant) bool {
	return now.Boot == m.Mark.Boot && now.Device >= m.Mark.Device && (now.Boot != "" || now == m.Mark)
}

// gameTime carries the game clock over a restart. After a reboot it is the earliest
// that the clock can read: the lease keeps new records from contradicting old heartbeats.
func (m *Memo) gameTime(now Instant) clocks.Millis {
	if m.sameBoot(now) {
		return m.Game + now.Device - m.Mark.Device
	}
	return max(m.Lease, m.Game)
}

func (p *Player) rememberAddr(addr string) {
	if addr == "" || slices.Contains(p.memo.Addrs, addr) {
		return
	}
	p.memo.Addrs = append([]string{addr}, p.memo.Addrs[:min(len(p.memo.Addrs), maxAddrs-1)]...)
	p.out.Store.Memo = true
}

// persist decides what this step stores. An ACK of the opponent needs no write
// of its own: it goes with the next one, before anything of ours refers to it.
func (p *Player) persist(now Instant) {
	w := &p.out.Store
	if !p.memo.Done && p.due(p.memo.Lease) {
		p.memo.Lease = p.now + leaseLength
		p.due(p.memo.Lease)
		w.Memo = true
	}
	if least := p.monitor.Least(); least.Known && !p.memo.Reboot.Unconfirmed {
		// The first is stored at once, since the opponent will hold us to our answers.
		w.Memo, p.memo.Offset = w.Memo || !p.memo.Offset.Known, least
	}
	if w.Memo {
		p.memo.Mark, p.memo.Game, p.memo.Least = now, p.now, p.monitor.Least()
	}
	if len(p.unsaved) == 0 {
		return
	}
	// A game with an arbiter stores at once, since a checkpoint says what it holds.
	if last := p.unsaved[len(p.unsaved)-1]; !w.Empty() || p.memo.Done || len(p.out.ToArbiter) > 0 ||
		last.Signer != p.opponent || last.Op != protocol.OpAck || len(p.unsaved) > 1 {
		w.Records, p.unsaved = p.unsaved, nil
	}
}
