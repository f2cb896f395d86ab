package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The largest suites. They are judgements that only catch a slip of the finger, before it fills the memory.
const (
	mostBenchGraphs  = 1_000_000
	mostBenchTasks   = 100_000
	mostBenchWorkers = 1000
)

// BenchAccuracy compares predictions with real re-runs, of the built-in programs or of those in the call's folder.
type BenchAccuracy struct {
	Rules bench.AccuracyRules
}

func (*BenchAccuracy) wouldChange(output, folder string) bool {
	return bench.WouldChangeReruns(output, folder)
}

// Run implements Request.
func (b *BenchAccuracy) Run(ctx context.Context, c *Call) error {
	rules := b.Rules
	if rules.Repeats < 1 {
		return errors.New("--repeats must be 1 or more")
	}
	rules.Folder = c.folder()

	progress, clearProgress := c.startProgress("running", inSteps)
	rules.Progress = progress
	reruns, err := bench.Accuracy(ctx, rules)
	clearProgress()
	if err != nil {
		return badInput(err)
	}
	return badInput(benchreport.Accuracy(c.output(), reruns))
}

// BenchAdvice compares simple ways to choose with the optimum, on the call's inputs or else on generated graphs.
type BenchAdvice struct {
	Rules  bench.AdviceRules
	Graphs int
	Seed   uint64
}

// Run implements Request.
func (b *BenchAdvice) Run(ctx context.Context, c *Call) error {
	if b.Graphs < 1 || b.Graphs > mostBenchGraphs || b.Rules.Top < 1 {
		return errors.New("--top must be 1 or more, and --graphs from 1 to a million")
	}
	c.noteGeneratedGraphs(len(c.Inputs) == 0)
	scores, leftOut, err := bench.Advice(ctx, b.cases(ctx, c.Inputs), b.Rules)
	if err != nil {
		return badInput(err)
	}
	warnings := c.withIgnoredFlags(graphsLeftOut(leftOut, "a proved gain"))
	return badInput(benchreport.Advice(c.output(), b.Rules, scores, warnings))
}

func (b *BenchAdvice) cases(ctx context.Context, inputs []string) []bench.Case {
	if len(inputs) == 0 {
		return bench.GeneratedCases(b.Graphs, b.Seed)
	}
	var cases []bench.Case
	for _, path := range inputs {
		read := func() (*taskgraph.Graph, error) {
			run, err := trace.Read(ctx, path, trace.Options{})
			if err != nil {
				return nil, err
			}
			return run.Graph, nil
		}
		cases = append(cases, bench.Case{Family: "inputs", Graph: read})
	}
	return cases
}

func graphsLeftOut(count int, lacking string) []trace.Warning {
	if count == 0 {
		return nil
	}
	return []trace.Warning{warning.GraphsLeftOut.New(count, "%s left out for lack of %s", units.Count(count, "graph"), lacking)}
}

// BenchSchedulers compares the scheduling algorithms with the known optima of the graphs in the call's folder.
type BenchSchedulers struct {
	Rules bench.SchedulerRules
	// OptimaFile, if not empty, takes the place of the schedules that are stored with the graphs.
	OptimaFile string
}

func (*BenchSchedulers) wouldChange(output, folder string) bool {
	return bench.WouldChangeInputs(output, folder)
}

// Run implements Request.
func (b *BenchSchedulers) Run(ctx context.Context, c *Call) error {
	rules := b.Rules
	inputs, err := bench.InputsIn(ctx, c.folder())
	if err == nil && b.OptimaFile != "" {
		rules.Optima, err = readFile(b.OptimaFile, bench.ReadOptima)
	}
	if err != nil {
		return badInput(err)
	}

	progress, clearProgress := c.startProgress("scheduling", inSteps)
	rules.Progress = progress
	scores, leftOut, err := bench.Schedulers(ctx, inputs, rules)
	clearProgress()
	if err != nil {
		return badInput(err)
	}
	if scores == nil {
		return badInput(fmt.Errorf("%s: no graph has a stored schedule, or a row in --optima", c.folder()))
	}
	return badInput(benchreport.Schedulers(c.output(), scores, graphsLeftOut(leftOut, "a known optimum")))
}

// BenchOptSched repeats the evaluation of the path method, on the generated suite or on the graphs in the call's folder.
type BenchOptSched struct {
	Request      bench.OptSchedRequest
	ChartsFolder string
}

func (*BenchOptSched) wouldChange(output, folder string) bool {
	return bench.WouldChangeInputs(output, folder)
}

// Run implements Request.
func (b *BenchOptSched) Run(ctx context.Context, c *Call) error {
	request := b.Request
	request.Folder = c.folder()
	if err := c.protectFolder(b, request.ResultsFile); err != nil {
		return err
	}
	if err := request.Check(); err != nil {
		return err
	}
	c.warnOfEnding(request.ResultsFile, "jsonl")

	progress, clearProgress := c.startProgress("evaluating", inSteps)
	summary, warnings, err := bench.OptSched(ctx, request, progress)
	clearProgress()
	if err != nil {
		return badInput(err)
	}
	return c.reportOptSched(b.ChartsFolder, summary, warnings)
}

// BenchMerge gives the result of BenchOptSched from the results files of its shards, which are the call's inputs.
type BenchMerge struct {
	ChartsFolder string
}

// Run implements Request.
func (b *BenchMerge) Run(_ context.Context, c *Call) error {
	summary, warnings, err := bench.MergeResults(c.Inputs)
	if err != nil {
		return badInput(err)
	}
	return c.reportOptSched(b.ChartsFolder, summary, warnings)
}

func (c *Call) reportOptSched(chartsFolder string, summary bench.OptSchedSummary, warnings []trace.Warning) error {
	if err := c.drawCharts(chartsFolder, summary.Tables); err != nil {
		return err
	}
	return badInput(benchreport.OptSched(c.output(), summary, warnings))
}

// BenchEMTS repeats the evaluation of EMTS.
type BenchEMTS struct {
	Rules        bench.EMTSRules
	ChartsFolder string
}

// Run implements Request.
func (b *BenchEMTS) Run(ctx context.Context, c *Call) error {
	rules := b.Rules
	if rules.Every < 1 || rules.Every > math.MaxInt32 {
		return errors.New("--every must be 1 or more")
	}

	progress, clearProgress := c.startProgress("scheduling", inSteps)
	rules.Progress = progress
	summary, err := bench.EMTS(ctx, rules)
	clearProgress()
	if err != nil {
		return badInput(err)
	}
	if err := c.drawCharts(b.ChartsFolder, summary.Tables); err != nil {
		return err
	}
	return badInput(benchreport.EMTS(c.output(), summary))
}

// BenchFiles compares the heuristics for tasks that share files.
type BenchFiles struct {
	Rules bench.FilesRules
}

// Run implements Request.
func (b *BenchFiles) Run(ctx context.Context, c *Call) error {
	rules := b.Rules
	isEmpty := min(rules.Instances, rules.Tasks, rules.Workers) < 1
	isTooLarge := rules.Instances > mostBenchGraphs || rules.Tasks > mostBenchTasks || rules.Workers > mostBenchWorkers
	if isEmpty || isTooLarge {
		return errors.New("there are from 1 to a million instances, of up to 100,000 tasks and 1,000 workers")
	}

	progress, clearProgress := c.startProgress("scheduling", inSteps)
	rules.Progress = progress
	summary, err := bench.Files(ctx, rules)
	clearProgress()
	if err != nil {
		return badInput(err)
	}
	return badInput(benchreport.Files(c.output(), summary))
}

// BenchPlacement compares the ways to place ranks.
type BenchPlacement struct {
	Rules        bench.PlacementRules
	ChartsFolder string
}

// Run implements Request.
func (b *BenchPlacement) Run(ctx context.Context, c *Call) error {
	rules := b.Rules
	if min(rules.Seeds, rules.Evaluations) < 1 {
		return errors.New("--seeds and --evaluations must be 1 or more")
	}

	progress, clearProgress := c.startProgress("placing", inSteps)
	rules.Progress = progress
	summary, err := bench.Placement(ctx, rules)
	clearProgress()
	if err != nil {
		return badInput(err)
	}
	if err := c.drawCharts(b.ChartsFolder, summary.Tables); err != nil {
		return err
	}
	return badInput(benchreport.Placement(c.output(), summary))
}
