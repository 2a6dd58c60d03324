package node

import (
	"bytes"
	"fmt"
	"slices"

	"pawnterm/internal/store"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// MemoryStore is a Store for a device that lives inside another program: the
// built-in opponent, or a simulated one. One node uses it at a time.
type MemoryStore struct {
	games []*memoryGame
	known map[string]keys.Public
}

type memoryGame struct {
	id      protocol.GameID
	report  protocol.Report
	forks   []protocol.Record
	seats   [2]*store.Seat
	summary store.Summary
}

func (m *MemoryStore) find(id protocol.GameID) *memoryGame {
	return find(m.games, func(g *memoryGame) bool { return g.id == id })
}

// Commit refuses what the database refuses: a second record for one number.
func (m *MemoryStore) Commit(b store.Batch) error {
	g := m.find(b.Game)
	if g == nil && b.Genesis == nil {
		return store.ErrNoGame
	}
	if g == nil {
		g = &memoryGame{id: b.Game, report: protocol.Report{Genesis: b.Genesis.Bytes}}
		m.games = append(m.games, g)
	}
	records := g.report.Records
	for _, e := range b.Records {
		switch chain := records[e.Signer]; {
		case int(e.Seq) == len(chain)+1:
			records[e.Signer] = append(chain, e.Wire)
		case int(e.Seq) > len(chain) || !bytes.Equal(chain[e.Seq-1], e.Wire):
			return fmt.Errorf("%s record %d: %w", e.Signer, e.Seq, store.ErrConflict)
		}
	}
	r := &g.report
	r.Records, g.forks = records, append(g.forks, b.Forks...)
	r.Heads, r.Heartbeats, r.Receipts = append(r.Heads, b.Heads...), append(r.Heartbeats, b.Heartbeats...), append(r.Receipts, b.Receipts...)
	if b.Seat != nil {
		g.seats[b.Seat.Side] = b.Seat
	}
	if b.Summary != nil {
		g.summary = *b.Summary
	}
	return nil
}

// Load implements Store.
func (m *MemoryStore) Load(id protocol.GameID) (protocol.Report, error) {
	g := m.find(id)
	if g == nil {
		return protocol.Report{}, store.ErrNoGame
	}
	report := g.report
	for _, fork := range g.forks {
		report.Records[fork.Signer] = append(slices.Clip(report.Records[fork.Signer]), fork.Wire())
	}
	return report, nil
}

// Seat implements Store.
func (m *MemoryStore) Seat(id protocol.GameID, side protocol.Side) (store.Seat, bool, error) {
	if g := m.find(id); g != nil && g.seats[side] != nil {
		return *g.seats[side], true, nil
	}
	return store.Seat{}, false, nil
}

// Unfinished implements Store.
func (m *MemoryStore) Unfinished() (open []store.Unfinished, _ error) {
	for _, g := range slices.Backward(m.games) {
		for _, seat := range g.seats {
			if seat != nil && !seat.Done && !seat.Retired {
				open = append(open, store.Unfinished{Seat: *seat, Summary: g.summary})
			}
		}
	}
	return open, nil
}

// Lock implements Store. No other process can reach this one.
func (m *MemoryStore) Lock(protocol.GameID, protocol.Side) (func(), error) { return func() {}, nil }

// KnownKey implements Store.
func (m *MemoryStore) KnownKey(name string) (keys.Public, bool, error) {
	key, found := m.known[name]
	return key, found, nil
}

// KnownKeys implements Store.
func (m *MemoryStore) KnownKeys() (map[string]keys.Public, error) { return m.known, nil }

// Scores implements Store. Nobody reads this device's lobby, so it keeps none.
func (m *MemoryStore) Scores() (store.Scores, error) { return store.Scores{}, nil }

// RememberKey implements Store.
func (m *MemoryStore) RememberKey(name string, key keys.Public) error {
	if m.known == nil {
		m.known = map[string]keys.Public{}
	}
	m.known[name] = key
	return nil
}
