package workflow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
)

func FuzzWfFormat(f *testing.F) {
	const current = `{"schemaVersion": "1.5", "workflow": {
		"specification": {"files": [{"id": "f", "sizeInBytes": 5}], "tasks": [
			{"name": "x", "id": "a", "children": ["b"], "outputFiles": ["f"]},
			{"name": "y", "id": "b", "parents": ["a"], "inputFiles": ["f"]}]},
		"execution": {"makespanInSeconds": 9, "machines": [{"nodeName": "m", "cpu": {"coreCount": 2}}], "tasks": [
			{"id": "a", "runtimeInSeconds": 2, "coreCount": 1, "machines": ["m"], "executedAt": "2025-01-01T00:00:00Z"},
			{"id": "b", "runtimeInSeconds": 3, "executedAt": "2025-01-01T00:00:03Z"}]}}}`
	const older = `{"schemaVersion": "1.2", "workflow": {"makespan": 9, "jobs": [
		{"name": "a_ID1", "runtime": 2, "cores": 2, "machine": "m", "files": [{"link": "output", "name": "f", "size": 1}]},
		{"name": "b_ID2", "runtime": 1, "files": [{"link": "input", "name": "f"}]}]}}`
	fuzzing.Format(f, trace.WfFormat, current, older)
}

func FuzzDAX(f *testing.F) {
	fuzzing.Format(f, trace.DAX, `<adag><job id="a" name="x" runtime="2" cores="2">
		<profile namespace="pegasus" key="runtime">3</profile><uses file="f" link="output" size="5"/></job>
		<job id="b" name="y" runtime="-1"><uses name="f" link="input"/></job>
		<child ref="b"><parent ref="a"/></child></adag>`)
}

func FuzzGoBuild(f *testing.F) {
	fuzzing.Format(f, trace.GoBuild, `[
		{"ID": 0, "Mode": "link", "Package": "p", "Deps": [1],
		 "TimeStart": "2025-01-01T00:00:02Z", "TimeDone": "2025-01-01T00:00:03Z", "CmdReal": 500000000},
		{"ID": 1, "Mode": "build", "Package": "q", "ActionID": "x", "BuildID": "y",
		 "TimeStart": "2025-01-01T00:00:00Z", "TimeDone": "2025-01-01T00:00:02Z", "CmdReal": 900000000}]`)
}

// With no format given, this tries the telling of formats too.
func FuzzTaskTable(f *testing.F) {
	const retried = `id,type,duration,start,processor,depends_on,cores,status
a,x,2,0,p,,1,done
b,y,1m 3s,2.5,q,a,2,failed
b,y,4,70,q,a,2,done
`
	const spreadsheet = "Title\nID;Duration (ms);Start\na;1.234,5;01/02/2024 10:00:00\nb;00:01:02;13/02/2024 10:00\n"
	fuzzing.Format(f, "", retried, spreadsheet, "task,begin,end,mem_gb,children\na,0,2,4,b\nb,2,5,1 GB,\n")
}

func FuzzSacct(f *testing.F) { fuzzing.Format(f, trace.Sacct, slurmPipeline, slurmUse) }

func FuzzCromwell(f *testing.F) { fuzzing.Format(f, trace.Cromwell, scatteredRun, nestedRun) }

func FuzzNextflowTrace(f *testing.F) {
	path := testenv.Save(f, "trace.txt", "", "dag.mmd", testenv.Fixture(f, "nextflow/dag.mmd"))
	seeds := []string{testenv.Fixture(f, "nextflow/trace.txt")}
	fuzzing.File(f, path, seeds, func(t *testing.T) { fuzzing.CheckInput(t, path, trace.Options{Format: trace.Nextflow}) })
}

func FuzzNextflowReport(f *testing.F) {
	fuzzing.Format(f, trace.Nextflow, nextflowReport(reportedTasks), nextflowReport("null"))
}

func FuzzNextflowDAG(f *testing.F) {
	seeds := []string{
		testenv.Fixture(f, "nextflow/dag.mmd"),
		`digraph "dag" { v0 [label="DEMO:TRIM"]; v1 [shape=point]; v2 [label="DEMO:ALIGN"]; v0 -> v1; v1 -> v2 }`,
		`cytoscape({ nodes: [ { data: { id: 'p0', label: 'DEMO:TRIM'}, classes: 'PROCESS' } ],
			edges: [ { data: { source: 'p0', target: 'p1' } } ] })`,
	}
	path := testenv.Save(f, "dag", "")
	fuzzing.File(f, path, seeds, func(t *testing.T) {
		fuzzing.CheckInput(t, testenv.Data("nextflow/trace.txt"), trace.Options{DAG: path})
	})
}

// The input is a job's metadata, a zero byte, and the log.
func FuzzSnakemake(f *testing.F) {
	const split = `{"rule": "split", "job_hash": 1, "starttime": 1735732801, "endtime": 1735732805}`
	const merge = `{"rule": "merge", "input": ["a"], "job_hash": 2, "starttime": 1735732805, "endtime": 1735732811}`
	const log = `Provided cores: 4
split  1  4  4

[Wed Jan  1 12:00:00 2025]
Job 2: hello

[Wed Jan  1 12:00:01 2025]
Error in rule split:
    jobid: 2
    output: a

[Wed Jan  1 12:00:05 2025]
rule merge:
    output: b
    jobid: 1
    threads: 3

[Wed Jan  1 12:00:11 2025]
Finished job 1.
`
	f.Add([]byte(merge + "\x00" + log))
	f.Fuzz(func(t *testing.T, data []byte) {
		job, log, _ := strings.Cut(string(data), "\x00")
		first := testenv.Save(t, "x", "", "metadata/Yg==", job, "metadata/YQ==", split, "log/2025-01-01T120000.500000.snakemake.log", log)
		fuzzing.CheckInput(t, filepath.Dir(first), trace.Options{})
	})
}

// The input is a log, a zero byte, and a benchmark file.
func FuzzSnakemakeLog(f *testing.F) {
	for _, path := range testenv.Glob(f, testenv.Data("snakemake/[cdgm]*/.snakemake/log/*")) {
		log, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(append(log, "\x00s\th:m:s\tmax_rss\n1.5\t0:00:01\t20\n"...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		log, benchmark, _ := strings.Cut(string(data), "\x00")
		fuzzing.CheckInput(t, testenv.Save(t, "run.log", log, "bench/x.b.tsv", benchmark), trace.Options{Format: trace.Snakemake})
	})
}
