package export

import (
	"errors"
	"io"
	"math"

	"github.com/google/pprof/profile"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// mostTicks leaves room for sums in 64 bits.
const mostTicks = 1 << 61

// PProf writes the time of each call path, on the critical path and on all processors, for go tool pprof.
func PProf(w io.Writer, run *trace.Run) (warnings []trace.Warning, _ error) {
	calls, critical := run.Graph.Calls(), graph.Of(run.Graph).Critical()
	work := graph.Of(run.Graph).Work
	largest := critical.Delay
	for _, time := range work.Total {
		largest += time
	}
	ticks, names := 1e9, []string{"nanoseconds", "microseconds", "milliseconds", "seconds"}
	for ; largest*ticks > mostTicks; ticks /= 1000 {
		if names = names[1:]; len(names) == 0 {
			return nil, errors.New("the run's times are too large for pprof")
		}
	}
	if run.Unit != "s" {
		warnings = append(warnings, trace.Warning{Message: "the run's times are in a unit of its own, which pprof shows as a second"})
	}
	inTicks := func(time float64) int64 { return int64(math.Round(time * ticks)) }
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "critical", Unit: names[0]}, {Type: "total", Unit: names[0]}}, DefaultSampleType: "critical",
		PeriodType: &profile.ValueType{Type: "critical", Unit: names[0]}, Period: 1,
		Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
	for _, f := range calls.Functions {
		addLocation(p, f)
	}
	for site := range calls.Sites {
		if work.SiteTotal(site) == 0 {
			continue
		}
		const deepest = 512 // of a deep recursion, whose stacks would take space by the square
		sample := &profile.Sample{Value: []int64{inTicks(critical.Times[2*site] + critical.Times[2*site+1]), inTicks(work.SiteTotal(site))}}
		for frame := site; frame != taskgraph.None && len(sample.Location) < deepest; frame = calls.Sites[frame].Caller {
			sample.Location = append(sample.Location, p.Location[calls.Sites[frame].Function])
		}
		p.Sample = append(p.Sample, sample)
	}
	if critical.Delay > 0 {
		delays := addLocation(p, taskgraph.Function{Name: "(delays between processors)"})
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{delays}, Value: []int64{inTicks(critical.Delay), 0}})
	}
	return warnings, p.Write(w)
}

// addLocation leaves the system's name empty, or pprof would simplify C++ names and so merge overloads.
func addLocation(p *profile.Profile, f taskgraph.Function) *profile.Location {
	id := uint64(len(p.Location) + 1)
	function := &profile.Function{ID: id, Name: printable.Text(f.Name), Filename: printable.Text(f.File), StartLine: int64(f.Line)}
	location := &profile.Location{ID: id, Mapping: p.Mapping[0], Line: []profile.Line{{Function: function, Line: int64(f.Line)}}}
	p.Function, p.Location = append(p.Function, function), append(p.Location, location)
	return location
}
