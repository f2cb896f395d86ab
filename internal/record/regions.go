package record

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
)

// Time that belongs to no function of the program.
var (
	blockedRegion  = measurementRegion("(blocked outside MPI)")
	kernelRegion   = measurementRegion("(in the kernel)")
	yieldRegion    = measurementRegion("(yielding the CPU)")
	exitRegion     = measurementRegion("(start-up and exit)")
	recorderRegion = measurementRegion("(recorder)")
	mpiRegion      = otf2.Region{Name: "(MPI library)", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmMPI}
	openMPRegion   = otf2.Region{Name: "(OpenMP runtime)", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmOpenMP}
)

// Code whose function is not known.
var (
	startRegion = otf2.Region{Name: "(code before MPI_Init)", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmUser}
	taskRegion  = otf2.Region{Name: "(OpenMP task)", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmUser}
)

const unknownCode = "(unknown code)"

func measurementRegion(name string) otf2.Region {
	return otf2.Region{Name: name, Role: otf2.RoleArtificial, Paradigm: otf2.ParadigmMeasurement}
}

var openMPLibrary = regexp.MustCompile(`^lib(gomp|omp|iomp5|craymp)(-\w+)?\.so`)

// runtimes are the libraries whose code a user does not tune.
var runtimes = []struct {
	files  *regexp.Regexp
	region otf2.Region
}{
	{
		regexp.MustCompile(`^(libmpi(ch)?(fort|cxx|_abi|_mpifh|_usempi\w*|_cxx|_cray|_gnu\w*|_intel)?|libopen-(pal|rte)|libpmi[2x]?` +
			`|libuc[mpst]|libfabric|libpsm2|(lib)?mca_\w+)\.so`),
		mpiRegion,
	},
	{openMPLibrary, openMPRegion},
	{regexp.MustCompile(`^` + regexp.QuoteMeta(libraryName)), recorderRegion},
}

// systemCode matches the files that MPI and the recorder call at least as much as a program does.
var systemCode = regexp.MustCompile(`^(\[vdso\]|lib(c[-.]|pthread|event|hwloc|numa|ibverbs|mlx|rdmacm|xpmem))`)

var roles = map[string]otf2.Role{
	"GOMP_barrier": otf2.RoleBarrier, "GOMP_barrier_cancel": otf2.RoleBarrier, "omp barrier": otf2.RoleBarrier,
	"GOMP_loop_end": otf2.RoleImplicitBarrier, "GOMP_loop_end_cancel": otf2.RoleImplicitBarrier,
	"GOMP_sections_end": otf2.RoleImplicitBarrier, "GOMP_sections_end_cancel": otf2.RoleImplicitBarrier,
	"GOMP_single_copy_start": otf2.RoleImplicitBarrier, "GOMP_single_copy_end": otf2.RoleImplicitBarrier,
	"GOMP_parallel (barrier)": otf2.RoleImplicitBarrier, "omp implicit barrier": otf2.RoleImplicitBarrier,
	"GOMP_taskwait": otf2.RoleTaskWait, "GOMP_taskwait_depend": otf2.RoleTaskWait, "omp taskwait": otf2.RoleTaskWait,
	"GOMP_taskgroup_end": otf2.RoleTaskWait, "omp taskgroup": otf2.RoleTaskWait,
	"GOMP_taskloop": otf2.RoleTaskWait, "GOMP_taskloop_ull": otf2.RoleTaskWait,
	"GOMP_task": otf2.RoleTaskCreate, "omp task": otf2.RoleTaskCreate,
	"GOMP_ordered_start": otf2.RoleOrdered, "omp ordered": otf2.RoleOrdered,
	"pthread_create": otf2.RoleThreadCreate, "thrd_create": otf2.RoleThreadCreate,
	"pthread_join": otf2.RoleThreadWait, "pthread_timedjoin_np": otf2.RoleThreadWait, "thrd_join": otf2.RoleThreadWait,
	"pthread_barrier_wait": otf2.RoleBarrier,
}

// A child process counts as a further thread of its parent, so starting it and waiting for it are calls of threads.
var (
	openMPCall = regexp.MustCompile(`^(GOMP_|omp[_ ])`)
	threadCall = regexp.MustCompile(`^(pthread_|sem_|thrd_|mtx_|cnd_|wait|exec|system$|pclose$)`)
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
var unfollowedCall = regexp.MustCompile(`(?i)^MPIX?_(Isendrecv|P(send|recv)_init|\w*` + collectiveWords + `\w*_init)`)
