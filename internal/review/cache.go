package review

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

const (
	maxEngineName = 120
	// maxCached is how many reviews are kept. The oldest go first.
	maxCached = 2000
)

type savedReview struct {
	Engine string
	Scores []engine.Score
	Lines  []string
	Sound  []bool // false where the search was shallow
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

// load leaves out the positions whose search was shallow, so that they get another.
func (c cache) load(positions []*board.Position) Review {
	r := Of(positions)
	var saved savedReview
	file, err := os.ReadFile(c.path(positions))
	if err != nil || json.Unmarshal(file, &saved) != nil || len(saved.Scores) != len(positions) || len(saved.Lines) != len(positions) || len(saved.Sound) != len(positions) {
		return r
	}
	r.Engine = protocol.Printable(saved.Engine, maxEngineName)
	for i, p := range positions {
		if saved.Sound[i] {
			r.Analyses[i] = &engine.Analysis{Score: saved.Scores[i], Line: engine.ParseLine(strings.Fields(saved.Lines[i]), p)}
		}
	}
	return r
}

func (c cache) save(r Review) {
	saved := savedReview{Engine: r.Engine}
	for _, a := range r.Analyses {
		saved.Scores, saved.Lines = append(saved.Scores, a.Score), append(saved.Lines, strings.Trim(fmt.Sprint(a.Line), "[]"))
		saved.Sound = append(saved.Sound, !a.Shallow)
	}
	if file, err := json.Marshal(saved); err == nil && os.MkdirAll(c.folder, 0o700) == nil {
		_ = os.WriteFile(c.path(r.Positions), file, 0o600)
		c.prune()
	}
}

func (c cache) prune() {
	entries, _ := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(info.Name()) == ".json" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, old := range files[:max(0, len(files)-maxCached)] {
		_ = os.Remove(filepath.Join(c.folder, old.Name()))
	}
}
