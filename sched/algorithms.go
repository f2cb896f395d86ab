package sched

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/exact"
	"github.com/pathtune/pathtune/sched/internal/layers"
	"github.com/pathtune/pathtune/sched/internal/list"
	"github.com/pathtune/pathtune/sched/internal/mold"
)

// graphAlgorithms has every scheduler for task graphs, in the order in which they are shown. A row here is all that the
// commands, their help and the tests need of a new one. The family SharedFiles solves another kind of
// problem, and has its table in package sharing.
var graphAlgorithms = []graphAlgorithm{
	{name: defaultAlgorithm, family: Sequential, run: best},
	{name: "exact", family: Sequential, run: exact.Solve},
	{name: "hlfet", family: Sequential, run: list.HLFET},
	{name: "ish", family: Sequential, run: list.ISH},
	{name: "mcp", family: Sequential, run: list.MCP},
	{name: "etf", family: Sequential, run: list.ETF},
	{name: "dls", family: Sequential, run: list.DLS},
	{name: "last", family: Sequential, run: list.LAST},
	{name: "heft", family: Sequential, run: list.HEFT},
	{name: "cpop", family: Sequential, run: list.CPOP},

	{name: "cpa", family: Moldable, run: mold.CPA},
	{name: "hcpa", family: Moldable, run: mold.HCPA},
	{name: "mcpa", family: Moldable, run: mold.MCPA},
	{name: "delta-critical", family: Moldable, run: mold.DeltaCritical},
	{name: "emts", family: Moldable, run: mold.EMTS},
	{name: "emts5", family: Moldable, run: mold.EMTS, preset: &emts5},
	{name: "emts10", family: Moldable, run: mold.EMTS},
	{name: "climb", family: Moldable, run: mold.Climb},

	{name: "anticipated", family: Layered, run: layers.Anticipated},
}

type graphAlgorithm struct {
	name   string
	family Family
	run    core.Algorithm
	preset *Evolution // nil for emts10
}

const defaultAlgorithm = "best"

// Family is a kind of algorithm, by the problems that it takes.
type Family string

// The families. The default algorithm, best, is listed with Sequential, but takes the problems of all.
const (
	// Sequential gives each task the cores that it has, and a moldable task one.
	Sequential Family = "sequential"
	// Moldable chooses how many of some equal processors each task gets.
	Moldable Family = "moldable"
	// Layered runs layers of tasks on nodes, whose load may change.
	Layered Family = "layered"
	// SharedFiles has a master send independent tasks their input files, one at a time.
	SharedFiles Family = "shared-files"
)

// Algorithms returns the names that Options.Algorithm takes, the default first: of the given families, or else of all.
func Algorithms(only ...Family) (names []string) {
	isWanted := func(family Family) bool { return len(only) == 0 || slices.Contains(only, family) }
	for _, algorithm := range graphAlgorithms {
		if isWanted(algorithm.family) {
			names = append(names, algorithm.name)
		}
	}
	if isWanted(SharedFiles) {
		for _, heuristic := range sharing.All {
			names = append(names, heuristic.Name)
		}
	}
	return names
}

func isDefault(algorithm string) bool { return algorithm == "" || algorithm == defaultAlgorithm }

func findGraphAlgorithm(name string) (graphAlgorithm, error) {
	for _, algorithm := range graphAlgorithms {
		if algorithm.name == cmp.Or(name, defaultAlgorithm) {
			return algorithm, nil
		}
	}
	return graphAlgorithm{}, fmt.Errorf("there is no algorithm %q", name)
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
