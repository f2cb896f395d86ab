package workflow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// expectPrecedence compares the edges between tasks, each written "a>b". It looks through joins.
func expectPrecedence(t *testing.T, run *trace.Run, want ...string) {
	t.Helper()
	workload, _ := run.Workload()
	var got []string
	var follow func(from string, job int)
	follow = func(from string, job int) {
		for _, edge := range workload.Dependencies {
			switch next := workload.Jobs[edge.To]; {
			case edge.From != job:
			case len(next.Work) == 0:
				follow(from, edge.To)
			default:
				got = append(got, from+">"+next.ID)
			}
		}
	}
	for i, job := range workload.Jobs {
		if len(job.Work) > 0 {
			follow(job.ID, i)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	got = slices.Compact(got)
	if !slices.Equal(got, want) {
		t.Errorf("got edges %q, want %q", got, want)
	}
}

// expectRequests compares what each job asked for of a resource.
func expectRequests(t *testing.T, run *trace.Run, resource string, want ...int) {
	t.Helper()
	rules := rundata.Of(run).Queues
	got := make([]int, len(rules.Claims))
	for job, claim := range rules.Claims {
		for _, need := range claim.Needs {
			if rules.Pools[need.Pool].Name == resource {
				got[job] = need.Amount
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got requests of %v for %s, want %v", got, resource, want)
	}
}

func expectRefusals(t *testing.T, reasonByText map[string]string) {
	t.Helper()
	for text, want := range reasonByText {
		_, err := trace.Read(t.Context(), testenv.Save(t, "input", text), trace.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestATableTakesTheUsualNames(t *testing.T) {
	for _, text := range []string{
		"Activity,Duration,Predecessors\nA,10,-\nB,20,A\nC,5,\"A, B\"\n",
		"Time of each task\nActivity;Immediate Predecessors;Time\nA;—;10\nB;A;20\nC;A,B;5\n",
		"task_id,runtime_ms,parents\nA,10000,none\nB,20000,A\ntask_id,runtime_ms,parents\nC,5000,A B\n",
		"name,elapsed,children\nA,00:00:10,B C\nB,20s,C\nC,5,\n",
		"id,start,end,depends_on\nA,0,10,\nB,10,30,A\nC,30,35,A B\n",
		"id,start,end,depends_on\nA,0,10,\nB,10,30,A\nC,30,35,A B\nTotal,40,75,\n",
		"JobID|State|StartTime|EndTime|deps\nA|ok|23:00:00|23:00:10|\nB|ok|23:00:10|23:00:30|A\nC|ok|23:00:30|23:00:35|A B\n",
		"Activity,Activity Duration,Predecessor Activities\nA,10,\nB,20,A\nC,5,A B\n",
		"task_id,task_duration_ms,upstream_task_ids\nA,10000,\nB,20000,A\nC,5000,A B\n",
		"Job;Seconds;Preceded by\nA;10;\nB;20;A\nC;5;A B\n",
		"task,finish,duration,after\nA,10,10,\nB,30,20,A\nC,35,5,A B\n",
		"task,begin,end (ms),needs\nA,0,10000,\nB,10000,30000,A\nC,30000,35000,A B\n",
	} {
		t.Run(text, func(t *testing.T) {
			run := read(t, "t.csv", text)
			expectTimes(t, run, map[string]float64{"A": 10, "B": 20, "C": 5})
			expectPrecedence(t, run, "A>B", "A>C", "B>C")
			if run.Format != trace.Table || run.Graph.Makespan() != 35 || len(run.Warnings) > 0 {
				t.Errorf("got a %s of %v s, with %v", run.Format, run.Graph.Makespan(), run.Warnings)
			}
		})
	}
}

func TestAUnitAloneNamesTheDuration(t *testing.T) {
	for header, want := range map[string]float64{"minutes": 120, "Days": 172_800, "Duration (weeks)": 1_209_600} {
		expectTimes(t, read(t, "t.csv", "task,"+header+"\na,2\n"), map[string]float64{"a": want})
	}
}

func TestATableWithTaskIDsAndEndsIsNotNextflows(t *testing.T) {
	expectTimes(t, read(t, "t.csv", "task_id,name,start,end\n1,x,0,3\n2,y,3,7\n"), map[string]float64{"1": 3, "2": 4})
}

func TestAColumnsOwnNameWinsOverAnother(t *testing.T) {
	run := read(t, "t.csv", "name,time,id,duration\nx,7,a,2\n")
	expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 2, Warnings: "unknown_keys"})
	expectTimes(t, run, map[string]float64{"a": 2})
}

func TestAnEndThatContradictsTheDurationIsNotUsed(t *testing.T) {
	run := read(t, "t.csv", "id,start,end,duration\na,0,60,2\n")
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 1, Makespan: 2, Warnings: "times_ignored"})
}

func TestATablesMemory(t *testing.T) {
	run := read(t, "t.csv", "id,start,end,memory,max_rss_gb\na,0,1,1.5 GB,0.5\nb,1,2,300,\nc,2,3,1073741824,100M\n")
	expectRequests(t, run, rundata.Memory, 1536, 300, 1024)
	want := []rundata.Usage{{PeakMemory: 512}, {}, {PeakMemory: 100}}
	if got := rundata.Of(run).Usage; !slices.Equal(got, want) {
		t.Errorf("got the use %v, want %v", got, want)
	}
}

func TestRefusalsOfATable(t *testing.T) {
	expectRefusals(t, map[string]string{
		"id,duration,memory\na,1,much\n":          `:2: "much" is not an amount of memory`,
		"id,start,end\na,0,\n":                    `:2: task "a" has no duration`,
		"id,start (s),end (ms)\na,0,5\n":          "the same unit",
		"id,start,end\na,45365.4166,45365.4173\n": "a spreadsheet's days",
		"id,duration,children\na,1,b\n":           `task "a" comes before "b", which does not exist`,
		"activity,predecessors\na,\n":             "the columns id and duration",
	})
}
