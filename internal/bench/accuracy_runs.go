package bench

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// rerunner compiles, records and times the programs of Accuracy, in a temporary folder.
type rerunner struct {
	rules      AccuracyRules
	folder     string
	recordings int
}

// measureAll fills in the results of the rows. Neighbouring rows of one setup share their recordings.
func (r *rerunner) measureAll(ctx context.Context, files fs.FS, rows []Rerun) error {
	programs, _ := fs.Sub(files, programsFolder) // The name is valid.
	if err := os.CopyFS(r.folder, programs); err != nil {
		return err
	}

	for rest := rows; len(rest) > 0; {
		group := leadingGroup(rest)
		if err := r.measureProgram(ctx, group); err != nil {
			return fmt.Errorf("%s: %w", group[0].Name(), err)
		}
		if r.rules.Progress != nil {
			r.rules.Progress(len(group), int64(len(rows)))
		}
		rest = rest[len(group):]
	}
	return nil
}

func leadingGroup(rows []Rerun) []Rerun {
	for i, row := range rows {
		if row.Setup != rows[0].Setup {
			return rows[:i]
		}
	}
	return rows
}

// programRuns is what the repeats of one program gave.
type programRuns struct {
	recorded []*trace.Run
	before   []float64   // the seconds of the unchanged program
	after    [][]float64 // by row
}

func (r *rerunner) measureProgram(ctx context.Context, rows []Rerun) error {
	if err := rows[0].compile(ctx, r.folder, r.rules.Launcher); err != nil {
		return err
	}

	// All runs take turns, so that a change in the machine's speed meets them alike.
	runs := &programRuns{after: make([][]float64, len(rows))}
	for round := range max(r.rules.Repeats, rows[0].MeanOf) {
		if round < r.rules.Repeats {
			recorded, err := r.record(ctx, rows[0].Setup)
			if err != nil {
				return err
			}
			runs.recorded = append(runs.recorded, recorded)
		}
		if err := r.runEachOnce(ctx, rows, runs); err != nil {
			return err
		}
	}
	return runs.fillIn(rows)
}

func (r *rerunner) runEachOnce(ctx context.Context, rows []Rerun, runs *programRuns) error {
	for i, row := range rows {
		seconds, err := r.timeOf(ctx, row.changedSetup(), row.Faster)
		if err != nil {
			return err
		}
		runs.after[i] = append(runs.after[i], seconds)
	}

	seconds, err := r.timeOf(ctx, rows[0].Setup, "")
	runs.before = append(runs.before, seconds)
	return err
}

func (r *rerunner) record(ctx context.Context, setup Setup) (*trace.Run, error) {
	r.recordings++
	folder := filepath.Join(r.folder, fmt.Sprint("trace", r.recordings))
	var complaints bytes.Buffer
	status, err := record.Run(ctx, record.Options{
		Command:     setup.command(r.folder, r.rules.Launcher),
		Folder:      folder,
		Cache:       r.folder,
		Functions:   record.HooksOrSamples,
		CallPaths:   true,
		Environment: setup.environment(""),
		Stderr:      &complaints,
	})
	if err != nil {
		return nil, err
	}
	if status != 0 {
		return nil, fmt.Errorf("exit status %d: %s", status, &complaints)
	}

	if _, err := record.Finish(folder, nil); err != nil {
		return nil, err
	}
	return trace.Read(ctx, folder, trace.Options{})
}

// timeOf runs a program without the recorder, and returns the seconds that it prints.
func (r *rerunner) timeOf(ctx context.Context, setup Setup, faster string) (float64, error) {
	command := setup.command(r.folder, r.rules.Launcher)
	run := exec.CommandContext(ctx, command[0], command[1:]...)
	run.Env = append(os.Environ(), setup.environment(faster)...)
	output, err := run.Output()
	if err != nil {
		return 0, err
	}
	return units.ParseNumber(string(output))
}

// fillIn predicts from the recording of median length, and compares that with the typical times.
func (runs *programRuns) fillIn(rows []Rerun) error {
	slices.SortFunc(runs.recorded, func(a, b *trace.Run) int { return cmp.Compare(a.Measured, b.Measured) })
	typical := runs.recorded[len(runs.recorded)/2]
	unmatched := 0
	for _, run := range runs.recorded {
		unmatched += run.Messages.Unmatched
	}

	for i := range rows {
		row := &rows[i]
		prediction, err := predict(typical, *row)
		if err != nil {
			return err
		}
		row.Unmatched = unmatched
		row.Before = row.typicalOf(runs.before)
		row.After = row.typicalOf(runs.after[i])
		row.Predicted = prediction.Gain()
		row.Measured = 1 - row.After/row.Before
		row.IsOrderSensitive = warning.Has(prediction.Warnings, warning.OrderSensitive)
	}
	return nil
}

// typicalOf returns the median, which a disturbed run does not move. Runs that differ by chance fall into groups, between
// which a median jumps, so they get their mean.
func (s Setup) typicalOf(times []float64) float64 {
	if s.MeanOf == 0 {
		return numeric.UpperMedian(times)
	}
	return numeric.Mean(times)
}

// predict reads the row's Faster as a list such as "solve=0.3,mesh=0.5".
func predict(run *trace.Run, row Rerun) (*advisor.Prediction, error) {
	scenario := advisor.Scenario{Threads: row.NewThreads}
	for item := range strings.FieldsFuncSeq(row.Faster, func(r rune) bool { return r == ',' }) {
		name, text, _ := strings.Cut(item, "=")
		share, err := units.ParseShare(text)
		if err != nil {
			return nil, err
		}
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: name, Share: share})
	}

	if row.NewRanks > 0 {
		// Only the recording tells how many of the ranks are workers.
		probe, err := advisor.WhatIf(run, advisor.Scenario{Workers: row.NewRanks})
		if err != nil {
			return nil, err
		}
		scenario.Workers = len(hidden.Of(probe).Resized.Changes[0].Workers) + row.NewRanks - row.Ranks
	}
	return advisor.WhatIf(run, scenario)
}
