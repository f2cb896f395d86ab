package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// In requests.json, index takes 20 s, four of align 100 s each, and report 30 s. Each align asks for 2 of 8 cores and 36 of 64 GB.
func TestWhatIfTakesOtherRequestsAndAnotherHost(t *testing.T) {
	for _, test := range []struct {
		flags []string
		want  float64
	}{
		{[]string{"--request=align:memory=33GB"}, 450},
		{[]string{"--request=align:memory=32GB"}, 250},
		{[]string{"--request=align:mem_mb=16384"}, 150},
		{[]string{"--request=align:memory=16GB", "--improve=align=50%"}, 100},
		{[]string{"--request=align:memory=16GB,cpus=4"}, 250},
		{[]string{"--request=align:memory=16GB,cores=8", "--alpha=0"}, 150},
		{[]string{"--request=align:memory=16GB,cores=1"}, 240}, // 1.9 cores' work on one
		{[]string{"--host=memory=72GB"}, 250},
		{[]string{"--host=memory=1TB"}, 150},
		{[]string{"--host=memory=1TB,cores=4"}, 250},
		{[]string{"--host=memory=16GB"}, 450},
	} {
		got := ask(t, append([]string{"whatif", testenv.Data("requests.json")}, test.flags...)...)
		expect(t, test.flags[0]+": the run", got.Makespan, 450.0)
		expect(t, test.flags[0], got.Predicted, test.want)
	}
}

func TestWrongSettingsAreRefused(t *testing.T) {
	for flag, want := range map[string]string{
		"--request=align":                 "write it like STEP:",
		"--request=align:memory=8":        "is no size of memory",
		"--request=align:cores=0":         "whole number from 1",
		"--request=align:cores=9":         "the host has 8 cores",
		"--request=align:memory=65GB":     "the host has 64 GB of memory",
		"--request=align:cores=1,cores=2": "twice",
		"--request=algin:cores=1":         `nothing named "algin"`,
		"--request=align:gpu=1":           `asking for "gpu"`,
		"--host=memory=0GB":               "must have some memory",
		"--host=cores=2,cpus=3":           "twice",
		"--host=cores=100000":             "limit of 65536 cores",
	} {
		for _, call := range [][]string{{"whatif"}, {"export", "--to=snakemake-profile"}} {
			status, notes := statusAndNotes(t, append(call, testenv.Data("requests.json"), flag)...)
			expect(t, flag, status, pipeline.StatusWrongCall)
			expectWords(t, notes, want)
		}
	}
	_, notes := statusAndNotes(t, "export", testenv.Data("detour.json"), "--to=nextflow-config")
	expectWords(t, notes, "only the tasks of a workflow")
}

func TestDoubtfulSettingsDrawAWarning(t *testing.T) {
	for flag, want := range map[string]string{
		"--request=align:memory=6000MB": "align used more memory than it now asks for",
		"--request=align:cores=4":       "nothing shows how long align would take",
		"--host=memory=16GB":            "align, for one, now asks for all its 16 GB",
	} {
		_, notes := statusAndNotes(t, "whatif", testenv.Data("requests.json"), flag)
		expectWords(t, notes, want)
	}
}

// 6 GB and a half on top are 9,216 MB.
func TestAProfileHasTheHostAndTheRequests(t *testing.T) {
	got := output(t, "export", testenv.Data("requests.json"), "--to=snakemake-profile", "--margin=50%", "--host=cores=4")
	expectWords(t, got, "Predicted time: 250 s", "cores: 4", `resources: - "mem_mb=65536"`, `set-resources: - "align:mem_mb=9216"`)
}

// On two cores, four fills of 2 s went before a chain of 1 and 7 s, so the run took 12 s. With the chain first it takes 8 s.
func TestAProfileHasPriorities(t *testing.T) {
	table := save(t, "run.csv", `id,type,start,duration,depends_on
f1,fill,0,2,
f2,fill,0,2,
f3,fill,2,2,
f4,fill,2,2,
a,short,4,1,
b,long,5,7,a
`)
	expectWords(t, output(t, "export", table, "--to=snakemake-profile"), "Predicted time: 8 s", `prioritize: - "long"`)
	expectWords(t, output(t, "export", table, "--to=nextflow-config"), "Predicted time: 12 s")
}

func TestAdviceSetsRequestsBesideTuningAndCores(t *testing.T) {
	type use struct{ Asked, Used, Advised float64 }
	var got struct {
		Requests struct {
			Predicted   float64
			WithTuning  float64 `json:"with_tuning"`
			EnoughCores float64 `json:"enough_cores"`
			Steps       []struct {
				Type   string
				Memory use `json:"memory_mb"`
			}
		}
	}
	path := testenv.Data("requests.json")
	decode(t, output(t, "advise", path, "--format=json"), &got)
	expect(t, "asking for less", got.Requests.Predicted, 150.0)
	expect(t, "with 30% off all three", got.Requests.WithTuning, 105.0)
	expect(t, "enough cores", got.Requests.EnoughCores, 450.0)
	expect(t, "steps", got.Requests.Steps, "[{align {36864 6144 7424}} {report {8192 500 0}} {index {4096 1000 0}}]")
	expectWords(t, output(t, "advise", path), "which is more than tuning does", "align 4 2 1.9 36 GB to 7.25 GB 6 GB", "a margin of 20%")
	expectWords(t, output(t, "advise", path), "Enough cores alone 450 s", "Enough cores, and no other limit 150 s")
	expectWords(t, output(t, "advise", path, "--processors=2", "--margin=50%"), "asking for less gains nothing")
}

// On a real run, the three commands must tell one time for the same requests.
func TestAdviseWhatIfAndExportAgreeOnRequests(t *testing.T) {
	path := testenv.Shared(t, "traces/workflows/nextflow/cws-ampliseq")
	var got struct {
		Requests struct {
			Predicted float64
			Steps     []struct {
				Type   string
				Cores  struct{ Advised int }
				Memory struct{ Advised int } `json:"memory_mb"`
			}
		}
	}
	decode(t, output(t, "advise", path, "--top=1", "--format=json"), &got)
	call := []string{"whatif", path}
	for _, step := range got.Requests.Steps {
		if step.Cores.Advised > 0 {
			call = append(call, fmt.Sprintf("--request=%s:cores=%d", step.Type, step.Cores.Advised))
		}
		if step.Memory.Advised > 0 {
			call = append(call, fmt.Sprintf("--request=%s:memory=%dMB", step.Type, step.Memory.Advised))
		}
	}
	expect(t, "whatif", ask(t, call...).Predicted, got.Requests.Predicted)
	expectWords(t, output(t, "export", path, "--to=nextflow-config"), "Predicted time: "+units.Time(got.Requests.Predicted, "s"))
}

// Two jobs of 10 s took turns, since each asks for 3 of 4 mem_gb. A limit on mem_mb would bind neither.
func TestAProfileNamesMemoryAsTheRulesDo(t *testing.T) {
	log := save(t, "2025-01-01T120000.000000.snakemake.log", `Building DAG of jobs...
Provided cores: 2
Provided resources: mem_gb=4

[Wed Jan  1 12:00:00 2025]
rule big:
    output: a
    jobid: 1
    resources: mem_gb=3

[Wed Jan  1 12:00:10 2025]
Finished job 1.
1 of 2 steps (50%) done

[Wed Jan  1 12:00:10 2025]
rule big:
    output: b
    jobid: 2
    resources: mem_gb=3

[Wed Jan  1 12:00:20 2025]
Finished job 2.
2 of 2 steps (100%) done
`)
	got := output(t, "export", log, "--to=snakemake-profile", "--request=big:memory=2GB")
	expectWords(t, got, "Predicted time: 10 s", `resources: - "mem_gb=4"`, `set-resources: - "big:mem_gb=2"`)
	_, notes := statusAndNotes(t, "export", log, "--to=snakemake-profile", "--request=big:memory=1.5GB")
	expectWords(t, notes, "ask for whole mem_gb")
}

func TestAProfileForAClusterLimitsOnlyJobs(t *testing.T) {
	path := testenv.Shared(t, "faults/workflows/smk-cluster-queue")
	expectWords(t, output(t, "export", path, "--to=snakemake-profile", "--host=jobs=7"), "jobs: 7")
	_, notes := statusAndNotes(t, "export", path, "--to=snakemake-profile", "--host=cores=1")
	expectWords(t, notes, "takes no limit on cores")
}

// By the trace's own starts and ends, the tasks on one host of this run never asked for more than 124 GB together.
func TestUnknownMemoryIsWhatTheRunItselfHeld(t *testing.T) {
	run := testenv.Shared(t, "traces/workflows/nextflow/cws-rnaseq")
	got := ask(t, "whatif", run, "--request=STAR_ALIGN:cores=2")
	saysIt := func(w trace.Warning) bool {
		return w.Code == "assumed_memory" && strings.Contains(w.Message, " 124 GB ")
	}
	if !slices.ContainsFunc(got.Warnings, saysIt) {
		t.Errorf("no warning names 124 GB: %v", got.Warnings)
	}
}
