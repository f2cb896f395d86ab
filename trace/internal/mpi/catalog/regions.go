package catalog

import (
	"regexp"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var mpiName = regexp.MustCompile(`(?i)^mpix?_`)

// kindOf says whose time a region's time is.
func kindOf(region otf2.Region) taskgraph.Kind {
	// EZTrace files MPI calls under the user's paradigm, so the name decides.
	// What the compiler or a sample found is the user's, whatever it is called.
	isFoundInCode := region.Paradigm == otf2.ParadigmCompiler || region.Paradigm == otf2.ParadigmSampling
	if mpiName.MatchString(region.Name) && !isFoundInCode {
		return taskgraph.MPI
	}
	if isOverhead(region) {
		return taskgraph.Overhead
	}
	return taskgraph.Code
}

func isOverhead(region otf2.Region) bool {
	if region.Role == otf2.RoleArtificial || synchronisesThreads(region) || startsWork(region) || region.Name == ezTraceEnd {
		return true
	}
	switch region.Paradigm {
	case otf2.ParadigmMeasurement, otf2.ParadigmMPI, otf2.ParadigmSHMEM:
		return true
	}
	// OpenMP's paradigm also has the bodies of parallel regions and loops, which are code.
	return isOfGPU(region) || isOfThreads(region) && region.Role == otf2.RoleWrapper
}

// OTF2 has no role for these, so they are known by the names that pathtune's recorder writes.
const (
	yieldingCPU     = "(yielding the CPU)"    // a thread spins on sched_yield
	lookingForWork  = "(looking for work)"    // a thread spins in a work-stealing runtime
	blockedInKernel = "(blocked outside MPI)" // a sampled thread waits, as for a disk
	inKernel        = "(in the kernel)"       // a sampled thread runs a system call
)

// roleOf says what a function's time stands for. Waiting that the graph may not explain must not pass for Plain,
// since the share of the critical path that is not modelled is counted by role.
func roleOf(function *Function, region otf2.Region) graph.Role {
	switch {
	case function.IsCode():
		return graph.Plain
	case function.IsMPI():
		return ingest.RoleOfMPICall(function.Name)
	case region.Paradigm == otf2.ParadigmMPI && region.Role == otf2.RoleWrapper:
		return graph.UnrecordedMPI
	case isOfGPU(region):
		return graph.GPUCall
	case region.Paradigm == otf2.ParadigmSHMEM:
		return graph.OneSided
	case region.Name == yieldingCPU || region.Name == lookingForWork:
		return graph.ThreadWait
	case region.Name == blockedInKernel:
		return graph.Blocked
	case region.Name == inKernel:
		return graph.Plain
	case region.Paradigm == otf2.ParadigmMeasurement || region.Name == ezTraceEnd:
		return graph.Tracer
	case startsWork(region):
		return graph.ThreadRuntime
	case synchronisesThreads(region):
		return graph.ThreadWait
	case !isOfThreads(region):
		return graph.Plain
	case function.Trait == DynamicLoop || function.Trait == AskForWork:
		return graph.ThreadRuntime
	case region.Role == otf2.RoleArtificial || ingest.ThreadCallsThatNeverWait.MatchString(region.Name):
		return graph.ThreadRuntime
	}
	return graph.ThreadWait
}

func isOfGPU(region otf2.Region) bool {
	switch region.Paradigm {
	case otf2.ParadigmCUDA, otf2.ParadigmOpenACC, otf2.ParadigmOpenCL, otf2.ParadigmHIP:
		return true
	}
	return false
}

func isOfThreads(region otf2.Region) bool {
	return region.Paradigm == otf2.ParadigmOpenMP || region.Paradigm == otf2.ParadigmPthread
}

func synchronisesThreads(region otf2.Region) bool {
	switch region.Role {
	case otf2.RoleBarrier, otf2.RoleImplicitBarrier, otf2.RoleCritical, otf2.RoleOrdered, otf2.RoleTaskWait, otf2.RoleThreadWait:
		return true
	}
	return false
}

func startsWork(region otf2.Region) bool {
	return region.Role == otf2.RoleTaskCreate || region.Role == otf2.RoleThreadCreate
}
