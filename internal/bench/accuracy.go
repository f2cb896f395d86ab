package bench

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/scratch"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/trace"
)

//go:embed reruns
var reruns embed.FS

// AccuracyRules are the settings of an evaluation.
type AccuracyRules struct {
	// Folder has programs/NAME.c, and TRUTH.tsv with the columns program, ranks and faster. If it is empty, our own are taken.
	Folder   string
	Programs []string // or nil for all
	Launcher string
	Repeats  int
	Progress func(done int, total int64)
}

// Rerun is a prediction from a recording, beside the times that the program itself printed in runs without the recorder.
type Rerun struct {
	Program   string  `json:"program"`
	Ranks     int     `json:"ranks"`
	Faster    string  `json:"faster"`
	IsSampled bool    `json:"sampled"`
	Unmatched int     `json:"unmatched"`
	Before    float64 `json:"before"`
	After     float64 `json:"after"`
	Predicted float64 `json:"predicted_gain"`
	Measured  float64 `json:"measured_gain"`
}

// Accuracy compiles and records each program, and really runs it again for each row of the table.
func Accuracy(ctx context.Context, rules AccuracyRules) (rows []Rerun, err error) {
	files, table := os.DirFS(rules.Folder), "TRUTH.tsv"
	if rules.Folder == "" {
		files, _ = fs.Sub(reruns, "reruns")
		table = "cases.tsv"
	}
	if rows, err = readReruns(files, table, rules.Programs); err != nil {
		return nil, err
	}
	r := &rerunner{AccuracyRules: rules, ctx: ctx}
	if r.compiler, err = record.FindCompiler("", rules.Launcher); err != nil {
		return nil, err
	}
	create := func() (string, error) { return os.MkdirTemp("", "pathtune") }
	fill := func(folder string) error {
		r.scratch = folder
		return r.tryAll(files, rows)
	}
	if err := scratch.With(create, fill, nil); err != nil {
		return nil, err
	}
	return rows, nil
}

// WouldChangeReruns reports whether writing a file at output would change what Accuracy reads in a folder.
func WouldChangeReruns(output, folder string) bool {
	return paths.Same(output, filepath.Join(folder, "TRUTH.tsv")) || paths.Within(output, filepath.Join(folder, "programs"))
}

func (r *rerunner) tryAll(files fs.FS, rows []Rerun) error {
	programs, _ := fs.Sub(files, "programs")
	if err := os.CopyFS(r.scratch, programs); err != nil {
		return err
	}
	for first, last := 0, 0; first < len(rows); first = last {
		for last < len(rows) && rows[last].Program == rows[first].Program && rows[last].Ranks == rows[first].Ranks {
			last++
		}
		if err := r.try(rows[first:last]); err != nil {
			return fmt.Errorf("%s: %w", rows[first].Program, err)
		}
		if r.Progress != nil {
			r.Progress(last-first, int64(len(rows)))
		}
	}
	return nil
}

func readReruns(files fs.FS, name string, only []string) (rows []Rerun, err error) {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	table, err := textfile.ReadTable(name, bytes.NewReader(text), "program", "ranks", "faster")
	if err != nil {
		return nil, err
	}
	for _, row := range table.Rows {
		r := Rerun{Program: table.Cell(row, "program"), Faster: table.Cell(row, "faster"), IsSampled: strings.EqualFold(table.Cell(row, "sampled"), "yes")}
		if r.Ranks, err = strconv.Atoi(table.Cell(row, "ranks")); err != nil || r.Ranks < 1 {
			return nil, table.Errorf(row, "the ranks must be a whole number from 1")
		}
		if only == nil || slices.Contains(only, r.Program) {
			rows = append(rows, r)
		}
	}
	if rows == nil {
		return nil, errors.New(name + " has no row for those programs")
	}
	return rows, nil
}

type rerunner struct {
	AccuracyRules
	ctx               context.Context
	compiler, scratch string
	recordings        int
}

// The programs sleep, so they may have more ranks than there are cores.
var crowded = []string{"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"}

// try takes the rows of one program. All its runs take turns, so that a change in the machine's speed meets them alike.
func (r *rerunner) try(rows []Rerun) error {
	program := filepath.Join(r.scratch, rows[0].Program)
	arguments := []string{"-O2", "-g", "-fopenmp", "-o", program, program + ".c"}
	if !rows[0].IsSampled {
		arguments = append(arguments, "-finstrument-functions")
	}
	if out, err := exec.CommandContext(r.ctx, r.compiler, arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	command, times := []string{r.Launcher, "-np", strconv.Itoa(rows[0].Ranks), program}, make([][]float64, len(rows)+1)
	var runs []*trace.Run
	for range r.Repeats {
		run, err := r.record(command)
		if runs = append(runs, run); err != nil {
			return err
		}
		for i, row := range append(slices.Clip(rows), Rerun{}) {
			seconds, err := r.time(command, row.Faster)
			if times[i] = append(times[i], seconds); err != nil {
				return err
			}
		}
	}
	slices.SortFunc(runs, func(a, b *trace.Run) int { return cmp.Compare(a.Measured, b.Measured) })
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	for i := range rows {
		row := &rows[i]
		prediction, err := predict(runs[len(runs)/2], row.Faster)
		if err != nil {
			return err
		}
		for _, run := range runs {
			row.Unmatched += run.Messages.Unmatched
		}
		row.Before, row.After = median(times[len(rows)]), median(times[i])
		row.Predicted, row.Measured = prediction.Gain(), 1-row.After/row.Before
	}
	return nil
}

func (r *rerunner) record(command []string) (*trace.Run, error) {
	r.recordings++
	var complaints bytes.Buffer
	folder := filepath.Join(r.scratch, fmt.Sprint("trace", r.recordings))
	status, err := record.Run(r.ctx, record.Options{
		Command: command, Folder: folder, Cache: r.scratch, Compiler: r.compiler, Functions: record.HooksOrSamples, Environment: append(slices.Clip(crowded), "FASTER="), Stderr: &complaints,
	})
	if err == nil && status != 0 {
		err = fmt.Errorf("exit status %d: %s", status, &complaints)
	}
	if err == nil {
		_, err = record.Finish(folder, nil)
	}
	if err != nil {
		return nil, err
	}
	return trace.Read(r.ctx, folder, trace.Options{})
}

func (r *rerunner) time(command []string, faster string) (float64, error) {
	run := exec.CommandContext(r.ctx, command[0], command[1:]...)
	run.Env = slices.Concat(os.Environ(), crowded, []string{"FASTER=" + faster})
	out, err := run.Output()
	if err != nil {
		return 0, err
	}
	return units.ParseNumber(strings.TrimSpace(string(out)))
}

func predict(run *trace.Run, faster string) (*advisor.Prediction, error) {
	var scenario advisor.Scenario
	for item := range strings.SplitSeq(faster, ",") {
		name, text, _ := strings.Cut(item, "=")
		share, err := units.ParseShare(text)
		if err != nil {
			return nil, err
		}
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: name, Share: share})
	}
	return advisor.WhatIf(run, scenario)
}
