package advisor

import (
	"errors"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/costs"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Options are the rules that a plan must keep. Without Malus or Goal, the best plan is the one with the shortest run.
//
// If nothing says how far any code can be improved, as in the zero value, the defaults of the advise command hold:
//   - MaxImprovement is 30%.
//   - A Top of 0 is 3, unless there is a Malus, a Budget, a Goal or PathMethod.
//   - The search ends after 30 seconds, unless its context has a deadline.
//
// Beside a MaxImprovement, Limits, or a limit above 0 in the run itself, every field means what it says.
type Options struct {
	By taskgraph.By
	// Top is the largest number of types to tune, or 0 for any number.
	Top int
	// MaxImprovement is the largest share that can be taken off a type for which neither Limits nor the run has a limit.
	MaxImprovement float64
	Limits         []Limit
	// EffortFromLines makes a function's length in lines the cost of one percent, where Limits gives none. Otherwise that is 1.
	EffortFromLines bool

	// Malus is the share of the run that each further type must gain.
	Malus float64
	// Budget, if not nil, is the most effort that the plan may take.
	Budget *float64
	// Goal, if not nil, is a gain to reach with the least effort.
	Goal *float64

	Method Method
	// Rounds is how often PathMethod is applied at most. 0 means once.
	Rounds int
	Ties   Ties
	Solver lp.Solver

	// NoDefaults has every field mean what it says in any case, so that a MaxImprovement of 0 tunes nothing.
	NoDefaults bool
}

// Method is a way to choose a plan.
type Method uint8

const (
	// ExactMethod optimises over all paths at once.
	ExactMethod Method = iota
	// PathMethod is Keller's: only types on the critical path change, and that path stays a longest one.
	// Each further round frees the types on every path that is then critical, and drops that rule.
	PathMethod
)

// AllRounds is the Options.Rounds that goes on until no round gains more.
const AllRounds = math.MaxInt

// Ties says how PathMethod begins when several paths are critical.
type Ties uint8

const (
	// Coupled frees the types on all of them, as a further round does.
	Coupled Ties = iota
	// Separate solves each as if the others were not there, and joins the plans.
	Separate
)

// Check reports options that are out of range or contradict each other.
func (o Options) Check() error {
	switch {
	case o.Top < 0 || o.Rounds < 0:
		return fmt.Errorf("%d types and %d rounds: neither can be negative", o.Top, o.Rounds)
	case !numeric.IsShare(o.Malus) || o.Goal != nil && !numeric.IsShare(*o.Goal):
		return errors.New("a malus and a goal are shares from 0 to 1")
	case o.Budget != nil && !(*o.Budget >= 0):
		return errors.New("a budget must be 0 or more")
	case o.Goal != nil && o.Malus > 0:
		return errors.New("a goal asks for the least effort and a malus for few types; choose one, or limit the types with top")
	case o.Method == ExactMethod && (o.Rounds > 1 || o.Ties == Separate):
		return errors.New("rounds and separate ties belong to the path method")
	case o.Ties == Separate && !o.objective(0).IsUnconstrained():
		return errors.New("separate plans cannot share a top, malus, budget or goal; use coupled ties")
	}
	return nil
}

// objective returns what the options ask of a run with the given length.
func (o Options) objective(makespan float64) optimize.Objective {
	objective := optimize.Unconstrained()
	objective.Malus = o.Malus
	if o.Top > 0 {
		objective.Top = o.Top
	}
	if o.Budget != nil {
		objective.Budget = *o.Budget
	}
	if o.Goal != nil {
		objective.Target = new(makespan * (1 - *o.Goal))
	}
	return objective
}

func (o Options) pathMethod() optimize.PathMethod {
	return optimize.PathMethod{Rounds: max(o.Rounds, 1), SeparatesTies: o.Ties == Separate, By: o.By}
}

func (o Options) costsOf(run *trace.Run, types *taskgraph.Types) (optimize.Costs, []trace.Warning, error) {
	resolved, warnings, err := costs.Resolve(run, types, costs.Settings{
		By:              o.By,
		MaxImprovement:  o.MaxImprovement,
		Limits:          convert(o.Limits, func(limit Limit) costs.Limit { return costs.Limit(limit) }),
		EffortFromLines: o.EffortFromLines,
	})
	return resolved, warnings, withNameError(err)
}

// fits reports whether a limit is valid, and names something in a run.
func (l Limit) fits(run *trace.Run, by taskgraph.By) bool {
	alone := Options{By: by, Limits: []Limit{l}}
	run = alone.withLimitedParts(run)
	_, _, err := alone.costsOf(run, run.Graph.Types(by))
	return err == nil
}

// withLimitedParts returns the run with a type for each library or line that a limit names.
func (o Options) withLimitedParts(run *trace.Run) *trace.Run {
	return transform.SplitOffLimited(run, o.By, convert(o.Limits, func(limit Limit) string { return limit.Type }))
}
