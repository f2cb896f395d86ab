package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

var (
	pairSeed   = flag.Uint64("pair-seed", 1, "the seed that picks the values in TestEveryPairOfAdviseOptions")
	pairExtras = flag.Int("pair-extras", 0, "how many random options TestEveryPairOfAdviseOptions adds to each pair")
)

// adviseValues has values for each flag of advise, followed by the flags without which it would only be refused.
// A word in capitals stands for something of the input at hand; see pairInput.words.
var adviseValues = map[string][]string{
	"by":              {"segment", "task", "line", "loop", "kernel", "operator", "annotation"},
	"format":          {"json", "csv", "markdown", "html"},
	"limits":          {"LIMITS"},
	"max-improvement": {"0", "50%", "100%"},
	"output":          {"OUT.json --reschedule=hlfet", "OUT.dot --reschedule=hlfet"},
	"time-limit":      {"1ns", "2ms"},
	"top":             {"1", "all"},
	"budget":          {"0", "40"},
	"effort":          {"lines"},
	"goal":            {"0", "10%", "100%"},
	"iterate":         {"2", "all"},
	"malus":           {"1%", "100%"},
	"margin":          {"100%"},
	"method":          {"path"},
	"solver":          {"gonum", "auto"},
	"ties":            {"separate"},
	"from":            {"HALF", "END"},
	"to":              {"HALF", "1e-12"},
	"inclusive":       {"NAME"},
	"own":             {"NAME"},
	"library":         {"NAME"},
	"leaves":          {"true"},
	"region":          {"NAME"},
	"bandwidth":       {"1MB --processors=2"},
	"platform":        {"DATA/platform-v1.json", "DATA/nodes-v1.json", "DATA/cluster-v1.json", "chti"},
	"processors":      {"1", "3"},
	"reschedule":      {"ALGORITHM", "ALGORITHM --processors=2", "hlfet --processors=2"},
	"seed":            {"0", "7"},
	"stage":           {"NAME"},
	"model":           {"amdahl --reschedule=cpa", "model2 --reschedule=cpa", "downey --reschedule=cpa", "none"},
	"models":          {"MODELS --reschedule=cpa"},
	"alpha":           {"0 --reschedule=cpa", "100% --reschedule=cpa"},
	"max-cores":       {"1 --reschedule=cpa", "2 --reschedule=cpa"},
	"parallelism":     {"1 --reschedule=cpa", "3 --reschedule=cpa"},
	"variance":        {"0 --reschedule=cpa", "2 --reschedule=cpa"},
	"delta":           {"0 EMTS", "100% EMTS"},
	"generations":     {"0 EMTS", "2 EMTS"},
	"lambda":          {"1 EMTS"},
	"mu":              {"1 EMTS"},
	"mutation":        {"0 EMTS", "100% EMTS"},
	"shrink":          {"0 EMTS", "100% EMTS"},
	"sigma-grow":      {"0 EMTS", "50 EMTS"},
	"sigma-shrink":    {"0 EMTS", "50 EMTS"},
	"dag":             {"DATA/nextflow/dag.mmd"},
	"eager-limit":     {"0", "1GiB"},
	"farm":            {"on", "off"},
	"input-format":    {"FORMAT"},
	"strict":          {"true"},
	"whole-run":       {"true"},
	"with-cached":     {"true"},
}

// smallInputs has one of each format that testdata lacks, as pairs of names and texts.
var smallInputs = [][]string{
	{"g.gxl", `<gxl><graph><node id="a"><attr name="Weight"><int>2</int></attr></node>
		<node id="b"><attr name="Weight"><int>2</int></attr></node></graph></gxl>`},
	{"g.stg", "3\n0 0 0\n1 3 1 0\n2 2 1 1\n3 5 1 0\n4 0 2 2 3\n"},
	{"g.daggen", "NODE_COUNT 4\nNODE 0 1,2 ROOT 0 0\nNODE 1 3 COMPUTATION 6 0.2\nNODE 2 3 COMPUTATION 3 0\nNODE 3 - END 0 0\n"},
	{"wf.json", `{"schemaVersion": "1.2", "workflow": {"makespan": 7, "jobs": [
		{"name": "cut_ID1", "runtime": 4, "cores": 2, "files": [{"link": "output", "name": "part", "size": 9}]},
		{"name": "sum_ID2", "runtime": 2, "files": [{"link": "input", "name": "part"}]}]}}`},
	{"g.dax", `<adag><job id="a" name="cut" runtime="4"/><job id="b" name="sum" runtime="1"/><job id="c" name="sum" runtime="1"/>
		<child ref="b"><parent ref="a"/></child></adag>`},
	{"go.json", `[{"ID": 0, "Mode": "build", "Package": "p", "TimeStart": "2025-01-01T00:00:00Z",
		"TimeDone": "2025-01-01T00:00:04Z", "CmdReal": 3000000000}]`},
	{"sacct.txt", "JobID|JobName|Elapsed|NCPUS\n7|cut|00:00:05|2\n8|sum|00:00:02|1\n"},
	{"cromwell.json", `{"calls": {"w.cut": [{"start": "2025-01-01T00:00:00Z", "end": "2025-01-01T00:00:05Z"}]}}`},
	{"tasks.csv", "id,type,duration,start,processor,depends_on,status\n" +
		"a,cut,2,0,p,\nb,sum,3,2.5,q,a\nc,sum,1,2,p,a\nd,cut,1,0,q,,cached\n"},
}

// snakemakeFiles is a working folder with two jobs.
var snakemakeFiles = []string{
	"Snakefile", "",
	".snakemake/metadata/YQ==", `{"rule": "cut", "job_hash": 1, "starttime": 1735732801, "endtime": 1735732804}`,
	".snakemake/metadata/Yg==", `{"rule": "sum", "input": ["a"], "job_hash": 2, "starttime": 1735732804, "endtime": 1735732809}`,
	".snakemake/log/2025-01-01T120000.500000.snakemake.log", "Provided cores: 2\n",
	"benchmarks/cut.txt", "s\th:m:s\tmax_rss\n3.0\t0:00:03\t10\n",
}

// pairInputs returns the arguments for each kind of input.
func pairInputs(t *testing.T) (inputs [][]string) {
	mpi := func(seed string) string {
		folder := filepath.Join(t.TempDir(), "mpi")
		output(t, "generate", "mpi", "--tasks", "12", "--ranks", "2", "--types", "3", "--seed", seed, "-o", folder)
		return folder
	}
	for _, names := range []string{
		"threads", "farm-v1.json", "nextflow", "moldable-v1.json", "pipeline.dot", "twins.json", "sweep.json", "requests.json",
		"pytorch", "detour.json detour.json", "nextflow workflow-v1.json",
	} {
		var paths []string
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, testenv.Data(name))
		}
		inputs = append(inputs, paths)
	}
	for _, files := range smallInputs {
		inputs = append(inputs, []string{save(t, files...)})
	}
	return append(inputs, []string{filepath.Dir(save(t, snakemakeFiles...))}, []string{mpi("1")}, []string{mpi("2"), mpi("3")})
}

// pairInput is an input, with what the words in capitals stand for.
type pairInput struct {
	paths  []string
	format trace.Format
	words  *strings.Replacer
}

func newPairInput(t *testing.T, paths []string) pairInput {
	run, err := trace.Read(t.Context(), paths[0], trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	functions := run.Graph.Calls().Functions
	firstCode := slices.IndexFunc(functions, func(f taskgraph.Function) bool { return f.Kind == taskgraph.Code })
	return pairInput{paths, run.Format, strings.NewReplacer(
		"NAME", functions[max(0, firstCode)].Name,
		"FORMAT", string(run.Format),
		"HALF", fmt.Sprint(run.Graph.Makespan()/2),
		"END", fmt.Sprint(run.Graph.Makespan()),
		"DATA", testenv.Data(""),
		"OUT", filepath.Join(t.TempDir(), "out"),
		"LIMITS", save(t, "limits.csv", "type,max_improvement,effort\n*,60%,2\n"),
		"MODELS", save(t, "models.csv", "type,alpha\n*,0.2\n"),
	)}
}

// arguments picks a value for each flag. The flags that they depend on come first, so that a flag under test overrides them.
func (in pairInput) arguments(random *rand.Rand, names []string) []string {
	const smallEvolution = "--reschedule=emts5 --generations=1 --lambda=2"
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	needed := []string{"--time-limit=20ms", "--format=" + pick([]string{"text", "json"})}
	var tested []string
	for _, name := range names {
		schedulers := strings.NewReplacer("EMTS", smallEvolution, "ALGORITHM", pick(sched.Algorithms()))
		words := strings.Fields(schedulers.Replace(pick(adviseValues[name])))
		tested = append(tested, "--"+name+"="+in.words.Replace(words[0]))
		needed = append(needed, words[1:]...)
	}
	return slices.Concat(in.paths, needed, tested)
}

// brokenText shows a number or a format verb that went wrong.
var brokenText = regexp.MustCompile(`\bNaN\b|%!\w\(`)

// tryAdvise reports whether advise took the arguments. It may refuse them, but must not panic or print nonsense.
func tryAdvise(t *testing.T, args []string) bool {
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("advise %s: %v\n%s", strings.Join(args, " "), cause, debug.Stack())
		}
	}()
	var result bytes.Buffer
	cmd := adviseCommand()
	cmd.SilenceUsage = true
	cmd.SetArgs(args)
	cmd.SetOut(&result)
	cmd.SetErr(io.Discard)
	err := cmd.ExecuteContext(t.Context())
	isPage := slices.Contains(args, "--format=html") // whose scripts speak of NaN
	if err == nil && (result.Len() == 0 || !isPage && brokenText.Match(result.Bytes())) {
		t.Errorf("advise %s prints:\n%s", strings.Join(args, " "), &result)
	}
	return err == nil
}

func adviseFlagNames(t *testing.T) (names []string) {
	adviseCommand().Flags().VisitAll(func(f *pflag.Flag) {
		if slices.Contains(flagsOfJobs, f.Name) {
			return
		}
		if adviseValues[f.Name] == nil {
			t.Fatalf("--%s needs values in adviseValues", f.Name)
		}
		names = append(names, f.Name)
	})
	return names
}

// For a deeper search: go test ./cmd/pathtune -run EveryPair -pair-seed 2 -pair-extras 2
func TestEveryPairOfAdviseOptions(t *testing.T) {
	names := adviseFlagNames(t)
	untried := trace.Formats()
	var mutex sync.Mutex
	timesTaken := map[string]int{}
	t.Run("inputs", func(t *testing.T) {
		for number, paths := range pairInputs(t) {
			in := newPairInput(t, paths)
			untried = slices.DeleteFunc(untried, func(format trace.Format) bool { return format == in.format })
			t.Run(filepath.Base(paths[0]), func(t *testing.T) {
				t.Parallel()
				taken := in.tryEveryPair(t, rand.New(rand.NewPCG(*pairSeed, uint64(number))), names)
				mutex.Lock()
				defer mutex.Unlock()
				for _, name := range taken {
					timesTaken[name]++
				}
			})
		}
	})
	if len(untried) > 0 {
		t.Errorf("no input is in the formats %v", untried)
	}
	for _, name := range names {
		if timesTaken[name] == 0 {
			t.Errorf("--%s is always refused, so its values test nothing", name)
		}
	}
}

// tryEveryPair returns the flags of all the calls that were not refused.
func (in pairInput) tryEveryPair(t *testing.T, random *rand.Rand, names []string) (taken []string) {
	calls, answered := 0, 0
	for i, first := range names {
		for _, second := range names[:i] {
			chosen := []string{first, second}
			for range *pairExtras {
				chosen = append(chosen, names[random.IntN(len(names))])
			}
			calls++
			if tryAdvise(t, in.arguments(random, chosen)) {
				answered++
				taken = append(taken, chosen...)
			}
		}
	}
	t.Logf("%d calls, of which %d gave advice", calls, answered)
	if answered == 0 {
		t.Error("the input is always refused")
	}
	return taken
}
