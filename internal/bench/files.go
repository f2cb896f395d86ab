package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/sharing"
)

// FilesRules are the settings of Files. Its instances go through the families of synth and the ratios 0.1, 1 and 10.
type FilesRules struct {
	Instances int
	Tasks     int
	Workers   int
	Seed      uint64
	Progress  Progress
}

// FilesSummary is Table 1 of Giersch, Robert and Vivien, with all heuristics, the best first.
type FilesSummary struct {
	Instances int          `json:"instances"`
	Scores    []FilesScore `json:"scores"`
	// BestList is the sorted list that did best on as many other instances. Of 48, one would lead by luck on those that score it.
	BestList string `json:"best_list"`
	// MakespanRatio is BestList's against that of sufferage on average, and MakespanRatioMargin is half its 95% interval.
	MakespanRatio       float64 `json:"makespan_ratio"`
	MakespanRatioMargin float64 `json:"makespan_ratio_margin"`
	// Shorter and Longer count the instances on which BestList's schedule is so, against that of sufferage.
	Shorter int `json:"shorter"`
	Longer  int `json:"longer"`
	// TimeRatio is sufferage's time against BestList's in all.
	TimeRatio float64 `json:"time_ratio"`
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

// paperTable1 has the relative performance and cost of the paper's ten best heuristics.
var paperTable1 = map[string]struct{ performance, cost float64 }{
	"sufferage":                        {performance: 1.110, cost: 376.7},
	"min-min":                          {performance: 1.130, cost: 419.2},
	"computation+readiness":            {performance: 1.133, cost: 1.569},
	"computation+shared+readiness":     {performance: 1.133, cost: 1.569},
	"duration+locality+readiness":      {performance: 1.133, cost: 1.499},
	"duration+readiness":               {performance: 1.133, cost: 1.446},
	"payoff+shared+readiness":          {performance: 1.138, cost: 1.496},
	"payoff+readiness":                 {performance: 1.139, cost: 1.246},
	"payoff+shared+locality+readiness": {performance: 1.145, cost: 1.567},
	"payoff+locality+readiness":        {performance: 1.145, cost: 1.318},
}

// filesInstance is how some heuristics did on one instance, in their order.
type filesInstance struct {
	makespans []float64
	seconds   []float64
}

// Files runs every heuristic on every instance. It times the heuristics alone, without reading or validation.
func Files(ctx context.Context, rules FilesRules) (FilesSummary, error) {
	training := make([]filesInstance, rules.Instances)
	scored := make([]filesInstance, rules.Instances)
	err := parallel.ForEach(ctx, rules.Instances, rules.Progress, func(ctx context.Context, i int) (err error) {
		training[i], err = runHeuristics(ctx, rules.trainingSweep(i), sharing.SortedLists)
		if err != nil {
			return err
		}
		scored[i], err = runHeuristics(ctx, rules.sweep(i), sharing.All)
		return err
	})
	if err != nil {
		return FilesSummary{}, err
	}
	return summariseFiles(scored, bestList(training)), nil
}

func (r FilesRules) sweep(instance int) synth.Sweep {
	ratios := []float64{0.1, 1, 10}
	families := synth.Families
	return synth.Sweep{
		Family:  families[instance%len(families)],
		Ratio:   ratios[instance/len(families)%len(ratios)],
		Tasks:   r.Tasks,
		Workers: r.Workers,
		Seed:    seedOfInput(r.Seed, instance),
	}
}

// trainingSweep is of the same family and ratio as the scored instance, with a seed that none of those has.
func (r FilesRules) trainingSweep(instance int) synth.Sweep {
	sweep := r.sweep(instance)
	sweep.Seed = seedOfInput(r.Seed, r.Instances+instance)
	return sweep
}

func sweepProblem(sweep synth.Sweep) (*sharing.Problem, error) {
	workload, workers, err := sweep.Generate()
	if err != nil {
		return nil, err
	}

	problem := &sharing.Problem{}
	for _, job := range workload.Jobs {
		problem.Work = append(problem.Work, job.Time())
		problem.Inputs = append(problem.Inputs, job.Inputs)
	}
	for _, file := range workload.Files {
		problem.Sizes = append(problem.Sizes, file.Size)
	}
	for _, worker := range workers.Processors {
		problem.Speed = append(problem.Speed, worker.Speed)
		problem.Bandwidth = append(problem.Bandwidth, worker.Bandwidth)
	}
	return problem.Prepare(), nil
}

func runHeuristics(ctx context.Context, sweep synth.Sweep, heuristics []sharing.Heuristic) (filesInstance, error) {
	problem, err := sweepProblem(sweep)
	if err != nil {
		return filesInstance{}, err
	}

	var instance filesInstance
	for _, heuristic := range heuristics {
		began := time.Now()
		makespan := heuristic.Run(ctx, problem).Makespan
		took := max(time.Since(began), time.Nanosecond) // Costs are ratios, so no time may be zero.
		instance.makespans = append(instance.makespans, makespan)
		instance.seconds = append(instance.seconds, took.Seconds())
	}
	return instance, nil
}

// bestList names the sorted list whose makespan is least on average, against the shortest of any list.
func bestList(training []filesInstance) string {
	sums := make([]float64, len(sharing.SortedLists))
	for _, instance := range training {
		floats.AddScaled(sums, 1/slices.Min(instance.makespans), instance.makespans)
	}
	return sharing.SortedLists[floats.MinIdx(sums)].Name
}

func summariseFiles(instances []filesInstance, chosenList string) FilesSummary {
	var scores []FilesScore
	for heuristic := range sharing.All {
		scores = append(scores, scoreHeuristic(heuristic, instances))
	}
	slices.SortStableFunc(scores, func(a, b FilesScore) int { return cmp.Compare(a.Performance, b.Performance) })

	list := scoreNamed(scores, chosenList)
	sufferage := scoreNamed(scores, "sufferage")
	summary := FilesSummary{Instances: len(instances), Scores: scores, BestList: chosenList, TimeRatio: sufferage.Seconds / list.Seconds}

	ratios := floats.DivTo(make([]float64, len(instances)), list.makespans, sufferage.makespans)
	summary.MakespanRatio, summary.MakespanRatioMargin = sample.MeanAndMargin(ratios)
	summary.Shorter = floats.Count(func(ratio float64) bool { return ratio < 1-rounding }, ratios)
	summary.Longer = floats.Count(func(ratio float64) bool { return ratio > 1+rounding }, ratios)
	return summary
}

func scoreNamed(scores []FilesScore, heuristic string) FilesScore {
	return scores[slices.IndexFunc(scores, func(s FilesScore) bool { return s.Heuristic == heuristic })]
}

// scoreHeuristic takes an index into sharing.All.
func scoreHeuristic(heuristic int, instances []filesInstance) FilesScore {
	score := FilesScore{Heuristic: sharing.All[heuristic].Name}
	var performances, costs []float64
	for _, instance := range instances {
		makespan := instance.makespans[heuristic]
		seconds := instance.seconds[heuristic]
		performances = append(performances, makespan/slices.Min(instance.makespans))
		costs = append(costs, seconds/slices.Min(instance.seconds))
		score.makespans = append(score.makespans, makespan)
		score.Seconds += seconds
	}
	score.Performance, score.PerformanceDeviation = stat.PopMeanStdDev(performances, nil)
	score.Cost, score.CostDeviation = stat.PopMeanStdDev(costs, nil)

	if paper, isListed := paperTable1[score.Heuristic]; isListed {
		score.PaperPerformance = &paper.performance
		score.PaperCost = &paper.cost
	}
	return score
}
