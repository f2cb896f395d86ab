package main

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// The figures were worked out from the files by other means, and are given to one or two decimals. 0 is not known.
func TestPublishedWorkflows(t *testing.T) {
	for pattern, want := range map[string]struct{ tasks, edges, measured, path, replay float64 }{
		"wfformat/*chain-5*":       {5, 4, 661, 501.2, 501.2},
		"wfformat/*forkjoin-10*":   {10, 16, 437, 307.4, 307.4},
		"wfformat/*dss-05d*":       {58, 114, 870, 559.8, 559.8},
		"wfformat/*2mass-02d*":     {619, 1641, 7331, 22.7, 38.6},
		"wfformat/*epigenomics*":   {41, 48, 594, 104.8, 104.8},
		"wfformat/*1000genome*":    {52, 76, 776, 204.7, 204.7},
		"wfformat/*seismology*":    {101, 100, 354, 2.8, 2.8},
		"wfformat/*blast*small*":   {43, 120, 1279.3, 10.4, 19.6},
		"wfformat/*blast*large*":   {103, 300, 3215.9, 1767.5, 3295.1},
		"wfformat/*bacass*":        {11, 14, 4243, 2150, 3961.9},
		"wfformat/*rnaseq-dirt02*": {197, 451, 3131, 759.5, 2580.4},
		"wfformat/*eager*":         {26, 44, 275, 1388.4, 0},
		"dax/Montage_25.xml":       {tasks: 25, path: 46.51},
		"dax/CyberShake_30.xml":    {tasks: 30, path: 221.84},
		"dax/Epigenomics_24.xml":   {tasks: 24, path: 5581.05},
		"dax/Inspiral_30.xml":      {tasks: 30, path: 1335.18},
		"go-actiongraph/k9s.json":  {1191, 12633, 55.43, 49.64, 55.43},
		"nextflow/cws-rnaseq":      {tasks: 433},
		"nextflow/cws-mag":         {tasks: 1132},
	} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "traces/workflows"), pattern))
		if len(paths) == 0 {
			t.Errorf("no file is like %s", pattern)
		}
		for _, path := range paths {
			a := ask(t, "inspect", path)
			if a.Measured == nil {
				a.Measured = new(0.0)
			}
			got := []float64{a.Tasks.(float64), a.Edges.(float64), *a.Measured, a.Workflow.DependencyPath, a.Makespan}
			for i, value := range []float64{want.tasks, want.edges, want.measured, want.path, want.replay} {
				if value != 0 && math.Abs(got[i]-value) > 0.05 {
					t.Errorf("%s: got %v, want %+v", path, got, want)
				}
			}
		}
	}
}

func TestEveryPublishedFileGivesAdviceOrItsReason(t *testing.T) {
	reasons := map[string]string{
		"dag.html": "no times", "dag.dot": "no times", "pipeline_dag.dot": "no times", "histoqc.mmd": "no times", "with_subworkflows.mmd": "no times",
		"aborted.txt": "no task completed", "header-only.txt": "no rows", "v1.3-rnaseq-nextflow-chameleon-001.json": "cycle",
		"pipeline_dag_2024-10-17_13-52-11.html": "no times",
		// There is no reader for Nextflow's report or Cromwell's metadata, so these must give no advice.
		"execution_report_2024-10-17_13-52-11.html": "neither",
		"forkjoin_metadata_papi_v2beta.json":        "calls",
		"subworkflow_hello_world_metadata.json":     "calls",
		"papiv2_version3_good.json":                 "calls",
	}
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/workflows/INDEX.tsv")) {
		path := testenv.Shared(t, "traces/workflows/"+row[0])
		if want, isRefused := reasons[filepath.Base(path)]; isRefused {
			if got := refusal(t, "advise", path); !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", row[0], got, want)
			}
		} else if a := ask(t, "advise", path); len(a.Recommendations) == 0 || a.Predicted >= a.Makespan || *a.Bound > a.Predicted || a.count("times_ignored") > 0 {
			t.Errorf("%s: the advice is %+v", row[0], a)
		}
	}
}
