package catalog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

// Class tells how a call waits, where its records do not. A tracer writes the same record for every mode of send,
// and none at all for a probe or a failed test.
type Class uint8

// The classes of MPI calls.
const (
	Plain Class = iota // the records say all
	Init
	Finalize
	SynchronousSend
	BufferedSend
	Wait
	WaitAll
	Test
	GetStatus // a poll that leaves its request to a wait
	Iprobe
	Probe
	Collective            // blocking; without a record it is matched by its function
	NeighbourCollective   // need not involve every member
	NonBlockingCollective // starts one
	// These have the same record as MPI_Win_wait.
	WindowPost
	WindowStart
	WindowComplete

	// The classes of the calls of threads follow, of which this one is the first.
	ThreadCall
	TeamBarrier   // of the innermost OpenMP team
	ThreadBarrier // of pthreads
	TaskWait
	TakeTurn // waits for a condition or a semaphore, or for its turn in an ordered loop
	TaskCreate
)

// IsWait reports whether it is one of MPI_Wait and its variants.
func (c Class) IsWait() bool { return c == Wait || c == WaitAll }

const (
	dataCollectives = `(barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce|reduce_scatter(_block)?|(ex)?scan)`

	// The MPI standard makes these collective as well.
	communicatorCalls = `comm_(split|dup|create)(_type|_with_info|_group)?` +
		`|(cart|graph|dist_graph|intercomm)_create(_adjacent)?|cart_sub|intercomm_merge`
	windowCalls = `win_(create|allocate|fence|free)(_shared|_dynamic)?`
	fileCalls   = `file_(open|close|set_view|(read|write)(_at)?_all)`
)

type classPattern struct {
	class Class
	names *regexp.Regexp
}

// mpiClasses is compiled at its first use, since most commands read no trace.
var mpiClasses = sync.OnceValue(func() []classPattern {
	return []classPattern{
		{Init, mpiCalls(`init(_thread)?`)},
		{Finalize, mpiCalls(`finalize`)},
		{SynchronousSend, mpiCalls(`i?ssend`)},
		{BufferedSend, mpiCalls(`i?bsend`)},
		{Wait, mpiCalls(`wait(any|some)?`)},
		{WaitAll, mpiCalls(`waitall`)},
		{Test, mpiCalls(`test(any|some|all)?`, `win_test`)},
		{GetStatus, mpiCalls(`request_get_status`)},
		{Iprobe, mpiCalls(`im?probe`)},
		{Probe, mpiCalls(`m?probe`)},
		{Collective, mpiCalls(dataCollectives, communicatorCalls, windowCalls, fileCalls)},
		{NeighbourCollective, mpiCalls(`neighbor_` + dataCollectives)},
		{NonBlockingCollective, mpiCalls(`i(neighbor_)?`+dataCollectives, `comm_idup`)},
		{WindowPost, mpiCalls(`win_post`)},
		{WindowStart, mpiCalls(`win_start`)},
		{WindowComplete, mpiCalls(`win_complete`)},
	}
})

// mpiCalls matches names in lower case, also with MPI 4's suffix for large counts and with those that Fortran adds.
func mpiCalls(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^mpi_(` + strings.Join(patterns, "|") + `)(_c|_f08)?_*$`)
}

func classOf(function taskgraph.Function, region otf2.Region) Class {
	switch {
	case function.Kind == taskgraph.MPI:
		return mpiClassOf(strings.ToLower(function.Name))
	case function.Kind == taskgraph.Overhead && isOfThreads(region) && region.Role != otf2.RoleArtificial:
		return threadClassOf(region)
	}
	return Plain
}

func mpiClassOf(name string) Class {
	for _, pattern := range mpiClasses() {
		if pattern.names.MatchString(name) {
			return pattern.class
		}
	}
	return Plain
}

// The waits for a condition variable, in POSIX and in C11, and all calls that hand on a turn.
var (
	conditionWait = regexp.MustCompile(`^(pthread_cond|cnd)_\w*wait$`)
	takesTurn     = regexp.MustCompile(`^(pthread_cond_|sem_|cnd_\w*wait$)`)
)

func threadClassOf(region otf2.Region) Class {
	isBarrier := region.Role == otf2.RoleBarrier || region.Role == otf2.RoleImplicitBarrier
	switch {
	case isBarrier && region.Paradigm == otf2.ParadigmOpenMP:
		return TeamBarrier
	case isBarrier:
		return ThreadBarrier
	case region.Role == otf2.RoleTaskWait:
		return TaskWait
	case region.Role == otf2.RoleTaskCreate:
		return TaskCreate
	case region.Role == otf2.RoleOrdered || takesTurn.MatchString(region.Name):
		return TakeTurn
	}
	return ThreadCall
}

// Trait is what else a function's name tells. Unlike a Class, it makes nothing wait.
type Trait uint8

// The traits.
const (
	NoTrait       Trait = iota
	Sleep               // its time is its caller's, as it is where the compiler instruments
	ConditionWait       // together with the next, the sign of a queue among threads
	MutexLock
	FutexCall    // a wait on a futex, or a wake of one thread
	FutexWakeAll // a wake of all that wait there
	WorkStealing // part of a runtime that steals work
	ReadLock
	Signal // of a condition
	Broadcast
	SemaphoreCall
	DynamicLoop     // stands for an OpenMP loop whose chunks are not recorded
	AskForWork      // hands a thread a chunk of an OpenMP loop, a section or a single block
	PassiveTarget   // a lock, a flush or a transfer of one-sided MPI
	FirstOfRequests // completes whichever of its requests is ready
	AllOfRequests
)

// These tell the variants of MPI_Wait and MPI_Test apart.
var (
	firstOfRequests = regexp.MustCompile(`(?i)any|some`)
	allOfRequests   = regexp.MustCompile(`(?i)all`)
)

func traitOf(name string, class Class) Trait {
	switch name {
	case "nanosleep", "clock_nanosleep", "usleep", "sleep":
		return Sleep
	case "futex wait", "futex wake":
		return FutexCall
	case "futex wake all":
		return FutexWakeAll
	case "pthread_mutex_lock":
		return MutexLock
	case "pthread_rwlock_rdlock", "pthread_rwlock_tryrdlock", "pthread_rwlock_timedrdlock", "pthread_rwlock_clockrdlock":
		return ReadLock
	case "pthread_cond_signal", "cnd_signal":
		return Signal
	case "pthread_cond_broadcast", "cnd_broadcast":
		return Broadcast
	case "sem_post", "sem_wait", "sem_trywait", "sem_timedwait", "sem_clockwait":
		return SemaphoreCall
	case "omp dynamic loop":
		return DynamicLoop
	}
	switch {
	case strings.HasPrefix(name, "GOMP_loop_") && strings.HasSuffix(name, "_next"):
		return DynamicLoop
	case class == ThreadCall && strings.HasPrefix(name, "omp next "):
		return AskForWork
	case class == TakeTurn && conditionWait.MatchString(name):
		return ConditionWait
	case passiveTargetCall().MatchString(strings.ToLower(name)):
		return PassiveTarget
	case (class == Wait || class == Test) && firstOfRequests.MatchString(name):
		return FirstOfRequests
	case class == WaitAll || class == Test && allOfRequests.MatchString(name):
		return AllOfRequests
	}
	return NoTrait
}
