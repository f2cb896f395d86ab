package workflow_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func readWithCached(t *testing.T, namesAndTexts ...string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), testenv.Save(t, namesAndTexts...), trace.Options{WithCached: true})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// Three tasks of 10 s ran on two cores, which takes 20 s. A day later, the last one took 5 s.
func TestAResumedRunIsReadWholeOnRequest(t *testing.T) {
	const nextflow = `task_id,name,status,submit,start,complete,realtime
1,A (x),CACHED,0,0,10000,10000
2,A (y),CACHED,0,0,10000,10000
3,A (z),CACHED,10000,10000,20000,10000
4,B,COMPLETED,86400000,86400000,86405000,5000
`
	const table = `id,type,status,start,duration,depends_on
x,A,cached,0,10,
y,A,cached,0,10,
z,A,cached,10,10,
b,B,completed,86400,5,x y z
`
	for warnings, files := range map[string][]string{
		"cores_unknown inferred_edges whole_pipeline": {"trace.txt", nextflow, "dag.dot", aThenB},
		"whole_pipeline": {"tasks.csv", table},
	} {
		whole := readWithCached(t, files...)
		expectSummary(t, whole, summary{Order: trace.Simulated, Cores: 2, Makespan: 25, Warnings: warnings})
		expectTimes(t, whole, map[string]float64{"A": 30, "B": 5})
		if whole.Measured != 0 {
			t.Errorf("%s: got a measured time of %v", files[0], whole.Measured)
		}

		last := read(t, files...)
		expectTimes(t, last, map[string]float64{"B": 5})
		if message := last.Warnings[len(last.Warnings)-1].Message; !strings.Contains(message, "--with-cached") {
			t.Errorf("%s: the warning does not offer the whole pipeline: %s", files[0], message)
		}
	}
}

func TestCachedTasksWithoutTimesStayLeftOut(t *testing.T) {
	const table = "id,status,duration,depends_on\nx,cached,,\ny,cached,,\nb,completed,5,x y\n"
	run := readWithCached(t, "tasks.csv", table)
	expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 5, Warnings: "cached_tasks"})
	if message := read(t, "tasks.csv", table).Warnings[0].Message; strings.Contains(message, "--with-cached") {
		t.Errorf("the warning offers what cannot be had: %s", message)
	}
}
