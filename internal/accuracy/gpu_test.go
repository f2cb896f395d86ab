package accuracy

import (
	"archive/tar"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// readGPU takes a name of the reference data's index.
func readGPU(t *testing.T, name string) *trace.Run {
	t.Helper()
	path := testenv.Shared(t, "traces/gpu/"+strings.TrimSuffix(name, "/rank*.json.gz"))
	if archive, isPacked := strings.CutSuffix(filepath.Base(name), ".tar.xz"); isPacked {
		path = filepath.Join(unpacked(t, path), archive)
	}
	return read(t, path, trace.Options{})
}

func unpacked(t *testing.T, path string) (folder string) {
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	content, err := xz.NewReader(file)
	check(t, err)

	folder = t.TempDir()
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return folder
		}
		check(t, err)
		if header.Typeflag == tar.TypeReg && filepath.IsLocal(header.Name) {
			data, err := io.ReadAll(archive)
			check(t, errors.Join(err, os.MkdirAll(filepath.Join(folder, filepath.Dir(header.Name)), 0o700)))
			check(t, os.WriteFile(filepath.Join(folder, header.Name), data, 0o600))
		}
	}
}

func advise(t *testing.T, run *trace.Run) *advisor.Plan {
	t.Helper()
	plan, err := advisor.Advise(t.Context(), run, advisor.Options{Top: 3, MaxImprovement: 0.3})
	check(t, err)
	return plan
}

func whatIf(t *testing.T, run *trace.Run, name string, share float64) *advisor.Prediction {
	t.Helper()
	prediction, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: name, Share: share}}})
	check(t, err)
	return prediction
}

func TestEveryGPUTraceHasItsCountsAndSoundPredictions(t *testing.T) {
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/gpu/INDEX.tsv")) {
		name, format, events, notes := row[0], row[5], row[7], row[8]
		if format != "kineto" && format != "otf2" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := readGPU(t, name)
			expectFigure(t, "the number of events", float64(run.Events), events)
			if operations, _, isListed := strings.Cut(notes, " GPU operations"); isListed {
				expectFigure(t, "the number of operations", float64(rundata.Of(run).GPU.Operations), operations)
			}
			expectSound(t, run)
		})
	}
	for _, folder := range []string{"kineto/dlrm8", "kineto/two-of-128"} {
		expectSound(t, readGPU(t, folder))
	}
}

// expectSound holds a run to three things: no bound lies above it, no prediction jumps, and none beats the busiest processor.
func expectSound(t *testing.T, run *trace.Run) {
	const rounding = 1e-9
	plan := advise(t, run)
	if len(plan.Recommendations) == 0 || math.Abs(plan.Makespan/run.Measured-1) > 1e-4 || plan.Bound != nil && *plan.Bound > run.Measured {
		t.Errorf("the run of %v is replayed in %v, with the bound %v and the plan %v",
			run.Measured, plan.Makespan, plan.Bound, plan.Recommendations)
	}

	types := run.Graph.Types(taskgraph.ByFunction)
	model := replay.ModelOf(run, types)
	ends := replay.EndsOf(run, types)
	shortest := func(x replay.Shares) float64 {
		if ends == nil {
			return model.Makespan(x)
		}
		least, _ := ends.Range(x, model.Makespan(x))
		return least
	}
	work := workByProcessor(types)
	for k := range types.Len() {
		if types.Function(k).Kind != taskgraph.Code {
			continue
		}
		x := make(replay.Shares, types.Len())
		x[k] = 0.01
		if moved := math.Abs(shortest(x)/plan.Makespan - 1); moved > 0.02 {
			t.Errorf("1%% off %s moves the run by %v", types.Name(k), moved)
		}
		x[k] = 1
		predicted := shortest(x)
		for processor, times := range work {
			if left := times.all - times.byType[k]; predicted < left-rounding {
				t.Errorf("without %s the run takes %v, and processor %d has %v left", types.Name(k), predicted, processor, left)
			}
		}
	}
}

type load struct {
	all    float64
	byType []float64
}

func workByProcessor(types *taskgraph.Types) []load {
	g := types.Graph()
	loads := make([]load, len(g.Processors()))
	for i := range loads {
		loads[i].byType = make([]float64, types.Len())
	}
	for task := range g.Tasks() {
		for k, work := range types.Work(task) {
			loads[g.Processor(task)].all += work.Time
			loads[g.Processor(task)].byType[k] += work.Time
		}
	}
	return loads
}

// The counts are those of the reference data's notes, which were made with other tools.
func TestGPUTracesHaveTheCountsOfTheirNotes(t *testing.T) {
	countsOf := func(name string) *rundata.GPURun { return rundata.Of(readGPU(t, name)).GPU }
	expectCount(t, "records in alexnet", countsOf("kineto/alexnet.json.gz").SyncRecords, 41)
	expectCount(t, "operations without a launch in cuda-graphs", countsOf("kineto/cuda-graphs.json.gz").WithoutLaunch, 872)
	expectCount(t, "of those in rccl-mi300", countsOf("kineto/rccl-mi300.json.gz").WithoutLaunch, 968)
	expectCount(t, "of those in dlrm8", countsOf("kineto/dlrm8").WithoutLaunch, 2*64)
	expectCount(t, "collectives in nccl-args", countsOf("kineto/nccl-args.json.gz").Collectives, 21)
	expectCount(t, "collectives in vllm-b200", countsOf("kineto/vllm-b200.json.gz").Collectives, 73+1)
	expectCount(t, "absent ranks", countsOf("kineto/two-of-128").AbsentRanks, 126)
	expectCount(t, "launches in the queue, and one that waits", countsOf("kineto/queue-full.json.gz").QueueLimit+1, 1023)
	expectCount(t, "lost kernels", countsOf("otf2/jacobi-015.tar.xz").LostKernels, 2*(2000-1980))

	cloverleaf := filepath.Join(unpacked(t, testenv.Shared(t, "traces/gpu/otf2/cloverleaf.tar.xz")), "cloverleaf")
	expectCount(t, "kernels and copies", rundata.Of(read(t, cloverleaf, trace.Options{WholeRun: true})).GPU.Operations, 2*3805+3278)
}

func TestCloverleafsPlanNamesKernels(t *testing.T) {
	plan := advise(t, readGPU(t, "otf2/cloverleaf.tar.xz"))
	isKernel := func(planned advisor.Candidate) bool { return planned.Function.Role == graph.Kernel }
	if !slices.ContainsFunc(plan.Recommendations, isKernel) || hidden.Of(plan).GPU.Limits[0].Kind != diagnose.LimitedByGPU {
		t.Errorf("got %+v and %+v", plan.Recommendations, hidden.Of(plan).GPU)
	}
}

// Rank 0 launches first at 0.754 s, and has 1.181 s of kernels.
func TestJacobisLoopsCannotBeatItsKernels(t *testing.T) {
	if got := whatIf(t, readGPU(t, "otf2/jacobi-015.tar.xz"), "!$omp*", 1).Predicted; got < 1.9 {
		t.Errorf("got %v", got)
	}
}

// Of 48,542 µs in NCCL's kernels, 1,699 µs follow the last arrival.
func TestRank7HoldsUpDLRM(t *testing.T) {
	found := hidden.Of(advise(t, readGPU(t, "kineto/dlrm8"))).GPU
	expectFigure(t, "the time in collectives", found.InCollectives, "0.0485")
	expectFigure(t, "the transfers", found.InCollectives-found.Waiting, "0.0017")
	if found.Straggler != "rank7" {
		t.Errorf("the straggler is %q", found.Straggler)
	}
}

// Both ranks begin the same step within 0.2 ms, and their two steps take 1.239 s. Their collectives are in another order.
func TestTwoRanksOf128StayInStep(t *testing.T) {
	expectFigure(t, "the run", readGPU(t, "kineto/two-of-128").Measured, "1.24")
}

func TestTheLoaderOfResNet(t *testing.T) {
	before := readGPU(t, "kineto/resnet50-workers0.json.gz")
	plan := advise(t, before)
	if hidden.Of(plan).GPU.Limits[0].Kind != diagnose.LimitedByLoader || plan.Recommendations[0].Function.Role != graph.DataLoader {
		t.Errorf("got %+v and %+v", hidden.Of(plan).GPU, plan.Recommendations)
	}
	millisecondsAStep := 1000 / float64(rundata.Of(before).GPU.Steps)
	expectFigure(t, "a step", before.Measured*millisecondsAStep, resnetStep)
	expectFigure(t, "a step without the loader", whatIf(t, before, "DataLoader", 1).Predicted*millisecondsAStep, resnetStepWithoutLoader)
	expectFigure(t, "a step with workers", readGPU(t, "kineto/resnet50-workers4.json.gz").Measured*millisecondsAStep, resnetStepWithWorkers)
}

// The re-runs' times are the means of their last three steps, in milliseconds, from the index.
func TestGlooRerunsArePredicted(t *testing.T) {
	worst := 0.0
	for _, rerun := range []struct {
		recording, name string
		share           float64
		before, after   float64
	}{
		{"ddp2", "decode", 0.5, 1093, 762},
		{"ddp2", "decode", 0.9, 1093, 660},
		{"ddp2", "augment", 0.5, 1093, 1069},
		{"ddp2-again", "decode", 0.5, 1065, 762},
		{"ddp2-again", "decode", 0.9, 1065, 660},
		{"groups4", "left", 0.7, 507, 354},
	} {
		predicted := whatIf(t, readGPU(t, "gloo/"+rerun.recording), rerun.name, rerun.share).Gain()
		measured := 1 - rerun.after/rerun.before
		t.Logf("%+v: %.1f%% against %.1f%%", rerun, 100*predicted, 100*measured)
		worst = max(worst, 100*math.Abs(predicted-measured))
	}
	expectFigure(t, "the worst error", worst, glooError)
}
