package advisor

import (
	"context"
	"time"

	"github.com/pathtune/pathtune/trace"
)

// The defaults are those of the advise command. Each is a choice: a plan short enough to act on, an improvement that
// ordinary tuning can reach, and a wait that a person at a terminal accepts.
const (
	defaultTop            = 3
	defaultMaxImprovement = 0.3
	defaultTimeLimit      = 30 * time.Second
)

// needsDefaults reports whether nothing says how far any code can be improved.
func (o Options) needsDefaults(runs []*trace.Run) bool {
	if o.NoDefaults || o.MaxImprovement != 0 || len(o.Limits) > 0 {
		return false
	}
	for _, run := range runs {
		for _, limit := range run.Limits {
			if limit > 0 {
				return false
			}
		}
	}
	return true
}

// withDefaultLimit fills in only the default MaxImprovement.
func (o Options) withDefaultLimit(runs ...*trace.Run) Options {
	if o.needsDefaults(runs) {
		o.MaxImprovement = defaultMaxImprovement
	}
	o.NoDefaults = true // the defaults are settled once, and hold for every run that is derived from these
	return o
}

// withDefaults fills in the defaults, and returns the context for the search. The caller must call stop.
func (o Options) withDefaults(ctx context.Context, runs ...*trace.Run) (_ Options, _ context.Context, stop func()) {
	stop = func() {}
	if o.needsDefaults(runs) {
		hasOtherRule := o.Malus != 0 || o.Budget != nil || o.Goal != nil || o.Method != ExactMethod
		if o.Top == 0 && !hasOtherRule {
			o.Top = defaultTop
		}
		if _, hasDeadline := ctx.Deadline(); !hasDeadline {
			ctx, stop = context.WithTimeout(ctx, defaultTimeLimit)
		}
	}
	return o.withDefaultLimit(runs...), ctx, stop
}
