package accuracy

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func TestReplaysRepeatRecordedWorkflows(t *testing.T) {
	expectRepeated := func(t *testing.T, path string) {
		run := read(t, path, trace.Options{})
		replay, err := advisor.WhatIf(run, advisor.Scenario{})
		check(t, err)
		if replay.Model != advisor.Redispatched || math.Abs(replay.Predicted/run.Measured-1) > workflowReplayError {
			t.Errorf("the replay (%s) takes %v, and the run took %v", replay.Model, replay.Predicted, run.Measured)
		}
	}

	t.Run("testdata", func(t *testing.T) { expectRepeated(t, testenv.Data("nextflow")) })
	for _, name := range []string{
		"go-actiongraph/k9s.json",
		"nextflow/cws-ampliseq",
		"nextflow/cws-mag",
		"nextflow/cws-rnaseq",
		"nextflow/deepvariant",
		"nextflow/hlatyping",
		"nextflow/openproblems-retries",
		"nextflow/rnaseq-default-columns",
	} {
		t.Run(name, func(t *testing.T) { expectRepeated(t, testenv.Shared(t, "traces/workflows/"+name)) })
	}
}

// workflowFigures were worked out from other people's files by other means, to one or two decimals. An empty one is not known.
type workflowFigures struct {
	tasks    string
	edges    string
	measured string
	path     string // the longest chain of dependencies
	makespan string // on the recorded cores
}

var referenceWorkflows = map[string]workflowFigures{
	"wfformat/*chain-5*":       {tasks: "5", edges: "4", measured: "661.0", path: "501.2", makespan: "501.2"},
	"wfformat/*forkjoin-10*":   {tasks: "10", edges: "16", measured: "437.0", path: "307.4", makespan: "307.4"},
	"wfformat/*dss-05d*":       {tasks: "58", edges: "114", measured: "870.0", path: "559.8", makespan: "559.8"},
	"wfformat/*2mass-02d*":     {tasks: "619", edges: "1641", measured: "7331.0", path: "22.7", makespan: "38.6"},
	"wfformat/*epigenomics*":   {tasks: "41", edges: "48", measured: "594.0", path: "104.8", makespan: "104.8"},
	"wfformat/*1000genome*":    {tasks: "52", edges: "76", measured: "776.0", path: "204.7", makespan: "204.7"},
	"wfformat/*seismology*":    {tasks: "101", edges: "100", measured: "354.0", path: "2.8", makespan: "2.8"},
	"wfformat/*blast*small*":   {tasks: "43", edges: "120", measured: "1279.3", path: "10.4", makespan: "19.6"},
	"wfformat/*blast*large*":   {tasks: "103", edges: "300", measured: "3215.9", path: "1767.5", makespan: "3295.1"},
	"wfformat/*bacass*":        {tasks: "11", edges: "14", measured: "4243.0", path: "2150.0", makespan: "3961.9"},
	"wfformat/*rnaseq-dirt02*": {tasks: "197", edges: "451", measured: "3131.0", path: "759.5", makespan: "2580.4"},
	"wfformat/*eager*":         {tasks: "26", edges: "44", measured: "275.0", path: "1388.4"},
	"dax/Montage_25.xml":       {tasks: "25", path: "46.51"},
	"dax/CyberShake_30.xml":    {tasks: "30", path: "221.84"},
	"dax/Epigenomics_24.xml":   {tasks: "24", path: "5581.05"},
	"dax/Inspiral_30.xml":      {tasks: "30", path: "1335.18"},
	"go-actiongraph/k9s.json":  {tasks: "1191", edges: "12633", measured: "55.43", path: "49.64", makespan: "55.43"},
	"nextflow/cws-rnaseq":      {tasks: "433"},
	"nextflow/cws-mag":         {tasks: "1132"},
}

func TestReferenceWorkflowsHaveTheirKnownFigures(t *testing.T) {
	for pattern, want := range referenceWorkflows {
		for _, path := range testenv.Glob(t, filepath.Join(testenv.Shared(t, "traces/workflows"), pattern)) {
			expectIfKnown := func(what string, measured float64, known string) {
				t.Helper()
				if known != "" {
					expectFigure(t, path+": "+what, measured, known)
				}
			}
			run := read(t, path, trace.Options{})
			edges, _ := run.Graph.EdgeCount()
			expectIfKnown("the number of tasks", float64(run.Graph.Len()-run.Workflow.Joins), want.tasks)
			expectIfKnown("the number of edges", float64(edges), want.edges)
			expectIfKnown("the recorded length", run.Measured, want.measured)
			expectIfKnown("the longest chain", advisor.FindBottlenecks(run).DependencyPath, want.path)
			expectIfKnown("the makespan", run.Graph.Makespan(), want.makespan)
		}
	}
}
