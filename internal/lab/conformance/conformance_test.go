package conformance

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pawnterm/internal/testkit/testenv"
)

func vectorDir(t *testing.T) string {
	dir := os.Getenv("PAWNSHAKE_VECTORS")
	testenv.Need(t, dir != "", "PAWNSHAKE_VECTORS, the folder of PawnTown's vectors")
	return dir
}

func TestEveryValueIsReproduced(t *testing.T) {
	sections, err := Check(os.DirFS(vectorDir(t)))
	if err != nil || len(sections) != 9 {
		t.Fatalf("%d sections, %v", len(sections), err)
	}
	for _, s := range sections {
		if !s.Pass || s.Values == 0 || len(s.Unknown) > 0 {
			t.Errorf("%+v", s)
		}
	}
}

// tampered gives a value another meaning and keeps it well formed.
func tampered(path, text string) string {
	switch {
	case strings.HasPrefix(path, "varint.invalid"), text == "":
		return "00"
	case strings.HasSuffix(path, ".fen"):
		return "7k/7p/8/8/8/8/8/K7 w - - 0 1"
	case strings.HasPrefix(path, "profile.") && strings.HasSuffix(path, "_ms"):
		return text + "0" // only the speed shows in the profile
	case path == "keys.now":
		return "4000000000" // it shows only in whether the certificate has expired
	}
	if other, found := map[string]string{"true": "false", "false": "true", "white": "black"}[text]; found {
		return other
	}
	if strings.HasSuffix(text, "0") {
		return strings.TrimSuffix(text, "0") + "1"
	}
	return text[:len(text)-1] + "0"
}

// fails tries the section that holds path first, as it is the likeliest to notice.
func fails(doc *document, sections []section, path string) bool {
	own := slices.IndexFunc(sections, func(s section) bool { return strings.HasPrefix(path, s.path) })
	return slices.ContainsFunc(append([]section{sections[own]}, sections...), func(s section) bool {
		doc.problems = nil
		s.check(value{doc: doc})
		return len(doc.problems) > 0
	})
}

func TestEveryChangedOrMissingValueFails(t *testing.T) {
	dir := os.DirFS(vectorDir(t))
	for _, file := range files {
		doc, err := load(dir, file.name)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range slices.Sorted(maps.Keys(doc.leaves)) {
			if isComment(path) {
				continue
			}
			text := doc.leaves[path]
			if doc.leaves[path] = tampered(path, text); !fails(doc, file.sections, path) {
				t.Errorf("%s passes as %s", path, doc.leaves[path])
			}
			if delete(doc.leaves, path); !fails(doc, file.sections, path) {
				t.Errorf("%s may be missing", path)
			}
			doc.leaves[path] = text
		}
		for path, length := range maps.Clone(doc.lengths) {
			if strings.HasPrefix(path, "order.canonical[") { // a pair, whose two values are tried above
				continue
			}
			if doc.lengths[path] = 0; !fails(doc, file.sections, path) {
				t.Errorf("%s may be empty", path)
			}
			doc.lengths[path] = length
		}
	}
}

func folderOf(core string) fstest.MapFS {
	return fstest.MapFS{"core.json": {Data: []byte(core)}, "movecode.json": {Data: []byte(core)}}
}

func TestEmptyVectorsPassNothing(t *testing.T) {
	sections, err := Check(folderOf("\ufeff{}\r\n"))
	if err != nil || len(sections) != 9 || slices.ContainsFunc(sections, func(s Section) bool { return s.Pass }) {
		t.Errorf("got %+v, %v", sections, err)
	}
}

func TestUnreadableFiles(t *testing.T) {
	for core, want := range map[string]string{
		"":                                  "bad JSON",
		"[]":                                "want a JSON object",
		`{"a":[[[[[[[[[[1]]]]]]]]]]}`:       "8 levels",
		strings.Repeat(" ", MaxFileBytes+1): "4 MiB",
	} {
		if _, err := Check(folderOf(core)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`{"varint":{"valid":[{"hex":"00","value":0}],"invalid":[""]},"positions":[{"fen":"7k/7p/8/8/8/8/8/K7 w - - 0 1","legal":[]}]}`)
	f.Add(`{"chain":{"records":[{"signer":0,"seq":1,"seen":1,"op":13},{"signer":1,"seq":1,"seen":1,"op":200},{"signer":2,"seq":1,"seen_b":9}]}}`)
	f.Fuzz(func(t *testing.T, core string) {
		sections, _ := Check(folderOf(core))
		for _, s := range sections {
			if s.Pass && s.Values == 0 {
				t.Errorf("%s passes with no values", s.Name)
			}
		}
	})
}
