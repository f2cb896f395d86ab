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
	"github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Case is a graph that is made only when its turn comes.
type Case struct {
	Family string
	Graph  func() (*taskgraph.Graph, error)
}

// GeneratedCases gives count cases in turn to three families: MPI programs whose ranks are all alike,
// those with two to six roles, and workflows.
func GeneratedCases(count int, seed uint64) []Case {
	random := rand.New(rand.NewPCG(seed, 3))
	between := func(least, most int) int { return least + random.IntN(most-least+1) }

	cases := make([]Case, count)
	for i := range cases {
		program := synth.MPI{
			Ranks:     between(12, 32),
			Roles:     1,
			Steps:     60,
			Functions: between(12, 50),
			Barrier:   between(1, 20),
			Jitter:    0.3 * random.Float64(),
			Seed:      random.Uint64(),
		}
		switch i % 3 {
		case 0:
			cases[i] = Case{Family: "MPI, one role", Graph: program.Graph}
		case 1:
			program.Roles = between(2, 6)
			cases[i] = Case{Family: "MPI, several roles", Graph: program.Graph}
		default:
			workflow := func() (*taskgraph.Graph, error) { return synth.Workflow(program.Seed) }
			cases[i] = Case{Family: "workflows", Graph: workflow}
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

// strategies are the ways to choose functions without the search.
var strategies = []struct {
	name   string
	choose func(*chooser) []int
}{
	{name: "flat profile", choose: (*chooser).byFlatProfile},
	{name: "critical-path profile", choose: (*chooser).byCriticalProfile},
	{name: "greedy", choose: (*chooser).greedily},
}

// Advice scores each strategy by family, and over all. It also returns how many cases had no proved gain, and were left out.
func Advice(ctx context.Context, cases []Case, rules AdviceRules) (scores []Score, leftOut int, err error) {
	shares := make([][]float64, len(cases)) // by case and strategy
	err = parallel.ForEach(ctx, len(cases), nil, func(ctx context.Context, i int) (err error) {
		shares[i], err = sharesOfOptimum(ctx, cases[i], rules)
		return err
	})
	if err != nil {
		return nil, 0, err
	}

	var families []string
	var all [][]float64
	byFamily := map[string][][]float64{}
	for i, c := range cases {
		if shares[i] == nil {
			continue
		}
		if byFamily[c.Family] == nil {
			families = append(families, c.Family)
		}
		byFamily[c.Family] = append(byFamily[c.Family], shares[i])
		all = append(all, shares[i])
	}

	for _, family := range families {
		scores = append(scores, scoreStrategies(family, byFamily[family])...)
	}
	if len(families) > 1 {
		scores = append(scores, scoreStrategies("all", all)...)
	}
	return scores, len(cases) - len(all), nil
}

// scoreStrategies takes the shares of the optimal gain, by case and strategy.
func scoreStrategies(family string, shares [][]float64) []Score {
	const rounding = 1e-6
	var scores []Score
	for s, strategy := range strategies {
		var values []float64
		optimal := 0
		for _, ofCase := range shares {
			values = append(values, ofCase[s])
			if ofCase[s] >= 1-rounding {
				optimal++
			}
		}

		score := Score{Family: family, Strategy: strategy.name, Graphs: len(values), Worst: slices.Min(values)}
		score.Mean, score.Margin = sample.MeanAndMargin(values)
		score.Optimal = float64(optimal) / float64(len(values))
		scores = append(scores, score)
	}
	return scores
}

// sharesOfOptimum returns each strategy's gain as a share of the optimal one, or nil if no gain was proved optimal in time.
func sharesOfOptimum(ctx context.Context, c Case, rules AdviceRules) ([]float64, error) {
	graph, err := c.Graph()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, rules.TimeLimit)
	defer cancel()
	options := advisor.Options{Top: rules.Top, MaxImprovement: rules.MaxImprovement, NoDefaults: true}
	plan, err := advisor.Advise(ctx, &trace.Run{Graph: graph}, options)
	if err != nil || !plan.Optimal || len(plan.Recommendations) == 0 {
		return nil, err
	}

	types := graph.Types(taskgraph.ByFunction)
	choice := &chooser{rules: rules, types: types, sweeper: types.NewSweeper()}
	optimalGain := plan.Makespan - plan.Predicted
	shares := make([]float64, len(strategies))
	for s, strategy := range strategies {
		gain := plan.Makespan - choice.makespan(strategy.choose(choice))
		shares[s] = gain / optimalGain
	}
	return shares, nil
}

// chooser picks functions as one would without the search. It knows them by their indices in types.
type chooser struct {
	rules   AdviceRules
	types   *taskgraph.Types
	sweeper *taskgraph.Sweeper
}

// makespan returns the length of the run with the chosen functions improved in full.
func (c *chooser) makespan(chosen []int) float64 {
	shares := make([]float64, c.types.Len())
	for _, function := range chosen {
		shares[function] = c.rules.MaxImprovement
	}
	return c.sweeper.Sweep(shares)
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

// onCriticalPath ranks the other functions by their time on the critical path, once the chosen ones are improved.
func (c *chooser) onCriticalPath(chosen []int) []int {
	c.makespan(chosen) // The sweeper keeps the path of its latest sweep.
	ranked := c.ranked(c.sweeper.CriticalPath().Times)
	return slices.DeleteFunc(ranked, func(function int) bool { return slices.Contains(chosen, function) })
}

func (c *chooser) first(types []int) []int { return types[:min(len(types), c.rules.Top)] }

func (c *chooser) byFlatProfile() []int {
	var times []taskgraph.TypeTime
	for function := range c.types.Len() {
		times = append(times, taskgraph.TypeTime{Type: function, Time: c.types.Total(function)})
	}
	return c.first(c.ranked(times))
}

func (c *chooser) byCriticalProfile() []int { return c.first(c.onCriticalPath(nil)) }

// greedily adds the function that gains most, and where none gains, the one with most time on the critical path.
func (c *chooser) greedily() []int {
	var chosen []int
	for range c.rules.Top {
		best := -1
		shortest := math.Inf(1)
		for _, function := range c.onCriticalPath(chosen) {
			if makespan := c.makespan(append(chosen, function)); makespan < shortest {
				best = function
				shortest = makespan
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
	}
	return chosen
}
