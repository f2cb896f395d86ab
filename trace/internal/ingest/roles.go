package ingest

import (
	"regexp"

	"github.com/pathtune/pathtune/internal/graph"
)

// The MPI standard fixes the names of its calls, and a trace has nothing else to tell them by.
var (
	setupCall    = regexp.MustCompile(`(?i)^mpi_(init|finalize)`)
	fileCall     = regexp.MustCompile(`(?i)^mpi_file_`)
	oneSidedCall = regexp.MustCompile(`(?i)^mpi_(win_|r?put|r?get(_accumulate)?(_c)?_*$|r?accumulate|fetch_and_op|compare_and_swap)`)
)

// RoleOfMPICall returns the role of the MPI function of that name.
func RoleOfMPICall(name string) graph.Role {
	switch {
	case setupCall.MatchString(name):
		return graph.MPISetup
	case fileCall.MatchString(name):
		return graph.MPIFile
	case oneSidedCall.MatchString(name):
		return graph.OneSided
	}
	return graph.Plain
}

// ThreadCallsThatNeverWait matches the calls of threads that only set up, ask, let go or wake others.
var ThreadCallsThatNeverWait = regexp.MustCompile(
	`(unlock|_signal|_broadcast|_post|_init|_destroy|_detach|_trylock|_trywait)$` +
		`|^futex wake|^omp_(get|unset|init|destroy|test)_|^GOMP_(critical|critical_name|atomic|ordered)_end$|^__kmpc_end_critical$`)
