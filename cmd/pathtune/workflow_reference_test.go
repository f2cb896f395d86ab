package main

import (
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestEveryPublishedFileGivesAdviceOrItsReason(t *testing.T) {
	reasons := map[string]string{
		"dag.html": "no times", "dag.dot": "no times", "pipeline_dag.dot": "no times",
		"histoqc.mmd": "no times", "with_subworkflows.mmd": "no times",
		"aborted.txt": "no task completed", "header-only.txt": "no rows", "v1.3-rnaseq-nextflow-chameleon-001.json": "cycle",
		"pipeline_dag_2024-10-17_13-52-11.html": "no times",
	}
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/workflows/INDEX.tsv")) {
		path := testenv.Shared(t, "traces/workflows/"+row[0])
		if want, isRefused := reasons[filepath.Base(path)]; isRefused {
			expectWords(t, refusal(t, "advise", path), want)
			continue
		}
		a := ask(t, "advise", path)
		if len(a.Recommendations) == 0 || a.Predicted >= a.Makespan || *a.Bound > a.Predicted || a.count("times_ignored") > 0 {
			t.Errorf("%s: the advice is %+v", row[0], a)
		}
	}
}
