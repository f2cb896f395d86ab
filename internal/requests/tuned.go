package requests

import (
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Comparison sets advice on requests beside a plan for tuning.
type Comparison struct {
	*Advice
	// WithTuning is the makespan with both.
	WithTuning float64
}

// Compare replays advice together with a plan, which takes some share off each type that it names.
func Compare(run *trace.Run, advice *Advice, by taskgraph.By, shareOf map[string]float64) (*Comparison, error) {
	if !advice.IsEmpty() {
		changed, err := Apply(run, advice.Settings)
		if err != nil {
			return nil, err
		}
		run = changed
	}
	types := run.Graph.Types(by)
	shares := make(replay.Shares, types.Len())
	for k := range shares {
		shares[k] = shareOf[types.Name(k)]
	}
	return &Comparison{Advice: advice, WithTuning: replay.ModelOf(run, types).Makespan(shares)}, nil
}
