package catalog

import (
	"path"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/runtimes"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// Function is a function of the trace, however many regions stand for it. Equal functions have equal pointers.
type Function struct {
	taskgraph.Function
	Class Class
	Trait Trait
	// GPU is set for a call to a GPU's runtime, if the trace has the GPU's streams.
	GPU GPUCall
}

// IsMPI reports whether it is a function of MPI.
func (f *Function) IsMPI() bool { return f.Kind == taskgraph.MPI }

// IsCode reports whether it is the user's own.
func (f *Function) IsCode() bool { return f.Kind == taskgraph.Code }

// MayWait reports whether a call of it may wait for another rank or thread, or for a GPU.
func (f *Function) MayWait() bool {
	return f.Kind == taskgraph.MPI || f.Class >= ThreadCall || f.GPU.Kind != NoGPUCall
}

// These stand for time that no region of the trace accounts for.
var (
	Uninstrumented = &Function{Function: taskgraph.Function{Name: "(uninstrumented code)"}}
	UnnamedMPICall = &Function{Function: taskgraph.Function{Name: "(MPI)", Kind: taskgraph.MPI}}
	OutsideProgram = overhead("(start-up and exit)", graph.StartUp)
	LateStart      = overhead("(late start)", graph.StartUp)
	BufferFlush    = overhead("(trace buffer flush)", graph.Tracer)
	Unmeasured     = overhead("(measurement off)", graph.Unmeasured)
)

// These stand for the time between two records of threads. The reader treats each as a call.
var (
	IdleThread    = overhead("(waking a thread)", graph.ThreadRuntime)
	StartingTeam  = overhead(source.StartingTeam, graph.ThreadRuntime)
	EndingTeam    = overhead("(ending a team)", graph.ThreadWait)
	ThreadRuntime = overhead("(thread runtime)", graph.ThreadRuntime)
	Polling       = overhead("(polling for threads)", graph.ThreadRuntime)
)

var builtIn = []*Function{
	Uninstrumented, UnnamedMPICall, OutsideProgram, LateStart, BufferFlush, Unmeasured,
	IdleThread, StartingTeam, EndingTeam, ThreadRuntime, BetweenKernels, IdleGPU, Polling,
}

func overhead(name string, role graph.Role) *Function {
	return &Function{Function: taskgraph.Function{Name: name, Kind: taskgraph.Overhead, Role: role}}
}

// functionsByRegion makes one function of all regions of one name, since EZTrace defines each anew for each rank.
// But static functions of one name are separate code, so those get their place as well: "init (mesh.c:12)".
// So does a function of the user's that shares its name with a library's.
func functionsByRegion(regions []otf2.Region) map[uint32]*Function {
	described := make([]taskgraph.Function, len(regions))
	for i, region := range regions {
		described[i] = describe(region)
	}
	places := placesOf(described)
	isAmbiguous := namesInSeveralPlaces(described, places)
	isNamesake := namesakesOfLibraries(described)

	byName := map[string]*Function{}
	for _, function := range builtIn {
		byName[function.Name] = function
	}
	byRegion := make(map[uint32]*Function, len(regions))
	for i, region := range regions {
		function := described[i]
		switch {
		case function.Line != 0 && (isAmbiguous[function.Name] || isNamesake[i]):
			function.Name += " (" + places[i] + ")"
		case isNamesake[i]:
			function.Name += " (in " + validText(path.Base(function.Build.Object)) + ")"
		}
		if known := byName[function.Name]; known == nil {
			byName[function.Name] = newFunction(function, region)
		} else if known.Build.IsInlined && !function.Build.IsInlined { // A stub in the caller's file has the function's name too.
			*known = *newFunction(function, region)
		}
		byRegion[region.ID] = byName[function.Name]
	}
	return byRegion
}

func newFunction(described taskgraph.Function, region otf2.Region) *Function {
	function := &Function{Function: described}
	function.Class = classOf(described, region)
	function.Trait = traitOf(described.Name, function.Class)
	if runtimes.WorkStealer(path.Base(described.Build.Object), described.Name) != "" {
		function.Trait = WorkStealing
	}
	function.Role = roleOf(function, region)
	return function
}

// describe gives a region's name, kind and source.
func describe(region otf2.Region) taskgraph.Function {
	function := taskgraph.Function{Name: validText(demangle.Filter(region.Name)), Kind: kindOf(region)}
	if function.Kind != taskgraph.Code {
		return function
	}
	function.Build = region.Build
	if region.File == "" {
		return function
	}
	function.File = path.Clean(validText(region.File))

	// Read with a sign, a line that is otf2.Undefined is negative.
	function.Line = max(int(int32(region.FirstLine)), 0)
	lastLine := int(int32(region.LastLine))
	if function.Line > 0 && lastLine >= function.Line {
		function.LastLine = lastLine
	}
	return function
}

func validPosition(at taskgraph.Position) taskgraph.Position {
	at.Line.File = validText(at.Line.File)
	at.Loop.File = validText(at.Loop.File)
	return at
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
