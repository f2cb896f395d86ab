package convert

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/runtimes"
	"github.com/pathtune/pathtune/internal/source"
)

// Time that belongs to no function of the program.
var (
	blockedRegion  = measurementRegion("(blocked outside MPI)")
	kernelRegion   = measurementRegion("(in the kernel)")
	searchRegion   = measurementRegion("(looking for work)")
	yieldRegion    = measurementRegion("(yielding the CPU)")
	exitRegion     = measurementRegion("(start-up and exit)")
	recorderRegion = measurementRegion("(recorder)")
	mpiRegion      = otf2.Region{Name: "(MPI library)", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmMPI}
	askingRegion   = otf2.Region{Name: "(dealing chunks)", Role: otf2.RoleArtificial, Paradigm: otf2.ParadigmOpenMP}
	openMPRegion   = otf2.Region{Name: "(OpenMP runtime)", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmOpenMP}
	// schedulerRegion is the time between the tiny tasks of a block.
	schedulerRegion = otf2.Region{Name: "(OpenMP scheduler)", Role: otf2.RoleArtificial, Paradigm: otf2.ParadigmOpenMP}
)

// Code whose function is not known.
var (
	startRegion = otf2.Region{Name: "(code before MPI_Init)", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmUser}
	taskRegion  = otf2.Region{Name: "(OpenMP task)", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmUser}
	// unknownCallersRegion stands for the frames of a path that could not be unwound, or were too many.
	unknownCallersRegion = otf2.Region{Name: source.UnknownCallers, Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCompiler}
)

var pageFaultsRegion = otf2.Region{
	Name:     source.PageFaults,
	Role:     otf2.RoleFunction,
	Paradigm: otf2.ParadigmCompiler,
	Build:    source.Build{Object: source.Kernel},
}

const unknownCode = "(unknown code)"

func measurementRegion(name string) otf2.Region {
	return otf2.Region{Name: name, Role: otf2.RoleArtificial, Paradigm: otf2.ParadigmMeasurement}
}

// runtimeKind is code that a user does not tune. All code of one kind counts as a single region.
type runtimeKind uint8

const (
	noRuntime runtimeKind = iota
	mpiRuntime
	openMPRuntime
	recorder
	kernel
	yielding
	searching
)

var runtimeRegions = [...]otf2.Region{
	mpiRuntime:    mpiRegion,
	openMPRuntime: openMPRegion,
	recorder:      recorderRegion,
	kernel:        kernelRegion,
	yielding:      yieldRegion,
	searching:     searchRegion,
}

func runtimeOfFile(name string) runtimeKind {
	switch {
	case runtimes.IsMPI(name):
		return mpiRuntime
	case runtimes.IsOpenMP(name):
		return openMPRuntime
	case runtimes.IsRecorder(name):
		return recorder
	}
	return noRuntime
}

// roles has the calls of OpenMP and of threads that wait for other threads, or give them work.
var roles = map[string]otf2.Role{
	// GCC's OpenMP runtime
	"GOMP_barrier":             otf2.RoleBarrier,
	"GOMP_barrier_cancel":      otf2.RoleBarrier,
	"GOMP_loop_end":            otf2.RoleImplicitBarrier,
	"GOMP_loop_end_cancel":     otf2.RoleImplicitBarrier,
	"GOMP_sections_end":        otf2.RoleImplicitBarrier,
	"GOMP_sections_end_cancel": otf2.RoleImplicitBarrier,
	"GOMP_single_copy_start":   otf2.RoleImplicitBarrier,
	"GOMP_single_copy_end":     otf2.RoleImplicitBarrier,
	"GOMP_parallel (barrier)":  otf2.RoleImplicitBarrier,
	"GOMP_taskwait":            otf2.RoleTaskWait,
	"GOMP_taskwait_depend":     otf2.RoleTaskWait,
	"GOMP_taskgroup_end":       otf2.RoleTaskWait,
	"GOMP_taskloop":            otf2.RoleTaskWait,
	"GOMP_taskloop_ull":        otf2.RoleTaskWait,
	"GOMP_task":                otf2.RoleTaskCreate,
	"GOMP_ordered_start":       otf2.RoleOrdered,

	// Runtimes with OMPT, as pmpi/ompt.c names their waits
	"omp barrier":          otf2.RoleBarrier,
	"omp implicit barrier": otf2.RoleImplicitBarrier,
	"omp taskwait":         otf2.RoleTaskWait,
	"omp taskgroup":        otf2.RoleTaskWait,
	"omp task":             otf2.RoleTaskCreate,
	"omp ordered":          otf2.RoleOrdered,

	// POSIX and C11 threads
	"pthread_create":       otf2.RoleThreadCreate,
	"thrd_create":          otf2.RoleThreadCreate,
	"pthread_join":         otf2.RoleThreadWait,
	"pthread_timedjoin_np": otf2.RoleThreadWait,
	"thrd_join":            otf2.RoleThreadWait,
	"pthread_barrier_wait": otf2.RoleBarrier,
}

// A child process counts as a further thread of its parent, so starting it and waiting for it are calls of threads.
var (
	openMPCall = regexp.MustCompile(`^(GOMP_|__kmpc_|omp[_ ])`)
	threadCall = regexp.MustCompile(`^(pthread_|sem_|thrd_|mtx_|cnd_|futex |wait|exec|system$|pclose$)`)
)

// regionOfCall tells what a call is by its name.
func regionOfCall(name string) otf2.Region {
	role := cmp.Or(roles[name], otf2.RoleWrapper)
	switch {
	case strings.HasPrefix(name, "MPI"):
		return otf2.Region{Name: name, Role: otf2.RoleFunction, Paradigm: otf2.ParadigmMPI}
	case openMPCall.MatchString(name):
		return otf2.Region{Name: name, Role: role, Paradigm: otf2.ParadigmOpenMP}
	case threadCall.MatchString(name):
		return otf2.Region{Name: name, Role: role, Paradigm: otf2.ParadigmPthread}
	}
	return otf2.Region{Name: name, Role: otf2.RoleFunction, Paradigm: otf2.ParadigmUser}
}

// unfollowedCall matches the MPI calls that begin communication of which only the time is recorded.
var unfollowedCall = regexp.MustCompile(`(?i)^MPIX?_(Isendrecv|P(send|recv)_init|\w*` + runtimes.CollectiveWords + `\w*_init)`)
