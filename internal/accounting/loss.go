package accounting

import (
	"fmt"
	"math"
	"time"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/otf2"
)

// Kind is one way in which a recording can fall short.
type Kind int

// The kinds of loss. Each is a count, or where its name says so a time in nanoseconds.
// A spool stores them by number, so a new one goes at the end.
const (
	AbsentRanks Kind = iota
	UnrecordedMPI
	StoppedThreads
	DroppedThreads
	UnrecordedProcesses
	CutProcesses
	UnsampledTime
	UnfollowedOperations
	UnrecordedOpenMP
	UnnamedTasks
	UnalignedClocks
	UnfollowedOpenMP
	TimeBeforeRecorder
	TimeOutsideJobs
	CutPaths
	UnreadPython
	kindCount
)

// Losses has the amount of each Kind.
type Losses [kindCount]uint64

// description is how a kind of loss is stored and worded.
type description struct {
	property string
	noun     string // of the count, or empty for a time
	isFatal  bool   // see Notice
	message  string // The amount stands for its %s.
}

var descriptions = [kindCount]description{
	AbsentRanks: {
		property: "absent_ranks",
		noun:     "rank",
		isFatal:  true,
		message: "the record lacks %s, so waiting for those looks like fixed time; every rank must keep LD_PRELOAD and " +
			"the rest of the environment, and reach the output folder and the cache",
	},
	UnrecordedMPI: {
		property: "unrecorded_mpi",
		noun:     "process",
		isFatal:  true,
		message: "the MPI calls of %s are not recorded, so their waiting looks like fixed time; the recorder needs " +
			"the program's mpicc, and a call of MPI_Init that reaches the library's profiling interface",
	},
	StoppedThreads: {
		property: "stopped_threads",
		noun:     "thread",
		message:  "the recording of %s stopped before the program did, as when the disk is full or the program filters its system calls",
	},
	DroppedThreads: {
		property: "dropped_threads",
		noun:     "thread",
		message:  "the work of %s is missing, since over 4,096 were alive at once or their files could not be made",
	},
	UnrecordedProcesses: {
		property: "unrecorded_processes",
		noun:     "child process",
		message: "the record lacks %s, so waiting for those is fixed time; a static or set-uid program cannot be " +
			"recorded, nor one that is started without LD_PRELOAD",
	},
	CutProcesses: {
		property: "cut_processes",
		noun:     "process",
		message:  "the record of %s has no end, as after a kill or the exec of a program that cannot be recorded",
	},
	UnsampledTime: {
		property: "unsampled_time",
		message: "%s of the threads' time has no samples, so it may be counted for the wrong functions; the program " +
			"took over the timer's signal, other processes had the core at the kernel's ticks, or pathtune could not store the samples",
	},
	UnfollowedOperations: {
		property: "unfollowed_operations",
		noun:     "MPI operation",
		message: "only the time of %s is recorded, without the partners, so waiting for those is fixed time; that " +
			"holds for persistent collectives, partitioned messages and MPI_Isendrecv",
	},
	UnrecordedOpenMP: {
		property: "unrecorded_openmp",
		noun:     "process",
		isFatal:  true,
		message: "the OpenMP teams of %s are not recorded, since another tool has the runtime's interface, or OMP_TOOL " +
			"turns that off",
	},
	UnnamedTasks: {
		property: "unnamed_tasks",
		noun:     "OpenMP task",
		message:  "the work of %s may count as waiting, since the recorder had no room to follow it",
	},
	UnalignedClocks: {
		property: "unaligned_clocks",
		noun:     "node",
		message:  "the clocks of %s are aligned only by their time of day, so short waits may be misjudged",
	},
	UnfollowedOpenMP: {
		property: "unfollowed_openmp",
		noun:     "process",
		message: "the threads of %s spend over a tenth of their time in the OpenMP runtime outside the waits that are recorded; " +
			"that is fixed time, so gains may be too low if they wait there, as in a doacross loop",
	},
	TimeBeforeRecorder: {
		property: "time_before_recorder",
		message:  "the record lacks the program's first %s of CPU time, in the loader and the constructors of its libraries",
	},
	TimeOutsideJobs: {
		property: "time_outside_jobs",
		message:  "the record lacks %s of CPU time in processes outside the MPI job; record those by themselves",
	},
	CutPaths: {
		property: "cut_paths",
		noun:     "sample",
		message: "the callers of %s are not known, which is over a twentieth of a process's; --inclusive, --region and the " +
			"callers of libraries may miss that time; the cause is a coroutine's stack, or code without unwinding tables",
	},
	UnreadPython: {
		property: "unread_python",
		noun:     "process",
		message: "the Python functions of %s are not named, only the interpreter's own; that needs the timer's samples, " +
			"and an ordinary 64-bit build of CPython 3.9 to 3.15",
	},
}

// Add adds further losses.
func (l *Losses) Add(more Losses) {
	for kind, amount := range more {
		l[kind] += amount
	}
}

// Properties returns the losses as properties of a location.
func (l Losses) Properties(location uint64) []otf2.Property {
	var properties []otf2.Property
	for kind, amount := range l {
		if amount > 0 {
			name := propertyPrefix + descriptions[kind].property
			properties = append(properties, otf2.Property{Location: location, Name: name, Value: amount})
		}
	}
	return properties
}

// LossesIn returns the losses of all locations together.
func LossesIn(properties []otf2.Property) Losses {
	kindOf := map[string]int{}
	for kind, described := range descriptions {
		kindOf[propertyPrefix+described.property] = kind
	}
	var losses Losses
	for _, property := range properties {
		if kind, isLoss := kindOf[property.Name]; isLoss {
			losses[kind] += property.Value
		}
	}
	return losses
}

// Notice is a loss in words.
type Notice struct {
	Kind    Kind
	Count   int // 1 for a time
	Message string
	// IsFatal is set where no prediction should be trusted.
	IsFatal bool
}

// Notices returns one for each kind of which anything was lost.
func (l Losses) Notices() []Notice {
	var notices []Notice
	for kind, amount := range l {
		if amount > 0 {
			notices = append(notices, Kind(kind).notice(amount))
		}
	}
	return notices
}

func (k Kind) notice(amount uint64) Notice {
	described := descriptions[k]
	notice := Notice{Kind: k, Count: 1, IsFatal: described.isFatal}

	amountText := units.Time(float64(amount)/float64(time.Second), "s")
	if described.noun != "" {
		notice.Count = int(min(amount, math.MaxInt32))
		amountText = units.Count(notice.Count, described.noun)
	}
	notice.Message = fmt.Sprintf(described.message, amountText)
	return notice
}
