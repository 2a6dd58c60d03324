package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"pawnterm/internal/lab/drill"
)

// saveDrill writes NAME.report.json and NAME.expected.json for each game, and
// the arbiter's key, as --trust takes it, to trust.txt.
func saveDrill(dir string, r drill.Result) (err error) {
	if dir == "" {
		return nil
	}
	save := func(name string, data []byte) { err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), data, 0o666)) }
	for i, g := range r.Games {
		name := r.Name
		if len(r.Games) > 1 {
			name = fmt.Sprintf("%s-%d", name, i+1)
		}
		var line bytes.Buffer
		verdict, unreadable := g.Verdict()
		err = cmp.Or(err, unreadable, writeJSONLine(&line, verdict))
		save(name+".report.json", append(g.Report.JSON(), '\n'))
		save(name+".expected.json", line.Bytes())
		for id, key := range g.Issuers {
			save("trust.txt", fmt.Appendf(nil, "%d:%x\n", id, key[:]))
		}
	}
	if err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return nil
}
