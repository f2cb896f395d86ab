package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/sharing"
)

// FilesRules are the settings of an evaluation. Its instances go through the families and the ratios 0.1, 1 and 10.
type FilesRules struct {
	Instances, Tasks, Workers int
	Seed                      uint64
	Progress                  func(done int, total int64)
}

// FilesSummary is Table 1 of Giersch, Robert and Vivien, with all heuristics, the best first.
type FilesSummary struct {
	Instances int          `json:"instances"`
	Scores    []FilesScore `json:"scores"`
	// MakespanRatio is BestList's against that of sufferage on average, and TimeRatio is sufferage's time against its own in all.
	BestList      string  `json:"best_list"`
	MakespanRatio float64 `json:"makespan_ratio"`
	TimeRatio     float64 `json:"time_ratio"`
}

// FilesScore is a heuristic's makespan and time against the least of any, on average.
type FilesScore struct {
	Heuristic            string   `json:"heuristic"`
	Performance          float64  `json:"performance"`
	PerformanceDeviation float64  `json:"performance_deviation"`
	Cost                 float64  `json:"cost"`
	CostDeviation        float64  `json:"cost_deviation"`
	Seconds              float64  `json:"seconds"`
	PaperPerformance     *float64 `json:"paper_performance"`
	PaperCost            *float64 `json:"paper_cost"`

	makespans []float64
}

// table1 has the paper's relative performance and cost.
var table1 = map[string][2]float64{
	"sufferage": {1.110, 376.7}, "min-min": {1.130, 419.2}, "computation+readiness": {1.133, 1.569}, "computation+shared+readiness": {1.133, 1.569},
	"duration+locality+readiness": {1.133, 1.499}, "duration+readiness": {1.133, 1.446}, "payoff+shared+readiness": {1.138, 1.496},
	"payoff+readiness": {1.139, 1.246}, "payoff+shared+locality+readiness": {1.145, 1.567}, "payoff+locality+readiness": {1.145, 1.318},
}

// Files times the heuristics alone, without reading or validation.
func Files(ctx context.Context, rules FilesRules) (FilesSummary, error) {
	makespans, seconds := make([][]float64, rules.Instances), make([][]float64, rules.Instances)
	err := parallel.ForEach(ctx, rules.Instances, rules.Progress, func(ctx context.Context, i int) error {
		p, err := sweepProblem(synth.Sweep{
			Family: synth.Families[i%len(synth.Families)], Ratio: [...]float64{0.1, 1, 10}[i/len(synth.Families)%3],
			Tasks: rules.Tasks, Workers: rules.Workers, Seed: rules.Seed<<32 | uint64(i),
		})
		for j := 0; j < len(sharing.All) && err == nil; j++ {
			began := time.Now()
			makespans[i] = append(makespans[i], sharing.All[j].Run(ctx, p).Makespan)
			seconds[i] = append(seconds[i], max(time.Since(began), time.Nanosecond).Seconds())
		}
		return err
	})
	if err != nil {
		return FilesSummary{}, err
	}
	summary := FilesSummary{Instances: rules.Instances}
	for j, heuristic := range sharing.All {
		score := FilesScore{Heuristic: heuristic.Name}
		var performance, cost []float64
		for i := range makespans {
			performance, cost = append(performance, makespans[i][j]/slices.Min(makespans[i])), append(cost, seconds[i][j]/slices.Min(seconds[i]))
			score.Seconds, score.makespans = score.Seconds+seconds[i][j], append(score.makespans, makespans[i][j])
		}
		score.Performance, score.PerformanceDeviation = stat.PopMeanStdDev(performance, nil)
		score.Cost, score.CostDeviation = stat.PopMeanStdDev(cost, nil)
		if paper, isListed := table1[heuristic.Name]; isListed {
			score.PaperPerformance, score.PaperCost = &paper[0], &paper[1]
		}
		summary.Scores = append(summary.Scores, score)
	}
	byPerformance := func(a, b FilesScore) int { return cmp.Compare(a.Performance, b.Performance) }
	best := slices.MinFunc(summary.Scores[len(sharing.References):], byPerformance)
	sufferage := summary.Scores[slices.IndexFunc(summary.Scores, func(s FilesScore) bool { return s.Heuristic == "sufferage" })]
	summary.BestList, summary.TimeRatio = best.Heuristic, sufferage.Seconds/best.Seconds
	summary.MakespanRatio = stat.Mean(floats.DivTo(make([]float64, rules.Instances), best.makespans, sufferage.makespans), nil)
	slices.SortStableFunc(summary.Scores, byPerformance)
	return summary, nil
}

func sweepProblem(sweep synth.Sweep) (*sharing.Problem, error) {
	w, workers, err := sweep.Generate()
	if err != nil {
		return nil, err
	}
	p := &sharing.Problem{}
	for _, job := range w.Jobs {
		p.Work, p.Inputs = append(p.Work, job.Time()), append(p.Inputs, job.Inputs)
	}
	for _, file := range w.Files {
		p.Sizes = append(p.Sizes, file.Size)
	}
	for _, worker := range workers.Processors {
		p.Speed, p.Bandwidth = append(p.Speed, worker.Speed), append(p.Bandwidth, worker.Bandwidth)
	}
	return p.Prepare(), nil
}
