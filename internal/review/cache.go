package review

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pawnterm/internal/engine"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// cache is a folder with a file for each review, named by its moves and its engine. A file that
// can't be written or read only costs the time to review again, so neither is an error.
type cache struct {
	folder string
	setup  engine.Setup
}

const maxEngineName = 120

type savedReview struct {
	Engine string
	Scores []engine.Score
	Lines  []string
}

func (c cache) path(positions []*board.Position) string {
	hash := sha256.New()
	fmt.Fprintln(hash, c.setup.Command, c.setup.Options, positions[0].FEN())
	for _, p := range positions {
		m, _ := p.LastMove()
		fmt.Fprintln(hash, m)
	}
	return filepath.Join(c.folder, fmt.Sprintf("%x.json", hash.Sum(nil)[:16]))
}

func (c cache) load(positions []*board.Position) (Review, bool) {
	var saved savedReview
	if c.folder == "" {
		return Review{}, false
	}
	file, err := os.ReadFile(c.path(positions))
	if err != nil || json.Unmarshal(file, &saved) != nil || len(saved.Scores) != len(positions) || len(saved.Lines) != len(positions) {
		return Review{}, false
	}
	r := Of(positions)
	r.Engine = protocol.Printable(saved.Engine, maxEngineName)
	for i, p := range positions {
		r.Analyses[i] = &engine.Analysis{Score: saved.Scores[i], Line: engine.ParseLine(strings.Fields(saved.Lines[i]), p)}
	}
	return r, true
}

func (c cache) save(r Review) {
	saved := savedReview{Engine: r.Engine}
	for _, a := range r.Analyses {
		saved.Scores, saved.Lines = append(saved.Scores, a.Score), append(saved.Lines, strings.Trim(fmt.Sprint(a.Line), "[]"))
	}
	if file, err := json.Marshal(saved); c.folder != "" && err == nil && os.MkdirAll(c.folder, 0o700) == nil {
		_ = os.WriteFile(c.path(r.Positions), file, 0o600)
	}
}
