package sched

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/exact"
	"github.com/pathtune/pathtune/sched/internal/layers"
	"github.com/pathtune/pathtune/sched/internal/list"
	"github.com/pathtune/pathtune/sched/internal/mold"
	"github.com/pathtune/pathtune/sched/internal/search"
)

// Family is a kind of algorithm, by the problems that it takes.
type Family string

// The families. The default algorithm, best, is listed with Sequential, but takes the problems of all.
const (
	// Sequential gives each task one processor.
	Sequential Family = "sequential"
	// Moldable chooses how many of some equal processors each task gets.
	Moldable Family = "moldable"
	// Layered runs layers of tasks on nodes, whose load may change.
	Layered Family = "layered"
	// SharedFiles has a master send independent tasks their input files, one at a time.
	SharedFiles Family = "shared-files"
)

// families are those that take dependencies. The first algorithm is the default.
var families = []struct {
	Family
	algorithms []core.Named
}{
	{Sequential, slices.Concat([]core.Named{{Name: "best", Run: best}, {Name: "exact", Run: exact.Solve}}, list.All)},
	{Moldable, mold.All},
	{Layered, []core.Named{{Name: "anticipated", Run: layers.Anticipated}}},
}

// Algorithms returns the names that Options.Algorithm takes, the default first: of the given families, or else of all.
func Algorithms(only ...Family) (names []string) {
	for _, family := range families {
		for _, a := range family.algorithms {
			if len(only) == 0 || slices.Contains(only, family.Family) {
				names = append(names, a.Name)
			}
		}
	}
	for i := 0; i < len(sharing.All) && (len(only) == 0 || slices.Contains(only, SharedFiles)); i++ {
		names = append(names, sharing.All[i].Name)
	}
	return names
}

func findAlgorithm(name string) (core.Named, Family, error) {
	for _, family := range families {
		for _, a := range family.algorithms {
			if a.Name == name || name == "" {
				return a, family.Family, nil
			}
		}
	}
	return core.Named{}, "", fmt.Errorf("there is no algorithm %q", name)
}

// check says why a family cannot take a problem.
func (f Family) check(p *core.Problem) error {
	switch {
	case f != Layered && p.HasLoad():
		return errors.New("does not model a node's load; use anticipated")
	case f == Moldable && (!p.IsUniform() || p.HasTables()):
		return errors.New("needs equal processors; for unequal nodes use anticipated")
	}
	return nil
}

// best takes the shortest schedule of the families that can take the problem.
func best(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	if !p.HasLoad() && !p.IsMoldable() && !p.HasNodes() {
		return search.Best(ctx, p, seed)
	}
	shortest := core.Result{Makespan: core.Infinite}
	isRigid := slices.ContainsFunc(p.Shapes, func(s core.Shape) bool { return s.Least > 1 })
	if p.IsMoldable() && Moldable.check(p) == nil {
		shortest = mold.Best(ctx, p, seed)
	}
	if p.HasLoad() || p.HasNodes() && (!isRigid || shortest.Start == nil) {
		shortest = core.Shorter(shortest, layers.Anticipated(ctx, p, seed))
	}
	if !p.HasLoad() && (!isRigid && ctx.Err() == nil || shortest.Start == nil) && p.LowerBound() < shortest.Makespan { // as where edges are heavy
		shortest = core.Shorter(shortest, search.Best(ctx, p, seed))
	}
	shortest.LowerBound = 0 // that of one family does not hold for the others
	return shortest
}

// lowerBound holds for any schedule of the problem, in which a task has as many processors as the result gave it if that
// had to be fewer than its own.
func lowerBound(p *core.Problem, result core.Result) float64 {
	if !p.IsMoldable() && !p.HasNodes() {
		return p.LowerBound()
	}
	relaxed := *p
	relaxed.Shapes = slices.Clone(p.Shapes)
	for task := range relaxed.Shapes {
		shape := &relaxed.Shapes[task]
		if result.Processors == nil {
			shape.Least = 1
		} else {
			shape.Least = min(shape.Least, len(result.Processors[task]))
		}
		if p.Table[task] != nil {
			shape.Fixed = slices.Min(p.Table[task]) * slices.Max(p.Speed)
		}
	}
	return mold.LowerBound(&relaxed)
}

// Evolution has the settings of EMTS.
type Evolution struct {
	// Parents and Offspring are mu and lambda.
	Parents, Offspring, Generations int
	// Mutation is the share of the tasks that change in the first generation, and Shrink the chance that one gets fewer processors.
	Mutation, Shrink float64
	// ShrinkSpread and GrowSpread are the standard deviations of a change, in processors.
	ShrinkSpread, GrowSpread float64
	// Delta is how near to the longest path of its level a task must be for delta-critical.
	Delta float64
	// UntilStopped repeats the generations until the context ends.
	UntilStopped bool
	// Workers is the most cores to use, or 0 for all. It changes no result.
	Workers int
}

// Preset returns the published settings: those of EMTS5 for the algorithm emts5, and otherwise those of EMTS10.
func Preset(algorithm string) Evolution {
	e := Evolution{Parents: 10, Offspring: 100, Generations: 10, Mutation: 0.33, Shrink: 0.2, ShrinkSpread: 5, GrowSpread: 5, Delta: 0.9}
	if algorithm == "emts5" {
		e.Parents, e.Offspring, e.Generations = 5, 25, 5
	}
	return e
}

// Check reports settings that are out of range.
func (e Evolution) Check() error {
	const mostParents, mostOffspring = 10_000, math.MaxInt32
	isWithin := func(value, most float64) bool { return value >= 0 && value <= most }
	switch {
	case e.Parents < 1 || e.Parents > mostParents || e.Offspring < 1 || e.Offspring > mostOffspring || e.Generations < 1 || e.Workers < 0:
		return fmt.Errorf("EMTS needs from 1 to %d parents, and at least one child and one generation", mostParents)
	case !isWithin(e.Mutation, 1) || !isWithin(e.Shrink, 1) || !isWithin(e.Delta, 1):
		return errors.New("the mutation, the chance to shrink and delta are shares from 0 to 1")
	case !isWithin(e.ShrinkSpread, MaxProcessors) || !isWithin(e.GrowSpread, MaxProcessors):
		return fmt.Errorf("a spread is from 0 to %d processors", MaxProcessors)
	}
	return nil
}
