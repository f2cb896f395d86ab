package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
)

func docs(t *testing.T) (pages []string) {
	paths := testenv.Glob(t, testenv.Data("../docs/*.md"))
	for _, path := range append(paths, testenv.Data("../README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, string(text))
	}
	return pages
}

func matchesIn(t *testing.T, pattern string, texts ...string) [][]string {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(strings.Join(texts, "\n"), -1)
	if matches == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return matches
}

// enterReadersFolder goes to a new folder that has the files which the docs leave to their reader.
func enterReadersFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, standIn := range map[string]string{
		"testdata": "", "before": "climate", "after": "climate-tuned",
		"ocean": "climate", "chemistry": "tachyon", "cluster.json": "cluster-v1.json",
	} {
		if err := os.Symlink(testenv.Data(standIn), name); err != nil {
			t.Fatal(err)
		}
	}
	graph, _ := os.ReadFile(testenv.Data("detour.json"))
	for name, text := range map[string]string{
		"one.csv": "id,duration\na,8\n", "four.csv": "id,duration\na,5\n",
		"run-2-cores": "id,duration,cores\na,6,2\n", "run-8-cores": "id,duration,cores\na,3,8\n",
		"graphs/a.json": string(graph), "optima.csv": "file,processors,optimum\na.json,3,30\n",
	} {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// Each paragraph of a console example must be in its command's output.
func TestDocsShowTrueOutput(t *testing.T) {
	const pattern = "(?s)```console\n\\$ pathtune ([^\n]*)\n(.*?)```"
	for _, name := range []string{"README", "docs/guides", "docs/scheduling", "docs/workflows", "docs/moldable", "docs/verifying"} {
		if !regexp.MustCompile(pattern).MatchString(testenv.Fixture(t, "../"+name+".md")) {
			t.Fatalf("%s.md has no examples", name)
		}
	}
	examples := matchesIn(t, pattern, docs(t)...)
	enterReadersFolder(t)
	for _, example := range examples {
		got := output(t, strings.Fields(example[1])...)
		for paragraph := range strings.SplitSeq(example[2], "\n\n") {
			if !strings.Contains(got, strings.TrimSuffix(paragraph, "\n")) {
				t.Errorf("pathtune %s prints\n%s\nand not\n%s", example[1], got, paragraph)
			}
		}
	}
}

// smaller has the flags that cut a long command down to a test.
// Those with nil need MPI or thousands of files, and have tests of their own.
var smaller = map[string][]string{
	"bench advice":      {"--graphs", "3"},
	"bench emts":        {"--every", "500"},
	"bench files":       {"--instances", "1", "--tasks", "20"},
	"bench placement":   {"--seeds", "1", "--evaluations", "100"},
	"bench optsched":    {"--shard", "1/3600", "--results", "shard.jsonl", "--time-limit", "50ms"},
	"generate mpi":      {"--tasks", "1000"},
	"record":            nil,
	"bench accuracy":    nil,
	"generate optsched": nil,
}

// parse returns the arguments of a command line, and fails unless its command and flags exist.
func parse(t *testing.T, line string) (name string, args []string) {
	t.Helper()
	line = regexp.MustCompile(` +[#>].*`).ReplaceAllString(strings.NewReplacer("$SLURM_ARRAY_TASK_ID", "1", "*", "").Replace(line), "")
	root := rootCommand()
	addCompletion(root)
	args = strings.Fields(line)
	command, rest, err := root.Find(args)
	if err == nil {
		err = command.ParseFlags(rest)
	}
	if err != nil {
		t.Fatalf("pathtune %s: %v", line, err)
	}
	return strings.TrimPrefix(command.CommandPath(), "pathtune "), args
}

func TestTheCommandsOfDocsAndHelpRun(t *testing.T) {
	pages := docs(t)
	for _, mention := range matchesIn(t, "`pathtune ([^`]*)`", pages...) {
		parse(t, mention[1])
	}
	var addExamples func(*cobra.Command)
	addExamples = func(command *cobra.Command) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
		pages = append(pages, "```sh\n"+command.Example+"\n```")
		for _, child := range command.Commands() {
			addExamples(child)
		}
	}
	addExamples(rootCommand())
	enterReadersFolder(t)
	var done []string
	for _, block := range matchesIn(t, "(?s)```sh\n(.*?)```", pages...) {
		for line := range strings.Lines(block[1]) {
			line, isOurs := strings.CutPrefix(strings.TrimSpace(line), "pathtune ")
			if !isOurs || slices.Contains(done, line) {
				continue
			}
			done = append(done, line)
			name, args := parse(t, line)
			flags, isLong := smaller[name]
			if isLong && flags == nil || slices.Contains(args, "suite") { // which generate optsched writes
				continue
			}
			var shown bytes.Buffer
			if status := run(t.Context(), append(args, flags...), &shown, &shown); status != 0 {
				t.Errorf("pathtune %s: status %d: %s", line, status, &shown)
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, link := range matchesIn(t, `\]\((?:docs/)?([a-z]+\.(?:md|png))(?:#([a-z0-9-]+))?\)`, docs(t)...) {
		text, err := os.ReadFile(testenv.Data("../docs/" + link[1]))
		heading := regexp.MustCompile(`(?mi)^#+ ` + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`)
		if err != nil || link[2] != "" && !heading.Match(text) {
			t.Errorf("%s leads nowhere", link[0])
		}
	}
}

// Package warning holds the list in the docs to its table, so this holds --strict to both. A graph file can carry any warning.
func TestStrictRefusesWhatTheDocsCallDamage(t *testing.T) {
	const graph = `{"pathtune": 1, "tasks": [{"id": "a", "duration": 1}],
		"origin": {"warnings": [{"code": %q, "count": 1, "message": "m"}]}}`
	for _, row := range matchesIn(t, "(?m)^\\| `(\\w+)` \\| (\\w+) \\|", testenv.Fixture(t, "../docs/warnings.md")) {
		code, severity := row[1], row[2]
		path := save(t, "g.json", fmt.Sprintf(graph, code))
		expect(t, code+" without --strict", ask(t, "inspect", path).count(code), 1)
		status, _ := statusAndNotes(t, "inspect", path, "--strict")
		expect(t, code+" is refused", status == pipeline.StatusBadInput, severity == "damage")
	}
}
