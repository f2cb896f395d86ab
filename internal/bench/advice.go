package bench

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/parallel"
	stats "github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Case is a graph that is made only when its turn comes.
type Case struct {
	Family string
	Graph  func() (*taskgraph.Graph, error)
}

// GeneratedCases deals count cases in turn to three families: MPI programs whose ranks are all alike,
// those with two to six roles, and workflows.
func GeneratedCases(count int, seed uint64) []Case {
	random := rand.New(rand.NewPCG(seed, 3))
	cases := make([]Case, count)
	for i := range cases {
		program := synth.MPI{
			Ranks: 12 + random.IntN(21), Roles: 1, Steps: 60, Functions: 12 + random.IntN(39), Barrier: 1 + random.IntN(20),
			Jitter: 0.3 * random.Float64(), Seed: random.Uint64(),
		}
		switch i % 3 {
		case 0:
			cases[i] = Case{"MPI, one role", program.Graph}
		case 1:
			program.Roles = 2 + random.IntN(5)
			cases[i] = Case{"MPI, several roles", program.Graph}
		default:
			cases[i] = Case{"workflows", func() (*taskgraph.Graph, error) { return synth.Workflow(program.Seed) }}
		}
	}
	return cases
}

// AdviceRules hold for every way of choosing.
type AdviceRules struct {
	Top            int
	MaxImprovement float64
	TimeLimit      time.Duration // for each optimum
}

// Score is how one way of choosing did on one family, in shares of the optimal gain.
type Score struct {
	Family   string  `json:"family"`
	Strategy string  `json:"strategy"`
	Graphs   int     `json:"graphs"`
	Mean     float64 `json:"mean_share"`
	Margin   float64 `json:"margin"` // half the 95% interval
	Worst    float64 `json:"worst_share"`
	Optimal  float64 `json:"optimal_share"` // of the graphs
}

var strategies = []struct {
	name   string
	choose func(*chooser) []int
}{{"flat profile", (*chooser).byFlatProfile}, {"critical-path profile", (*chooser).byCriticalProfile}, {"greedy", (*chooser).greedily}}

// Advice scores each strategy by family, and over all. It also returns how many cases had no proved gain, and were left out.
func Advice(ctx context.Context, cases []Case, rules AdviceRules) (scores []Score, leftOut int, err error) {
	shares := make([][]float64, len(cases))
	err = parallel.ForEach(ctx, len(cases), nil, func(ctx context.Context, i int) (err error) {
		shares[i], err = sharesOfOptimum(ctx, cases[i], rules)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	var families []string
	for i, c := range cases {
		if shares[i] == nil {
			leftOut++
		} else if !slices.Contains(families, c.Family) {
			families = append(families, c.Family)
		}
	}
	const all = "all"
	if len(families) > 1 {
		families = append(families, all)
	}
	for _, family := range families {
		for s, strategy := range strategies {
			var sample []float64
			for i, c := range cases {
				if shares[i] != nil && (family == all || family == c.Family) {
					sample = append(sample, shares[i][s])
				}
			}
			scores = append(scores, summarise(family, strategy.name, sample))
		}
	}
	return scores, leftOut, nil
}

func summarise(family, strategy string, sample []float64) Score {
	count := float64(len(sample))
	score := Score{Family: family, Strategy: strategy, Graphs: len(sample), Worst: slices.Min(sample)}
	score.Mean, score.Margin = stats.MeanAndMargin(sample)
	score.Optimal = float64(len(slices.DeleteFunc(sample, func(share float64) bool { return share < 1-1e-6 }))) / count
	return score
}

func sharesOfOptimum(ctx context.Context, c Case, rules AdviceRules) ([]float64, error) {
	g, err := c.Graph()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, rules.TimeLimit)
	defer cancel()
	plan, err := advisor.Advise(ctx, &trace.Run{Graph: g}, advisor.Options{Top: rules.Top, MaxImprovement: rules.MaxImprovement, NoDefaults: true})
	if err != nil || !plan.Optimal || len(plan.Recommendations) == 0 {
		return nil, err
	}
	types := g.Types(taskgraph.ByFunction)
	choice := &chooser{AdviceRules: rules, types: types, sweeper: types.NewSweeper()}
	shares := make([]float64, len(strategies))
	for s, strategy := range strategies {
		shares[s] = (plan.Makespan - choice.makespan(strategy.choose(choice))) / (plan.Makespan - plan.Predicted)
	}
	return shares, nil
}

// chooser picks types as one would without the search.
type chooser struct {
	AdviceRules
	types   *taskgraph.Types
	sweeper *taskgraph.Sweeper
}

func (c *chooser) makespan(chosen []int) float64 {
	x := make([]float64, c.types.Len())
	for _, k := range chosen {
		x[k] = c.MaxImprovement
	}
	return c.sweeper.Sweep(x)
}

// ranked returns the types of code, the one with the most time first.
func (c *chooser) ranked(times []taskgraph.TypeTime) (types []int) {
	slices.SortStableFunc(times, func(a, b taskgraph.TypeTime) int { return cmp.Compare(b.Time, a.Time) })
	for _, part := range times {
		if c.types.Function(part.Type).Kind == taskgraph.Code {
			types = append(types, part.Type)
		}
	}
	return types
}

func (c *chooser) onCriticalPath(chosen []int) []int {
	c.makespan(chosen)
	return slices.DeleteFunc(c.ranked(c.sweeper.CriticalPath().Times), func(k int) bool { return slices.Contains(chosen, k) })
}

func (c *chooser) first(types []int) []int { return types[:min(len(types), c.Top)] }

func (c *chooser) byFlatProfile() []int {
	var times []taskgraph.TypeTime
	for k := range c.types.Len() {
		times = append(times, taskgraph.TypeTime{Type: k, Time: c.types.Total(k)})
	}
	return c.first(c.ranked(times))
}

func (c *chooser) byCriticalProfile() []int { return c.first(c.onCriticalPath(nil)) }

// greedily adds the type that gains most, and where none gains, the one with most time on the critical path.
func (c *chooser) greedily() (chosen []int) {
	for range c.Top {
		best, shortest := -1, math.Inf(1)
		for _, k := range c.onCriticalPath(chosen) {
			if makespan := c.makespan(append(chosen, k)); makespan < shortest {
				best, shortest = k, makespan
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
	}
	return chosen
}
