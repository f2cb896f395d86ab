package workflow_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// A task table is the shortest way to write a record, so these tests of the steps that all formats share use one.

func read(t *testing.T, namesAndTexts ...string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), testenv.Save(t, namesAndTexts...), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// summary is what the tests look at in a run.
type summary struct {
	Order    trace.Evidence
	Cores    int
	Makespan float64
	Warnings string
}

func expectSummary(t *testing.T, run *trace.Run, want summary) {
	t.Helper()
	var codes []string
	for _, w := range run.Warnings {
		codes = append(codes, w.Code)
	}
	got := summary{
		Order:    run.Workflow.Order,
		Cores:    len(run.Graph.Processors()),
		Makespan: run.Graph.Makespan(),
		Warnings: strings.Join(codes, " "),
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// expectTimes compares the time of each function that has any.
func expectTimes(t *testing.T, run *trace.Run, want map[string]float64) {
	t.Helper()
	types := run.Graph.Types(taskgraph.ByFunction)
	got := map[string]float64{}
	for k := range types.Len() {
		if types.Total(k) > 0 {
			got[types.Name(k)] = types.Total(k)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got times %v, want %v", got, want)
	}
}

func TestWithoutStartsOrHostsCoresAreUnlimited(t *testing.T) {
	run := read(t, "t.csv", "id,duration,depends_on\na,4,\nb,5,\nc,2,a\n")
	expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 6})
}

func TestWithoutStartsAHostRunsOneTaskAtATime(t *testing.T) {
	run := read(t, "t.csv", "id,duration,processor,depends_on\na,4,w,\nb,5,w,\nc,2,v,a\n")
	expectSummary(t, run, summary{Order: trace.Simulated, Cores: 2, Makespan: 9})
}

func TestStartsShowTheCoresAndTheQueueing(t *testing.T) {
	// a and b overlap. c could start at 4, on the core of a, and starts at 7.
	run := read(t, "t.csv", "id,duration,start,depends_on\na,4,0,\nb,5,0,\nc,2,7,a\n")
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 2, Makespan: 9})
	expectTimes(t, run, map[string]float64{"a": 4, "b": 5, "c": 2, trace.Queueing: 3})
}

func TestStartsThatContradictTheEdgesStillShowTheCores(t *testing.T) {
	run := read(t, "t.csv", "id,duration,start,depends_on\na,4,0,\nb,5,1,a\nc,1,30,\n")
	expectSummary(t, run, summary{Order: trace.Simulated, Cores: 2, Makespan: 9, Warnings: "times_ignored"})
}

func TestAQuotaNeedsEnoughEvidence(t *testing.T) {
	// The two long tasks show that there were three cores. The forks wait beside an idle one once those have ended.
	const threeCores = "id,type,duration,start,depends_on\nx,long,5,0,\ny,long,5,0,\nf1,fork,10,0,\n"

	for name, c := range map[string]struct {
		laterForks string
		want       []queueing.Pool
	}{
		"each starts as one ends": {
			laterForks: "f2,fork,10,10,\nf3,fork,10,20,\nf4,fork,10,30,\n",
			want:       []queueing.Pool{{Name: "fork", Size: 1, IsQuota: true}},
		},
		"only one waits":          {laterForks: "f2,fork,10,10,\n"},
		"they go on waiting then": {laterForks: "f2,fork,10,15,\nf3,fork,10,30,\nf4,fork,10,45,\n"},
	} {
		run := read(t, "t.csv", threeCores+c.laterForks)
		if got := rundata.Of(run).Queues.Pools; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got pools %v, want %v", name, got, c.want)
		}
	}
}

// drawRecordedRun writes a table of tasks that each start some time after their dependency has ended.
func drawRecordedRun(t *rapid.T) (table string, makespan float64) {
	rows := []string{"id,type,duration,start,processor,depends_on"}
	var ends []int
	for job := range rapid.IntRange(1, 25).Draw(t, "tasks") {
		start, dependency := 0, ""
		if job > 0 {
			start = rapid.IntRange(0, 6).Draw(t, "wait")
			if before := rapid.IntRange(-1, job-1).Draw(t, "dependency"); before >= 0 {
				start += ends[before]
				dependency = fmt.Sprint("t", before)
			}
		}

		duration := rapid.IntRange(1, 9).Draw(t, "duration")
		kind := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "type")
		host := rapid.SampledFrom([]string{"v", "w"}).Draw(t, "host")
		rows = append(rows, fmt.Sprintf("t%d,%s,%d,%d,%s,%s", job, kind, duration, start, host, dependency))
		ends = append(ends, start+duration)
	}
	return strings.Join(rows, "\n"), float64(slices.Max(ends))
}

func TestTheGraphAndTheRulesBothRepeatARecordedRun(t *testing.T) {
	path := testenv.Save(t, "t.csv", "")

	testenv.Check(t, 300, func(drawn *rapid.T) {
		table, want := drawRecordedRun(drawn)
		testenv.Overwrite(t, path, []byte(table))
		run, err := trace.Read(t.Context(), path, trace.Options{})
		if err != nil {
			drawn.Fatal(err)
		}

		workload, _ := run.Workload()
		simulated := queueing.OfWorkload(workload, rundata.Of(run).Queues).NewSimulator().Run(queueing.Durations(workload))
		if run.Workflow.Order != trace.Recorded || run.Graph.Makespan() != want || simulated.Makespan != want {
			drawn.Errorf("the order is %s, the graph takes %v and the simulation %v, want %v:\n%s",
				run.Workflow.Order, run.Graph.Makespan(), simulated.Makespan, want, table)
		}
	})
}
