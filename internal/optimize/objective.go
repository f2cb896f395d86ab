package optimize

import "math"

// Costs say for each type how far it can be improved, and what that takes.
type Costs struct {
	// Limit is the largest share that can come off.
	Limit []float64
	// Effort is the cost of taking off one percent.
	Effort []float64
}

// AnyNumber is the Top that limits nothing.
const AnyNumber = math.MaxInt

// Objective is what a search is asked for. Without a Malus or a Target, that is the shortest run. Start from Unconstrained.
type Objective struct {
	// Top is the largest number of types to tune.
	Top int
	// Malus is the share of the run that each further type must gain.
	Malus float64
	// Budget is the most effort that the plan may take, or +Inf.
	Budget float64
	// Target, if not nil, is a makespan to reach with the least effort.
	Target *float64

	// keepsPath is Keller's rule that the critical path of the unchanged run stays a longest path.
	keepsPath bool
}

// Unconstrained asks for the shortest run that the limits allow, with the least effort for that.
func Unconstrained() Objective { return Objective{Top: AnyNumber, Budget: math.Inf(1)} }

// CountsTypes reports whether the number of tuned types matters.
func (o Objective) CountsTypes() bool { return o.Top != AnyNumber || o.Malus > 0 }

// IsUnconstrained reports whether there is no top, malus, budget or target.
func (o Objective) IsUnconstrained() bool {
	return !o.CountsTypes() && !o.hasBudget() && o.Target == nil
}

func (o Objective) hasBudget() bool { return !math.IsInf(o.Budget, 1) }

func (o Objective) withoutTarget() Objective {
	o.Target = nil
	return o
}

// Solution is the best plan that a search found.
type Solution struct {
	Changes  Changes
	Makespan float64
	// Bound is a makespan that no plan beats. It means nothing unless the shortest run was asked for.
	Bound    float64
	IsProved bool
	// Untrimmed says why smaller improvements might do as well, or is nil.
	Untrimmed error
}
