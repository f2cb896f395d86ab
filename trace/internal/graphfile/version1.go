package graphfile

import (
	"regexp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Version 1 had no keys for roles and locations. The names that pathtune gave then are all that tells them.
var (
	version1Thread = regexp.MustCompile(`^(rank\d+):\d+$`)
	version1Roles  = map[string]graph.Role{
		"(waking a thread)":       graph.ThreadRuntime,
		"(starting a team)":       graph.ThreadRuntime,
		"(thread runtime)":        graph.ThreadRuntime,
		"(ending a team)":         graph.ThreadWait,
		"(start-up and exit)":     graph.StartUp,
		"(late start)":            graph.StartUp,
		"(trace buffer flush)":    graph.Tracer,
		"(recorder)":              graph.Tracer,
		"(measurement off)":       graph.Unmeasured,
		"(blocked outside MPI)":   graph.Blocked,
		"(MPI library)":           graph.UnrecordedMPI,
		"(queueing)":              graph.Queueing,
		"(staging)":               graph.Staging,
		"(queueing and staging)":  graph.QueueingOrStaging,
		"(cache and bookkeeping)": graph.Bookkeeping,
		"(failed attempts)":       graph.FailedAttempts,
		"(transfers)":             graph.FileTransfer,
		"(changing load)":         graph.ChangingLoad,
		"(outside the phase)":     graph.OutsidePhase,
	}
)

// version1Runtimes tells the role of any other overhead by the names that runtimes give their calls. The first match holds.
// As in a trace, a call of threads counts as waiting unless it is known not to wait.
var version1Runtimes = []struct {
	names *regexp.Regexp
	role  graph.Role
}{
	{regexp.MustCompile(`^EZTrace finalize$|^!\$omp offloading flush$`), graph.Tracer},
	{regexp.MustCompile(`^(cuda|cu|hip|__hip|cl)[A-Z]|^acc_|^WAIT FOR COMMAND QUEUE$`), graph.GPUCall},
	{regexp.MustCompile(`^shmem_`), graph.OneSided},
	{regexp.MustCompile(`^pthread_create$|^!\$omp create task`), graph.ThreadRuntime},
	{ingest.ThreadCallsThatNeverWait, graph.ThreadRuntime},
	{regexp.MustCompile(`^(pthread_|sem_|omp_|GOMP_|__kmpc_|!\$omp )`), graph.ThreadWait},
}

const version1Master = "(master)"

// migrate gives a file of version 1 what later versions state.
func (r *reader) migrate() error {
	if *r.Version == 1 {
		r.inferRoles()
		r.inferRanks()
		r.inferMaster()
	}
	return nil
}

// inferRoles leaves code alone, so that a user's function gets no role, whatever it is called.
func (r *reader) inferRoles() {
	for i := range r.workload.Calls.Functions {
		f := &r.workload.Calls.Functions[i]
		switch {
		case f.Role != graph.Plain: // the file states it
		case f.Kind == taskgraph.MPI:
			f.Role = ingest.RoleOfMPICall(f.Name)
		case f.Kind == taskgraph.Overhead:
			f.Role = roleOfVersion1Overhead(f.Name)
		}
	}
}

func roleOfVersion1Overhead(functionName string) graph.Role {
	if role, isMadeUp := version1Roles[functionName]; isMadeUp {
		return role
	}
	for _, runtime := range version1Runtimes {
		if runtime.names.MatchString(functionName) {
			return runtime.role
		}
	}
	return graph.Plain
}

// inferRanks relies on two facts of version 1: only MPI runs were pinned, and "rank3:1" was a thread of "rank3".
func (r *reader) inferRanks() {
	if !r.Pinned || r.Locations != nil {
		return
	}
	for p := range r.placement.Processors {
		processor := &r.placement.Processors[p]
		processor.Location = graph.Location{Kind: graph.Rank}

		match := version1Thread.FindStringSubmatch(processor.Name)
		if match == nil {
			continue
		}
		if parent, isKnown := r.processorIndex[name(match[1])]; isKnown {
			processor.Location = graph.Location{Kind: graph.Thread, Parent: parent}
		}
	}
}

// inferMaster does not trust the name alone, which a user may give to any processor: the file must have transfers too,
// and the processor no other work.
func (r *reader) inferMaster() {
	processors := r.placement.Processors
	calls := r.workload.Calls
	last := len(processors) - 1
	isTransfer := func(f taskgraph.Function) bool { return f.Role == graph.FileTransfer }
	if last < 0 || processors[last].Name != version1Master || !slices.ContainsFunc(calls.Functions, isTransfer) {
		return
	}

	for _, job := range processors[last].Jobs {
		for _, work := range r.workload.Jobs[job].Work {
			if !isTransfer(calls.FunctionAt(work.Site)) {
				return
			}
		}
	}

	for p := range processors {
		processors[p].Location = graph.Location{Kind: graph.Worker}
	}
	processors[last].Location = graph.Location{Kind: graph.Master}
}
