package workflow_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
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

// reportedTasks are A with 4 cores for 10 s and then B for 5 s, written as Nextflow does, with the escapes of JavaScript.
const reportedTasks = `[
{"task_id":"1","hash":"0a\/01","name":"A (it\'s)","status":"COMPLETED","cpus":"4","submit":"1700000000000","start":"1700000000000",` +
	`"complete":"1700000010000","realtime":"10000","script":"echo \"]\" \\'","peak_rss":"1048576"},` +
	`{"task_id":"2","hash":"0b\/02","name":"B (1)","status":"COMPLETED","cpus":"1","submit":"1700000010000","start":"1700000010000",` +
	`"complete":"1700000015000","realtime":"5000"}]`

const (
	reportedTrace = "task_id\thash\tname\tstatus\trealtime\n1\t0a/01\tA (it's)\tCOMPLETED\t10s\n2\t0b/02\tB (1)\tCOMPLETED\t5s\n"
	aThenB        = `digraph { a [label="A"]; b [label="B"]; a -> b }`
	aBesideB      = `digraph { a [label="A"]; b [label="B"] }`
)

// nextflowReport puts the data beyond the part of a file that tells its format.
func nextflowReport(tasks string) string {
	return "<!doctype html>\n<html><head><title>[tiny_curie] Nextflow Workflow Report</title></head>\n<script>" +
		strings.Repeat("draw(window.data.trace);\n", 3000) + `window.data = { "trace":` + tasks + `, "summary":[] };</script></html>`
}

func TestNextflowsReportIsReadAloneOrBesideItsTrace(t *testing.T) {
	report := nextflowReport(reportedTasks)
	alone := testenv.Save(t, "report.html", report, "dag.dot", aThenB)
	beside := testenv.Save(t, "trace.txt", reportedTrace, "dag.dot", aThenB, "report.html", report)
	for _, path := range []string{alone, filepath.Dir(alone), beside, filepath.Dir(beside)} {
		run, err := trace.Read(t.Context(), path, trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		expectSummary(t, run, summary{Order: trace.Recorded, Cores: 4, Makespan: 15, Warnings: "inferred_edges"})
		if got := rundata.Of(run).Usage[0].PeakMemory; got != 1 {
			t.Errorf("%s: got a peak of %v MiB", path, got)
		}
	}
}

func TestAReportOfAnotherRunIsPassedOver(t *testing.T) {
	for _, tasks := range []string{
		strings.Replace(reportedTasks, `0b\/02`, `0c\/03`, 1),
		strings.Replace(reportedTasks, "COMPLETED", "CACHED", 1),
		strings.Replace(reportedTasks, `"5000"`, `"4000"`, 1),
		"null",
	} {
		files := []string{"trace.txt", reportedTrace, "dag.dot", aThenB, "report.html", nextflowReport(tasks)}
		if run := read(t, files...); !warning.Has(run.Warnings, warning.CoresUnknown) {
			t.Errorf("the cores were taken from %s", tasks)
		}
		if run := read(t, append(files, "zebra.html", nextflowReport(reportedTasks))...); len(run.Graph.Processors()) != 4 {
			t.Errorf("the right report was not found beside %s", tasks)
		}
	}
}

func TestAReportWithoutItsTasksSaysWhy(t *testing.T) {
	upTo := func(place string) string {
		before, _, _ := strings.Cut(nextflowReport(reportedTasks), place)
		return before
	}
	for _, c := range []struct{ text, want string }{
		{nextflowReport("null"), "report.maxTasks"},
		{upTo("window.data ="), "no window.data"},
		{upTo(`,{"task_id":"2"`), "cut short"},
		{upTo(`"B (1)"`), "cut short"},
	} {
		_, err := trace.Read(t.Context(), testenv.Save(t, "report.html", c.text), trace.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// edgesOf lists the dependencies between the tasks of a run, as "A (x) -> B (x)".
func edgesOf(run *trace.Run) string {
	workload, _ := run.Workload()
	var edges []string
	for _, edge := range workload.Dependencies {
		edges = append(edges, workload.Jobs[edge.From].ID+" -> "+workload.Jobs[edge.To].ID)
	}
	slices.Sort(edges)
	return strings.Join(edges, ", ")
}

func TestATraceTakesTheDAGOfItsOwnRun(t *testing.T) {
	for _, names := range [][3]string{
		{"execution_trace_2025-01-02_10-00-00.txt", "pipeline_dag_2025-01-02_10-00-00.dot", "pipeline_dag_2025-01-01_10-00-00.dot"},
		{"trace.txt.1", "dag.dot.1", "dag.dot"},
		{"trace.txt", "dag.dot", "a.dot"},
		{"small_trace.txt", "small_dag.dot", "large_dag.dot"},
	} {
		run := read(t, names[0], reportedTrace, names[1], aThenB, names[2], aBesideB)
		if got := edgesOf(run); got != "A (it's) -> B (1)" || warning.Has(run.Warnings, warning.DAGOfOtherRun) {
			t.Errorf("%s: got the edges %q and %v", names[0], got, run.Warnings)
		}
	}
	if run := read(t, "trace-20250102.txt", reportedTrace, "dag-20250101.dot", aThenB); !warning.Has(run.Warnings, warning.DAGOfOtherRun) {
		t.Errorf("got %v", run.Warnings)
	}
}

func TestARowThatIsCutOffIsLeftOut(t *testing.T) {
	const whole = "name\tstatus\tcpus\tduration\trealtime\nA (x)\tCOMPLETED\t1\t3s\t2s\n"
	const last = "A (y)\tCOMPLETED\t1\t1m 21s"
	for length := 1; length <= len(last); length++ {
		run := read(t, "trace.txt", whole+last[:length])
		expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 3, Warnings: "cut_rows"})
	}
}

// ran is a task that was submitted and started at one time, in seconds.
type ran struct {
	name       string
	from, to   int
	cores, gib int
}

func traceOf(tasks []ran) string {
	text := "name,cpus,memory,start,complete\n"
	for _, t := range tasks {
		text += fmt.Sprintf("%s,%d,%d GB,%d,%d\n", t.name, t.cores, t.gib, 1000*t.from, 1000*t.to)
	}
	return text
}

func TestAJoinOfTwoTagsIsToldFromAWaitForRoom(t *testing.T) {
	pair := []ran{{"A (t)", 0, 40, 1, 2}, {"A (n)", 0, 100, 1, 2}}
	const ownTag = "A (t) -> B (t)"
	for name, c := range map[string]struct {
		others []ran
		want   string
	}{
		"a join":             {[]ran{{"B (t)", 100, 130, 1, 2}}, "A (n) -> B (t), " + ownTag},
		"no cores were free": {[]ran{{"B (t)", 100, 130, 2, 2}}, ownTag},
		"no memory was free": {[]ran{{"B (t)", 100, 130, 1, 3}}, ownTag},
		"much later":         {[]ran{{"B (t)", 120, 130, 1, 2}}, ownTag},
		"one B at a time": {
			[]ran{{"A (u)", 0, 10, 1, 2}, {"B (u)", 10, 100, 1, 2}, {"B (t)", 100, 130, 1, 2}},
			ownTag + ", A (u) -> B (u)",
		},
		"all are collected": {
			[]ran{{"B (t)", 100, 130, 1, 2}, {"B (n)", 100, 130, 1, 2}},
			"A (n) -> B (n), A (n) -> B (t), A (t) -> B (n), " + ownTag,
		},
	} {
		run := read(t, "trace.txt", traceOf(slices.Concat(pair, c.others)), "dag.dot", aThenB)
		if got := edgesOf(run); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheTimesDecideOnLinksThroughMergedOperators(t *testing.T) {
	const merged = "flowchart TB\nv1([A])\nv2([C])\nv3(( ))\nv4([B])\nv5([D])\nv1 --> v3\nv2 --> v3\nv3 --> v4\nv3 --> v5\n"
	sources := []ran{{"A (s)", 0, 100, 1, 1}, {"C (s)", 0, 90, 1, 1}}
	for name, c := range map[string]struct {
		targets []ran
		want    string
	}{
		"two branches": {
			[]ran{{"B (s)", 100, 130, 1, 1}, {"D (s)", 90, 95, 1, 1}},
			"A (s) -> B (s), C (s) -> D (s)",
		},
		"nothing speaks against any": {
			[]ran{{"B (s)", 100, 130, 1, 1}, {"D (s)", 100, 105, 1, 1}},
			"A (s) -> B (s), A (s) -> D (s), C (s) -> B (s), C (s) -> D (s)",
		},
	} {
		run := read(t, "trace.txt", traceOf(slices.Concat(sources, c.targets)), "dag.mmd", merged)
		if got := edgesOf(run); got != c.want || !warning.Has(run.Warnings, warning.MergedOperators) {
			t.Errorf("%s: got %s and %v, want %s", name, got, run.Warnings, c.want)
		}
	}
}

func TestASingleTaskWithoutCoresDrawsAWarning(t *testing.T) {
	run := read(t, "trace.txt", "name,cpus,realtime\nA (x),2,3s\nA (y),#REF!,2s\n")
	expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 3, Warnings: "cores_unknown"})
}

func TestARowThatIsCutWithinItsLastCellIsLeftOut(t *testing.T) {
	for _, c := range []struct{ above, lastCell string }{
		{"name,cpus,duration,realtime\nA,1,3s,2s\nA,1,1m 21s,", "1m 19s"},
		{"name,cpus,duration,realtime\nA,1,3000,2000\nA,1,81000,", "79000"},
		{"name,cpus,start,complete\nA,1,1700000000000,1700000003000\nA,1,1700000000000,", "1700000081000"},
	} {
		for length := range len(c.lastCell) {
			run := read(t, "trace.txt", c.above+c.lastCell[:length])
			if run.Graph.Makespan() != 3 || !warning.Has(run.Warnings, warning.CutRows) {
				t.Errorf("%q: got %v s and %v", c.lastCell[:length], run.Graph.Makespan(), run.Warnings)
			}
		}
		if run := read(t, "trace.txt", c.above+c.lastCell); run.Graph.Makespan() != 81 || len(run.Warnings) > 0 {
			t.Errorf("only the line end after %q is missing: got %v s and %v", c.lastCell, run.Graph.Makespan(), run.Warnings)
		}
	}
}
