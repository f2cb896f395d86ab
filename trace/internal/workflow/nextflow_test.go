package workflow_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
)

func TestNextflowsUseOfMemoryAndCores(t *testing.T) {
	for cells, want := range map[string]rundata.Usage{
		"1610612736\t250.0": {PeakMemory: 1536, Cores: 2.5},
		"1.5 GB\t250.0%":    {PeakMemory: 1536, Cores: 2.5},
		"1,5 GB\t12,5%":     {PeakMemory: 1536, Cores: 0.125},
		"512 KB\t-":         {PeakMemory: 0.5},
		"-\t50%":            {Cores: 0.5},
	} {
		run := read(t, "trace.txt", "name\trealtime\tpeak_rss\t%cpu\nA\t1s\t"+cells+"\n")
		if got := rundata.Of(run).Usage[0]; got != want {
			t.Errorf("%q: got %+v, want %+v", cells, got, want)
		}
	}
}
