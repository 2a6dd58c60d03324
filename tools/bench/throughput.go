//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cores is taskset's list of that many of the cores that we may use.
func cores(count int) (list string, ok bool) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil || allowed.Count() < count {
		return "", false
	}
	var numbers []string
	for core := 0; len(numbers) < count; core++ {
		if allowed.IsSet(core) {
			numbers = append(numbers, fmt.Sprint(core))
		}
	}
	return strings.Join(numbers, ","), true
}

func (b *bench) verify() error {
	games := max(1, b.games/40)
	c, err := b.collection(games, usualPlies)
	if err != nil {
		return err
	}
	one, _ := cores(1)
	two, ok := cores(2)
	if !ok {
		b.skipped("`verify`", "3 to 10 times a plain verifier", "needs two cores")
		return nil
	}
	verify := func(cores, files string) probe {
		return b.timeCommand(append([]string{"taskset", "-c", cores}, b.pawnterm(c.home, "verify", files).Args...)...)
	}
	times, err := interleave(3, b.timeCommand("taskset", "-c", one, os.Args[0], "helper:plain", c.reports),
		verify(one, c.reports), verify(two, c.reports), verify(two, c.compacts))
	if err != nil {
		return err
	}
	perRecord := func(i int) float64 { return times[i].median().Seconds() * 1e6 / float64(games*recordsIn(usualPlies)) }
	for i, row := range []struct {
		what   string
		factor float64
	}{{"reports, one core", 3}, {"reports, two cores", 5}, {"compact games, two cores", 10}} {
		factor, against := perRecord(0)/perRecord(i+1), ""
		if i == 0 {
			against = fmt.Sprintf(" against %.1f", perRecord(0))
		}
		b.goal("`verify`, "+row.what, fmt.Sprintf("%.0f times a plain verifier", row.factor), factor >= row.factor,
			"%.1f times: %.1f µs a record%s", factor, perRecord(i+1), against)
	}
	return nil
}

func (b *bench) scale() error {
	small, err := b.collection(b.games/10, shortPlies)
	if err != nil {
		return err
	}
	large, err := b.collection(b.games, shortPlies)
	if err != nil {
		return err
	}
	for _, command := range []string{"import DIR", "games", "export --all", "verify DIR"} {
		var readings []reading
		for _, c := range []collection{small, large} {
			args := strings.Fields(command)
			if args[len(args)-1] == "DIR" {
				args[len(args)-1] = c.reports
			}
			r, err := b.meter(b.pawnterm(c.home, args...).Args...)
			if err != nil {
				return err
			}
			readings = append(readings, r)
		}
		b.judgeScaling(command, readings[0], readings[1])
	}
	return nil
}

// judgeScaling allows ten times the games 12 times the time and 1.5 times the memory.
func (b *bench) judgeScaling(command string, small, large reading) {
	const barDue = 1200 * time.Millisecond // a second, and the time to draw it
	bar := "no bar"
	if large.progress {
		bar = "bar shown"
	}
	met := large.Took <= 12*small.Took && large.Peak <= 1.5*small.Peak && (large.progress || large.Took < barDue)
	b.goal(fmt.Sprintf("`%s`, %d and %d games", command, b.games/10, b.games), "linear time, flat memory, a bar past a second", met,
		"%.2f s and %.2f s; %.0f MB and %.0f MB; %s", small.Took.Seconds(), large.Took.Seconds(), small.Peak, large.Peak, bar)
}
