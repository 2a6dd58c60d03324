package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pawnterm/internal/lab/drill"
	"pawnterm/protocol"
)

type gradedDrill struct {
	drill.Result
	drill drill.Drill
	took  time.Duration
}

// drillRun prints results as they come, and keeps them.
type drillRun struct {
	*drillFlags
	app    *app
	table  drillTable
	graded []gradedDrill
}

func (a *app) runDrills(cmd *cobra.Command, f *drillFlags, names []string) error {
	drills, err := findDrills(names)
	if err != nil {
		return err
	}
	if f.report != "" {
		if err := os.MkdirAll(f.report, 0o777); err != nil {
			return badInput(fmt.Errorf("--report: %w", err))
		}
	}
	// This finds a bad path now, and leaves no older results standing if the run is killed.
	if err := saveJUnit(f.junit, nil, errors.New("the drills did not finish")); err != nil {
		return badInput(err)
	}
	run := &drillRun{drillFlags: f, app: a, table: drillTable{stories: f.verbose || len(names) > 0 && !f.live()}}
	var stopped error
	if f.live() {
		ctx, stop := untilSignal(cmd)
		defer stop()
		var peer *drill.Sparring
		if peer, stopped = a.sparWith(ctx, f); stopped == nil {
			stopped = run.grade(peer, drills)
		}
	} else {
		stopped = run.playAll(drills, func(d drill.Drill) (drill.Result, error) { return d.Start(f.seed).Finish(), nil })
	}
	if !a.json && len(run.graded) > 0 {
		_, err = styled(a.stdout).WriteString(run.table.footer(run.graded))
	}
	if err = cmp.Or(stopped, saveJUnit(f.junit, run.graded, stopped), err); err == nil && scoreOf(run.graded).failed > 0 {
		return exitWith(exitFailed)
	}
	return err
}

// grade puts the control game ahead of the drills.
func (r *drillRun) grade(peer *drill.Sparring, drills []drill.Drill) error {
	control := drill.Control()
	others := slices.DeleteFunc(slices.Clone(drills), func(d drill.Drill) bool { return d.Name == control.Name })
	if slices.ContainsFunc(drills, func(d drill.Drill) bool { return peer.WhyNot(d) == "" }) {
		err := r.playAll([]drill.Drill{control}, peer.Run)
		if result := r.graded[0]; !result.Pass && !result.Skipped {
			return withHint(fmt.Errorf("the control game failed: %s", protocol.Printable(result.Observed, maxLineCells)),
				"The peer must first accept and close a plain game; docs/protocol.md has the steps.")
		}
		if err != nil {
			return err
		}
	}
	before := len(r.graded)
	if err := r.playAll(others, peer.Run); err != nil {
		return err
	}
	if len(others) == len(drills) && scoreOf(r.graded[before:]).skipped == len(others) {
		return errors.New("no drill could be graded")
	}
	return nil
}

func (r *drillRun) playAll(drills []drill.Drill, play func(drill.Drill) (drill.Result, error)) error {
	for _, d := range drills {
		began := time.Now()
		result, stopped := play(d)
		graded := gradedDrill{result, d, time.Since(began)}
		r.graded = append(r.graded, graded)
		if err := cmp.Or(printResult(r.app, r.table.row(graded), result), saveDrill(r.report, result)); err != nil {
			return err
		}
		if errors.Is(stopped, context.Canceled) {
			return errors.New("the drills were interrupted")
		}
		if stopped != nil {
			return withHint(fmt.Errorf("the drills stopped at %s: %w", d.Name, stopped),
				"The peer must accept one challenge after another, as `pawnterm play --accept --games 999 --engine builtin` does.")
		}
	}
	return nil
}
