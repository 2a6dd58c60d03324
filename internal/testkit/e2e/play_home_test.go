//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/ptytest"
)

// playHome is a user's folder, and the machine that their processes run on.
type playHome struct {
	testing.TB
	name, dir string
	run       func(string, ...string) *exec.Cmd
	network   []string
}

func newPlayHome(t testing.TB, name string) *playHome {
	return &playHome{t, name, t.TempDir(), exec.Command, []string{"--listen", "127.0.0.1:0", "--no-discovery"}}
}

// playHomeOn uses the default port and discovery, which can't leave the namespace.
func playHomeOn(t testing.TB, name string, host *netns.Host) *playHome {
	return &playHome{t, name, t.TempDir(), host.Command, nil}
}

// as shares the folder, and so the key, under another name.
func (h *playHome) as(name string) *playHome {
	other := *h
	other.name = name
	return &other
}

func (h *playHome) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *playHome) write(name, content string) string {
	path := filepath.Join(h.dir, name)
	h.must(os.WriteFile(path, []byte(content), 0o700))
	return path
}

func (h *playHome) arguments(args ...string) []string {
	return slices.Concat([]string{"--home", h.dir, "--name", h.name}, h.network, args)
}

func (h *playHome) command(args ...string) *exec.Cmd {
	return h.run(ptytest.Binary(h), h.arguments(args...)...)
}

func (h *playHome) output(stdin []byte, args ...string) []byte {
	h.Helper()
	cmd := h.command(args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), h.Output()
	output, err := cmd.Output()
	h.must(err)
	return output
}

// playVerdict is a line of `verify --json`.
type playVerdict struct {
	Game                       string `json:"game_id"`
	White, Black               string
	State, Result, Termination string
	Closed                     bool
	Moves                      []string
	WhiteMs                    int `json:"white_ms"`
	BlackMs                    int `json:"black_ms"`
	PauseLeft                  int `json:"pause_left_ms"`
	Rejected, Forks            []json.RawMessage
}

// verdicts verifies every game in the home, oldest first.
func (h *playHome) verdicts() (verdicts []playVerdict) {
	h.Helper()
	for line := range bytes.Lines(h.output(h.output(nil, "export", "--all", "--format", "report"), "verify", "--json", "-")) {
		var v playVerdict
		if h.must(json.Unmarshal(line, &v)); len(v.Rejected)+len(v.Forks) > 0 || v.State == "disputed" {
			h.Errorf("%s holds a game that honest players can't have made: %s", h.name, line)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// wantSameClosedGames returns the verdicts that two homes agree on.
func wantSameClosedGames(a, b *playHome, games int) []playVerdict {
	a.Helper()
	ours, theirs := a.verdicts(), b.verdicts()
	if len(ours) != games || !reflect.DeepEqual(ours, theirs) || slices.ContainsFunc(ours, func(v playVerdict) bool { return !v.Closed }) {
		a.Fatalf("want %d equal, closed games:\n%s: %+v\n%s: %+v", games, a.name, ours, b.name, theirs)
	}
	return ours
}

func wantWords(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q lacks %q", text, word)
		}
	}
}
