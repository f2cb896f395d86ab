package optimize

import (
	"context"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/taskgraph"
)

// bestAlongCriticalPath returns up to top savings, of which the first is the best of one type, the first two the best of two,
// and so on. That spares a search for each number, which on a chain of thousands of types would be quadratic work.
//
// No selection beats the largest savings on the critical path, so those are the best if that path stays the longest.
// If it does for some number of types that have all their time on it, it does for any fewer: giving one back lengthens no
// other path by more. So a bisection finds how far that holds.
func (p *pool) bestAlongCriticalPath(ctx context.Context, top int) []taskgraph.TypeTime {
	savings := p.savingsWhollyOnCriticalPath()
	savings = savings[:min(top, len(savings))]

	staysLongest := func(count int) bool {
		length := p.makespan
		types := make([]int, count)
		for i, saving := range savings[:count] {
			length -= saving.Time
			types[i] = saving.Type
		}
		return p.MakespanAt(p.atLimits(types)) <= length+p.tolerance
	}
	holds := 0
	fails := len(savings) + 1
	for count := len(savings); count > holds && ctx.Err() == nil; count = (holds + fails) / 2 {
		if staysLongest(count) {
			holds = count
		} else {
			fails = count
		}
	}
	return savings[:holds]
}

// savingsWhollyOnCriticalPath returns its largest savings, equal ones in order of name, up to the first whose type has time elsewhere.
func (p *pool) savingsWhollyOnCriticalPath() []taskgraph.TypeTime {
	var whole []taskgraph.TypeTime
	for rest := p.critical().savings; len(rest) > 0 && rest[0].Time > p.tolerance; {
		var equal []int
		for least := rest[0].Time - p.tolerance; len(rest) > 0 && rest[0].Time >= least; rest = rest[1:] {
			equal = append(equal, rest[0].Type)
		}
		p.sortByName(equal)

		for _, k := range equal {
			time := p.criticalTime(k)
			if p.types.Total(k)-time > numeric.TieTolerance*p.makespan {
				return whole
			}
			whole = append(whole, taskgraph.TypeTime{Type: k, Time: time * p.limit[k]})
		}
	}
	return whole
}
