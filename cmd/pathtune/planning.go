package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
)

// addLimits adds the flags that say what can be tuned and how far, and returns what reads the limits table.
func addLimits(cmd *cobra.Command, options *advisor.Options) func() error {
	options.NoDefaults = true // the flags have their own, and --max-improvement 0 means 0
	addBy(cmd, &options.By)
	addShare(cmd, &options.MaxImprovement, "max-improvement", "30%", "the most that can come off a function's time, as 30% or 0.3")
	path := cmd.Flags().String("limits", "", "a `FILE` with the columns type (a name or glob), max_improvement and optionally effort")
	return func() (err error) {
		if *path != "" {
			options.Limits, err = readFile(*path, advisor.ReadLimits)
		}
		return err
	}
}

func addEffort(cmd *cobra.Command, options *advisor.Options) {
	addFlag(cmd, &options.Budget, flagSpec{"budget", "EFFORT", "", "the most effort to spend; one percent off one function costs 1 by default"}, func(text string) (*float64, error) {
		budget, err := units.ParseNumber(text)
		if err != nil || budget < 0 {
			return nil, errors.New("it must be a number from 0, such as 50 for fifty percent in all")
		}
		return &budget, nil
	})
	addFlag(cmd, &options.Goal, flagSpec{"goal", "SHARE", "", "reach this gain with the least effort"}, func(text string) (*float64, error) {
		goal, err := units.ParseShare(text)
		return &goal, err
	})
	addWord(cmd, &options.EffortFromLines, "effort", "what one percent costs: 1, or the function's length", word("equal", false), word("lines", true))
}

// addTimeLimit adds --time-limit, and returns what starts the clock.
// The context ends at the limit or the first Ctrl-C. A second Ctrl-C ends the program.
func addTimeLimit(cmd *cobra.Command) func() (context.Context, context.CancelFunc) {
	var limit time.Duration
	addFlag(cmd, &limit, flagSpec{"time-limit", "TIME", "30s", "when the search settles for what it has"}, parseTimeLimit)
	return func() (context.Context, context.CancelFunc) {
		interruptible, stopCatching := signal.NotifyContext(cmd.Context(), os.Interrupt)
		context.AfterFunc(interruptible, stopCatching)
		ctx, cancel := context.WithTimeout(interruptible, limit)
		return ctx, func() { cancel(); stopCatching() }
	}
}

func parseTimeLimit(text string) (time.Duration, error) {
	if _, err := units.ParseNumber(text); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, errors.New("it must be a time above 0, such as 500ms, 30s or 5m")
	}
	return limit, nil
}
