package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/taskgraph"
)

// Usage is where one type's time goes.
type Usage struct {
	Type     string
	Function taskgraph.Function
	Total    float64
	Critical float64
}

// UsageOf returns that of type k, which has the given time on the critical path.
func UsageOf(types *taskgraph.Types, k int, critical float64) Usage {
	return Usage{Type: types.Name(k), Function: types.Function(k), Total: types.Total(k), Critical: critical}
}

// ByCriticalTime orders types by their time on the critical path, the longest first, then by all their time, then by name.
func ByCriticalTime(a, b Usage) int {
	if order := cmp.Or(cmp.Compare(b.Critical, a.Critical), cmp.Compare(b.Total, a.Total)); order != 0 {
		return order
	}
	return cmp.Compare(a.Type, b.Type)
}

// Breakdown is what a critical path spends its time on: its types, the longest there first, and the delays of its edges.
type Breakdown struct {
	Types []Usage
	Delay float64
}

// BreakDown describes a path with the times that are left after the changes.
func BreakDown(types *taskgraph.Types, path taskgraph.Path, changes optimize.Changes) Breakdown {
	b := Breakdown{Delay: path.Delay, Types: make([]Usage, 0, len(path.Times))}
	for _, part := range path.Times {
		usage := UsageOf(types, part.Type, part.Time)
		left := 1 - changes.ShareOf(part.Type)
		usage.Total *= left
		usage.Critical *= left
		if usage.Critical > 0 {
			b.Types = append(b.Types, usage)
		}
	}
	slices.SortFunc(b.Types, ByCriticalTime)
	return b
}

// CodeTime returns the path's time in code.
func (b Breakdown) CodeTime() float64 {
	time := 0.0
	for _, usage := range b.Types {
		if usage.Function.Kind == taskgraph.Code {
			time += usage.Critical
		}
	}
	return time
}
