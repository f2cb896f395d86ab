package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/pathtune/pathtune/internal/base/parallel"
	stats "github.com/pathtune/pathtune/internal/base/sample"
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
		if countErr != nil || lengthErr != nil || processors < 1 || processors > sched.MaxProcessors || length <= 0 {
			return nil, fmt.Errorf("%s:%d: a row needs a whole number of processors and an optimum, both above 0", name, row.Line)
		}
		optima[table.Cell(row, "file")] = append(optima[table.Cell(row, "file")], Optimum{processors, length})
	}
	return optima, nil
}

// SchedulerRules adjust Schedulers.
type SchedulerRules struct {
	// Optima, if not nil, takes the place of the schedules that are stored with the graphs.
	Optima    map[string][]Optimum
	Seed      uint64
	TimeLimit time.Duration // for each schedule
	Progress  func(done int, total int64)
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

type attempt struct {
	ratio, boundRatio, seconds float64
	isProved                   bool
}

// Schedulers runs every algorithm on every graph with a known optimum, and also returns how many graphs have none.
func Schedulers(ctx context.Context, inputs []Input, rules SchedulerRules) (scores []SchedulerScore, unknown int, err error) {
	algorithms, attempts := sched.Algorithms(sched.Sequential), make([][]attempt, len(inputs)) // for each optimum in turn, by algorithm
	err = parallel.ForEach(ctx, len(inputs), rules.Progress, func(ctx context.Context, i int) error {
		run, err := inputs[i].Read()
		if err != nil {
			return err
		}
		optima := rules.Optima[inputs[i].Name]
		if rules.Optima == nil {
			optima = storedOptimum(run)
		}
		workload, _ := run.Workload()
		for _, optimum := range optima {
			for _, algorithm := range algorithms {
				limited, cancel := context.WithTimeout(ctx, rules.TimeLimit)
				began := time.Now()
				s, err := sched.Run(limited, workload, sched.Uniform(optimum.Processors), sched.Options{Algorithm: algorithm, Seed: rules.Seed})
				if cancel(); err != nil {
					return fmt.Errorf("%s: %w", inputs[i].Name, err)
				}
				attempts[i] = append(attempts[i], attempt{s.Makespan / optimum.Length, s.LowerBound / optimum.Length, time.Since(began).Seconds(), s.Optimal})
			}
		}
		return nil
	})
	all := slices.Concat(attempts...)
	for a := 0; a < len(algorithms) && len(all) > 0 && err == nil; a++ {
		scores = append(scores, scoreScheduler(algorithms[a], all[a:], len(algorithms)))
	}
	return scores, len(inputs) - len(slices.DeleteFunc(attempts, func(a []attempt) bool { return a == nil })), err
}

func storedOptimum(run *trace.Run) []Optimum {
	for t := range run.Graph.Tasks() {
		if run.Graph.Processor(t) == taskgraph.None {
			return nil
		}
	}
	if length := run.Graph.Makespan(); length > 0 {
		return []Optimum{{len(run.Graph.Processors()), length}}
	}
	return nil
}

func scoreScheduler(algorithm string, attempts []attempt, stride int) SchedulerScore {
	const rounding = 1e-9
	score := SchedulerScore{Algorithm: algorithm}
	var ratios []float64
	for i := 0; i < len(attempts); i += stride {
		a := attempts[i]
		ratios, score.Seconds = append(ratios, a.ratio), score.Seconds+a.seconds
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
	score.Mean, score.Margin = stats.MeanAndMargin(ratios)
	score.Cases, score.Worst = len(ratios), slices.Max(ratios)
	return score
}
