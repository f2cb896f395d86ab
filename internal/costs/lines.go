package costs

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// effortFromLines prices a function by its length. One of unknown length gets the median, lest it look like a bargain.
func effortFromLines(functions []taskgraph.Function) (func(taskgraph.Function) float64, []trace.Warning) {
	var lengths []int
	all := 0
	for _, f := range functions {
		if f.Kind != taskgraph.Code {
			continue
		}
		all++
		if lines := linesOf(f); lines > 0 {
			lengths = append(lengths, lines)
		}
	}

	median := 1
	if len(lengths) > 0 {
		slices.Sort(lengths)
		median = lengths[len(lengths)/2]
	}
	effortOf := func(f taskgraph.Function) float64 { return float64(cmp.Or(linesOf(f), median)) }

	unknown := all - len(lengths)
	if unknown == 0 {
		return effortOf, nil
	}
	return effortOf, []trace.Warning{warning.UnknownLength.New(unknown,
		"the input does not say how long %d of its %s are; each counts as %s",
		unknown, units.Count(all, "function"), units.Count(median, "line"))}
}

// linesOf returns 0 where the input does not say.
func linesOf(f taskgraph.Function) int {
	if f.Line <= 0 || f.LastLine < f.Line {
		return 0
	}
	return f.LastLine - f.Line + 1
}
