package ledger

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/store/db"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// eventTables are part of version 2. A pairing names no game: a game names its pairing, by the ticket.
const eventTables = `
CREATE TABLE events (
	number       INTEGER PRIMARY KEY,
	name         TEXT NOT NULL,
	format       TEXT NOT NULL,
	initial_ms   INTEGER NOT NULL,
	increment_ms INTEGER NOT NULL,
	rated        INTEGER NOT NULL,
	rounds       INTEGER NOT NULL,
	minutes      INTEGER NOT NULL,
	grace_ms     INTEGER NOT NULL,
	seed         INTEGER NOT NULL,
	phase        TEXT NOT NULL,
	round        INTEGER NOT NULL DEFAULT 0,
	played_ms    INTEGER NOT NULL DEFAULT 0,
	ended        INTEGER NOT NULL DEFAULT 0,
	revision     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE entrants (
	event   INTEGER NOT NULL,
	id      INTEGER NOT NULL,
	account TEXT NOT NULL,
	status  TEXT NOT NULL,
	PRIMARY KEY (event, id)
) STRICT, WITHOUT ROWID;
CREATE TABLE pairings (
	event   INTEGER NOT NULL,
	number  INTEGER NOT NULL,
	round   INTEGER NOT NULL,
	white   INTEGER NOT NULL,
	black   INTEGER NOT NULL,
	ticket  INTEGER NOT NULL,
	call    TEXT NOT NULL,
	by_hand TEXT NOT NULL,
	PRIMARY KEY (event, number)
) STRICT, WITHOUT ROWID;
ALTER TABLE cases ADD COLUMN ticket INTEGER NOT NULL DEFAULT 0;
CREATE INDEX cases_by_ticket ON cases (ticket) WHERE ticket != 0;`

// Why an event can't be read or changed.
var (
	ErrNoEvent = errors.New("there is no such event")
	// ErrEventChanged says that another process was quicker. Read the event again.
	ErrEventChanged = errors.New("the event has just been changed by another process")
)

// LatestEvent stands for the number of the newest event.
const LatestEvent event.Number = 0

// Event is an event as it was read.
type Event struct {
	*event.Event
	Ended    clocks.Millis
	revision int64
}

// CreateEvent fails while another event is not over.
func (l *Ledger) CreateEvent(s event.Settings) error {
	return l.file.Write(func(tx *db.Tx) {
		var other string
		if tx.Row(db.Into{&other}, `SELECT name FROM events WHERE phase != ? LIMIT 1`, event.Over) {
			tx.Fail(fmt.Errorf("%q is not over, and there is one event at a time\n`pawnterm arbiter event stop` ends it", other))
		}
		tx.Exec(`INSERT INTO events (name, format, initial_ms, increment_ms, rated, rounds, minutes, grace_ms, seed, phase)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, s.Name, s.Format, s.Time.Initial, s.Time.Increment, s.Rated, s.Rounds, s.Minutes, s.Grace, rand.Int64(), event.Open)
	})
}

// Event reads an event, with its games as their stored verdicts have them now.
func (l *Ledger) Event(number event.Number) (*Event, error) {
	e := &Event{Event: &event.Event{}}
	err := l.file.Read(func(tx *db.Tx) {
		found := tx.Row(db.Into{
			&e.Number, &e.Name, &e.Format, &e.Time.Initial, &e.Time.Increment, &e.Rated, &e.Rounds, &e.Minutes, &e.Grace,
			&e.Seed, &e.Phase, &e.Round, &e.Played, &e.Ended, &e.revision,
		}, `SELECT * FROM events WHERE ?1 IN (0, number) ORDER BY number DESC LIMIT 1`, number)
		if !found {
			tx.Fail(ErrNoEvent)
		}
		e.Players = db.List(tx, func(p *event.Player) db.Into { return db.Into{&p.Name, &p.Status} },
			`SELECT account, status FROM entrants WHERE event = ? ORDER BY id`, e.Number)
		e.Pairings = db.List(tx, func(p *event.Pairing) db.Into {
			return db.Into{&p.Round, &p.Players[protocol.White], &p.Players[protocol.Black], &p.Ticket, &p.Call, &p.ByHand}
		}, `SELECT round, white, black, ticket, call, by_hand FROM pairings WHERE event = ? ORDER BY number`, e.Number)
		readGames(tx, e.Event, func(event.Pairing) bool { return true })
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// IsLatest reports whether e, which may be nil, is the newest event as it is stored now, but for its games.
func (l *Ledger) IsLatest(e *Event) (bool, error) {
	var number event.Number
	var revision int64
	found, err := l.file.ReadRow(db.Into{&number, &revision}, `SELECT number, revision FROM events ORDER BY number DESC LIMIT 1`)
	return !found || e != nil && e.Number == number && e.revision == revision, err
}

// ReadGames brings the games of some pairings up to date.
func (l *Ledger) ReadGames(e *event.Event, which func(event.Pairing) bool) error {
	return l.file.Read(func(tx *db.Tx) { readGames(tx, e, which) })
}

// readGames takes only a game that Black has shown to hold: White completes a
// genesis alone, and Black must not be judged in a game that never reached it.
func readGames(tx *db.Tx, e *event.Event, which func(event.Pairing) bool) {
	for i := range e.Pairings {
		p := &e.Pairings[i]
		if !which(*p) {
			continue
		}
		white, black := e.NameOf(p.Players[protocol.White]), e.NameOf(p.Players[protocol.Black])
		tx.Row(db.Into{db.Fixed(p.Game.ID[:]), &p.Game.Status, &p.Game.Result}, `SELECT id, status, result
			FROM cases JOIN games ON number = game JOIN devices w ON w.key = white_key JOIN devices b ON b.key = black_key
			WHERE ticket != 0 AND ticket = ? AND w.account = ? AND b.account = ? AND initial_ms = ? AND increment_ms = ? AND rated = ?
			AND (black_public OR EXISTS (SELECT 1 FROM records WHERE records.game = cases.game AND side = 1))
			ORDER BY status != 'final', game LIMIT 1`,
			p.Ticket, white, black, e.Time.Initial, e.Time.Increment, e.Rated && !view.IsGuest(white) && !view.IsGuest(black))
	}
}

// SaveEvent stores next, a changed clone of was, unless the stored event is no longer was.
// The write is short, since receipts wait for it.
func (l *Ledger) SaveEvent(was *Event, next *event.Event) (*Event, error) {
	saved := &Event{Event: next, Ended: was.Ended, revision: was.revision + 1}
	if next.Phase == event.Over && was.Ended == 0 {
		saved.Ended = Now()
	}
	return saved, l.file.Write(func(tx *db.Tx) {
		write := func(query string, args ...any) {
			if !tx.Exec(query, args...) {
				tx.Fail(ErrEventChanged)
			}
		}
		write(`UPDATE events SET phase = ?, round = ?, played_ms = ?, ended = ?, revision = ? WHERE number = ? AND revision = ?`,
			next.Phase, next.Round, next.Played, saved.Ended, saved.revision, was.Number, was.revision)
		for id, p := range next.Players {
			if id >= len(was.Players) || p != was.Players[id] { // with no such account, it has just been renamed
				write(`REPLACE INTO entrants SELECT ?, ?, name, ? FROM accounts WHERE name = ?`, was.Number, id, p.Status, p.Name)
			}
		}
		for i, p := range next.Pairings {
			if i >= len(was.Pairings) || p != was.Pairings[i] {
				write(`REPLACE INTO pairings VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
					was.Number, i, p.Round, p.Players[protocol.White], p.Players[protocol.Black], p.Ticket, p.Call, p.ByHand)
			}
		}
	})
}

// ChangeEvent is for the organiser, beside a server that changes the event too. change may be called again.
func (l *Ledger) ChangeEvent(number event.Number, change func(*event.Event) error) (*Event, error) {
	const attempts = 50
	for range attempts {
		was, err := l.Event(number)
		if err != nil {
			return nil, err
		}
		next := was.Clone()
		if err := change(next); err != nil {
			return nil, err
		}
		if saved, err := l.SaveEvent(was, next); !errors.Is(err, ErrEventChanged) {
			return saved, err
		}
	}
	return nil, ErrEventChanged
}
