package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace"
)

// addScopedInput is addInput with the flags that confine the run to a phase.
func addScopedInput(cmd *cobra.Command) *scopedInput {
	var scope advisor.Scope
	addFlag(cmd, &scope.From, flagSpec{"from", "TIME", "", "count only what runs from this time, counted from the run's start"}, parseMoment)
	addFlag(cmd, &scope.To, flagSpec{"to", "TIME", "", "count only what runs until this time"}, func(text string) (float64, error) {
		to, err := parseMoment(text)
		if err == nil && to == 0 {
			err = errors.New("it must be above 0")
		}
		return to, err
	})
	return addRegionInput(cmd, &scope)
}

// scopedInput reads a run, places it if a platform is given, and confines it.
type scopedInput struct {
	cmd       *cobra.Command
	asWritten func() (*trace.Run, error)
	readPath  func(path string) (*trace.Run, error)
	platform  *platformFlags
	scope     *advisor.Scope
}

// addRegionInput leaves out the flags of a scope that give times.
func addRegionInput(cmd *cobra.Command, scope *advisor.Scope) *scopedInput {
	cmd.Flags().StringArrayVar(&scope.Regions, "region", nil, "count only what runs within the function of this `NAME`; may be repeated")
	cmd.Flags().StringArrayVar(&scope.Inclusive, "inclusive", nil, "treat the function of this `NAME` and all it calls as one; may be repeated")
	cmd.Args = oneInput
	read := addReading(cmd)
	return &scopedInput{
		cmd, func() (*trace.Run, error) { return read(cmd.Flags().Arg(0)) }, read, addPlatform(cmd, "first put the graph or workflow on this many equal processors"), scope,
	}
}

func (in *scopedInput) read() (*trace.Run, error) { return in.prepare(in.asWritten()) }

func (in *scopedInput) readEach(paths []string) (runs []*trace.Run, _ error) {
	for _, path := range paths {
		run, err := in.prepare(in.readPath(path))
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (in *scopedInput) prepare(run *trace.Run, err error) (*trace.Run, error) {
	if err == nil {
		run, err = in.platform.place(in.cmd, run)
	}
	if err != nil {
		return nil, err
	}
	return advisor.Confine(run, *in.scope)
}

var scopeFlags = []string{"from", "to", "region", "inclusive"}

// forbidScope refuses a flag that moves tasks together with a scope, which belongs to one schedule.
func forbidScope(cmd *cobra.Command, flag string) {
	for _, other := range scopeFlags {
		cmd.MarkFlagsMutuallyExclusive(flag, other)
	}
}

func parseMoment(text string) (float64, error) {
	moment, err := units.ParseNumber(text)
	if err != nil {
		var duration time.Duration
		duration, err = time.ParseDuration(text)
		moment = duration.Seconds()
	}
	if err != nil || moment < 0 {
		return 0, errors.New("it must be a time from 0, such as 2.5 or 800ms")
	}
	return moment, nil
}
