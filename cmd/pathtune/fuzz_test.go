package main

import (
	"bytes"
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/optsched"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

func fixture(f *testing.F, name string) string {
	text, err := os.ReadFile(testenv.Data(name))
	if err != nil {
		f.Fatal(err)
	}
	return string(text)
}

// fuzzFile writes each input into a folder that stays the same, beside any pairs of other names and texts.
func fuzzFile(f *testing.F, name string, seeds, others []string, try func(t *testing.T, path string)) {
	path := save(f, append([]string{name, ""}, others...)...)
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		try(t, path)
	})
}

// survives holds any input to a refusal, or else to advice that can be written and a graph file that reads back.
func survives(t *testing.T, path string, options trace.Options) {
	run, err := trace.Read(t.Context(), path, options)
	if err != nil {
		return
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	rules := advisor.Options{Top: 2, MaxImprovement: 0.3, Solver: lp.Gonum()}
	plan, err := advisor.Advise(ctx, run, rules)
	if err != nil || !(plan.Predicted >= 0) || math.IsInf(plan.Makespan, 0) {
		t.Fatalf("got %+v and %v", plan, err)
	}
	for _, format := range []report.Format{report.Text, report.JSON} {
		if err := report.Advice(report.Output{Results: io.Discard, Notes: io.Discard, Format: format}, run, rules, plan); err != nil {
			t.Fatal(err)
		}
	}
	var exported bytes.Buffer
	if err := run.WriteJSON(&exported); err != nil {
		t.Fatal(err)
	}
	if again, err := trace.Read(t.Context(), save(t, "g.json", exported.String()), trace.Options{}); err != nil || math.Abs(again.Graph.Makespan()-plan.Makespan) > 1e-6*plan.Makespan {
		t.Fatalf("the export does not give %v again: %v\n%s", plan.Makespan, err, &exported)
	}
}

func fuzzFormat(f *testing.F, format trace.Format, seeds ...string) {
	fuzzFile(f, "input", seeds, nil, func(t *testing.T, path string) { survives(t, path, trace.Options{Format: format}) })
}

func FuzzGraphFile(f *testing.F) {
	fuzzFormat(f, trace.JSON, fixture(f, "graph-v1.json"), fixture(f, "workflow-v1.json"), fixture(f, "moldable-v1.json"), fixture(f, "traffic-v1.json"), fixture(f, "farm-v1.json"), sweep)
}

func FuzzDOT(f *testing.F) {
	fuzzFormat(f, trace.DOT, fixture(f, "pipeline.dot"), `digraph { "Number of processors"=2; node [Weight=1, Processor=0, Start=0]; a -> {b c} [size=3]; b [alpha=0.1, Start=2] }`)
}

func FuzzGXL(f *testing.F) {
	fuzzFormat(f, trace.GXL, `<gxl><graph><attr name="TargetSystem"><string>Homogeneous-2</string></attr><node id="a"><attr name="Weight"><int>2</int></attr></node>`+
		`<node id="b"><attr name="Weight"><int>3</int></attr></node><edge from="a" to="b"><attr name="Weight"><int>1</int></attr></edge></graph></gxl>`)
}

func FuzzSTG(f *testing.F) { fuzzFormat(f, trace.STG, "2\n0 0 0\n1 4 1 0\n2 5 1 1\n3 0 1 2\n# end\n") }

func FuzzDAGGEN(f *testing.F) {
	fuzzFormat(f, trace.DAGGEN, "NODE_COUNT 5\nNODE 0 1 ROOT 0 0\nNODE 1 2 COMPUTATION 8 0.1\nNODE 2 3 TRANSFER 4 0\nNODE 3 4 COMPUTATION 2 0\nNODE 4 - END 0 0\n")
}

func FuzzWfFormat(f *testing.F) {
	fuzzFormat(f, trace.WfFormat, `{"schemaVersion": "1.5", "workflow": {"specification": {"tasks": [{"name": "x", "id": "a", "children": ["b"], "outputFiles": ["f"]},
		{"name": "y", "id": "b", "parents": ["a"], "inputFiles": ["f"]}], "files": [{"id": "f", "sizeInBytes": 5}]}, "execution": {"makespanInSeconds": 9, "machines": [{"nodeName": "m", "cpu": {"coreCount": 2}}],
		"tasks": [{"id": "a", "runtimeInSeconds": 2, "coreCount": 1, "machines": ["m"], "executedAt": "2025-01-01T00:00:00Z"}, {"id": "b", "runtimeInSeconds": 3, "executedAt": "2025-01-01T00:00:03Z"}]}}}`,
		`{"schemaVersion": "1.2", "workflow": {"makespan": 9, "jobs": [{"name": "a_ID1", "runtime": 2, "cores": 2, "machine": "m", "files": [{"link": "output", "name": "f", "size": 1}]},
		{"name": "b_ID2", "runtime": 1, "files": [{"link": "input", "name": "f"}]}]}}`)
}

func FuzzDAX(f *testing.F) {
	fuzzFormat(f, trace.DAX, `<adag><job id="a" name="x" runtime="2" cores="2"><profile namespace="pegasus" key="runtime">3</profile><uses file="f" link="output" size="5"/></job>`+
		`<job id="b" name="y" runtime="-1"><uses name="f" link="input"/></job><child ref="b"><parent ref="a"/></child></adag>`)
}

func FuzzGoBuild(f *testing.F) {
	fuzzFormat(f, trace.GoBuild, `[{"ID": 0, "Mode": "link", "Package": "p", "Deps": [1], "TimeStart": "2025-01-01T00:00:02Z", "TimeDone": "2025-01-01T00:00:03Z", "CmdReal": 500000000},
		{"ID": 1, "Mode": "build", "Package": "q", "ActionID": "x", "BuildID": "y", "TimeStart": "2025-01-01T00:00:00Z", "TimeDone": "2025-01-01T00:00:02Z", "CmdReal": 900000000}]`)
}

// With no format given, this tries the telling of formats too.
func FuzzTaskTable(f *testing.F) {
	fuzzFormat(f, "", "id,type,duration,start,processor,depends_on,cores,status\na,x,2,0,p,,1,done\nb,y,1m 3s,2.5,q,a,2,failed\nb,y,4,70,q,a,2,done\n",
		"Title\nID;Duration (ms);Start\na;1.234,5;01/02/2024 10:00:00\nb;00:01:02;13/02/2024 10:00\n")
}

func FuzzNextflowTrace(f *testing.F) {
	fuzzFile(f, "trace.txt", []string{fixture(f, "nextflow/trace.txt")}, []string{"dag.mmd", fixture(f, "nextflow/dag.mmd")},
		func(t *testing.T, path string) { survives(t, path, trace.Options{Format: trace.Nextflow}) })
}

func FuzzNextflowDAG(f *testing.F) {
	seeds := []string{
		fixture(f, "nextflow/dag.mmd"), `digraph "dag" { v0 [label="DEMO:TRIM"]; v1 [shape=point]; v2 [label="DEMO:ALIGN"]; v0 -> v1; v1 -> v2 }`,
		`cytoscape({ nodes: [ { data: { id: 'p0', label: 'DEMO:TRIM'}, classes: 'PROCESS' } ], edges: [ { data: { source: 'p0', target: 'p1' } } ] })`,
	}
	fuzzFile(f, "dag", seeds, nil, func(t *testing.T, path string) {
		survives(t, testenv.Data("nextflow/trace.txt"), trace.Options{DAG: path})
	})
}

// The input is a job's metadata, a zero byte, and the log.
func FuzzSnakemake(f *testing.F) {
	seed := `{"rule": "merge", "input": ["a"], "job_hash": 2, "starttime": 1735732805, "endtime": 1735732811}` + "\x00Provided cores: 4\nsplit  1  4  4\n\n[Wed Jan  1 12:00:00 2025]\nJob 2: hello\n\n" +
		"[Wed Jan  1 12:00:01 2025]\nError in rule split:\n    jobid: 2\n    output: a\n\n[Wed Jan  1 12:00:05 2025]\nrule merge:\n    output: b\n    jobid: 1\n    threads: 3\n\n[Wed Jan  1 12:00:11 2025]\nFinished job 1.\n"
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, data []byte) {
		job, log, _ := strings.Cut(string(data), "\x00")
		survives(t, filepath.Dir(save(t, "x", "", "metadata/Yg==", job, "metadata/YQ==", `{"rule": "split", "job_hash": 1, "starttime": 1735732801, "endtime": 1735732805}`,
			"log/2025-01-01T120000.500000.snakemake.log", log)), trace.Options{})
	})
}

func fuzzReader(f *testing.F, try func(t *testing.T, r io.Reader), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) { try(t, bytes.NewReader(data)) })
}

func readFixture(f *testing.F, name string) *trace.Run {
	run, err := trace.Read(f.Context(), testenv.Data(name), trace.Options{})
	if err != nil {
		f.Fatal(err)
	}
	return run
}

func FuzzLimitsAndModels(f *testing.F) {
	run := readFixture(f, "moldable-v1.json")
	fuzzReader(f, func(t *testing.T, r io.Reader) {
		var again bytes.Buffer
		if limits, err := advisor.ReadLimits("t", io.TeeReader(r, &again)); err == nil {
			if plan, err := advisor.Advise(t.Context(), run, advisor.Options{Limits: limits, Solver: lp.Gonum()}); err == nil && !(plan.Predicted <= plan.Makespan) {
				t.Errorf("got %+v", plan)
			}
		} else if rules, err := advisor.ReadModels("t", &again); err == nil {
			if molded, err := advisor.Mold(run, advisor.Molding{Rules: rules}); err == nil {
				schedulesSoundly(t, molded, sched.Uniform(3), "cpa")
			}
		}
	}, "type,max_improvement,effort\na*,10%,2\nplot,0.5,\n", "Type;Model;Alpha;Cores;Time;Parallelism;Variance\nalign;downey;;;;4;0,5\nalign1;;0,5;;\np*;table;;1;4\np*;;;3;1\n")
}

func schedulesSoundly(t *testing.T, run *trace.Run, platform sched.Platform, algorithm string) {
	if _, _, err := advisor.Reschedule(t.Context(), run, advisor.Rescheduling{Platform: platform, Scheduler: sched.Options{Algorithm: algorithm}}); err != nil && strings.Contains(err.Error(), "faulty") {
		t.Error(err)
	}
}

func FuzzPlatform(f *testing.F) {
	run := readFixture(f, "pipeline.dot")
	fuzzReader(f, func(t *testing.T, r io.Reader) {
		if platform, err := sched.ReadPlatform("p", r); err == nil {
			schedulesSoundly(t, run, platform, "anticipated")
			_, _ = placement.NewCluster(platform)
		}
	}, fixture(f, "cluster-v1.json"), fixture(f, "nodes-v1.json"), fixture(f, "platform-v1.json"))
}

func FuzzRankfile(f *testing.F) {
	cluster, _ := placement.NewCluster(sched.Uniform(2))
	fuzzReader(f, func(t *testing.T, r io.Reader) {
		placement, _ := cluster.ReadPlacement("r", r, 3)
		for _, node := range placement {
			if node != 0 && node != 1 {
				t.Errorf("got %v", placement)
			}
		}
	}, "rank 0=p0 slot=0\nrank 2=p1\nrank 1=p1 # x\n", "p0,p1\np0\n")
}

func FuzzResults(f *testing.F) {
	fuzzFile(f, "r.jsonl", []string{fixture(f, "results-v1.jsonl")}, nil, func(t *testing.T, path string) {
		if _, err := optsched.Merge([]string{path}); err == nil {
			if status := run(t.Context(), []string{"bench", "merge", path}, io.Discard, io.Discard); status > exitBadInput {
				t.Errorf("the status is %d", status)
			}
		}
	})
}

func FuzzSpool(f *testing.F) {
	paths, _ := filepath.Glob(testenv.Data("spool-v1/spool/*.0000"))
	own, other := strings.TrimSuffix(filepath.Base(paths[0]), ".0000"), fixture(f, "spool-v1/spool/"+filepath.Base(paths[1]))
	names := fixture(f, "spool-v1/spool/"+own+".names")
	f.Add([]byte(fixture(f, "spool-v1/spool/"+own+".0000")), names)
	f.Fuzz(func(t *testing.T, data []byte, ownNames string) {
		folder := filepath.Dir(save(t, "x", "", "spool/a.0000", string(data), "spool/a.names", ownNames, "spool/b.0000", other, "spool/b.names", names))
		archives, _ := record.Finish(folder, nil)
		for _, archive := range archives {
			survives(t, archive.Folder, trace.Options{})
		}
	})
}

// Each file of an archive of two ranks with threads and samples is fuzzed together with the others.
func FuzzArchive(f *testing.F) {
	folder, names := f.TempDir(), []string{"traces.otf2", "traces.def", "traces/0.def", "traces/0.evt", "traces/4294967296.evt"}
	if err := os.CopyFS(folder, os.DirFS(testenv.Data("threads"))); err != nil {
		f.Fatal(err)
	}
	var seeds [5][]byte
	for i, name := range names {
		seeds[i] = []byte(fixture(f, "threads/"+name))
	}
	f.Add(seeds[0], seeds[1], seeds[2], seeds[3], seeds[4])
	f.Fuzz(func(t *testing.T, anchor, definitions, local, rank, thread []byte) {
		for i, data := range [][]byte{anchor, definitions, local, rank, thread} {
			if err := os.WriteFile(filepath.Join(folder, names[i]), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		survives(t, filepath.Join(folder, names[0]), trace.Options{Format: trace.OTF2})
	})
}
