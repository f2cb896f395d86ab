package main

import (
	"encoding/base64"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// The runs in testdata/snakemake are real, and their jobs sleep. So the true times are those of their Snakefiles.

func snakemakeRun(name string) string { return testenv.Data("snakemake/" + name) }

func lastLogOf(t *testing.T, name string) string {
	t.Helper()
	logs := testenv.Glob(t, snakemakeRun(name)+"/.snakemake/log/*")
	return logs[len(logs)-1]
}

func textOfLastLog(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(lastLogOf(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expectAbout(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s: got %v, want %v to within %v", what, got, want, tolerance)
	}
}

// A checkpoint of 12 s lists two samples, whose jobs read no file of it. It was run again with 30% off.
func TestJobsWaitForTheCheckpointThatBroughtThem(t *testing.T) {
	tuned := ask(t, "inspect", snakemakeRun("checkpoint-tuned")).Makespan
	expectAbout(t, "with the metadata", predicted(t, snakemakeRun("checkpoint"), "discover=30%"), tuned, 0.1)
	expect(t, "from the log", predicted(t, lastLogOf(t, "checkpoint"), "discover=30%"), 0.7*12+4+1)
}

// Three jobs in a row, with 15 s of code, took 60 s from the first submission.
func TestAClustersPollingIsNotPassedOffAsCode(t *testing.T) {
	for _, path := range []string{snakemakeRun("cluster"), lastLogOf(t, "cluster")} {
		a := ask(t, "advise", path)
		expectAbout(t, path, a.Makespan, 60, 0.5)
		expect(t, path, a.counts("polling_as_code", "unreliable"), "[3 1]")
		expectWords(t, output(t, "advise", path), "cannot be told apart from the cluster's polling")
	}
}

func TestBenchmarkFilesGiveTheCodeOnACluster(t *testing.T) {
	files := []string{"Snakefile", ""}
	log := textOfLastLog(t, "cluster")
	for jobID, seconds := range map[string]string{"3": "3", "2": "10", "1": "2"} {
		log = strings.Replace(log, "jobid: "+jobID+"\n", "jobid: "+jobID+"\n    benchmark: b/"+jobID+"\n", 1)
		files = append(files, "b/"+jobID, "s\th:m:s\tmax_rss\n"+seconds+"\t0:00:00\tNA\n")
	}
	a := ask(t, "advise", filepath.Dir(save(t, append(files, ".snakemake/log/1.snakemake.log", log)...)))
	expect(t, "30% of 15 s", []any{a.Makespan, a.Predicted, a.count("polling_as_code")}, "[60 55.5 0]")
}

// Jobs of 2 s and 8 s ran side by side under 9.22. In the second folder, one has kept the start of an earlier run.
func TestTheLogIsBelievedOverFalseStarts(t *testing.T) {
	for _, name := range []string{"false-starts", "stale-starts"} {
		a := ask(t, "advise", snakemakeRun(name))
		expectAbout(t, name, a.Makespan, 8, 0.01)
		expectAbout(t, name, a.Predicted, 5.6, 0.01)
		expect(t, name, a.counts("metadata_ignored", "cached_tasks"), "[2 0]")
	}

	alone := filepath.Join(t.TempDir(), "metadata")
	if err := os.CopyFS(alone, os.DirFS(snakemakeRun("false-starts/.snakemake/metadata"))); err != nil {
		t.Fatal(err)
	}
	expectWords(t, refusal(t, "advise", alone), "9.17 to 9.23")
}

// Jobs of 2 s and 1 s ran in turn, with the metadata in a database.
func TestSnakemakesLogAlone(t *testing.T) {
	log := textOfLastLog(t, "database")
	coloured := "\x1b[33m" + strings.ReplaceAll(log, "\n", "\x1b[0m \r\n\x1b[32m")
	for _, path := range []string{
		snakemakeRun("database"), snakemakeRun("database/.snakemake"), snakemakeRun("database/.snakemake/log"), lastLogOf(t, "database"),
		save(t, "run.log.gz", gzipped(log)), save(t, "screen.txt", coloured), save(t, "nohup.out", textOfLastLog(t, "cluster")+log),
	} {
		a := ask(t, "advise", path)
		expect(t, path, []any{a.Makespan, a.count("rounded_times")}, "[3 2]")
		expect(t, path, a.Predicted, 2.1)
	}
}

func TestATouchedRunIsRefused(t *testing.T) {
	declared := strings.Replace(textOfLastLog(t, "database"), "--cores 2", "--cores 2 --touch", 1)
	for _, path := range []string{
		snakemakeRun("touched"), snakemakeRun("touched-on-4-cores"), lastLogOf(t, "touched"), save(t, "run.log", declared),
	} {
		expectWords(t, refusal(t, "advise", path), "no job's code ran", "--touch")
	}
	expectWords(t, refusal(t, "advise", snakemakeRun("touched")), "2026-12-26T085644.054834.snakemake.log")
}

// This is examples/snakemake/memory.smk: 16 s, three rounds of 15 s, three of 6 s, and 6 s, with two jobs in memory at once.
func TestSnakemakesMemoryIsShared(t *testing.T) {
	path := snakemakeRun("memory")
	expectAbout(t, "a third off align", predicted(t, path, "align=33.33%"), 16+3*10+3*6+6, 0.6)
	expectAbout(t, "on more cores", ask(t, "path", path, "--processors", "64").Makespan, 85, 0.6)

	// The log states every limit, so none is inferred.
	unlimited := strings.Replace(textOfLastLog(t, "memory"), "Provided resources: mem_mb=8000\n", "", 1)
	if text := output(t, "path", save(t, "run.log", unlimited)); strings.Contains(text, "Tasks share") {
		t.Errorf("a limit was made up:\n%s", text)
	}
}

// mixed/Snakefile has a retry, a message, a pipe, a licence and repeated benchmarks.
func TestARunWithAllThatALogShows(t *testing.T) {
	a := ask(t, "inspect", snakemakeRun("mixed"))
	expect(t, "run", []any{a.Tasks, a.Workflow.Order}, "[11 recorded]")
	expect(t, "warnings", a.counts("retried_tasks", "piped_tasks", "requests_unknown", "metadata_ignored", "unreliable"), "[1 1 1 0 0]")
	expectWords(t, output(t, "path", snakemakeRun("mixed")), "licence")
	expect(t, "the message without metadata", ask(t, "inspect", lastLogOf(t, "mixed")).count("unreliable"), 1)
}

// The same Snakefile ran on a cluster with three slots, where a and b are a group.
func TestGroupsOnACluster(t *testing.T) {
	a := ask(t, "inspect", snakemakeRun("groups"))
	expect(t, "run", []any{a.Tasks, a.Workflow.Order, a.count("metadata_ignored")}, "[10 recorded 0]")
	expectAbout(t, "makespan", a.Makespan, 50, 0.5)
	expectAbout(t, "with 1 s off a", predicted(t, snakemakeRun("groups"), "a=50%"), 49, 0.5)
	expectAbout(t, "with more cores and the same slots", ask(t, "path", snakemakeRun("groups"), "--processors", "64").Makespan, 50, 0.5)
	expect(t, "from the log", ask(t, "inspect", lastLogOf(t, "groups")).count("groups_untimed"), 4)

	profile := output(t, "export", snakemakeRun("groups"), "--to", "snakemake-profile")
	if !strings.Contains(profile, "\njobs: 3\n") || strings.Contains(profile, "\ncores:") {
		t.Errorf("the profile should limit jobs, and not cores:\n%s", profile)
	}
}

// noon is 12:00 UTC on 1 January 2025, from which the made-up runs count.
const noon = 1735732800

func stampAt(seconds int) string {
	return fmt.Sprintf("[Wed Jan  1 %02d:%02d:%02d 2025]\n", 12+seconds/3600, seconds/60%60, seconds%60)
}

// logStart has a job's output named after its rule and id, as in "a1".
func logStart(seconds int, heading string, id int, fields ...string) string {
	rule := heading[strings.LastIndex(heading, " ")+1:]
	text := fmt.Sprintf("%s%s:\n    output: %s%d\n    jobid: %d\n", stampAt(seconds), heading, rule, id, id)
	for _, field := range fields {
		text += "    " + field + "\n"
	}
	return text
}

func logEnd(seconds, id, steps int) string {
	return fmt.Sprintf("%sFinished job %d.\n1 of %d steps (1%%) done\n", stampAt(seconds), id, steps)
}

func metadataOf(output, rule string, start, end float64) []string {
	text := fmt.Sprintf(`{"rule": %q, "starttime": %f, "endtime": %f}`, rule, noon+start, noon+end)
	return []string{".snakemake/metadata/" + base64.URLEncoding.EncodeToString([]byte(output)), text}
}

// Each of two checkpoints brings one job. The slower checkpoint's job is short, so it alone gains nothing beyond 14 s.
func TestEachCheckpointHasItsOwnJobs(t *testing.T) {
	log := "Provided cores: 4\nfast  1\nslow  1\n" + logStart(0, "checkpoint fast", 1) + logStart(0, "checkpoint slow", 2) +
		logEnd(4, 1, 2) + logStart(4, "rule long", 3) + logEnd(12, 2, 3) + logStart(12, "rule short", 4) +
		logEnd(14, 3, 4) + logEnd(15, 4, 4)
	path := save(t, "run.log", log)
	expect(t, "edges", ask(t, "inspect", path).Edges, 2)
	expect(t, "slow faster", predicted(t, path, "slow=50%"), 14.0)
	expect(t, "fast faster", predicted(t, path, "fast=50%"), 15.0)
}

func TestEverySpellingOfMemory(t *testing.T) {
	for limit, request := range map[string]string{
		"mem_mb=3000": "mem_mb=2000, mem_mib=1908", "mem_mib=3000": "mem_mb=2098, mem_mib=2000", "mem_gb=3": "mem_gb=2",
	} {
		log := "Provided cores: 4\nProvided resources: " + limit + "\n" + logStart(0, "rule a", 1, "resources: tmpdir=/tmp, "+request) +
			logEnd(10, 1, 2) + logStart(10, "rule b", 2, "resources: "+request) + logEnd(20, 2, 2)
		path := save(t, "run.log", log)
		expect(t, limit, predicted(t, path, "a=50%"), 15.0)
		expectWords(t, output(t, "path", path), "of memory")
	}
}

func TestClocksThatDisagree(t *testing.T) {
	const logName = ".snakemake/log/2025-01-01T120000.000000.snakemake.log"
	twoJobs := func(second int) string {
		return "Provided cores: 1\n" + logStart(0, "rule a", 1) + logEnd(10, 1, 2) + logStart(second, "rule b", 2) + logEnd(second+20, 2, 2)
	}
	for name, c := range map[string]struct {
		log        string
		lead       float64 // of the metadata
		isBelieved bool
	}{
		"a file server that is ahead":  {log: twoJobs(10), lead: 40, isBelieved: true},
		"clocks that go forward":       {log: twoJobs(3610), isBelieved: true},
		"the metadata of an older run": {log: twoJobs(10), lead: -400},
	} {
		files := append([]string{"Snakefile", "", logName, c.log}, metadataOf("a1", "a", c.lead+0.25, c.lead+10.5)...)
		files = append(files, metadataOf("b2", "b", c.lead+10.5, c.lead+30.5)...)
		a := ask(t, "inspect", filepath.Dir(save(t, files...)))
		want := "[30 1]"
		if c.isBelieved {
			want = "[30.25 0]"
		}
		expect(t, name, []any{a.Makespan, a.count("metadata_ignored")}, want)
	}

	putBack := "Provided cores: 1\n" + logStart(3590, "rule a", 1) + logEnd(5, 1, 1)
	expect(t, "clocks that go back", ask(t, "inspect", save(t, "run.log", putBack)).Makespan, 15.0)
}

func TestADryRunIsRefused(t *testing.T) {
	expectWords(t, refusal(t, "advise", save(t, "run.log", "Building DAG of jobs...\n"+logStart(0, "rule a", 1))), "dry run")
}

// After the run with the checkpoint, a second made only x.raw anew, in 9 s. A third, between them, only touched samples.txt.
func TestSnakemakesCachedJobsHaveTheirOwnLogs(t *testing.T) {
	const forced = "Provided cores: 4\n[Sun Dec 27 09:00:00 2026]\nrule fetch:\n    output: x.raw\n    jobid: 1\n" +
		"[Sun Dec 27 09:00:09 2026]\nFinished job 1.\n"
	const touched = "Command: snakemake --touch\n" +
		"[Sun Dec 27 08:00:00 2026]\ncheckpoint discover:\n    output: samples.txt\n    jobid: 1\n" +
		"[Sun Dec 27 08:00:00 2026]\nFinished job 1.\n"
	folder := filepath.Dir(save(t, "Snakefile", "", ".snakemake/log/1.snakemake.log", textOfLastLog(t, "checkpoint"),
		".snakemake/log/2.snakemake.log", touched, ".snakemake/log/3.snakemake.log", forced))

	last := ask(t, "inspect", folder)
	expect(t, "the last run", []any{last.Makespan, last.count("cached_tasks")}, "[9 3]")
	whole := ask(t, "inspect", folder, "--with-cached")
	expect(t, "the whole", []any{whole.Makespan, whole.count("whole_pipeline")}, []any{12 + 9 + 1, 3})
}

// Under 9.22 a first run made a in 10 s on both cores, and a second made b in 5 s. The metadata gives neither any time.
func TestTheFalseStartsOfCachedJobsAreMended(t *testing.T) {
	files := slices.Concat([]string{
		"Snakefile", "",
		".snakemake/log/1.snakemake.log", "Provided cores: 2\n" + logStart(0, "rule a", 1, "threads: 2") + logEnd(10, 1, 1),
		".snakemake/log/2.snakemake.log", "Provided cores: 2\n" + logStart(60, "rule b", 2) + logEnd(65, 2, 1),
	}, metadataOf("a1", "a", 10.5, 10.5), metadataOf("b2", "b", 65.5, 65.5))
	expect(t, "in turn", ask(t, "inspect", filepath.Dir(save(t, files...)), "--with-cached").Makespan, 15.0)
}
