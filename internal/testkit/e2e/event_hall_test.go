//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// eventHall is an arbiter, its organiser, and the running programs of its members by name.
type eventHall struct {
	*hallArbiter
	homes   map[string]*playHome
	players map[string]*playProcess
}

func newEventHall(t *testing.T, names ...string) *eventHall {
	h := &eventHall{hallServe(hallLocal(t)), map[string]*playHome{}, map[string]*playProcess{}}
	for _, name := range names {
		h.homes[name] = newPlayHome(t, name)
		_, err := h.homes[name].command("join", h.process.Identity.Address).Output()
		h.must(err)
	}
	return h
}

func (h *eventHall) organise(args ...string) string {
	h.Helper()
	return string(h.output(append([]string{"arbiter", "event"}, args...)...))
}

// enter returns once the arbiter has answered them all.
func (h *eventHall) enter(flags []string, names ...string) {
	h.Helper()
	for _, name := range names {
		h.players[name] = h.homes[name].play(append([]string{"--event"}, flags...)...)
	}
	for _, name := range names {
		h.players[name].await("standing")
	}
}

func (h *eventHall) restart() {
	h.process.Kill()
	h.start()
}

func (p *playProcess) awaitPairing(round int, state string) *playEvent {
	p.Helper()
	return p.awaitMatch(fmt.Sprintf("round %d as %s", round, state), func(e *playEvent) bool {
		return e.Event == "pairing" && e.State == state && strings.Contains(e.Line, fmt.Sprintf(`"round":%d,`, round))
	})
}

type eventPairing struct {
	Round                       int
	White, Black, Result, State string
	Game                        string `json:"game_id"`
}

type eventStanding struct {
	Name, Status     string
	Rank, Games      int
	Points, Buchholz float64
}

func eventLines[T any](h *eventHall, args ...string) (lines []T) {
	h.Helper()
	for text := range bytes.Lines(h.output(append(args, "--json")...)) {
		var line T
		h.must(json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	return lines
}

func (h *eventHall) pairings() []eventPairing {
	return eventLines[eventPairing](h, "arbiter", "event", "pairings")
}

func (h *eventHall) standings() []eventStanding {
	return eventLines[eventStanding](h, "arbiter", "event", "standings")
}

func (h *eventHall) standingOf(name string) eventStanding {
	all := h.standings()
	return all[slices.IndexFunc(all, func(s eventStanding) bool { return s.Name == name })]
}

// audit computes the standings from the exported reports, as `verify` judges them, and from the byes and forfeits.
func (h *eventHall) audit(name string) {
	h.Helper()
	dir := filepath.Join(h.TempDir(), "export")
	h.organise("export", dir)
	reports, err := filepath.Glob(filepath.Join(dir, "*.report.json"))
	h.must(err)
	trust := fmt.Sprintf("%d:%x", h.process.Identity.KeyID, h.process.Identity.Key[:])
	signed := eventLines[eventPairing](h, append([]string{"verify", "--trust", trust}, reports...)...)
	points, games := map[string]float64{}, map[string]int{}
	score := func(p eventPairing) {
		worth := map[string][2]float64{"1-0": {1, 0}, "0-1": {0, 1}, "1/2-1/2": {0.5, 0.5}}[p.Result]
		points[p.White] += worth[0]
		points[p.Black] += worth[1]
	}
	for _, p := range signed {
		if score(p); p.State != "final" {
			h.Errorf("%+v has no result", p)
		}
		games[p.White]++
		games[p.Black]++
	}
	pairings := h.pairings()
	for _, p := range pairings {
		if p.State == "bye" || p.State == "forfeit" {
			score(p)
		} else if p.State != "played" {
			h.Errorf("%+v is not settled", p)
		}
	}
	standings := h.standings()
	for i, s := range standings {
		if s.Points != points[s.Name] || s.Games != games[s.Name] || i > 0 && s.Points > standings[i-1].Points {
			h.Errorf("%+v: the reports give %v points in %d games", s, points[s.Name], games[s.Name])
		}
	}
	pgn, err := os.ReadFile(filepath.Join(dir, "games.pgn"))
	h.must(err)
	if tagged := bytes.Count(pgn, []byte(`[Event "`+name+`"]`)); tagged != len(signed) || bytes.Contains(pgn, []byte(`[Round "-"]`)) {
		h.Errorf("the PGN has %d of the event's %d games, or one with no round", tagged, len(signed))
	}
	h.Logf("%s: %d players, %d pairings, %d signed games", name, len(standings), len(pairings), len(signed))
}
