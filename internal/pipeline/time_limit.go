package pipeline

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// A command has one time limit for all of its searching. It starts the clock once it has read its inputs, and stops it
// before it writes. Searches that follow each other share the time that is left. Both shares are judgements.
const (
	// baselineShare is for the scheduler that first puts a run on other processors.
	baselineShare = 0.5
	// mainShare is for the command's own result, where lesser searches follow it.
	mainShare = 0.85
)

// startSearch returns a context that ends at the time limit, or at the first Ctrl-C. The search then gives what it has.
// A second Ctrl-C ends the program. A request calls it once.
func (c *Call) startSearch(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if c.standInForClock != nil {
		return c.standInForClock(ctx)
	}
	interruptible, stopCatching := signal.NotifyContext(ctx, os.Interrupt)
	context.AfterFunc(interruptible, stopCatching)
	limited, stopClock := context.WithTimeout(interruptible, limit)
	return limited, func() {
		stopClock()
		stopCatching()
	}
}

// mainShareIf leaves time for lesser searches only if there are any.
func mainShareIf(othersFollow bool) float64 {
	if othersFollow {
		return mainShare
	}
	return 1
}

// withStop adds a warning that says what has come of it, if the context has ended and no warning says so yet.
func withStop(ctx context.Context, warnings []trace.Warning, outcome string) []trace.Warning {
	isStop := func(w trace.Warning) bool { return warning.SearchStopped.Is(w) }
	if slices.ContainsFunc(warnings, isStop) || ctx.Err() == nil {
		return warnings
	}
	return append(slices.Clip(warnings), searchStopped(outcome))
}

func searchStopped(outcome string) trace.Warning {
	return warning.SearchStopped.New(1, "the search was stopped; %s", outcome)
}
