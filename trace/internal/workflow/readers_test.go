package workflow_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Each test here reads a small run of one engine. The tests of the commands try the engines' odd cases, with their advice.

func TestNextflow(t *testing.T) {
	run := read(t, "trace.txt", testenv.Fixture(t, "nextflow/trace.txt"), "dag.mmd", testenv.Fixture(t, "nextflow/dag.mmd"))
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 2, Makespan: 250, Warnings: "inferred_edges"})

	// Each of three samples is aligned after the index and its own trimming, and the report follows all three.
	if edges, _ := run.Graph.EdgeCount(); edges != 3*2+3 {
		t.Errorf("got %d edges", edges)
	}
}

func TestWfFormatIsSimulatedOnItsMachine(t *testing.T) {
	run := read(t, "run.json", `{"schemaVersion": "1.5", "workflow": {
		"specification": {"tasks": [{"name": "x", "id": "a", "children": ["b"]}, {"name": "y", "id": "b"}, {"name": "y", "id": "c"}]},
		"execution": {"machines": [{"nodeName": "m", "cpu": {"coreCount": 1}}], "tasks": [
			{"id": "a", "runtimeInSeconds": 2}, {"id": "b", "runtimeInSeconds": 3}, {"id": "c", "runtimeInSeconds": 4}]}}}`)

	expectSummary(t, run, summary{Order: trace.Simulated, Cores: 1, Makespan: 9})
	expectTimes(t, run, map[string]float64{"x": 2, "y": 7})
}

func TestDAXGetsEdgesFromFiles(t *testing.T) {
	run := read(t, "run.xml", `<adag>
		<job id="a" name="x" runtime="2"><uses file="f" link="output" size="5"/></job>
		<job id="b" name="y"><profile namespace="pegasus" key="runtime">3</profile><uses file="f" link="input"/></job></adag>`)

	workload, _ := run.Workload()
	if want := []taskgraph.Dependency{{From: 0, To: 1, Bytes: 5}}; !slices.Equal(workload.Dependencies, want) {
		t.Errorf("got edges %v, want %v", workload.Dependencies, want)
	}
	expectTimes(t, run, map[string]float64{"x": 2, "y": 3})
}

func TestOnlyTheCommandsOfAGoBuildAreCode(t *testing.T) {
	run := read(t, "build.json", `[
		{"ID": 0, "Mode": "link", "Package": "p", "Deps": [1],
		 "TimeStart": "2025-01-01T00:00:02Z", "TimeDone": "2025-01-01T00:00:03Z", "CmdReal": 500000000},
		{"ID": 1, "Mode": "build", "Package": "q",
		 "TimeStart": "2025-01-01T00:00:00Z", "TimeDone": "2025-01-01T00:00:02Z", "CmdReal": 1500000000}]`)

	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 1, Makespan: 3})
	expectTimes(t, run, map[string]float64{"q": 1.5, "link p": 0.5, "(staging)": 1})
}

func readSnakemake(t *testing.T, log string) *trace.Run {
	t.Helper()
	// A job's file is named after its output, in base 64. These are "a" and "b".
	first := testenv.Save(t,
		".snakemake/metadata/YQ==", `{"rule": "split", "job_hash": 1, "starttime": 1735732801, "endtime": 1735732805}`,
		".snakemake/metadata/Yg==", `{"rule": "merge", "input": ["a"], "job_hash": 2, "starttime": 1735732805, "endtime": 1735732811}`,
		".snakemake/log/2025-01-01T120001.000000.snakemake.log", log)

	run, err := trace.Read(t.Context(), filepath.Dir(first), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestSnakemakeGetsEdgesFromInputs(t *testing.T) {
	run := readSnakemake(t, "")
	expectTimes(t, run, map[string]float64{"split": 4, "merge": 6})
	if edges, _ := run.Graph.EdgeCount(); edges != 1 || run.Graph.Makespan() != 10 {
		t.Errorf("got %d edges and a makespan of %v", edges, run.Graph.Makespan())
	}
}

func TestSnakemakesLogAddsCoresAndThreads(t *testing.T) {
	const log = `Provided cores: 4

[Wed Jan  1 12:00:05 2025]
rule merge:
    output: b
    jobid: 1
    threads: 3

[Wed Jan  1 12:00:11 2025]
Finished job 1.
`
	fromATerminal := strings.ReplaceAll(log, "\n", "  \r\n")

	for _, text := range []string{log, fromATerminal} {
		run := readSnakemake(t, text)
		workload, _ := run.Workload()
		cores := len(run.Graph.Processors())
		threads := workload.Jobs[1].Cores
		if cores != 4 || threads != 3 {
			t.Errorf("got %d cores and %d threads from %q", cores, threads, text)
		}
	}
}

func TestAFailedAttemptIsFixedTimeBeforeItsRetry(t *testing.T) {
	run := read(t, "t.csv", "id,duration,status,depends_on\na,3,failed,\na,4,completed,\nb,1,completed,a\n")
	expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 8, Warnings: "retried_tasks"})
	expectTimes(t, run, map[string]float64{"(failed attempts)": 3, "a": 4, "b": 1})
}

func TestATypeThatIsNamedLikeOverheadStaysCode(t *testing.T) {
	run := read(t, "t.csv", "id,type,duration,start,depends_on\na,(queueing),4,0,\nb,(queueing),2,5,a\n")
	expectTimes(t, run, map[string]float64{"(queueing) (code)": 6, "(queueing)": 1})
}

func TestWfFormatsTypesLoseTheirSerialNumbers(t *testing.T) {
	for name, want := range map[string]string{
		"a_b_ID7": "a_b", "a_000007": "a", "a_00007": "a_00007", "a_ID": "a_ID", "a_ID7x": "a_ID7x", "_ID7": "_ID7", "ID7": "ID7",
	} {
		run := read(t, "run.json", `{"schemaVersion": "1.2", "workflow": {"jobs": [{"name": "`+name+`", "runtime": 5}]}}`)
		expectTimes(t, run, map[string]float64{want: 5})
	}
}

func TestBenchmarkFilesGiveTheUseOfSnakemakesJobs(t *testing.T) {
	const log = "Provided cores: 4\n[Wed Jan  1 12:00:00 2025]\nrule a:\n    output: a\n    jobid: 1\n    benchmark: used\n" +
		"[Wed Jan  1 12:00:20 2025]\nFinished job 1.\n"
	const table = "s\th:m:s\tmax_rss\tmean_load\tcpu_time\n10\t0:00:10\t512.5\t150\t12\n10\t0:00:10\t400\tNA\t25\n"
	const lines = `{"s": 10, "h:m:s": "0:00:10", "max_rss": 512.5, "mean_load": 250, "cpu_time": "NA"}` + "\n"

	for _, benchmark := range []string{table, lines} {
		usage := rundata.Of(read(t, "run.log", log, "used", benchmark)).Usage
		if want := []rundata.Usage{{PeakMemory: 512.5, Cores: 2.5}}; !slices.Equal(usage, want) {
			t.Errorf("got %v from %q, want %v", usage, benchmark, want)
		}
	}
}
