package optimize

import (
	"errors"
	"math"
	"strconv"

	"github.com/pathtune/pathtune/lp"
)

// The constants here all stand for rounding errors, and none is meant to show in a result. Their sizes are judgements.
const (
	// SolverSlack is how far, as a share of the makespan, a solver's answer may miss a path that it was given.
	// It is the default tolerance of CLP.
	SolverSlack = 1e-7
	// budgetSlack is the share by which a plan may pass its budget, since its improvements are rounded.
	budgetSlack = 1e-4
	// nameBias makes a type that sorts later cost this much more, so that names decide ties and rounding does not.
	nameBias = 1e-7

	// shareNoise is how near to 0 or to its limit a share must be to count as there. It is twice the tolerance that lp asks of CLP.
	shareNoise = 2e-10
	// shareDecimals is how many digits of a solver's answer are kept.
	shareDecimals = 11
	// A type with little time has more noise in its share. It is at its limit if it falls short by less than
	// smallTypeNoise, and that is worth less than negligibleTime, a share of the makespan.
	smallTypeNoise = 1e-7
	negligibleTime = 1e-11
)

var errSolverDisagrees = errors.New("the solver's answer failed the check against the graph")

// roundShare rounds away a solver's noise, so that a fifth reads 0.2 and a type at its limit is exactly there.
func roundShare(share, limit float64) float64 {
	switch {
	case share < shareNoise:
		return 0
	case share > limit-shareNoise:
		return limit
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(share, 'f', shareDecimals, 64), 64) // a formatted number always parses
	return rounded
}

// roundShareOf is roundShare for type k.
func (p *pool) roundShareOf(k int, share float64) float64 {
	shortfall := p.limit[k] - share
	if shortfall < smallTypeNoise && shortfall*p.types.Total(k) < negligibleTime*p.makespan {
		return p.limit[k]
	}
	return roundShare(share, p.limit[k])
}

// normalised divides a row by its largest coefficient, in place, since the tolerances of solvers are absolute.
func normalised(row lp.Row) lp.Row {
	largest := 0.0
	for _, term := range row.Terms {
		largest = max(largest, math.Abs(term.Coefficient))
	}
	if largest == 0 {
		return row
	}

	for i := range row.Terms {
		row.Terms[i].Coefficient /= largest
	}
	row.Limit /= largest
	return row
}

// effortWeights returns the effort to take each type to its limit, scaled to about 1 at most. The types come in order of name.
func (p *pool) effortWeights(types []int) []float64 {
	largest := 0.0
	for _, k := range types {
		largest = max(largest, p.effort[k]*p.limit[k])
	}

	weights := make([]float64, len(types))
	for i, k := range types {
		bias := nameBias * float64(i) / float64(len(types))
		weights[i] = p.effort[k] * p.limit[k] / largest * (1 + bias)
	}
	return weights
}
