package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pawnterm/internal/store/db"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Filter picks games, whatever the letter case. An empty field picks all.
type Filter struct {
	// Opponent is a name or, if no opponent has that name, part of one. In a
	// game that was not played here, either player is an opponent.
	Opponent string
	// Result is one of Results. Won and lost are from this device's side.
	Result string
	// Opening is part of an opening's name or ECO code.
	Opening string
	// Text is a search as typed. Each word must be a result, or part of an opponent or an opening.
	Text string
}

// Results lists what Filter.Result takes, for a message.
const Results = "won, lost, draw, 1-0, 0-1, canceled, disputed or unfinished"

// ErrNoSuchResult is for a Filter.Result that is not among Results.
var ErrNoSuchResult = errors.New("write " + Results)

// searched is as much of a game as a Filter reads.
type searched struct {
	number  db.GameNumber
	names   [2]string
	played  [2]bool
	status  game.Status
	result  protocol.Result
	opening string
}

func (g *searched) columns() db.Into {
	return db.Into{&g.number, &g.names[protocol.White], &g.names[protocol.Black], &g.played[protocol.White], &g.played[protocol.Black], &g.status, &g.result, &g.opening}
}

func fold(text string) string { return protocol.FoldName(text) }

func (g *searched) hasOpponent(text string, matches func(name, text string) bool) bool {
	for side, name := range g.names {
		if (!g.played[side] || g.played[1-side]) && matches(fold(name), text) {
			return true
		}
	}
	return false
}

func (g *searched) hasResult(word string) (has, isResult bool) {
	wins := [2]bool{g.result == protocol.WhiteWins, g.result == protocol.BlackWins}
	switch word {
	case "won", "win", "wins":
		return wins[0] && g.played[0] || wins[1] && g.played[1], true
	case "lost", "loss", "losses":
		return wins[0] && g.played[1] || wins[1] && g.played[0], true
	case "draw", "draws", "drawn", "1/2-1/2":
		return g.result == protocol.Draw, true
	case "1-0", "0-1":
		return word == g.result.String(), true
	case "canceled", "cancelled":
		return g.status == game.Canceled, true
	case "disputed":
		return g.status == game.Disputed, true
	case "unfinished", "pending":
		return g.status == game.Pending, true
	}
	return false, false
}

// hasWord reads a result as nothing else: "win" must not find the Winawer Variation.
func (g *searched) hasWord(word string) bool {
	if has, isResult := g.hasResult(word); isResult {
		return has || g.hasOpponent(word, equal)
	}
	return g.hasOpponent(word, contains) || contains(fold(g.opening), word)
}

func equal(a, b string) bool { return a == b }

func contains(text, part string) bool {
	return strings.Contains(protocol.WithoutAccents(text), protocol.WithoutAccents(part))
}

// Search lists up to limit of the games that f picks, newest first, after skipping
// some. It also says how many f picks in all.
func (s *Store) Search(f Filter, skip, limit int) (page []Listed, total int, err error) {
	f = Filter{fold(f.Opponent), fold(f.Result), fold(f.Opening), fold(f.Text)}
	if _, isResult := new(searched).hasResult(f.Result); f.Result != "" && !isResult {
		return nil, 0, fmt.Errorf("%.40q is not a result; %w", f.Result, ErrNoSuchResult)
	}
	outdated := `stale`
	if f.Opening+f.Text != "" {
		outdated += ` OR opening = '' AND plies > 0`
	}
	if err := s.refresh(outdated); err != nil {
		return nil, 0, err
	}
	games, err := db.ReadList(s.file, (*searched).columns, `SELECT progress.game, white, black, w.side NOTNULL, b.side NOTNULL, status, result, opening FROM progress
		LEFT JOIN seats w ON w.game = progress.game AND w.side = 0 LEFT JOIN seats b ON b.game = progress.game AND b.side = 1 ORDER BY progress.game DESC`)
	if err != nil {
		return nil, 0, err
	}
	numbers := f.pick(games)
	from := min(skip, len(numbers))
	wanted, _ := json.Marshal(numbers[from:][:min(limit, len(numbers)-from)]) // numbers can't fail
	page, err = s.listed(selectListed+` WHERE number IN (SELECT value FROM json_each(?2)) ORDER BY number DESC`, string(wanted))
	return page, len(numbers), err
}

func (f Filter) pick(games []searched) (numbers []db.GameNumber) {
	named, words := contains, strings.Fields(f.Text)
	if f.Opponent != "" && slices.ContainsFunc(games, func(g searched) bool { return g.hasOpponent(f.Opponent, equal) }) {
		named = equal
	}
	for _, g := range games {
		if has, isResult := g.hasResult(f.Result); isResult && !has {
			continue
		}
		if g.hasOpponent(f.Opponent, named) && (f.Opening == "" || contains(fold(g.opening), f.Opening)) &&
			!slices.ContainsFunc(words, func(word string) bool { return !g.hasWord(word) }) {
			numbers = append(numbers, g.number)
		}
	}
	return numbers
}
