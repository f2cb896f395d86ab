package ingest

import (
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestFlatCallsGiveEachNameOneSite(t *testing.T) {
	var calls FlatCalls
	var sites []int
	for _, name := range []string{"a", "b", "a"} {
		sites = append(sites, calls.SiteOf(taskgraph.Function{Name: name}))
	}

	if !slices.Equal(sites, []int{0, 1, 0}) || calls.Tree.FunctionAt(1).Name != "b" || calls.Tree.Sites[1].Caller != taskgraph.None {
		t.Errorf("got sites %v in %+v", sites, calls.Tree)
	}
}

func TestOnlyTheFirstReasonForDistrustIsKept(t *testing.T) {
	var result Result
	result.Warn(warning.UnknownKeys, 0, "nothing was counted")
	result.Distrust("first")
	result.Distrust("second")

	if want := []Warning{{Code: "unreliable", Count: 1, Message: "first"}}; !slices.Equal(result.Warnings, want) {
		t.Errorf("got %v, want %v", result.Warnings, want)
	}
}

func TestRolesOfMPICalls(t *testing.T) {
	for name, want := range map[string]graph.Role{
		"MPI_Init_thread":    graph.MPISetup,
		"mpi_finalize_":      graph.MPISetup,
		"MPI_Win_fence":      graph.OneSided,
		"MPI_Rget":           graph.OneSided,
		"MPI_Get_accumulate": graph.OneSided,
		"MPI_Get_count":      graph.Plain,
		"MPI_Send":           graph.Plain,
	} {
		if got := RoleOfMPICall(name); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
