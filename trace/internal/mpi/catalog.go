package mpi

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// function is a function of the trace, however many regions stand for it.
type function struct {
	taskgraph.Function
	class callClass
	// isGPU and isOneSided mark the calls whose waiting is not modelled.
	isGPU, isOneSided bool
}

// Time that no region of the trace accounts for.
var (
	uninstrumented = &function{Function: taskgraph.Function{Name: "(uninstrumented code)"}}
	outsideProgram = overhead("(start-up and exit)", graph.StartUp)
	lateStart      = overhead("(late start)", graph.StartUp)
	bufferFlush    = overhead("(trace buffer flush)", graph.Tracer)
	unmeasured     = overhead("(measurement off)", graph.Unmeasured)
	unnamedCall    = &function{Function: taskgraph.Function{Name: "(MPI)", Kind: taskgraph.MPI}}
)

func overhead(name string, role graph.Role) *function {
	return &function{Function: taskgraph.Function{Name: name, Kind: taskgraph.Overhead, Role: role}}
}

// callClass is what the name of an MPI call tells beyond its records.
type callClass uint8

const (
	classPlain callClass = iota
	classInit
	classFinalize
	classSynchronousSend
	classBufferedSend
	classWait
	classWaitAll
	classTest
	classStatus // a poll that leaves its request to a wait
	classIprobe
	classProbe
	classCollective  // blocking; without a record it is matched by name
	classNeighbours  // a collective that need not involve every member
	classNonBlocking // the start of a non-blocking collective

	// The calls of threads
	classThreadCall
	classTeamBarrier
	classThreadBarrier
	classTaskWait
	classTurn // waits for a condition, or for its turn in an ordered loop
	classTaskCreate
)

const ezTraceEnd = "EZTrace finalize"

var (
	mpiName = regexp.MustCompile(`(?i)^mpix?_`)
	// conditionWait matches the waits for a condition variable, in POSIX and in C11.
	conditionWait = regexp.MustCompile(`^(pthread_cond|cnd)_\w*wait$`)
)

func (c callClass) waits() bool { return c == classWait || c == classWaitAll }

const collectiveNames = `(barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce|reduce_scatter(_block)?|(ex)?scan)`

var classPatterns = []struct {
	class   callClass
	pattern string
}{
	{classInit, `init(_thread)?`},
	{classFinalize, `finalize`},
	{classSynchronousSend, `i?ssend`},
	{classBufferedSend, `i?bsend`},
	{classWait, `wait(any|some)?`},
	{classWaitAll, `waitall`},
	{classTest, `test(any|some|all)?`},
	{classStatus, `request_get_status`},
	{classIprobe, `im?probe`},
	{classProbe, `m?probe`},
	{classCollective, collectiveNames + `|comm_(split|dup|create)(_type|_with_info|_group)?|(cart|graph|dist_graph|intercomm)_create(_adjacent)?` +
		`|cart_sub|intercomm_merge|win_(create|allocate|fence|free)(_shared|_dynamic)?|file_(open|close|set_view|(read|write)(_at)?_all)`},
	{classNeighbours, `neighbor_` + collectiveNames},
	{classNonBlocking, `i(neighbor_)?` + collectiveNames + `|comm_idup`},
}

// catalog names the function of each region.
type catalog struct {
	byRegion        map[uint32]*function
	isSampledRegion map[uint32]bool
	classes         []*regexp.Regexp // by index into classPatterns
}

func newCatalog(regions []otf2.Region) *catalog {
	c := &catalog{byRegion: make(map[uint32]*function, len(regions)), isSampledRegion: map[uint32]bool{}}
	for _, p := range classPatterns {
		c.classes = append(c.classes, regexp.MustCompile(`^mpi_(`+p.pattern+`)(_c|_f08)?_*$`)) // Fortran adds underscores
	}
	described := make([]taskgraph.Function, len(regions))
	firstPlace := map[string]string{}
	ambiguous := map[string]bool{}
	for i, region := range regions {
		f := describe(region)
		described[i] = f
		if place := placeOf(f); place != "" && firstPlace[f.Name] == "" {
			firstPlace[f.Name] = place
		} else if place != "" && place != firstPlace[f.Name] {
			ambiguous[f.Name] = true
		}
	}
	byName := map[string]*function{} // EZTrace defines each function once for each rank
	for _, f := range []*function{uninstrumented, outsideProgram, lateStart, bufferFlush, unmeasured, unnamedCall, idleThread, forking, joining, handingOn} {
		byName[f.Name] = f
	}
	for i, f := range described {
		if place := placeOf(f); ambiguous[f.Name] && place != "" { // static functions of one name are separate code
			f.Name += " (" + place + ")"
		}
		if byName[f.Name] == nil {
			f.Role = roleOf(f, regions[i])
			byName[f.Name] = &function{Function: f, class: c.classify(f, regions[i]), isGPU: isGPU(regions[i].Paradigm), isOneSided: f.Role == graph.OneSided}
		}
		c.byRegion[regions[i].ID] = byName[f.Name]
		c.isSampledRegion[regions[i].ID] = regions[i].Paradigm == otf2.ParadigmSampling
	}
	return c
}

func placeOf(f taskgraph.Function) string {
	if f.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", path.Base(f.File), f.Line)
}

func describe(region otf2.Region) taskgraph.Function {
	f := taskgraph.Function{Name: strings.ToValidUTF8(demangle.Filter(region.Name), "\uFFFD"), Kind: kindOf(region)}
	if f.Kind == taskgraph.Code && region.File != "" {
		f.File, f.Line = path.Clean(strings.ToValidUTF8(region.File, "\uFFFD")), int(int32(region.FirstLine))
		f.Line = max(f.Line, 0)
		if last := int(int32(region.LastLine)); f.Line > 0 && last >= f.Line {
			f.LastLine = last
		}
	}
	return f
}

func kindOf(region otf2.Region) taskgraph.Kind {
	// EZTrace files MPI calls under the user's paradigm, so the name decides.
	if mpiName.MatchString(region.Name) && region.Paradigm != otf2.ParadigmCompiler && region.Paradigm != otf2.ParadigmSampling {
		return taskgraph.MPI
	}
	switch region.Role {
	case otf2.RoleArtificial, otf2.RoleBarrier, otf2.RoleImplicitBarrier, otf2.RoleCritical, otf2.RoleOrdered,
		otf2.RoleTaskWait, otf2.RoleTaskCreate, otf2.RoleThreadCreate, otf2.RoleThreadWait:
		return taskgraph.Overhead
	}
	switch region.Paradigm {
	case otf2.ParadigmMeasurement, otf2.ParadigmMPI, otf2.ParadigmCUDA, otf2.ParadigmSHMEM, otf2.ParadigmOpenACC,
		otf2.ParadigmOpenCL, otf2.ParadigmHIP:
		return taskgraph.Overhead
	case otf2.ParadigmOpenMP, otf2.ParadigmPthread:
		if region.Role == otf2.RoleWrapper {
			return taskgraph.Overhead
		}
	}
	if region.Name == ezTraceEnd {
		return taskgraph.Overhead
	}
	return taskgraph.Code
}

func roleOf(f taskgraph.Function, region otf2.Region) graph.Role {
	isOfThreads := region.Paradigm == otf2.ParadigmOpenMP || region.Paradigm == otf2.ParadigmPthread
	switch {
	case f.Kind == taskgraph.Code:
		return graph.Plain
	case f.Kind == taskgraph.MPI:
		return ingest.RoleOfMPICall(f.Name)
	case isGPU(region.Paradigm):
		return graph.GPUCall
	case region.Paradigm == otf2.ParadigmMeasurement:
		return graph.Tracer
	case isOfThreads && (region.Role == otf2.RoleTaskCreate || region.Role == otf2.RoleThreadCreate || region.Role == otf2.RoleArtificial):
		return graph.ThreadRuntime
	case isOfThreads:
		return graph.ThreadWait
	}
	return graph.Plain
}

func isGPU(paradigm otf2.Paradigm) bool {
	return paradigm == otf2.ParadigmCUDA || paradigm == otf2.ParadigmOpenACC || paradigm == otf2.ParadigmOpenCL || paradigm == otf2.ParadigmHIP
}

func threadClassOf(region otf2.Region) callClass {
	switch isBarrier := region.Role == otf2.RoleBarrier || region.Role == otf2.RoleImplicitBarrier; {
	case isBarrier && region.Paradigm == otf2.ParadigmOpenMP:
		return classTeamBarrier
	case isBarrier:
		return classThreadBarrier
	case region.Role == otf2.RoleTaskWait:
		return classTaskWait
	case region.Role == otf2.RoleTaskCreate:
		return classTaskCreate
	case region.Role == otf2.RoleOrdered || strings.HasPrefix(region.Name, "pthread_cond_") || conditionWait.MatchString(region.Name) ||
		strings.HasPrefix(region.Name, "sem_"):
		return classTurn
	}
	return classThreadCall
}

func (c *catalog) classify(f taskgraph.Function, region otf2.Region) callClass {
	if f.Kind == taskgraph.Overhead && region.Role != otf2.RoleArtificial && (region.Paradigm == otf2.ParadigmOpenMP || region.Paradigm == otf2.ParadigmPthread) {
		return threadClassOf(region)
	}
	if f.Kind == taskgraph.MPI {
		name := strings.ToLower(f.Name)
		for i, pattern := range c.classes {
			if pattern.MatchString(name) {
				return classPatterns[i].class
			}
		}
	}
	return classPlain
}
