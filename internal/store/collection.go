package store

import (
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// GivenUp is how a listing shows a game that is still pending after its
// profile's report_wait_days.
const GivenUp game.Status = "unfinished"

// pageSize is how many games a walk through the collection holds at once.
const pageSize = 256

// Listed is a game in the collection.
type Listed struct {
	Summary
	Added, Changed time.Time
	Played         [2]bool // by side: this store began the game, so Added is when it started
	Resumable      bool
	AwaitsUpload   bool // to the arbiter that the device has joined
	Imported       bool // a file added to it, or brought it

	stale bool   // the Summary is from before the game last grew, or from older rules
	due   []byte // the genesis, if the game may await upload
}

// StatusAt is Status, or GivenUp.
func (l Listed) StatusAt(now time.Time) game.Status {
	if l.Status == game.Pending && now.After(l.Changed.AddDate(0, 0, l.ReportWaitDays)) {
		return GivenUp
	}
	return l.Status
}

// PlayedHere reports whether this store began the game, on either side.
func (l Listed) PlayedHere() bool { return l.Played[protocol.White] || l.Played[protocol.Black] }

const (
	hasSeat      = `EXISTS (SELECT 1 FROM seats WHERE seats.game = number AND `
	selectListed = `SELECT ` + SummaryColumns + `, opening, added, changed, imported & 1, stale, ` +
		hasSeat + `side = 0), ` + hasSeat + `side = 1), ` + hasSeat + `NOT done AND NOT retired), 
		iif(` + hasSeat + awaitsUpload + `), genesis, NULL)
		FROM games JOIN progress ON game = number`
)

func (l *Listed) columns() db.Into {
	return append(l.Columns(), &l.Opening, db.UnixTime{Time: &l.Added}, db.UnixTime{Time: &l.Changed}, &l.Imported, &l.stale,
		&l.Played[protocol.White], &l.Played[protocol.Black], &l.Resumable, &l.due)
}

// Count is the number of games.
func (s *Store) Count() (count int, err error) {
	// No game is ever deleted, so the numbers have no gaps.
	_, err = s.file.ReadRow(db.Into{&count}, `SELECT coalesce(max(number), 0) FROM games`)
	return count, err
}

// Page lists up to limit games, newest first, after skipping some.
func (s *Store) Page(skip, limit int) ([]Listed, error) {
	return s.listed(selectListed+` WHERE number <= (SELECT max(number) FROM games) - ?2 ORDER BY number DESC LIMIT ?3`, skip, limit)
}

// Games walks through the collection, oldest first, after skipping some. It
// holds no lock between games.
func (s *Store) Games(skip int) iter.Seq2[Listed, error] {
	return func(yield func(Listed, error) bool) {
		for from := skip; ; from += pageSize {
			page, err := s.listed(selectListed+` WHERE number > ?2 ORDER BY number LIMIT ?3`, from, pageSize)
			if err != nil {
				yield(Listed{}, err)
				return
			}
			for _, listed := range page {
				if !yield(listed, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

// Find takes a game's id, a prefix of one, or "last" for the newest game.
func (s *Store) Find(name string) (Listed, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	matches, err := s.matching(name)
	switch {
	case err != nil:
		return Listed{}, err
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return Listed{}, fmt.Errorf("%q begins the ids of several games, such as %s and %s; give more digits", name, matches[0].Game, matches[1].Game)
	case name == "last":
		return Listed{}, fmt.Errorf("%w: none is stored yet; play one, or add one with `pawnterm import FILE`", ErrNoGame)
	case strings.ContainsAny(name, `./\`):
		return Listed{}, fmt.Errorf("%w: %.40q; if that is a file, add it with `pawnterm import FILE` first", ErrNoGame, name)
	}
	return Listed{}, fmt.Errorf("%w: %.40q; give \"last\", or the start of an id that `pawnterm games` lists", ErrNoGame, name)
}

func (s *Store) matching(name string) ([]Listed, error) {
	if name == "last" {
		return s.Page(0, 1)
	}
	missing := hex.EncodedLen(len(protocol.GameID{})) - len(name)
	if name == "" || missing < 0 || strings.Trim(name, "0123456789abcdef") != "" {
		return nil, nil
	}
	return s.listed(selectListed+` WHERE id BETWEEN unhex(?2) AND unhex(?3) LIMIT 2`,
		name+strings.Repeat("0", missing), name+strings.Repeat("f", missing))
}

// listed runs a selectListed, whose own arguments begin at ?2.
func (s *Store) listed(query string, args ...any) (games []Listed, err error) {
	e := s.enrolment()
	read := func(tx *db.Tx) {
		games = db.List(tx, (*Listed).columns, query, append([]any{e.Cert.KeyID}, args...)...)
	}
	if err = s.file.Read(read); err == nil && slices.ContainsFunc(games, func(l Listed) bool { return l.stale }) {
		if err = s.refresh(`stale`); err == nil {
			err = s.file.Read(read)
		}
	}
	for i := range games {
		games[i].AwaitsUpload = games[i].due != nil && playedUnder(e, games[i].due)
	}
	return games, err
}
