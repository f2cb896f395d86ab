package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/units"
)

func adviseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise INPUT",
		Short: "Say which functions to speed up, by how much, for what gain",
		Long: `Finds the functions whose tuning shortens the run most, and the least share to take off each.
Ctrl-C during the search prints the best plan so far.`,
		Example: `  pathtune advise testdata/climate
  pathtune advise testdata/climate --top 2 --max-improvement 50% --format json`,
	}
	read, output := addInput(cmd), addOutput(cmd)
	var options advisor.Options
	var timeLimit time.Duration
	addBy(cmd, &options.By)
	addFlag(cmd, &options.Top, flagSpec{"top", "N|all", "3", "how many functions to tune at most"}, parseCountOrAll, "all")
	addShare(cmd, &options.MaxImprovement, "max-improvement", "30%", "the most that can come off a function's time, as 30% or 0.3")
	limitsPath := cmd.Flags().String("limits", "", "a `FILE` with the columns type (a name or glob) and max_improvement")
	addFlag(cmd, &timeLimit, flagSpec{"time-limit", "TIME", "30s", "when the search settles for its best plan"}, parseTimeLimit)
	cmd.RunE = func(*cobra.Command, []string) (err error) {
		if options.Limits, err = readLimits(*limitsPath); err != nil {
			return inputError{err}
		}
		run, err := read()
		if err != nil {
			return err
		}
		ctx, stop := searchContext(cmd.Context(), timeLimit)
		defer stop()
		plan, err := advisor.Advise(ctx, run, options)
		if err != nil {
			return inputError{err}
		}
		return asInputError(report.Advice(output(), run, options, plan))
	}
	return cmd
}

// searchContext ends at the time limit or the first Ctrl-C. A second Ctrl-C ends the program.
func searchContext(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	interruptible, stopCatching := signal.NotifyContext(parent, os.Interrupt)
	context.AfterFunc(interruptible, stopCatching)
	ctx, cancel := context.WithTimeout(interruptible, limit)
	return ctx, func() { cancel(); stopCatching() }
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

func readLimits(path string) ([]advisor.Limit, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return advisor.ReadLimits(path, file)
}
