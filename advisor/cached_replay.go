package advisor

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// cachedReplay is the evaluator for a model that does not keep its order. A search asks for the same plans again and again.
type cachedReplay struct {
	replay.Model
	makespan float64 // of the unchanged run
	known    []evaluation
	replays  int
}

// sharesFor returns nil for no changes.
func (c *cachedReplay) sharesFor(changes []change) replay.Shares {
	if len(changes) == 0 {
		return nil
	}
	return sharesOf(changes, c.Types())
}

func (c *cachedReplay) makespanAt(changes []change) float64 {
	const remembered = 64
	if i := slices.IndexFunc(c.known, func(e evaluation) bool { return slices.Equal(e.changes, changes) }); i >= 0 {
		return c.known[i].makespan
	}

	c.replays++
	e := evaluation{changes: slices.Clone(changes), makespan: c.Makespan(c.sharesFor(changes))}
	if math.Abs(e.makespan-c.makespan) <= relativeTolerance*c.makespan {
		e.makespan = c.makespan
	}
	c.known = append(c.known[max(0, len(c.known)+1-remembered):], e)
	return e.makespan
}

// frozenAt returns the unchanged tasks, fixed in the order that the changed ones get.
func (c *cachedReplay) frozenAt(changes []change) *taskgraph.Types {
	return c.Freeze(c.sharesFor(changes))
}

func (c *cachedReplay) doubts(changes []change) []trace.Warning {
	var doubts []trace.Warning
	for _, doubt := range c.Doubts(c.sharesFor(changes)) {
		doubts = append(doubts, trace.Warning(doubt))
	}
	return doubts
}

func (c *cachedReplay) outcome(changes []change) (float64, Breakdown) {
	types := c.frozenAt(changes)
	_, path := types.NewSweeper().Longest(sharesOf(changes, types))
	return c.makespanAt(changes), breakDown(types, path, changes)
}

// isIdle never holds: any task can be in another's way.
func (c *cachedReplay) isIdle(int) bool { return false }

func sharesOf(changes []change, types *taskgraph.Types) []float64 {
	shares := make([]float64, types.Len())
	for _, c := range changes {
		shares[c.typ] = c.share
	}
	return shares
}

// Relaxed returns types, numbered as the given ones, of a graph that no order of the run can beat.
//
// Deprecated: Use a Plan's Bound.
func Relaxed(run *trace.Run, types *taskgraph.Types) *taskgraph.Types {
	return replay.ModelOf(run, types).Relax(slices.Repeat([]float64{1}, types.Len()))
}
