package trace_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
)

// On its own 20 cores this run keeps its order, which beats the simulator's. On fewer it is simulated.
func TestOtherCoresKeepTheUnitOfMemory(t *testing.T) {
	run := testrun.Read(t, testenv.Shared(t, "traces/workflows/nextflow/rnaseq-default-columns"))
	want := rundata.MemoryUnit{Name: "mem_gb", Mebibytes: 1024}
	rundata.Of(run).MemoryUnit = want
	for _, cores := range []int{12, 20} {
		other, err := run.OnCores(cores)
		if err != nil {
			t.Fatal(err)
		}
		if got := rundata.Of(other).MemoryUnit; got != want {
			t.Errorf("on %d cores the unit is %v, want %v", cores, got, want)
		}
	}
}
