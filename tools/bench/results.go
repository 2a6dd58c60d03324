//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// results are the rows of the tables.
type results struct{ goals, parts, others [][]string }

func (r *results) goal(what, goal string, met bool, format string, figures ...any) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
	}
	r.goals = append(r.goals, []string{what, goal, fmt.Sprintf(format, figures...), verdict})
}

func (r *results) skipped(what, goal, why string) {
	r.goals = append(r.goals, []string{what, goal, why, "not measured"})
}

func (r *results) other(what string, times durations) {
	r.others = append(r.others, []string{what, ms(times.median())})
}

func (b *bench) tables() string {
	w := new(strings.Builder)
	network := "network namespaces joined by veth"
	if b.lan == nil {
		network = "loopback"
	}
	fmt.Fprintf(w, "%s, %d cores, %s, %s.\n", processor(), runtime.NumCPU(), runtime.Version(), network)
	printTable(w, []string{"What", "Goal", "Measured", ""}, b.goals)
	printTable(w, []string{"Step of a move", "Median"}, b.parts)
	printTable(w, []string{"Command or screen", "Median"}, b.others)
	return w.String()
}

func update(page, tables string) error {
	const begin, end = "<!-- begin bench -->\n", "<!-- end bench -->\n"
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", page, begin, end)
	}
	return os.WriteFile(page, []byte(before+begin+tables+"\n"+end+after), 0o644)
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		return string(name[1])
	}
	return runtime.GOARCH
}

func printTable(w io.Writer, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(w, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
	}
}

type durations []time.Duration

// percentile is by nearest rank.
func (d durations) percentile(percent float64) time.Duration {
	return slices.Sorted(slices.Values(d))[int(math.Ceil(percent*float64(len(d))/100))-1]
}

func (d durations) median() time.Duration { return d.percentile(50) }

func ms(d time.Duration) string {
	decimals := 2
	if d >= 10*time.Millisecond {
		decimals = 1
	}
	return fmt.Sprintf("%.*f ms", decimals, d.Seconds()*1000)
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

// probe makes one measurement.
type probe func() (time.Duration, error)

// interleave takes the probes in turn, so that a busy moment of the machine falls on all alike.
func interleave(rounds int, probes ...probe) ([]durations, error) {
	times := make([]durations, len(probes))
	for range rounds {
		for i, measure := range probes {
			took, err := measure()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	return times, nil
}
