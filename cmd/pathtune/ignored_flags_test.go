package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
)

// otherValues adds to adviseValues, in the same form: the flags of the other commands, and more company for those whose
// effect hangs on it. A value whose company a command lacks is not tried there, but --algorithm and --reschedule stand for each other.
var otherValues = map[string][]string{
	"bandwidth": {
		"3 --processors=2", "3 --processors=2 --stage=NAME", "3 --processors=2 --algorithm=heft", "3 --processors=2 --algorithm=min-min",
		"3 --processors=2 --algorithm=anticipated", "3 --processors=2 --algorithm=cpa", "3 --processors=2 --algorithm=double-opt",
		"3 --processors=2 --algorithm=heft --output=OUT.json", "3 --processors=2 --algorithm=heft --output=OUT.dot",
	},
	"seed":       seedsWithEveryAlgorithm(),
	"iterate":    {"1 --method=exact"},
	"ties":       {"coupled"},
	"max-cores":  {"2 --model=none", "2 --model=none --algorithm=cpa --processors=4"},
	"models":     {"MODELS --model=none"},
	"farm":       {"auto"},
	"dag":        {"CHAIN"},
	"mu":         {"1 MOLDED"},
	"delta":      {"0 MOLDED"},
	"sigma-grow": {"0 MOLDED"},

	"fail-below":    {"100%"},
	"improve":       {"NAME=50%"},
	"balance":       {"NAME", "NAME --processors=2", "rank0"},
	"network":       {"50%", "50% --processors=2", "50% --processors=2 --bandwidth=3", "50% --stage=NAME --processors=2"},
	"launches":      {"50%"},
	"copies":        {"50%"},
	"straggler":     {"50%"},
	"move":          {"a=1"},
	"threads":       {"1"},
	"request":       {"NAME:cores=2"},
	"host":          {"cores=1"},
	"outside-edges": {"true"},
	"tree":          {"true"},
	"with-source":   {"true"},
	"max-edges":     {"1"},
	"type":          {"NAME"},
	"against":       {"effort"},
	"cores":         {"1,4"},
	"algorithm":     {"heft", "cpa", "min-min", "anneal CLUSTER"},

	"priority":         {"2", "2 CLUSTER"},
	"dependency":       {"0", "0 CLUSTER"},
	"exclusive":        {"true", "true --processors=2", "true CLUSTER"},
	"current":          {"HOSTS CLUSTER"},
	"migration-cost":   {"1", "1 CLUSTER --current=HOSTS --horizon=2"},
	"horizon":          {"2", "2 CLUSTER --current=HOSTS --migration-cost=1"},
	"rankfile":         {"OUT CLUSTER"},
	"hostfile":         {"OUT CLUSTER"},
	"population":       {"2", "2 GENETIC"},
	"selection":        {"rank", "rank GENETIC"},
	"tournament":       {"0", "0 GENETIC", "0 GENETIC --selection=roulette", "0 GENETIC --selection=rank"},
	"correlation-bias": {"true", "true GENETIC", "true GENETIC --generations=30 --seed=2"},
	"elitism":          {"false", "false GENETIC"},
	"crossover":        {"uniform", "uniform GENETIC"},
	"crossover-rate":   {"0", "0 GENETIC"},
	"mutation-kind":    {"scaled", "scaled GENETIC"},
	"polish":           {"true", "true GENETIC"},

	"tasks": {"30"}, "types": {"2"}, "ranks": {"3"}, "roles": {"1"}, "barrier-every": {"1"}, "jitter": {"0"},
	"family": {"random"}, "workers": {"2"}, "ratio": {"9"}, "cost": {"sort"}, "points": {"2"},
	"width": {"0"}, "regularity": {"0"}, "density": {"1"}, "jump": {"0"},
	"graphs": {"2"}, "charts": {"OUT"},
}

func seedsWithEveryAlgorithm() []string {
	values := []string{"7 --processors=2", "7 --stage=NAME --processors=2", "7 CLUSTER"}
	for _, algorithm := range sched.Algorithms() {
		if !strings.Contains(algorithm, "+") {
			values = append(values, "7 --algorithm="+algorithm, "7 --processors=3 --algorithm="+algorithm)
		}
	}
	for _, algorithm := range pipeline.RankAlgorithms() {
		values = append(values, "7 CLUSTER --algorithm="+algorithm)
	}
	return values
}

// untriedFlags lists the commands that need MPI or take too long, with their flags. None of them has a rule for ignored flags.
var untriedFlags = map[string]string{
	"record":            "cache call-paths finish functions mpicc output repeat sampler",
	"generate optsched": "output seed",
	"bench accuracy":    "format mpirun output programs repeats",
	"bench schedulers":  "format optima output seed time-limit",
	"bench optsched":    "charts format max-tasks output processors results seed shard time-limit",
	"bench emts":        "charts every format output seed",
	"bench files":       "format instances output seed tasks workers",
	"bench placement":   "charts evaluations format output seeds",
}

// flagsForHardInputs need not change a result here. They matter for inputs that are damaged, hard to tell apart, or large,
// or whose source files are at hand.
var flagsForHardInputs = []string{"strict", "input-format", "solver", "with-source"}

// callsOf has the arguments that each command is tried with. INPUT stands for every kind of input in turn.
var callsOf = map[string][]string{
	"advise":            {"INPUT --format=json"},
	"report":            {"DATA/detour.json", "DATA/moldable-v1.json", "DATA/nextflow", "DATA/traffic-v1.json"},
	"verify":            {"INPUT INPUT --format=json"},
	"whatif":            {"INPUT --format=json --improve=NAME=10%", "DATA/detour.json --format=json --move=a=1"},
	"path":              {"INPUT --format=json"},
	"curve":             {"INPUT --format=json", "INPUT --format=json --type=NAME", "DATA/detour.json --format=json --against=effort"},
	"balance":           {"INPUT --format=json"},
	"inspect":           {"INPUT --format=json", "INPUT", "INPUT --format=csv"},
	"export":            {"INPUT", "INPUT --to=mps", "DATA/requests.json --to=snakemake-profile"},
	"schedule":          {"INPUT --format=json", "DATA/tachyon DATA/climate --format=json"},
	"fit":               {"DATA/nextflow DATA/workflow-v1.json"},
	"generate mpi":      {"--tasks=40 --ranks=4"},
	"generate files":    {"--tasks=20"},
	"generate fft":      {""},
	"generate strassen": {""},
	"generate daggen":   {""},
	"bench advice":      {"--graphs=1 --format=json", "DATA/detour.json --format=json"},
	"bench merge":       {"DATA/results-v1.jsonl"},
}

// outcome is all that a call gives, with the warnings of ignored flags set apart.
type outcome struct {
	status  int
	result  string
	ignored []string
}

var (
	ignoredFlagLine = regexp.MustCompile(`(?m)^pathtune: warning: --(\S+) has no effect: .*\n`)
	// A page repeats its flags in its heading, and its warnings in a list.
	flagsOnPage = regexp.MustCompile(`<h1>.*</h1>|<li>(?:[^<]|</?span[^>]*>)* has no effect: .*?</li>`)
)

// outcomeOf runs a call that may write files into a folder, and leaves that empty again.
func outcomeOf(t *testing.T, folder string, args []string) outcome {
	var stdout, stderr bytes.Buffer
	got := outcome{status: run(t.Context(), args, &stdout, &stderr)}
	for _, match := range ignoredFlagLine.FindAllStringSubmatch(stderr.String(), -1) {
		got.ignored = append(got.ignored, match[1])
	}
	got.result = flagsOnPage.ReplaceAllString(withoutIgnoredFlags(t, stdout.String(), len(got.ignored)), "")
	got.result += ignoredFlagLine.ReplaceAllString(stderr.String(), "")

	written, _ := os.ReadDir(folder)
	for _, entry := range written {
		path := filepath.Join(folder, entry.Name())
		content, _ := os.ReadFile(path) // Of a folder only the name counts.
		got.result += entry.Name() + string(content)
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
	return got
}

// withoutIgnoredFlags takes their warnings out of a result in JSON, which must have as many as standard error has.
// It leaves any other text as it is, and a graph file too.
func withoutIgnoredFlags(t *testing.T, text string, count int) string {
	var result map[string]any
	if json.Unmarshal([]byte(text), &result) != nil || result["pathtune"] != nil || result["warnings"] == nil {
		return text
	}
	all := result["warnings"].([]any)
	others := slices.DeleteFunc(all, func(w any) bool { return w.(map[string]any)["code"] == "flag_ignored" })
	if len(all)-len(others) != count {
		t.Errorf("standard error has %d ignored flags, and the JSON %d", count, len(all)-len(others))
	}
	result["warnings"] = others
	encoded, _ := json.Marshal(result)
	return string(encoded)
}

// flagTrials tries the flags of one command.
type flagTrials struct {
	*testing.T
	cmd *cobra.Command
	// folder is where OUT points.
	folder    string
	words     *strings.Replacer
	baselines map[string]outcome
	// matters has the flags that were seen to change a result. All commands share it.
	matters *sync.Map
}

func (f flagTrials) tryEveryFlag(call []string, input pairInput) {
	f.cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		values := slices.Concat(adviseValues[flag.Name], otherValues[flag.Name])
		switch {
		case slices.Contains(flagsOfJobs, flag.Name):
		case f.cmd.Name() == "export" && flag.Name == "to":
			values = []string{"dot"}
		case flag.Name == "output":
			values = append(values, "OUT.json")
		case values == nil:
			f.Fatalf("--%s of %s needs values in otherValues, and perhaps a rule in pipeline's ignored_flags.go", flag.Name, f.cmd.Name())
		}
		for _, value := range values {
			words := strings.Fields(f.words.Replace(value))
			if company, fits := f.company(words[1:], input); fits {
				f.try(slices.Concat(call, company), flag.Name, input.words.Replace(words[0]))
			}
		}
	})
}

// company spells some flags for this command. They do not fit if it lacks one.
func (f flagTrials) company(flags []string, input pairInput) (spelled []string, fits bool) {
	for _, flag := range flags {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		if f.cmd.Flags().Lookup(name) == nil {
			name = map[string]string{"algorithm": "reschedule", "reschedule": "algorithm"}[name]
		}
		if f.cmd.Flags().Lookup(name) == nil {
			return nil, false
		}
		spelled = append(spelled, "--"+name+"="+input.words.Replace(value))
	}
	return spelled, true
}

// try compares a call with and without one flag.
func (f flagTrials) try(call []string, name, value string) {
	args := append(slices.Clone(call), "--"+name+"="+value)
	with := outcomeOf(f.T, f.folder, args)
	isIgnored := slices.Contains(with.ignored, name)
	_, isKnownToMatter := f.matters.Load(name)
	if !isIgnored && isKnownToMatter || with.status == pipeline.StatusWrongCall {
		return
	}

	key := strings.Join(call, " ")
	without, isKnown := f.baselines[key]
	if !isKnown {
		without = outcomeOf(f.T, f.folder, call)
		f.baselines[key] = without
	}
	changes := with.status != without.status || with.result != without.result
	if changes && isIgnored {
		f.Errorf("%s: --%s is said to have no effect, but %s", strings.Join(args, " "), name, firstDifference(with.result, without.result))
	}
	if changes {
		f.matters.Store(name, true)
	}
}

func firstDifference(with, without string) string {
	same := 0
	for same < min(len(with), len(without)) && with[same] == without[same] {
		same++
	}
	from := max(0, same-40)
	return fmt.Sprintf("it gives %.120q in the place of %.120q", with[from:], without[from:])
}

// runnableCommands returns the commands that do work themselves, by their names without "pathtune".
func runnableCommands(parent *cobra.Command) map[string]*cobra.Command {
	if !parent.HasSubCommands() {
		return map[string]*cobra.Command{strings.TrimPrefix(parent.CommandPath(), "pathtune "): parent}
	}
	commands := map[string]*cobra.Command{}
	for _, child := range parent.Commands() {
		for name, cmd := range runnableCommands(child) {
			commands[name] = cmd
		}
	}
	return commands
}

func flagNamesOf(cmd *cobra.Command) (names []string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// This tries every flag of every command on every kind of input, and fails for a new flag or command until that is listed above.
func TestAFlagThatIsSaidToBeIgnoredChangesNothing(t *testing.T) {
	var inputs []pairInput
	for _, paths := range pairInputs(t) {
		inputs = append(inputs, newPairInput(t, paths))
	}
	var matters sync.Map
	var tried []string
	t.Run("commands", func(t *testing.T) {
		for name, cmd := range runnableCommands(rootCommand()) {
			if callsOf[name] == nil {
				expect(t, "untriedFlags of "+name, untriedFlags[name], strings.Join(flagNamesOf(cmd), " "))
				continue
			}
			tried = append(tried, flagNamesOf(cmd)...)
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				newFlagTrials(t, cmd, &matters).tryEveryCall(name, inputs)
			})
		}
	})

	slices.Sort(tried)
	for _, name := range slices.Compact(tried) {
		_, doesMatter := matters.Load(name)
		if !doesMatter && !slices.Contains(flagsForHardInputs, name) && !slices.Contains(flagsOfJobs, name) {
			t.Errorf("--%s never changes a result, so its values test nothing", name)
		}
	}
}

func newFlagTrials(t *testing.T, cmd *cobra.Command, matters *sync.Map) flagTrials {
	const cluster = "--platform=DATA/cluster-v1.json"
	folder := t.TempDir()
	words := strings.NewReplacer(
		"OUT", filepath.Join(folder, "out"),
		"HOSTS", save(t, "hosts", "elm\nelm\n"),
		"CHAIN", save(t, "dag.dot", `digraph { a [label="DEMO:TRIM"]; b [label="DEMO:ALIGN"]; a -> b }`),
		"ALGORITHM", "heft",
		"MOLDED", "--algorithm=emts5 --model=model2 --platform=chti",
		"EMTS", "--reschedule=emts5 --processors=8",
		"CLUSTER", cluster,
		"GENETIC", cluster+" --algorithm=genetic --generations=3 --polish=false",
	)
	return flagTrials{T: t, cmd: cmd, folder: folder, words: words, baselines: map[string]outcome{}, matters: matters}
}

func (f flagTrials) tryEveryCall(name string, inputs []pairInput) {
	for _, call := range callsOf[name] {
		if strings.HasPrefix(call, "INPUT") {
			for _, input := range inputs {
				f.tryOn(name, call, input)
			}
			continue
		}
		// The words in capitals then refer to the call's own run, if it has one.
		first, _, _ := strings.Cut(call, " ")
		run, isRun := strings.CutPrefix(first, "DATA/")
		if !isRun || name == "bench merge" {
			run = ""
		}
		f.tryOn(name, call, newPairInput(f.T, []string{testenv.Data(cmp.Or(run, "detour.json"))}))
	}
}

func (f flagTrials) tryOn(name, call string, input pairInput) {
	args := strings.Fields(name)
	for word := range strings.FieldsSeq(call) {
		if word == "INPUT" {
			args = append(args, input.paths...)
		} else {
			args = append(args, input.words.Replace(word))
		}
	}
	f.tryEveryFlag(args, input)
}

func TestAFlagWithoutEffectSaysSo(t *testing.T) {
	t.Chdir(testenv.Data(""))
	const ranks = "schedule traffic-v1.json --platform cluster-v1.json"
	for line, want := range map[string]string{
		"advise nextflow --eager-limit 1 --farm on --whole-run":               "whole-run eager-limit farm",
		"advise climate --eager-limit 1 --farm on --whole-run":                "",
		"advise farm-v1.json --farm off":                                      "",
		"path nextflow --inclusive DEMO:INDEX":                                "inclusive",
		"path climate --inclusive sea_ice":                                    "",
		"export nextflow --whole-run":                                         "whole-run",
		"report climate --seed 2":                                             "seed",
		"report detour.json --seed 2":                                         "",
		"advise detour.json --ties coupled":                                   "ties",
		"advise detour.json detour.json --model none":                         "model",
		"path nextflow --processors 2 --seed 2":                               "seed",
		"path pipeline.dot --processors 2 --seed 2 --bandwidth 2":             "",
		"verify twins.json twins.json --processors 2 --bandwidth 2":           "bandwidth",
		"schedule pipeline.dot --processors 2 --algorithm heft --seed 2":      "seed",
		"schedule pipeline.dot --processors 2 --algorithm emts5 --mu 2":       "mu",
		"schedule moldable-v1.json --processors 2 --model none --max-cores 2": "max-cores",
		"schedule sweep.json --seed 2":                                        "seed",
		ranks + " --exclusive --seed 2":                                       "",
		ranks + " --algorithm double-opt --seed 2":                            "seed",
		ranks + " --selection rank --tournament 0.5":                          "tournament",
		"whatif nextflow --network 50%":                                       "network",
		"whatif climate --network 50%":                                        "",
		"bench advice detour.json --graphs 2 --seed 2":                        "graphs seed",
		"advise nextflow --strict --input-format nextflow --time-limit 1m":    "",
	} {
		got := outcomeOf(t, t.TempDir(), strings.Fields(line))
		expect(t, line, fmt.Sprint(got.status, got.ignored), "0 ["+want+"]")
	}
}

func TestAFlagForAnotherKindOfInputIsRefused(t *testing.T) {
	t.Chdir(testenv.Data(""))
	for _, line := range []string{
		"inspect climate --dag nextflow/dag.mmd",
		"schedule nextflow --platform cluster-v1.json --exclusive",
		"schedule pipeline.dot --platform cluster-v1.json --exclusive",
		"whatif pipeline.dot --balance align",
	} {
		expect(t, line, outcomeOf(t, t.TempDir(), strings.Fields(line)).status, 1)
	}
}
