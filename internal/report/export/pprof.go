package export

import (
	"cmp"
	"errors"
	"io"
	"math"

	"github.com/google/pprof/profile"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// maxPProfTicks leaves room for pprof's sums in 64 bits.
	maxPProfTicks = 1 << 61
	// maxStackDepth cuts off a deep recursion, whose stacks would take space by the square of its depth.
	maxStackDepth = 512
)

// pprofUnit is a unit of time that pprof knows. Its values are whole numbers of those.
type pprofUnit struct {
	name      string
	perSecond float64
}

var pprofUnits = []pprofUnit{
	{name: "nanoseconds", perSecond: 1e9},
	{name: "microseconds", perSecond: 1e6},
	{name: "milliseconds", perSecond: 1e3},
	{name: "seconds", perSecond: 1},
}

func (u pprofUnit) ticks(time float64) int64 { return int64(math.Round(time * u.perSecond)) }

// PProf writes the time of each call path, on the critical path and on all processors, for go tool pprof.
func PProf(w io.Writer, run *trace.Run) (warnings []trace.Warning, _ error) {
	work := graph.Of(run.Graph).Work
	critical := graph.Of(run.Graph).Critical()
	unit, err := finestUnit(work, critical.Delay)
	if err != nil {
		return nil, err
	}
	if run.Unit != "s" {
		warnings = append(warnings, trace.Warning{Message: "the run's times are in a unit of its own, which pprof shows as a second"})
	}

	p := emptyProfile(unit)
	calls := run.Graph.Calls()
	locations := addLocations(p, calls)
	for site := range calls.Sites {
		if total := work.SiteTotal(site); total != 0 {
			times := []int64{unit.ticks(graph.SiteSum(critical.Times, site)), unit.ticks(total)}
			p.Sample = append(p.Sample, &profile.Sample{Location: stackOf(locations, calls, site), Value: times})
		}
	}
	if critical.Delay > 0 {
		delays := addLocation(p, addFunction(p, taskgraph.Function{Name: "(delays between processors)"}), 0)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{delays}, Value: []int64{unit.ticks(critical.Delay), 0}})
	}
	return warnings, p.Write(w)
}

// finestUnit returns the first in which the sum of all times fits.
func finestUnit(work *graph.Work, delay float64) (pprofUnit, error) {
	sum := delay
	for _, time := range work.Total {
		sum += time
	}
	for _, unit := range pprofUnits {
		if sum*unit.perSecond <= maxPProfTicks {
			return unit, nil
		}
	}
	return pprofUnit{}, errors.New("the run's times are too large for pprof")
}

func emptyProfile(unit pprofUnit) *profile.Profile {
	return &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "critical", Unit: unit.name}, {Type: "total", Unit: unit.name}},
		DefaultSampleType: "critical",
		PeriodType:        &profile.ValueType{Type: "critical", Unit: unit.name},
		Period:            1,
		// This tells pprof that it has all names already, and need not look for a program.
		Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
}

// addFunction leaves the system's name empty, or pprof would simplify C++ names and so merge overloads.
func addFunction(p *profile.Profile, source taskgraph.Function) *profile.Function {
	function := &profile.Function{
		ID:        uint64(len(p.Function) + 1),
		Name:      printable.Text(source.Name),
		Filename:  printable.Text(source.File),
		StartLine: int64(source.Line),
	}
	p.Function = append(p.Function, function)
	return function
}

// addLocation takes 0 for a line that is not known, and gives the function's first then.
func addLocation(p *profile.Profile, function *profile.Function, line int) *profile.Location {
	lines := []profile.Line{{Function: function, Line: cmp.Or(int64(line), function.StartLine)}}
	location := &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0], Line: lines}
	p.Location = append(p.Location, location)
	return location
}

// addLocations returns the location of each site. One that is charged to its caller has none, since it counts for that line.
func addLocations(p *profile.Profile, calls taskgraph.CallTree) []*profile.Location {
	for _, function := range calls.Functions {
		addFunction(p, function) // so it has the same index there
	}

	type place struct{ function, line int }
	byPlace := map[place]*profile.Location{}
	bySite := make([]*profile.Location, len(calls.Sites))
	for i, site := range calls.Sites {
		if site.Callee != nil && site.Caller != taskgraph.None && calls.Sites[site.Caller].Function == site.Function {
			continue
		}
		at := place{function: site.Function, line: site.At.Line.Number}
		if byPlace[at] == nil {
			byPlace[at] = addLocation(p, p.Function[site.Function], at.line)
		}
		bySite[i] = byPlace[at]
	}
	return bySite
}

// stackOf lists a call path from the innermost function outwards.
func stackOf(locations []*profile.Location, calls taskgraph.CallTree, site int) []*profile.Location {
	var stack []*profile.Location
	for ; site != taskgraph.None && len(stack) < maxStackDepth; site = calls.Sites[site].Caller {
		if locations[site] != nil {
			stack = append(stack, locations[site])
		}
	}
	return stack
}
