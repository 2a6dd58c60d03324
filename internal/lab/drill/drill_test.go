package drill

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEveryDrillPasses(t *testing.T) {
	t.Parallel()
	for _, d := range append(Catalog(), FairGame()) {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			// The command line's tests have seed 1.
			result := d.Start(*firstSeed + 1).Finish()
			if !result.Pass || len(result.Story) == 0 || len(result.Games) == 0 {
				t.Errorf("expected %q\nobserved %q\nin %d games: %v", result.Expected, result.Observed, len(result.Games), result.Story)
			}
			for _, g := range result.Games {
				if _, err := g.Verdict(); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestTheListHasPawnTownsAttacks(t *testing.T) {
	var theirs, residual int
	names := map[string]bool{}
	for _, d := range Catalog() {
		if !d.Ours {
			theirs++
		}
		if d.Residual {
			residual++
		}
		if names[d.Name] || slices.Contains([]string{d.Title, d.Trick, d.Why, d.Expected}, "") {
			t.Errorf("%s is there twice, or lacks a text", d.Name)
		}
		names[d.Name] = true
	}
	if theirs != 34 || residual != 3 {
		t.Errorf("%d attacks, %d of them residual", theirs, residual)
	}
}

func TestFind(t *testing.T) {
	for _, typed := range []string{"late-ack", " Late ACK\r\n", "LATE_ACK"} {
		if d, err := Find(typed); err != nil || d.Name != "late-ack" {
			t.Errorf("%q finds %q, %v", typed, d.Name, err)
		}
	}
	if _, err := Find("withheld"); err == nil || !strings.Contains(err.Error(), "withheld-link or withheld-ack") {
		t.Errorf("part of a name gives %v", err)
	}
}

func TestSteppingChangesNothing(t *testing.T) {
	d, _ := Find("resign-race")
	want := d.Start(7).Finish()
	for name, step := range map[string]func(*Run){"Advance": func(r *Run) { r.Advance(33) }, "Next": (*Run).Next} {
		run, sawBoth := d.Start(7), false
		for steps := 0; !run.Done(); steps++ {
			lines, before := len(run.Story()), run.Now()
			step(run)
			if len(run.Story()) > lines+1 || run.Now() < before || steps > 1000 {
				t.Fatalf("%s: step %d went from %d to %d ms, and from %d lines to %d", name, steps, before, run.Now(), lines, len(run.Story()))
			}
			honest, _ := run.Honest()
			rogue, _ := run.Rogue()
			sawBoth = sawBoth || honest.Table != nil && rogue != nil && rogue.Genesis.ID == honest.Table.Genesis.ID
		}
		if got := run.Finish(); !reflect.DeepEqual(got, want) || !sawBoth {
			t.Errorf("%s: both sides seen: %t\n got %v\nwant %v", name, sawBoth, got.Story, want.Story)
		}
	}
}

func TestARunCanBeClosedAtAnyPoint(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	d, _ := Find("stolen-device")
	for steps := range 4 {
		run := d.Start(1)
		for range steps {
			run.Next()
		}
		run.Close()
		if run.Finish().Pass {
			t.Errorf("closed after %d steps, it passes", steps)
		}
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
}
