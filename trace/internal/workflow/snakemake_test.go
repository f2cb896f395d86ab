package workflow_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// readFolder reads the folder of the first file.
func readFolder(t *testing.T, namesAndTexts ...string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), filepath.Dir(testenv.Save(t, namesAndTexts...)), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// choiceLog is as Snakemake 7.21 writes it. For 8 s a checkpoint picks one of the files that are there, and then that is used.
const choiceLog = `Building DAG of jobs...
Provided cores: 2
job count
pick 1
use 1

[Wed Jan  1 12:00:00 2025]
checkpoint pick:
    output: choice
    jobid: 2
    resources: mem_mb=600
[Wed Jan  1 12:00:08 2025]
Finished job 2.
1 of 2 steps (50%) done
[Wed Jan  1 12:00:08 2025]
rule use:
    input: old
    output: sum
    jobid: 1
    resources: mem_mb=600
[Wed Jan  1 12:00:11 2025]
Finished job 1.
2 of 2 steps (100%) done
`

func TestAJobWaitsForACheckpointThatBroughtNone(t *testing.T) {
	expectPrecedence(t, read(t, "run.log", choiceLog), "pick (choice)>use (sum)")

	// Here it may as well have waited for room.
	for _, limits := range []string{"Provided cores: 1", "Provided cores: 2\nProvided resources: mem_mb=1000"} {
		expectPrecedence(t, read(t, "run.log", strings.Replace(choiceLog, "Provided cores: 2", limits, 1)))
	}
}

func TestTheStartUpOfARunBlockIsNoCode(t *testing.T) {
	// The log has the job from 12:00:00 to 12:00:08, and the metadata from 12:00:05.
	log, _, _ := strings.Cut(choiceLog, "1 of 2")
	for command, want := range map[string]map[string]float64{`null`: {"pick": 3, "(staging)": 5}, `"ls"`: {"pick": 8}} {
		metadata := `{"rule": "pick", "shellcmd": ` + command + `, "starttime": 1735732805, "endtime": 1735732808}`
		run := readFolder(t, "Snakefile", "", ".snakemake/metadata/Y2hvaWNl", metadata, ".snakemake/log/1.snakemake.log", log)
		expectTimes(t, run, want)
	}
}

func TestJobsOfAFewTenthsAreNotTakenForTouched(t *testing.T) {
	run := readFolder(t, "Snakefile", "",
		".snakemake/metadata/YQ==", `{"rule": "split", "starttime": 1735732801, "endtime": 1735732801.25}`,
		".snakemake/metadata/Yg==", `{"rule": "merge", "input": ["a"], "starttime": 1735732801.25, "endtime": 1735732801.5}`)
	expectTimes(t, run, map[string]float64{"split": 0.25, "merge": 0.25})
}

func TestJobsThatACachedCheckpointMayHaveBroughtAreDoubted(t *testing.T) {
	first, resumed, _ := strings.Cut(choiceLog, "1 of 2 steps (50%) done\n")
	for input, want := range map[string]bool{"old": true, "choice": false} {
		snakefile := testenv.Save(t, "Snakefile", "", ".snakemake/log/1.snakemake.log", first,
			".snakemake/log/2.snakemake.log", "Provided cores: 2\n"+strings.Replace(resumed, "old", input, 1))
		run, err := trace.Read(t.Context(), filepath.Dir(snakefile), trace.Options{WithCached: true})
		if err != nil {
			t.Fatal(err)
		}
		if warning.Has(run.Warnings, warning.Unreliable) != want {
			t.Errorf("with the input %s, got %v", input, run.Warnings)
		}
	}
}
