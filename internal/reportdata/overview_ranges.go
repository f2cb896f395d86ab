package reportdata

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
)

// findRanges does nothing for a run whose pattern is known.
func (o *Overview) findRanges(ctx context.Context) {
	ends := replay.EndsOf(o.Subject, o.Types)
	if ends == nil {
		return
	}
	o.HasRanges = true
	if o.PortableModel != nil {
		o.PortableEnds = ends.Portable(o.typesWithSliders(), maxModelBytes-len(o.PortableModel))
	}

	for i := range o.Leaders {
		leader := &o.Leaders[i]
		rangeAt := func(share float64) advisor.Range {
			shares := make([]float64, o.Types.Len())
			shares[leader.Type] = share
			shortest, longest := ends.Range(shares, o.makespanAlone(*leader, share))
			return advisor.Range{Shortest: shortest, Longest: longest}
		}
		leader.Range = new(rangeAt(leader.Limit))
		for step := range advisor.RangeSteps + 1 {
			if ctx.Err() != nil {
				o.LacksCurves = true
				break
			}
			leader.Ranges = append(leader.Ranges, rangeAt(float64(step)/advisor.RangeSteps))
		}
	}
}

// IsAnyWide reports whether a curve's ranges have to be shown.
func IsAnyWide(ranges []advisor.Range, makespan float64) bool {
	return slices.ContainsFunc(ranges, func(r advisor.Range) bool { return IsWide(&r, makespan) })
}
