package catalog

import (
	"regexp"
	"slices"
	"sync"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

// GPUCall is what the name of a call to a GPU's runtime tells.
type GPUCall struct {
	Kind      GPUCallKind
	Direction Direction
}

// GPUCallKind says what such a call does.
type GPUCallKind uint8

// The kinds. Those from Launch on are always steps of their thread.
const (
	NoGPUCall    GPUCallKind = iota
	OtherGPUCall             // may wait all the same, as one that frees memory does
	Query                    // asks whether work has ended
	RecordEvent
	WaitEvent // makes a stream wait, and returns at once
	Launch
	Fill
	Copy
	BlockingCopy
	SyncStream
	SyncDevice
	SyncEvent
)

// Launches reports whether such a call puts work on a stream.
func (k GPUCallKind) Launches() bool { return k >= Launch && k <= BlockingCopy }

// LongGPUCallSeconds is from when any call may have waited. It is a judgement: a launch takes 5 to 20 µs.
const LongGPUCallSeconds = 50e-6

// IsStep reports whether such a call ends a task.
func (k GPUCallKind) IsStep(isLong bool) bool { return k >= Launch || isLong && k != Query }

// Direction says where a copy goes.
type Direction uint8

// The directions.
const (
	AnyDirection Direction = iota
	ToDevice
	ToHost
	WithinDevices
)

// These stand for a stream's time between its operations.
var (
	BetweenKernels = overhead("(between kernels)", graph.GPUGap)
	IdleGPU        = overhead("(GPU idle for no known reason)", graph.GPUCall)
)

// Copies has the function for each Direction, for a trace that does not name its copies.
var Copies = []*Function{
	AnyDirection:  NewGPUCode("Memcpy", graph.GPUCopy),
	ToDevice:      NewGPUCode("Memcpy HtoD", graph.GPUCopy),
	ToHost:        NewGPUCode("Memcpy DtoH", graph.GPUCopy),
	WithinDevices: NewGPUCode("Memcpy DtoD", graph.GPUCopy),
}

// NewGPUCode returns a kernel or a copy.
func NewGPUCode(name string, role graph.Role) *Function {
	return &Function{Function: taskgraph.Function{Name: validText(demangle.Filter(name)), Role: role}}
}

// NewGPUCall returns the function of a call to a GPU's runtime.
func NewGPUCall(name string) *Function {
	function := overhead(validText(name), graph.GPUCall)
	function.followGPU()
	return function
}

type gpuCallPattern struct {
	kind  GPUCallKind
	names *regexp.Regexp
}

// gpuCalls has those of CUDA's runtime and driver, of HIP, of OpenCL and of OpenACC. The first that fits counts.
var gpuCalls = sync.OnceValue(func() []gpuCallPattern {
	return []gpuCallPattern{
		{Query, regexp.MustCompile(`(Event|Stream)Query|^clGetEventInfo`)},
		{RecordEvent, regexp.MustCompile(`EventRecord`)},
		{WaitEvent, regexp.MustCompile(`StreamWaitEvent|^clEnqueue(Barrier|WaitForEvents)`)},
		{SyncStream, regexp.MustCompile(`StreamSynchronize|^clFinish|^acc_wait|^WAIT FOR COMMAND QUEUE`)},
		{SyncDevice, regexp.MustCompile(`(Device|Ctx|Thread)Synchronize|^DEVICE SYNCHRONIZE`)},
		{SyncEvent, regexp.MustCompile(`EventSynchronize|^clWaitForEvents`)},
		{Fill, regexp.MustCompile(`Memset|^clEnqueueFill`)},
		{Copy, regexp.MustCompile(`Memcpy.*(Async|Peer|DtoD)|^clEnqueue(Read|Write|Copy)|^acc_(upload|download|enqueue_(up|down)load)`)},
		{BlockingCopy, regexp.MustCompile(`Memcpy`)},
		{Launch, regexp.MustCompile(`Launch(Cooperative)?Kernel|GraphLaunch|^(cuda|cu)Launch(Grid|_|$)|^clEnqueue(NDRange|Task)` +
			`|^acc_(enqueue_)?launch`)},
	}
})

var (
	toDevice      = regexp.MustCompile(`HtoD|HtoA|ToSymbol|^clEnqueueWrite|upload`)
	toHost        = regexp.MustCompile(`DtoH|AtoH|FromSymbol|^clEnqueueRead|download`)
	withinDevices = regexp.MustCompile(`DtoD|PtoP|Peer|^clEnqueueCopy`)
)

// DirectionOf takes the name of a copy, or of its call.
func DirectionOf(name string) Direction {
	switch {
	case toDevice.MatchString(name):
		return ToDevice
	case toHost.MatchString(name):
		return ToHost
	case withinDevices.MatchString(name):
		return WithinDevices
	}
	return AnyDirection
}

// followGPU is for a call to a GPU whose streams are in the trace. A query stays unexplained, since a loop of them is a wait.
func (f *Function) followGPU() {
	f.GPU = GPUCall{Kind: OtherGPUCall, Direction: DirectionOf(f.Name)}
	if at := slices.IndexFunc(gpuCalls(), func(pattern gpuCallPattern) bool { return pattern.names.MatchString(f.Name) }); at >= 0 {
		f.GPU.Kind = gpuCalls()[at].kind
	}

	switch f.GPU.Kind {
	case Query:
		f.Role = graph.GPUCall
	case Launch, Fill, Copy:
		f.Role = graph.GPULaunch
	case BlockingCopy, SyncStream, SyncDevice, SyncEvent:
		f.Role = graph.GPUWait
	default:
		f.Role = graph.GPURuntime
	}
}

// followGPUs marks the calls of an archive that has streams and launches, and returns the kernels by region.
// OpenACC's regions enclose CUDA's calls, so they are calls only where those are not recorded.
func followGPUs(definitions otf2.Definitions, functions map[uint32]*Function) map[uint32]*Function {
	hasStreams := slices.ContainsFunc(definitions.Locations, func(l otf2.Location) bool { return l.Type == otf2.LocationStream })
	if !hasStreams {
		return nil
	}
	regions := slices.DeleteFunc(slices.Clone(definitions.Regions), func(r otf2.Region) bool { return !isOfGPU(r) })
	isLaunch := func(region otf2.Region) bool { return NewGPUCall(region.Name).GPU.Kind.Launches() }
	if !slices.ContainsFunc(regions, isLaunch) {
		return nil
	}
	hasWrappers := slices.ContainsFunc(regions, func(r otf2.Region) bool { return r.Paradigm != otf2.ParadigmOpenACC && isLaunch(r) })

	kernels := map[uint32]*Function{}
	byName := map[string]*Function{}
	for _, region := range regions {
		switch function := functions[region.ID]; {
		case isKernel(region):
			kernel := newKernel(region.Name)
			if byName[kernel.Name] == nil {
				byName[kernel.Name] = kernel
			}
			kernels[region.ID] = byName[kernel.Name]
		case region.Role == otf2.RoleArtificial && region.Name == "BUFFER FLUSH":
			function.Role = graph.Tracer
		case region.Paradigm == otf2.ParadigmOpenACC && hasWrappers:
			function.Role = graph.GPURuntime
		default:
			function.followGPU()
		}
	}
	renameStubs(functions, byName)
	return kernels
}

func isKernel(region otf2.Region) bool {
	isOfRuntime := region.Role == otf2.RoleWrapper || region.Role == otf2.RoleArtificial || synchronisesThreads(region)
	return !isOfRuntime && region.Paradigm != otf2.ParadigmOpenACC && !gpuRuntimeName.MatchString(region.Name)
}

var (
	gpuRuntimeName = regexp.MustCompile(`^(cuda|cu|hip|__hip|cl)[A-Z]\w+$|^(DEVICE SYNCHRONIZE|COMPUTE IDLE|BUFFER FLUSH)$`)
	// CollectiveKernel matches the kernels of NCCL and RCCL.
	CollectiveKernel = regexp.MustCompile(`^(void )?[nr]ccl\w*Kernel|^(void )?mscclKernel`)
)

// newKernel takes a collective for no code. Score-P does not say with whom it is.
func newKernel(name string) *Function {
	kernel := NewGPUCode(name, graph.Kernel)
	if CollectiveKernel.MatchString(kernel.Name) {
		kernel.Kind = taskgraph.Overhead
		kernel.Role = graph.AbsentRanks
	}
	return kernel
}

// renameStubs leaves a kernel its name, which the function that launches it may have too.
func renameStubs(functions map[uint32]*Function, kernels map[string]*Function) {
	for _, function := range functions {
		if kernels[function.Name] != nil {
			function.Name += " (on the host)"
		}
	}
}
