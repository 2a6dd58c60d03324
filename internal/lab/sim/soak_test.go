package sim

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pawnterm/protocol"
)

var (
	games = flag.Int("games", 300, "how many games TestHonestGames plays")
	from  = flag.Uint64("from", 1, "the first seed")
	only  = flag.String("only", "", "the one kind of fault that strikes")
	story = flag.Bool("story", false, "print all that happens; use with -games 1")
)

type tally struct{ games, asked, noResult int }

func (c *tally) add(trial Trial) {
	c.games++
	if trial.Asked {
		c.asked++
	}
	if trial.Outcome.Result == protocol.NoResult {
		c.noResult++
	}
}

func runTrials(first uint64, count int, options TrialOptions) <-chan Trial {
	trials, workers := make(chan Trial), runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < count; i += workers {
				trials <- RunTrial(first+uint64(i), options)
			}
		})
	}
	go func() {
		group.Wait()
		close(trials)
	}()
	return trials
}

func TestHonestGames(t *testing.T) {
	options := TrialOptions{Only: *only}
	if *story {
		options.Trace = os.Stdout
	}
	tallies, endings := map[string]*tally{}, map[string]int{}
	for trial := range runTrials(*from, *games, options) {
		if trial.Err != nil {
			t.Errorf("%v\n\treplay: go test ./internal/lab/sim -run TestHonestGames -from %d -games 1 -story", trial.Err, trial.Seed)
		}
		for _, row := range append([]string{"(all)", "(" + trial.Mode.String() + ")"}, trial.Faults...) {
			if tallies[row] == nil {
				tallies[row] = &tally{}
			}
			tallies[row].add(trial)
		}
		endings[trial.Outcome.Termination.String()]++
	}
	table := "\n| fault | games | asked | no result |\n|---|---|---|---|\n"
	for _, row := range slices.Sorted(maps.Keys(tallies)) {
		table += fmt.Sprintf("| %s | %d | %d | %d |\n", row, tallies[row].games, tallies[row].asked, tallies[row].noResult)
	}
	t.Log(table, endings)
}

func TestOneSeedGivesOneRun(t *testing.T) {
	for seed := range uint64(10) {
		var first, second strings.Builder
		RunTrial(seed, TrialOptions{Trace: &first})
		RunTrial(seed, TrialOptions{Trace: &second})
		if first.Len() == 0 || first.String() != second.String() {
			t.Fatalf("seed %d ran in two ways", seed)
		}
	}
}

func TestTheSimulatorCanFail(t *testing.T) {
	for name, c := range map[string]struct {
		sabotage func(*Host)
		want     string
	}{
		"sending before storing":    {func(h *Host) { h.Disk.Careless = true }, "fork"},
		"a ping overtakes a record": {func(h *Host) { h.Net.Overtaking = 100 * time.Millisecond }, "dispute"},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(200) {
				err := RunTrial(seed, TrialOptions{Sabotage: c.sabotage}).Err
				if err != nil && strings.Contains(err.Error(), c.want) && RunTrial(seed, TrialOptions{}).Err == nil {
					return
				}
			}
			t.Fatalf("no %s in 200 games", c.want)
		})
	}
}
