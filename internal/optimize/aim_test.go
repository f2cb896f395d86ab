package optimize

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// Two jobs of 1 take the two licences first, and then one of 6 starts, so the run takes 7. In the best order it would take 6.
// That is short enough for a target of 6.5 already, but the replay needs a twelfth off the long job.
func TestAimingPastATargetMakesUpForTheOrder(t *testing.T) {
	var tasks []string
	for i, job := range []struct {
		name     string
		duration int
	}{{"short", 1}, {"short", 1}, {"long", 6}} {
		tasks = append(tasks, fmt.Sprintf(`{"id": "%d", "type": %q, "duration": %d, "holds": {"licence": 1}}`, i, job.name, job.duration))
	}
	run := testrun.Parse(t, `{"pathtune": 2, "resources": {"licence": 2}, "tasks": [`+strings.Join(tasks, ",")+`]}`)
	types := run.Graph.Types(taskgraph.ByFunction)
	costs := Costs{Limit: make([]float64, types.Len()), Effort: slices.Repeat([]float64{1}, types.Len())}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			costs.Limit[k] = 0.5
		}
	}

	o := Unconstrained()
	o.Target = new(6.5)
	got := NewProblem(replay.ModelOf(run, types), costs, lp.Solver{}).queues.aimAtTarget(t.Context(), o)
	if len(got) != 1 || types.Name(got[0].Type) != "long" || math.Abs(got[0].Share-1.0/12) > 1e-4 {
		t.Errorf("got %+v, want a twelfth off long", got)
	}
}
