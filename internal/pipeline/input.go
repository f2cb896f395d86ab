package pipeline

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/trace"
)

// Input says what becomes of a run between reading it and looking at it. The zero value leaves it as it is.
type Input struct {
	Platform Platform
	Scope    advisor.Scope
}

// phaseFlags are those that leave a part of the run out.
var phaseFlags = []string{"from", "to", "region"}

// ownershipFlags say which code is charged to its caller.
var ownershipFlags = []string{"own", "library", "leaves"}

// ScopeFlags are the flags that fill in an Input's Scope.
var ScopeFlags = slices.Concat(phaseFlags, []string{"inclusive"}, ownershipFlags)

// load reads a run, places it and restricts it.
func (c *Call) load(ctx context.Context, path string, in Input) (*trace.Run, error) {
	run, err := c.read(ctx, path)
	if err != nil {
		return nil, err
	}
	return c.placeAndRestrict(ctx, run, in)
}

func (c *Call) readEach(ctx context.Context, paths []string) ([]*trace.Run, error) {
	var runs []*trace.Run
	for _, path := range paths {
		run, err := c.read(ctx, path)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// placeAndRestrictEach replaces each run in its list.
func (c *Call) placeAndRestrictEach(ctx context.Context, in Input, lists ...[]*trace.Run) (err error) {
	for _, runs := range lists {
		for i, run := range runs {
			runs[i], err = c.placeAndRestrict(ctx, run, in)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// placeAndRestrict places first, since a phase is a stretch of one particular schedule.
func (c *Call) placeAndRestrict(ctx context.Context, run *trace.Run, in Input) (*trace.Run, error) {
	placed, err := c.place(ctx, run, in.Platform)
	if err != nil {
		return nil, err
	}
	c.noteRestricting(placed)
	return advisor.Confine(placed, in.Scope)
}

// read returns a run as it was recorded or written.
func (c *Call) read(ctx context.Context, path string) (*trace.Run, error) {
	if c.session != nil {
		return c.readShared(ctx, path)
	}
	progress, clearProgress := c.startProgress("reading", inBytes)
	defer clearProgress()
	options := c.Reading
	options.Progress = progress
	options.Used = new(trace.UsedOptions)

	run, err := trace.Read(ctx, path, options)
	if err != nil {
		return nil, badInput(err)
	}
	c.noteReading(*options.Used)
	return run, nil
}

// runsOf puts its runs in the place of each folder of runs.
func runsOf(inputs []string) []string {
	var paths []string
	for _, input := range inputs {
		paths = append(paths, trace.RunsIn(input)...)
	}
	return paths
}

// readFile reads a file that a flag names, such as a table of limits.
func readFile[T any](path string, read func(name string, r io.Reader) (T, error)) (T, error) {
	file, err := os.Open(path)
	if err != nil {
		var nothing T
		return nothing, badInput(err)
	}
	defer file.Close()
	content, err := read(path, file)
	return content, badInput(err)
}
