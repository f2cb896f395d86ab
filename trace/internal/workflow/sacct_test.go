package workflow_test

import (
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

func TestSacctsStepsAreNoTasks(t *testing.T) {
	run := read(t, "sacct.txt", `JobID|JobName|State|Elapsed|Start|End|NCPUS
101|prep|COMPLETED|00:10:00|2025-01-01T08:00:00|2025-01-01T08:10:00|4
101.batch|batch|COMPLETED|00:10:00|2025-01-01T08:00:00|2025-01-01T08:10:00|4
102|solve|COMPLETED|1-02:00:00|2025-01-01T08:10:00|2025-01-02T10:10:00|8
`)
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 8, Makespan: 94_200, Warnings: "inferred_edges"})
	expectPrecedence(t, run, "101>102")
	expectTimes(t, run, map[string]float64{"prep": 600, "solve": 93_600})
}

// The times are as under SLURM_TIME_FORMAT=%s.
const slurmPipeline = `JobID|JobName|State|Submit|Start|Elapsed|SubmitLine
1|prep|COMPLETED|1735718400|1735718400|00:10|sbatch --wrap "cat a | sort" -J prep
2_0|map|COMPLETED|1735718400|1735718410|00:10|sbatch -a 0-1 --dependency=afterok:1 map.sh
2_1|map|COMPLETED|1735718400|1735718410|00:20|sbatch -a 0-1 --dependency=afterok:1 map.sh
3_0|check|COMPLETED|1735718400|1735718420|00:10|sbatch -a 0-1 -d aftercorr:2 check.sh
3_1|check|COMPLETED|1735718400|1735718430|00:10|sbatch -a 0-1 -d aftercorr:2 check.sh
4|sum|COMPLETED|1735718400|1735718440|00:05|sbatch --dependency afterany:3:999,afterok:2_0 sum.sh
`

func TestSacctsEdgesFromTheCommandLine(t *testing.T) {
	run := read(t, "sacct.txt", slurmPipeline)
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 2, Makespan: 45})
	expectPrecedence(t, run, "1>2_0", "1>2_1", "2_0>3_0", "2_1>3_1", "3_0>4", "3_1>4", "2_0>4")
}

func TestSacctsEdgesFromWhenJobsBecameEligible(t *testing.T) {
	// The array runs one job at a time. Job 3 was eligible from the beginning, and only waited for room.
	run := read(t, "sacct.txt", `JobID|Submit|Eligible|Start|End
1|08:00:00|08:00:00|08:00:00|08:00:10
2_0|08:00:00|08:00:11|08:00:11|08:00:20
2_1|08:00:00|08:00:20|08:00:20|08:00:30
3|08:00:00|08:00:00|08:00:30|08:00:40
`)
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 1, Makespan: 40, Warnings: "inferred_edges"})
	expectPrecedence(t, run, "1>2_0", "1>2_1")
}

func TestSacctsStates(t *testing.T) {
	run := read(t, "sacct.txt", `JobID|JobName|State|Start|End|Elapsed|
1|a|NODE_FAIL|2025-01-01T08:00:00|2025-01-01T08:00:03|00:00:03|
1|a|COMPLETED|2025-01-01T08:00:03|2025-01-01T08:00:10|00:00:07|
2|b|OUT_OF_MEMORY|2025-01-01T08:00:00|2025-01-01T08:00:02|00:00:02|
3|c|CANCELLED by 1000|None|2025-01-01T08:00:02|00:00:00|
4|d|RUNNING|2025-01-01T08:00:02|Unknown|00:00:04|
5_[1-9%2]|e|PENDING|Unknown|Unknown|00:00:00|
`)
	const warnings = "inferred_edges retried_tasks failed_tasks aborted_tasks"
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 2, Makespan: 10, Warnings: warnings})
	expectTimes(t, run, map[string]float64{"a": 7, "(failed attempts)": 3 + 2 + 4})
	expectPrecedence(t, run, "1>1 #2", "2>4")
}

const slurmUse = `JobID|Start|Elapsed|NCPUS|NNodes|ReqMem|AllocTRES|TotalCPU|MaxRSS|NTasks
1|08:00:00|01:40|4|1|16G|cpu=4,gres/gpu=2,mem=16G,node=1|03:20.000||
1.batch|08:00:00|01:40|4|1|||03:20.000|2097152K|1
1.extern|08:00:00|01:40|4|1|||00:00:00|4K|1
2|08:00:00|01:40|8|2|500Mc||||
2.0|08:00:00|00:50|8|2||||100M|8
2.1|08:00:50|00:50|8|2||||50M|8
3|08:00:00|01:40|8|2|3Gn||||
3.0|08:00:00|01:40|4|1||||100M|4
3.1|08:00:00|01:40|4|1||||50M|4
4|08:00:00|01:40|2K|16|0?||||
4.0|08:00:00|01:40|2K|16||||100M|
`

func TestSacctsRequestsAndUse(t *testing.T) {
	run := read(t, "sacct.txt", slurmUse)
	expectSummary(t, run, summary{Order: trace.Recorded, Cores: 4 + 8 + 8 + 2048, Makespan: 100, Warnings: "no_dependencies"})
	expectRequests(t, run, rundata.Memory, 16*1024, 8*500, 2*3*1024, 0)
	expectRequests(t, run, "gpu", 2, 0, 0, 0)

	// Job 2's steps ran in turn, and job 3's side by side. Job 4 does not say how many processes it had.
	want := []rundata.Usage{{PeakMemory: 2048, Cores: 2}, {PeakMemory: 8 * 100}, {PeakMemory: 4*100 + 4*50}, {}}
	if got := rundata.Of(run).Usage; !slices.Equal(got, want) {
		t.Errorf("got the use %v, want %v", got, want)
	}
}

func TestSacctsCutRowIsLeftOut(t *testing.T) {
	run := read(t, "sacct.txt", "JobID|State|Elapsed|NCPUS\n1|COMPLETED|00:10:00|4\n2|COMPLETED|01:20")
	expectSummary(t, run, summary{Order: trace.Unknown, Makespan: 600, Warnings: "cut_rows"})
}

func TestRefusalsOfSacct(t *testing.T) {
	expectRefusals(t, map[string]string{
		"JobID    JobName    Elapsed\n-------- ---------- --------\n1        a          00:00:01\n": "unless it gets -P",
		"JobID|JobName|State\n1|a|COMPLETED\n":                                                      "has no times",
		"Job ID|Elapsed|Start\n1|00:01|45671.33\n":                                                  "as sacct wrote it",
		"JobName|Elapsed\na|00:01\nbatch|00:01\n":                                                   "without JobID",
		"JobID|Elapsed\n":                         "a header and no rows",
		"JobID|State|Elapsed\n1|LOST|00:01\n":     `:2: "LOST" is no state`,
		"JobID|State|Elapsed\n1|TIMEOUT|00:01\n":  "no task completed",
		"JobID|Elapsed\n1.batch|00:01\n":          "no row of its job",
		"JobID|Elapsed\n1|00:01\n1|00:01\n":       "is on line 2 too",
		"JobID|Elapsed|ReqMem\n1|00:01|much\n":    "not an amount of memory",
		"JobID|Elapsed\n1|00:01\nsleep 5\"|0:1\n": "is no id of a Slurm job",
	})
}
