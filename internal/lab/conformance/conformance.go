// Package conformance checks pawnterm against a folder of PawnTown's vectors. It
// rebuilds each value from the seeds and inputs with the code that games use.
package conformance

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// MaxFileBytes bounds a file of vectors. PawnTown's take 20 KB.
const MaxFileBytes = 4 << 20

// Section is the outcome for one part of the vectors.
type Section struct {
	Name     string    `json:"section"`
	Pass     bool      `json:"pass"`
	Values   int       `json:"values"` // read as an input or compared
	Problems []Problem `json:"problems"`
	Unknown  []string  `json:"unknown"` // the paths of values that no check knows
}

// Problem is a value that is missing, unreadable or not what pawnterm computes.
type Problem struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

type section struct {
	name, path string
	check      func(root value)
}

var files = []struct {
	name     string
	sections []section
}{
	{"core.json", []section{
		{"keys", "keys", checkKeys},
		{"varint", "varint", checkVarints},
		{"cert", "cert", checkCert},
		{"profile", "profile", checkProfile},
		{"genesis", "genesis", checkGenesis},
		{"chain", "chain", checkChain},
		{"order", "order", checkOrder},
		{"receipt", "receipt", checkReceipt},
	}},
	{"movecode.json", []section{{"movecode", "positions", checkMoveCodes}}},
}

// Check runs every section. An error means that a file could not be read.
func Check(dir fs.FS) ([]Section, error) {
	var outcomes []Section
	for _, file := range files {
		doc, err := load(dir, file.name)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, doc.run(file.sections)...)
	}
	return outcomes, nil
}

func load(dir fs.FS, name string) (*document, error) {
	file, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, MaxFileBytes>>20)
	}
	doc, err := parseDocument(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}

func (d *document) run(sections []section) []Section {
	outcomes := make([]Section, len(sections))
	for i, s := range sections {
		d.problems = []Problem{}
		s.check(value{doc: d})
		outcomes[i] = Section{Name: s.name, Pass: len(d.problems) == 0, Problems: d.problems, Unknown: []string{}}
	}
	for _, path := range slices.Sorted(maps.Keys(d.leaves)) {
		top, _, _ := strings.Cut(strings.ReplaceAll(path, "[", "."), ".")
		// What is in no known section is listed with the file's first.
		outcome := &outcomes[max(0, slices.IndexFunc(sections, func(s section) bool { return s.path == top }))]
		switch {
		case d.used[path]:
			outcome.Values++
		case !isComment(path):
			outcome.Unknown = append(outcome.Unknown, path)
		}
	}
	return outcomes
}

func isComment(path string) bool { return path == "about" || strings.HasSuffix(path, "].name") }
