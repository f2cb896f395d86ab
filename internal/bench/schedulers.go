package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Optimum is the known length of a graph's best schedule.
type Optimum struct {
	Processors int
	Length     float64
}

// ReadOptima reads a table with the columns file, processors and optimum, and returns its rows by file.
func ReadOptima(name string, r io.Reader) (map[string][]Optimum, error) {
	table, err := textfile.ReadTable(name, r, "file", "processors", "optimum")
	if err != nil {
		return nil, err
	}

	optima := map[string][]Optimum{}
	for _, row := range table.Rows {
		processors, countErr := strconv.Atoi(table.Cell(row, "processors"))
		length, lengthErr := units.ParseNumber(table.Cell(row, "optimum"))
		isInRange := processors >= 1 && processors <= sched.MaxProcessors && length > 0
		if countErr != nil || lengthErr != nil || !isInRange {
			return nil, table.Errorf(row, "a row needs a whole number of processors and an optimum, both above 0")
		}
		file := table.Cell(row, "file")
		optima[file] = append(optima[file], Optimum{Processors: processors, Length: length})
	}
	return optima, nil
}

// SchedulerRules are the settings of Schedulers.
type SchedulerRules struct {
	// Optima, if not nil, takes the place of the schedules that are stored with the graphs.
	Optima    map[string][]Optimum
	Seed      uint64
	TimeLimit time.Duration // for each schedule
	Progress  Progress
}

// SchedulerScore is how one algorithm did, in ratios to the known optimum.
type SchedulerScore struct {
	Algorithm string  `json:"algorithm"`
	Cases     int     `json:"cases"`
	Mean      float64 `json:"mean_ratio"`
	Margin    float64 `json:"margin"`
	Worst     float64 `json:"worst_ratio"`
	Reached   int     `json:"reached"`
	Proved    int     `json:"proved"`
	// Conflicts counts the schedules below the known optimum, and the lower bounds above it.
	Conflicts int     `json:"conflicts"`
	Seconds   float64 `json:"seconds"`
}

// attempt is how one algorithm did against one known optimum.
type attempt struct {
	algorithm  string
	ratio      float64
	boundRatio float64
	seconds    float64
	isProved   bool
}

// Schedulers runs every algorithm on every graph with a known optimum, and also returns how many graphs have none.
func Schedulers(ctx context.Context, inputs []Input, rules SchedulerRules) (scores []SchedulerScore, unknown int, err error) {
	byInput := make([][]attempt, len(inputs))
	err = parallel.ForEach(ctx, len(inputs), rules.Progress, func(ctx context.Context, i int) (err error) {
		byInput[i], err = rules.attemptsOn(ctx, inputs[i])
		return err
	})
	if err != nil {
		return nil, 0, err
	}

	byAlgorithm := map[string][]attempt{}
	for _, attempts := range byInput {
		if attempts == nil {
			unknown++
		}
		for _, a := range attempts {
			byAlgorithm[a.algorithm] = append(byAlgorithm[a.algorithm], a)
		}
	}
	for _, algorithm := range sched.Algorithms(sched.Sequential) {
		if attempts := byAlgorithm[algorithm]; attempts != nil {
			scores = append(scores, scoreScheduler(algorithm, attempts))
		}
	}
	return scores, unknown, nil
}

func (r SchedulerRules) attemptsOn(ctx context.Context, input Input) ([]attempt, error) {
	run, err := input.Read()
	if err != nil {
		return nil, err
	}
	optima := r.Optima[input.Name]
	if r.Optima == nil {
		optima = storedOptimum(run)
	}

	workload, _ := run.Workload()
	var attempts []attempt
	for _, optimum := range optima {
		for _, algorithm := range sched.Algorithms(sched.Sequential) {
			next, err := r.attempt(ctx, algorithm, workload, optimum)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", input.Name, err)
			}
			attempts = append(attempts, next)
		}
	}
	return attempts, nil
}

func (r SchedulerRules) attempt(ctx context.Context, algorithm string, workload *taskgraph.Workload, optimum Optimum) (attempt, error) {
	ctx, cancel := context.WithTimeout(ctx, r.TimeLimit)
	defer cancel()

	began := time.Now()
	schedule, err := sched.Run(ctx, workload, sched.Uniform(optimum.Processors), sched.Options{Algorithm: algorithm, Seed: r.Seed})
	if err != nil {
		return attempt{}, err
	}
	return attempt{
		algorithm:  algorithm,
		ratio:      schedule.Makespan / optimum.Length,
		boundRatio: schedule.LowerBound / optimum.Length,
		seconds:    time.Since(began).Seconds(),
		isProved:   schedule.Optimal,
	}, nil
}

// storedOptimum takes the schedule that a graph comes with for the best, if it places every task.
func storedOptimum(run *trace.Run) []Optimum {
	for task := range run.Graph.Tasks() {
		if run.Graph.Processor(task) == taskgraph.None {
			return nil
		}
	}
	if length := run.Graph.Makespan(); length > 0 {
		return []Optimum{{Processors: len(run.Graph.Processors()), Length: length}}
	}
	return nil
}

func scoreScheduler(algorithm string, attempts []attempt) SchedulerScore {
	score := SchedulerScore{Algorithm: algorithm, Cases: len(attempts)}
	var ratios []float64
	for _, a := range attempts {
		ratios = append(ratios, a.ratio)
		score.Seconds += a.seconds
		if a.ratio <= 1+rounding {
			score.Reached++
		}
		if a.isProved {
			score.Proved++
		}
		if a.ratio < 1-rounding || a.boundRatio > 1+rounding {
			score.Conflicts++
		}
	}
	score.Mean, score.Margin = sample.MeanAndMargin(ratios)
	score.Worst = slices.Max(ratios)
	return score
}
