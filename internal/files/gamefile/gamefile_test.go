package gamefile_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"pawnterm/internal/files/gamefile"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

// results is each item's result, or its error.
func results(in *gamefile.Inputs) (all []string) {
	for item := range in.Items() {
		if g, err := item.Replay(nil); err != nil {
			all = append(all, err.Error())
		} else {
			all = append(all, g.Verdict().Result)
		}
	}
	return all
}

func fromStdin(r io.Reader) *gamefile.Inputs { return gamefile.Find([]string{gamefile.Stdin}, r) }

func wantResults(t *testing.T, name string, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestStreams(t *testing.T) {
	won, lost := gametest.Played(gametest.Config{}, "e4"), gametest.Played(gametest.Config{})
	a, b, compact := string(won.Report().JSON()), string(lost.Report().JSON()), string(won.Compact())
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, []byte(a), "", "  "); err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "\r\n" + b)
	for name, c := range map[string]struct {
		file string
		want []string
	}{
		"lines":            {a + "\n\n" + b + "\n", []string{"1-0", "0-1"}},
		"pretty":           {strings.ReplaceAll(pretty.String(), "\n", "\r\n") + pretty.String(), []string{"1-0", "1-0"}},
		"byte order marks": {"\ufeff" + a + "\ufeff" + b, []string{"1-0", "0-1"}},
		"UTF-16":           {utf16, []string{"1-0", "0-1"}},
		"braces in a note": {`{"note":{"a":"}\"{\\"},` + a[1:] + b, []string{"1-0", "0-1"}},
		"both forms":       {compact + compact + b + "\n" + compact, []string{"1-0", "1-0", "0-1", "1-0"}},
		"a line cut short": {a[:500] + "\n" + b, []string{"stdin: not a report", "0-1"}},
		"compact cut":      {compact + compact[:300], []string{"1-0", "stdin, game 2: the compact game is cut short"}},
		"a newer compact":  {"PTGAME02\x00", []string{"newer pawnterm"}},
		"a huge compact":   {"PTGAME01\xff\xff\xff\xff\x0f", []string{"over the limit"}},
		"empty":            {" \n", []string{"it is empty"}},
		"PGN":              {"[Event \"?\"]\n\n1. e4 *\n", []string{"neither a report"}},
	} {
		wantResults(t, name, results(fromStdin(strings.NewReader(c.file))), c.want...)
		wantResults(t, name+", byte by byte", results(fromStdin(iotest.OneByteReader(strings.NewReader(c.file)))), c.want...)
	}
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	clear(p)
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessReportIsRefused(t *testing.T) {
	var rest endless
	wantResults(t, "endless", results(fromStdin(io.MultiReader(strings.NewReader(`{"genesis":"`), &rest))), "over the limit")
	if rest.read > protocol.MaxReportBytes+1<<20 {
		t.Errorf("read %d bytes", rest.read)
	}
}

func TestFolders(t *testing.T) {
	folder := t.TempDir()
	report := gametest.Played(gametest.Config{}).Report().JSON()
	for name, content := range map[string][]byte{"b": report, "a": []byte("x"), ".DS_Store": nil} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	empty := filepath.Join(folder, "empty")
	if err := os.Mkdir(empty, 0o700); err != nil {
		t.Fatal(err)
	}
	in := gamefile.Find([]string{folder, filepath.Join(folder, "missing"), empty}, nil)
	wantResults(t, "folder", results(in), "a: this is neither", "0-1", "missing: ", "empty: the folder has no files")
	if in.Size != int64(len(report)+1) {
		t.Errorf("size %d", in.Size)
	}
}

func TestMapKeepsTheOrderAndReadsOnlyALittleAhead(t *testing.T) {
	var read atomic.Int64
	naturals := func(yield func(int64) bool) {
		for yield(read.Add(1)) {
		}
	}
	want := int64(0)
	for got := range gamefile.Map(naturals, func(n int64) int64 { return -n }) {
		if want--; got != want || read.Load() > 5000-want {
			t.Fatalf("got %d, want %d, with %d read", got, want, read.Load())
		}
		if want == -10_000 {
			break
		}
	}
}

func FuzzItems(f *testing.F) {
	g := gametest.Played(gametest.Config{}, "e4")
	f.Add(slices.Concat(g.Compact(), []byte("\n{\"a\":\"\\\"\"}"), g.Report().JSON()))
	f.Fuzz(func(t *testing.T, file []byte) {
		whole := results(fromStdin(bytes.NewReader(file)))
		if piecemeal := results(fromStdin(iotest.OneByteReader(bytes.NewReader(file)))); len(whole) == 0 || !slices.Equal(whole, piecemeal) {
			t.Fatalf("at once %q, byte by byte %q", whole, piecemeal)
		}
	})
}
