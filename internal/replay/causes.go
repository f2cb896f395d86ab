package replay

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/warning"
)

// Cause is a reason why the model does not explain some time.
type Cause struct {
	// Code is its released name in JSON.
	Code string
	// What is a phrase for that time, and Remedy a sentence on what the user can do, without its full stop.
	What, Remedy string
	// IsOwnFunction is set if the function with that time only stands for the cause, so that its name adds nothing.
	IsOwnFunction bool
}

// The causes. docs/model.md lists them too.
var (
	threadWait = Cause{
		Code: "thread_wait",
		What: "waiting for other threads that the trace does not explain",
		Remedy: "Record again with a free core for each thread; if it stays, they wait for work that was not recorded, which " +
			"a run with one thread a process shows",
	}
	unrecognisedDealing = Cause{
		Code: "dealt_work",
		What: "work that threads seem to deal among themselves in a way that is not recognised",
		Remedy: "Gains are given as ranges; to narrow one, change the function a little, record again, and compare with " +
			"'pathtune verify'",
		IsOwnFunction: true,
	}
	replayMismatch = Cause{
		Code:   "queue_replay",
		What:   "the gap between the record and a replay of the unchanged run through its queues, which serve in another order",
		Remedy: "Record again with a free core for each thread or rank, and check a change with 'pathtune verify'",
	}
	replayDeadlock = Cause{
		Code:          replayMismatch.Code,
		What:          "work that keeps its recorded order, since a replay through its queues would wait for ever",
		Remedy:        "Gains may be too low, so check a change with 'pathtune verify'",
		IsOwnFunction: true,
	}
	gpuWait = Cause{
		Code:   "gpu",
		What:   "waiting for a GPU, or on one, for work that the trace does not show",
		Remedy: "Record again with the calls, kernels and copies of all streams, and with a GPU that no other process uses",
	}
	absentRanks = Cause{
		Code:   string(warning.UntracedRanks),
		What:   "communication with ranks that the trace lacks, which may be transfer or waiting",
		Remedy: "Give a folder with PyTorch's file of each rank",
	}
	oneSidedWait = Cause{
		Code: "one_sided",
		What: "one-sided MPI that waits for something that the trace does not show",
		Remedy: "Record again with a core for each rank; if it stays, it is often waiting for slower ranks, which " +
			"'pathtune balance' names",
	}
	unmatchedWait = Cause{
		Code: "mpi_wait",
		What: "MPI calls that wait for nothing that the trace shows",
		Remedy: "Record again with every message traced and a core for each rank; if sends wait for their receives, " +
			"give a lower --eager-limit",
	}
	stalledCall = Cause{
		Code:   "mpi_stall",
		What:   "MPI calls that take far longer than their data explains",
		Remedy: "No faster network helps a rank without a core: record again with one for each",
	}
	fileIO = Cause{
		Code:   "file_io",
		What:   "MPI's file I/O, which waits for disks and for other ranks",
		Remedy: "Look at it with an I/O profiler, or record a run that writes less",
	}
	lostRecords = Cause{
		Code:   string(warning.LostRecords),
		What:   "gaps in the record",
		Remedy: "Record again, with the tracer on throughout",
	}
	offCPU = Cause{
		Code:   string(warning.OffCPU),
		What:   "code that waited for a core, or was blocked as by a disk",
		Remedy: "Record again with a free core for each thread; 'pathtune inspect' shows which of the two it was",
	}
	unexplainedQueueing = Cause{
		Code: "queueing",
		What: "queueing with no known limit behind it",
		Remedy: "Find the limit, such as memory, a cap on jobs or a batch queue, and lift it; a trace with each task's " +
			"start and cores shows more",
		IsOwnFunction: true,
	}
	unknownCores = Cause{
		Code: unexplainedQueueing.Code,
		What: "queueing that may be a wait for cores or memory, since the tasks' cores are unknown and each counts as one",
		Remedy: "Use a record with each task's cores and memory, such as Nextflow's execution report, or its trace with " +
			"the fields cpus and memory",
		IsOwnFunction: true,
	}
	outsideTasks = Cause{
		Code:   "outside_tasks",
		What:   "overhead that the record puts in no task",
		Remedy: "Use a record with each task's start, such as the engine's own trace",
	}
	unknownCause = Cause{
		Code:   "other",
		What:   "fixed time of unknown cause",
		Remedy: "'pathtune path' shows where it is",
	}
)

// causeOf counts a role as unexplained unless it is listed here as understood. So a new one shows by itself.
func causeOf(role graph.Role) (cause Cause, isUnexplained bool) {
	switch role {
	case graph.Plain, graph.MPISetup, graph.ThreadRuntime, graph.StartUp, graph.Tracer, graph.Staging, graph.FailedAttempts,
		graph.Bookkeeping, graph.FileTransfer, graph.ChangingLoad, graph.OutsidePhase, graph.OneSidedAccess,
		graph.GPULaunch, graph.GPUWait, graph.GPURuntime, graph.GPUGap, graph.Kernel, graph.GPUCopy, graph.Operator, graph.Annotation,
		graph.DataLoader:
		return Cause{}, false
	case graph.ThreadWait:
		return threadWait, true
	case graph.GPUCall:
		return gpuWait, true
	case graph.AbsentRanks:
		return absentRanks, true
	case graph.OneSided:
		return oneSidedWait, true
	case graph.UnrecordedMPI:
		return unmatchedWait, true
	case graph.MPIFile:
		return fileIO, true
	case graph.Blocked:
		return offCPU, true
	case graph.Unmeasured:
		return lostRecords, true
	case graph.Queueing, graph.QueueingOrStaging:
		return unexplainedQueueing, true
	}
	return unknownCause, true
}
