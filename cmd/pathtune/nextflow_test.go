package main

import (
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// Both alignments and then the call lie on the path: 0.7 * (100 + 30) s.
func TestACallWaitsForTumourAndNormal(t *testing.T) {
	a := ask(t, "advise", testenv.Shared(t, "faults/workflows/nf-tumour-normal"))
	expect(t, "run", []any{a.Makespan, a.Predicted}, "[130 91]")
}

// Only A feeds B, so taking 30 s off A leaves 70 + 30 s.
func TestMergedOperatorsGiveTheAdviceOfTheFullDAG(t *testing.T) {
	folder := testenv.Shared(t, "faults/workflows/nf-merged-operators")
	for _, dag := range []string{"dag.dot", "dag.mmd"} {
		a := ask(t, "advise", folder, "--dag", filepath.Join(folder, dag), "--top", "1", "--processors", "8")
		expect(t, dag, []any{a.Recommendations[0].Type, a.Makespan, a.Predicted}, "[A 130 100]")
	}
	expect(t, "doubts with both at hand", ask(t, "inspect", folder).count("merged_operators"), 0)
}

func TestATraceThatIsCutOffDrawsAWarning(t *testing.T) {
	a := ask(t, "inspect", testenv.Shared(t, "faults/workflows/nf-cut-row"))
	expect(t, "run", []any{a.Tasks, a.count("cut_rows")}, "[6 1]")
}

// With the cores known, the three waves of 50, 100 and 100 s each lose 30%.
func TestDefaultColumnsLeaveTheCoresUnknown(t *testing.T) {
	folder := testenv.Shared(t, "faults/workflows/nf-default-columns")
	expect(t, "tasks without cores", ask(t, "advise", folder).count("cores_unknown"), 6)
	expectWords(t, output(t, "advise", folder), "unknown")
	a := ask(t, "advise", filepath.Join(folder, "with-cpus"))
	expect(t, "with cpus", []any{a.Predicted, a.count("cores_unknown")}, "[175 0]")
}

// The trace alone hides that tasks of 6 cores and 16 GB queue for the host. By the report's rss and %mem that has 63 GB,
// which hold only three of them, so more cores need more memory with them.
func TestTheReportShowsWhatALargerHostGains(t *testing.T) {
	folder := testenv.Shared(t, "traces/workflows/nextflow/rnaseq-default-columns")
	for _, path := range []string{folder, filepath.Join(folder, "execution_report_2024-10-17_13-52-11.html")} {
		a := ask(t, "whatif", path, "--host", "cores=96,memory=256GB")
		if gain := 1 - a.Predicted/a.Makespan; gain <= 0.4 || a.count("cores_unknown") > 0 {
			t.Errorf("%s: got a gain of %v and %v", path, gain, a.Warnings)
		}
	}
}
