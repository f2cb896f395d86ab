package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

func functionOf(region otf2.Region) *Function {
	return functionsByRegion([]otf2.Region{region})[region.ID]
}

func TestKindsAndRoles(t *testing.T) {
	const code = taskgraph.Code
	const mpi = taskgraph.MPI
	const fixed = taskgraph.Overhead
	for _, c := range []struct {
		name     string
		paradigm otf2.Paradigm
		as       otf2.Role
		kind     taskgraph.Kind
		role     graph.Role
	}{
		{"solve", otf2.ParadigmCompiler, otf2.RoleFunction, code, graph.Plain},
		{"mpi_helper", otf2.ParadigmCompiler, otf2.RoleFunction, code, graph.Plain},
		{"!$omp for", otf2.ParadigmOpenMP, otf2.RoleFunction, code, graph.Plain},

		{"MPI_Send", otf2.ParadigmUser, otf2.RoleFunction, mpi, graph.Plain},
		{"MPI_Init_thread", otf2.ParadigmMPI, otf2.RoleFunction, mpi, graph.MPISetup},
		{"MPI_Put", otf2.ParadigmMPI, otf2.RoleFunction, mpi, graph.OneSided},
		{"MPI_Get_count", otf2.ParadigmMPI, otf2.RoleFunction, mpi, graph.Plain},
		{"shmem_barrier_all", otf2.ParadigmSHMEM, otf2.RoleBarrier, fixed, graph.OneSided},
		{"cudaMemcpy", otf2.ParadigmCUDA, otf2.RoleWrapper, fixed, graph.GPUCall},

		{"!$omp barrier", otf2.ParadigmOpenMP, otf2.RoleBarrier, fixed, graph.ThreadWait},
		{"GOMP_taskwait", otf2.ParadigmOpenMP, otf2.RoleTaskWait, fixed, graph.ThreadWait},
		{"pthread_mutex_lock", otf2.ParadigmPthread, otf2.RoleWrapper, fixed, graph.ThreadWait},
		{"(OpenMP runtime)", otf2.ParadigmOpenMP, otf2.RoleWrapper, fixed, graph.ThreadWait},
		{"pthread_mutex_unlock", otf2.ParadigmPthread, otf2.RoleWrapper, fixed, graph.ThreadRuntime},
		{"pthread_create", otf2.ParadigmPthread, otf2.RoleThreadCreate, fixed, graph.ThreadRuntime},
		{"GOMP_loop_dynamic_next", otf2.ParadigmOpenMP, otf2.RoleWrapper, fixed, graph.ThreadRuntime},

		{"EZTrace finalize", otf2.ParadigmUser, otf2.RoleFunction, fixed, graph.Tracer},
		{"(recorder)", otf2.ParadigmMeasurement, otf2.RoleArtificial, fixed, graph.Tracer},
		{"(start-up and exit)", otf2.ParadigmMeasurement, otf2.RoleArtificial, fixed, graph.StartUp},
		{"(yielding the CPU)", otf2.ParadigmMeasurement, otf2.RoleArtificial, fixed, graph.ThreadWait},
		{"(blocked outside MPI)", otf2.ParadigmMeasurement, otf2.RoleArtificial, fixed, graph.Blocked},
		{"(in the kernel)", otf2.ParadigmMeasurement, otf2.RoleArtificial, fixed, graph.Plain},
	} {
		got := functionOf(otf2.Region{Name: c.name, Paradigm: c.paradigm, Role: c.as})
		if got.Kind != c.kind || got.Role != c.role {
			t.Errorf("%s: got %v and %v, want %v and %v", c.name, got.Kind, got.Role, c.kind, c.role)
		}
	}
}

func TestClassesOfMPICalls(t *testing.T) {
	for want, names := range map[Class]string{
		Plain:                 "MPI_Send MPI_Initialized MPI_Finalized MPI_Test_cancelled MPI_Comm_rank MPI_Reduce_local",
		Init:                  "MPI_Init MPI_Init_thread mpi_init_",
		SynchronousSend:       "MPI_Ssend MPI_Issend MPI_Ssend_c",
		Wait:                  "MPI_Wait MPI_Waitany MPI_WAITSOME mpi_wait_f08_",
		WaitAll:               "MPI_Waitall",
		Test:                  "MPI_Test MPI_Testall",
		Iprobe:                "MPI_Iprobe MPI_Improbe",
		Collective:            "MPI_Allgatherv MPI_Comm_split_type MPI_Win_fence MPI_File_write_at_all",
		NeighbourCollective:   "MPI_Neighbor_alltoallw",
		NonBlockingCollective: "MPI_Ibarrier MPI_Ineighbor_allgather MPI_Comm_idup",
	} {
		for _, name := range strings.Fields(names) {
			if got := functionOf(otf2.Region{Name: name}).Class; got != want {
				t.Errorf("%s: got class %d, want %d", name, got, want)
			}
		}
	}
}

func TestRegionsOfOneNameAndPlaceAreOneFunction(t *testing.T) {
	functions := functionsByRegion([]otf2.Region{
		{ID: 0, Name: "_Z5solvei"},
		{ID: 1, Name: "_Z5solvei"},
		{ID: 2, Name: "init", File: "src/mesh.c", FirstLine: 12},
		{ID: 3, Name: "init", File: "src/io.c", FirstLine: 3},
	})
	got := []string{functions[0].Name, functions[2].Name, functions[3].Name}
	if functions[0] != functions[1] || !slices.Equal(got, []string{"solve(int)", "init (mesh.c:12)", "init (io.c:3)"}) {
		t.Errorf("got %q", got)
	}
}

func TestFunctionsOfScriptsStayApart(t *testing.T) {
	inScript := func(id uint32, name, file string) otf2.Region {
		return otf2.Region{ID: id, Name: name, File: file, FirstLine: 1, Build: taskgraph.Build{Object: file}}
	}
	functions := functionsByRegion([]otf2.Region{
		inScript(0, "work", "/app/a/util.py"),
		inScript(1, "work", "/app/b/util.py"),
		inScript(2, "work", "/app/b/util.py"),
		inScript(3, "alone", "/app/b/util.py"),
		inScript(4, "wait", "/app/b/util.py"),
		{ID: 5, Name: "wait"},
	})
	for id, want := range []string{"work (a/util.py:1)", "work (b/util.py:1)", "work (b/util.py:1)", "alone", "wait (util.py:1)", "wait"} {
		if got := functions[uint32(id)].Name; got != want {
			t.Errorf("region %d is %q, want %q", id, got, want)
		}
	}
}

func TestAnOwnFunctionStaysApartFromALibrarysOfItsName(t *testing.T) {
	program := taskgraph.Build{Object: "/home/user/app", IsProgram: true}
	libc := taskgraph.Build{Object: "/usr/lib/libc.so.6"}
	stub := program
	stub.IsInlined = true
	functions := functionsByRegion([]otf2.Region{
		{ID: 0, Name: "read", File: "/src/mesh.c", FirstLine: 4, Build: program},
		{ID: 1, Name: "read", Build: libc},
		{ID: 2, Name: "step", Build: libc},
		{ID: 3, Name: "step", Build: program},
		{ID: 4, Name: "refine", Build: stub},
		{ID: 5, Name: "refine", Build: taskgraph.Build{Object: "/home/user/libmesh.so"}},
	})
	for id, want := range []string{"read (mesh.c:4)", "read", "step", "step (in app)", "refine", "refine"} {
		if got := functions[uint32(id)].Name; got != want {
			t.Errorf("region %d is %q, want %q", id, got, want)
		}
	}
}

func TestPeersAsWorldRanks(t *testing.T) {
	const (
		world = iota
		reversed
		inter
		self
		global
		faulty
	)
	definitions := otf2.WorldOf(4, 1)
	for id, group := range map[uint32]otf2.Group{
		10: {Type: otf2.GroupCommRanks, Members: []uint64{3, 2}},
		11: {Type: otf2.GroupCommRanks, Members: []uint64{0, 1}},
		12: {Type: otf2.GroupCommSelf},
		13: {Type: otf2.GroupCommRanks, Members: []uint64{3, 2}, GlobalMembers: true},
		14: {Type: otf2.GroupCommRanks, Members: []uint64{1, 1}},
	} {
		group.ID = id
		group.Paradigm = otf2.ParadigmMPI
		definitions.Groups = append(definitions.Groups, group)
	}
	definitions.Comms = append(definitions.Comms,
		otf2.Comm{ID: reversed, Group: 10},
		otf2.Comm{ID: inter, Group: 11, Inter: true, OtherGroup: 10},
		otf2.Comm{ID: self, Group: 12},
		otf2.Comm{ID: global, Group: 13},
		otf2.Comm{ID: faulty, Group: 14})
	comms := resolveCommunicators(definitions.Comms, resolveGroups(definitions.Groups, 4))

	for _, c := range []struct {
		comm, peer   uint32
		caller, want int32
	}{
		{comm: world, peer: 3, want: 3},
		{comm: world, peer: 4, want: NoRank},
		{comm: reversed, caller: 2, peer: 0, want: 3},
		{comm: inter, caller: 0, peer: 1, want: 2},
		{comm: inter, caller: 3, peer: 1, want: 1},
		{comm: self, caller: 2, peer: 0, want: 2},
		{comm: global, caller: 3, peer: 2, want: 2},
		{comm: global, caller: 3, peer: 0, want: NoRank},
		{comm: faulty, caller: 1, peer: 0, want: NoRank},
	} {
		if got := comms[c.comm].WorldRank(c.caller, c.peer); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestRanksNeedALocationEach(t *testing.T) {
	twice := otf2.WorldOf(2, 1)
	twice.Groups[0].Members = []uint64{1, 1}
	for want, definitions := range map[string]otf2.Definitions{"rank 1 is said to run at location 1": twice, "no process": {}} {
		if _, err := New(definitions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWithoutMPIEachProcessIsARank(t *testing.T) {
	thread := func(id uint64, process uint32) otf2.Location {
		return otf2.Location{ID: id, Type: otf2.LocationThread, Process: process}
	}
	got, err := New(otf2.Definitions{Locations: []otf2.Location{thread(5, 0), thread(6, 0), thread(7, 1)}})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Ranks, []otf2.Location{thread(5, 0), thread(7, 1)}) || len(got.OtherLocations) != 1 || got.Clock.Unit != "ticks" {
		t.Errorf("got %+v", got)
	}
}

// Each byte is the parent of one context, and 255 stands for none.
func FuzzContexts(f *testing.F) {
	f.Add([]byte{255, 0, 1, 4, 3, 9})
	f.Fuzz(func(t *testing.T, parents []byte) {
		definitions := otf2.Definitions{Regions: []otf2.Region{{Name: "f"}}}
		for id, parent := range parents {
			definitions.Contexts = append(definitions.Contexts, otf2.Context{ID: uint32(id), Parent: uint32(parent)})
			if parent == 255 {
				definitions.Contexts[id].Parent = otf2.Undefined
			}
		}
		contexts := resolveContexts(definitions, functionsByRegion(definitions.Regions), nil)

		for id := range parents {
			// A walk up the parents ends at a root, at an undefined context, or on a cycle.
			at, depth := id, 1
			for at < len(parents) && parents[at] != 255 && depth <= len(parents) {
				at = int(parents[at])
				depth++
			}
			hasRoot := at < len(parents) && parents[at] == 255
			if got := contexts[uint32(id)]; hasRoot != (got != nil) || hasRoot && got.Depth != depth {
				t.Fatalf("context %d: got %+v; it has a root: %v, at a depth of %d", id, got, hasRoot, depth)
			}
		}
	})
}
