package main

import (
	"io/fs"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// relativeRounding allows for sums of the same times in different orders.
const relativeRounding = 1e-9

// workflowsBelow returns by path each file and folder that reads as a workflow, but only one of those that give the same run.
func workflowsBelow(t *testing.T, root string) map[string]*trace.Run {
	t.Helper()
	type fingerprint struct {
		tasks, cores int
		makespan     float64
	}
	isSeen := map[fingerprint]bool{}
	runs := map[string]*trace.Run{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && strings.HasPrefix(entry.Name(), ".") { // it is read with the folder above it
			return fs.SkipDir
		}
		if run, err := trace.Read(t.Context(), path, trace.Options{}); err == nil && run.Workflow != nil {
			own := fingerprint{run.Graph.Len(), len(run.Graph.Processors()), run.Graph.Makespan()}
			if !isSeen[own] {
				isSeen[own] = true
				runs[path] = run
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestEveryWorkflowPassesTheThreeChecks(t *testing.T) {
	for folder, least := range map[string]int{"traces/workflows": 30, "faults/workflows": 10} {
		runs := workflowsBelow(t, testenv.Shared(t, folder))
		if len(runs) < least {
			t.Errorf("%s has %d workflows, want at least %d", folder, len(runs), least)
		}
		for path, run := range runs {
			t.Run(filepath.Base(path), func(t *testing.T) { checkWorkflow(t, path, run) })
		}
	}
}

func checkWorkflow(t *testing.T, path string, run *trace.Run) {
	model := replay.ModelOf(run, run.Graph.Types(taskgraph.ByFunction))
	checkLowerBounds(t, path, run, model)

	types := model.Types()
	before := run.Graph.Makespan()
	if unchanged := model.Makespan(make(replay.Shares, types.Len())); math.Abs(unchanged-before) > relativeRounding*before {
		t.Errorf("changing nothing takes the run from %v to %v", before, unchanged)
	}

	allHalved := make(replay.Shares, types.Len())
	for k := range types.Len() {
		if types.Function(k).Kind != taskgraph.Code {
			continue
		}
		x := make(replay.Shares, types.Len())
		x[k] = 0.01
		after := checkedPrediction(t, run, model, x)
		if math.Abs(after-before) > 0.02*before {
			t.Errorf("1%% off %s takes the run from %v to %v", types.Name(k), before, after)
		}
		allHalved[k] = 0.5
	}
	checkedPrediction(t, run, model, allHalved)
}

// checkLowerBounds holds those of advise and of schedule against the run itself.
func checkLowerBounds(t *testing.T, path string, run *trace.Run, model replay.Model) {
	happened := max(run.Measured, run.Graph.Makespan()) * (1 + relativeRounding)
	relaxed := model.Relax(make(replay.Shares, model.Types().Len()))
	if bound := relaxed.Graph().Makespan(); bound > happened {
		t.Errorf("advise has a bound of %v for a run of %v", bound, happened)
	}

	if model.Traits().Cores == 0 { // there is no machine to schedule for
		return
	}
	var schedule struct {
		LowerBound float64 `json:"lower_bound"`
	}
	decode(t, output(t, "schedule", path, "--algorithm", "heft", "--format", "json"), &schedule)
	if schedule.LowerBound > happened {
		t.Errorf("schedule has a bound of %v for a run of %v", schedule.LowerBound, happened)
	}
}

// checkedPrediction holds the makespan at x against the work that is left on each host and pool.
func checkedPrediction(t *testing.T, run *trace.Run, model replay.Model, x replay.Shares) float64 {
	predicted := model.Makespan(x)
	rules := rundata.Of(run).Queues
	if !rules.HasHosts() {
		return predicted
	}

	workload, _ := run.Workload()
	onHost := make([]float64, len(rules.Hosts))
	onPool := make([]float64, len(rules.Pools))
	for task := range run.Graph.Tasks() {
		left := 0.0
		for k, work := range model.Types().Work(task) {
			if model.Types().Function(k).Role != graph.Queueing {
				left += work.Time * (1 - x[k])
			}
		}
		job := run.Graph.Job(task)
		claim := rules.Claims[job]
		if cores := rules.Hosts[claim.Host].Cores; cores > 0 {
			onHost[claim.Host] += left * partOf(cores, max(workload.Jobs[job].Cores, 1))
		}
		for _, need := range claim.Needs {
			if need.Use == queueing.Holds {
				onPool[need.Pool] += left * partOf(rules.Pools[need.Pool].Size, need.Amount)
			}
		}
	}

	for _, work := range append(onHost, onPool...) {
		if predicted < work*(1-relativeRounding) {
			t.Errorf("the prediction of %v is below the work of %v on one resource", predicted, work)
		}
	}
	return predicted
}

func partOf(size, amount int) float64 { return float64(min(amount, size)) / float64(size) }
