package game_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// A signedCase is a game with the verdict of another implementation.
type signedCase struct {
	Name     string
	Report   json.RawMessage
	Expected map[string]json.RawMessage
}

func loadCases(t testing.TB, archive string) (cases []signedCase) {
	t.Helper()
	file, err := os.Open("testdata/" + archive + ".jsonl.gz")
	check(t, err)
	defer file.Close()
	lines, err := gzip.NewReader(file)
	check(t, err)
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var c signedCase
		check(t, decoder.Decode(&c))
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatalf("%s has no cases", archive)
	}
	return cases
}

func (c signedCase) report(t testing.TB) protocol.Report {
	t.Helper()
	report, err := protocol.ParseReport(c.Report)
	check(t, err)
	return report
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func replay(t testing.TB, report protocol.Report, options game.Options) *game.Game {
	t.Helper()
	g, err := game.Replay(report, options)
	check(t, err)
	return g
}

func sameVerdict(t testing.TB, got, want game.Verdict) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("verdicts differ:\n got %+v\nwant %+v", got, want)
	}
}

// asExpectation puts a verdict's fields in the form that the cases use.
func asExpectation(t *testing.T, v game.Verdict) (fields map[string]json.RawMessage) {
	t.Helper()
	voids := [][2]json.RawMessage{}
	for _, void := range v.Void {
		signer, _ := json.Marshal(void.Signer)
		seq, _ := json.Marshal(void.Seq)
		voids = append(voids, [2]json.RawMessage{signer, seq})
	}
	data, err := json.Marshal(v)
	check(t, err)
	check(t, json.Unmarshal(data, &fields))
	fields["void"], _ = json.Marshal(voids)
	fields["rejected"], _ = json.Marshal(len(v.Rejected))
	return fields
}

func TestCasesOfAnotherImplementation(t *testing.T) {
	t.Parallel()
	for _, c := range append(loadCases(t, "named"), loadCases(t, "random")...) {
		got := asExpectation(t, replay(t, c.report(t), game.Options{}).Verdict())
		for field, raw := range c.Expected {
			if want, _ := json.Marshal(raw); string(got[field]) != string(want) {
				t.Errorf("%s: %s is %.200s, want %.200s", c.Name, field, got[field], want)
			}
		}
	}
}
