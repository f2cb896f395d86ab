package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
)

// enterFolderOfInputs makes the working folder one with every kind of input, and links into them.
func enterFolderOfInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, folder := range []string{"mpi", "linked", "jobs/run1", "jobs/run2"} {
		output(t, "generate", "mpi", "--tasks", "8", "--ranks", "2", "--types", "2", "-o", folder)
	}
	must(os.CopyFS("nf", os.DirFS(testenv.Data("nextflow"))))
	must(os.CopyFS("smk", os.DirFS(filepath.Dir(save(t, snakemakeFiles...)))))
	must(os.CopyFS(".", os.DirFS(filepath.Dir(save(t,
		"limits.json", "type,max_improvement\n*,10%\n",
		"models.json", "type,alpha\n*,0.2\n",
		"platform.json", `{"pathtune": 1, "nodes": [{"name": "n", "processors": 4}]}`,
		"hosts", "n\nn\n",
		"hosts.2", "n\nn\n",
		"given.dot", `digraph { a [label="DEMO:TRIM"]; b [label="DEMO:ALIGN"]; a -> b }`,
		"nf/dag.dot", `digraph { a [label="DEMO:TRIM"]; b [label="DEMO:ALIGN"]; a -> b }`,
		"nf/execution_report.html", "<html><title>Nextflow Workflow Report</title></html>",
		"graphs/g.json", contentOf(t, testenv.Data("pipeline-placed.json")),
		"reruns/TRUTH.tsv", "program\tranks\tfaster\n",
		"reruns/programs/a.c", "",
	)))))
	must(os.Symlink("mpi/traces.def", "soft"))
	must(os.Symlink("mpi/traces", "events"))
	must(os.Link("mpi/traces/0.evt", "hard"))
	must(os.Rename("linked/traces/1.evt", "stored"))
	must(os.Symlink("../../stored", "linked/traces/1.evt"))
}

// filesHere returns the content of every file at or below the working folder.
func filesHere(t *testing.T) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = contentOf(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func runLine(t *testing.T, line string) (status int, stderr string) {
	var results, notes bytes.Buffer
	status = run(t.Context(), strings.Fields(line), &results, &notes)
	return status, notes.String()
}

func TestNoOutputChangesAnInput(t *testing.T) {
	enterFolderOfInputs(t)
	before := filesHere(t)
	for _, line := range []string{
		"report mpi -o mpi/traces.otf2",
		"report mpi -o mpi/traces.def",
		"report mpi/traces.otf2 -o mpi/traces.def",
		"report mpi/traces.otf2 -o mpi/traces/1.evt",
		"report mpi -o mpi/traces/new.html",
		"export mpi --to json -o mpi/second.otf2",
		"export mpi/traces.otf2 --to json -o mpi/second.otf2",
		"export mpi -o soft",
		"export mpi -o hard",
		"export mpi -o events/0.evt",
		"export mpi -o events/../traces.def",
		"export linked -o stored",
		"export jobs -o jobs/run2/traces.def",
		"export jobs/run1 -o jobs/run2/traces/0.evt",
		"export nf -o nf/dag.dot",
		"export nf/trace.txt --to dot -o nf/dag.mmd",
		"export nf -o nf/trace.txt",
		"report nf -o nf/execution_report.html",
		"report nf/trace.txt -o nf/execution_report.html",
		"export nf --to json -o nf/new.otf2",
		"export nf --dag given.dot -o given.dot",
		"schedule nf --dag given.dot -o given.dot",
		"advise nf --reschedule hlfet -o nf/dag.dot",
		"export smk -o smk/.snakemake/metadata/YQ==",
		"export smk -o smk/.snakemake/metadata/new.json",
		"export smk/.snakemake/metadata -o smk/.snakemake/log/2025-01-01T120000.500000.snakemake.log",
		"export smk -o smk/benchmarks/cut.txt",
		"advise nf --reschedule hlfet --limits limits.json -o limits.json",
		"schedule nf --models models.json -o models.json",
		"export nf --platform platform.json -o ./platform.json",
		"schedule mpi --platform platform.json --rankfile mpi/traces.def",
		"schedule mpi --platform platform.json --current hosts --hostfile hosts",
		"schedule mpi linked --platform platform.json --current hosts --current hosts.2 --rankfile hosts",
		"schedule mpi linked --platform platform.json --hostfile linked/traces/hosts",
		"bench advice mpi nf -o nf/trace.txt",
		"bench schedulers graphs -o graphs/g.json",
		"bench schedulers graphs -o graphs/scores.json",
		"bench optsched graphs --results graphs/results.txt",
		"bench optsched graphs --results new.out -o new.out",
		"bench accuracy reruns --format csv -o reruns/TRUTH.tsv",
		"bench accuracy reruns -o reruns/programs/a.c",
	} {
		status, message := runLine(t, line)
		if status != pipeline.StatusWrongCall || !strings.Contains(message, "change the input") {
			t.Errorf("%s: status %d: %s", line, status, message)
		}
		if !maps.Equal(filesHere(t), before) {
			t.Fatalf("%s has changed a file", line)
		}
	}
	for line, want := range map[string]string{
		"generate mpi -o nf":  "a trace here already",
		"generate mpi -o smk": "a trace here already",
		"schedule mpi --platform platform.json --rankfile new --hostfile ./new":   "a file each",
		"schedule mpi --platform platform.json --rankfile new.html -o ./new.html": "a file each",
	} {
		status, message := runLine(t, line)
		if status == 0 || !strings.Contains(message, want) || !maps.Equal(filesHere(t), before) {
			t.Errorf("%s: status %d: %s", line, status, message)
		}
	}
}

func TestAHarmlessFileBesideAnInputCanBeWrittenTwice(t *testing.T) {
	enterFolderOfInputs(t)
	if err := os.Remove("nf/dag.dot"); err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{"mpi", "nf", "smk", "jobs/run1"} {
		before := output(t, "advise", input, "--format", "json")
		for range 2 {
			output(t, "report", input, "-o", input+"/report.html")
			for _, name := range []string{"dag.dot", "traces.json", "profile.pb.gz", "graph.txt"} {
				output(t, "export", input, "-o", input+"/"+name)
			}
		}
		expect(t, "the advice on "+input, output(t, "advise", input, "--format", "json"), before)
	}
	for range 2 {
		output(t, "bench", "schedulers", "graphs", "--time-limit", "1ms", "-o", "graphs/scores.csv")
	}
}
