package naming

import (
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// FindWithRegions finds the functions that some names stand for, and the parallel regions that those hold, since a call
// path may not lead from one to the other. For each function of the run it returns the named one that it belongs to, or None.
// A region belongs to itself if the function that holds it is not in the run, as when that was inlined.
func FindWithRegions(run *trace.Run, names []string) ([]int, error) {
	functions := run.Graph.Calls().Functions
	namedOf := slices.Repeat([]int{taskgraph.None}, len(functions))
	if len(names) == 0 {
		return namedOf, nil
	}

	finder := FunctionFinder(run)
	symbols := make([]symbol, len(functions))
	for i, f := range functions {
		symbols[i] = finder.names().code[f.Name]
	}
	holdersNamed := map[string][]int{}
	for _, name := range names {
		matches, err := finder.Find(name)
		if orphans := regionsOfAbsentHolder(name, symbols); orphans != nil {
			matches = append(matches, orphans...)
		} else if err != nil {
			return nil, err
		}
		for _, i := range matches {
			namedOf[i] = i
			if symbols[i].construct == "" {
				holdersNamed[symbols[i].holderKey()] = append(holdersNamed[symbols[i].holderKey()], i)
			}
		}
	}

	for i, region := range symbols {
		if region.construct == "" || region.scopes == nil {
			continue
		}
		holders := holdersNamed[region.holderKey()]
		if at := slices.IndexFunc(holders, func(holder int) bool { return symbols[holder].mayShareFile(region) }); at >= 0 {
			namedOf[i] = holders[at]
		}
	}
	return namedOf, nil
}

// regionsOfAbsentHolder returns the regions that a name's function holds, if the run has no such function itself.
func regionsOfAbsentHolder(name string, symbols []symbol) []int {
	var regions []int
	for i, s := range symbols {
		if s.scopes == nil || !s.holder().isSpelt(name, "") {
			continue
		}
		if s.construct == "" {
			return nil
		}
		regions = append(regions, i)
	}
	return regions
}

// holderKey is the same for a function, its copies and its regions.
func (s symbol) holderKey() string {
	return s.holder().spell(withModule | withArguments | withParameters | withWholeTypes)
}

func (s symbol) mayShareFile(other symbol) bool {
	return s.file == "" || other.file == "" || s.file == other.file
}
