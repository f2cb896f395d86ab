package trace_test

import (
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// smallestInputs has a text in each format that is one file of text. In each the run takes 5.
var smallestInputs = map[trace.Format]string{
	trace.JSON:     `{"pathtune": 2, "tasks": [{"id": "a", "duration": 5}]}`,
	trace.DOT:      `digraph { a [Weight=5] }`,
	trace.GXL:      `<gxl><graph><node id="a"><attr name="Weight"><int>5</int></attr></node></graph></gxl>`,
	trace.STG:      "1\n0 0 0\n1 5 1 0\n2 0 1 1\n",
	trace.DAGGEN:   "NODE_COUNT 1\nNODE 0 - COMPUTATION 5 0\n",
	trace.WfFormat: `{"schemaVersion": "1.2", "workflow": {"jobs": [{"name": "a", "runtime": 5}]}}`,
	trace.DAX:      `<adag><job id="a" name="a" runtime="5"/></adag>`,
	trace.Nextflow: "task_id\tname\tstatus\tsubmit\tduration\trealtime\n1\tA\tCOMPLETED\t2025-01-01 00:00:00.000\t5s\t5s\n",
	trace.PyTorch:  `{"traceEvents": [{"ph": "X", "cat": "cpu_op", "name": "a", "pid": 1, "tid": 1, "ts": 0, "dur": 5000000}]}`,
	trace.Table:    "id,duration\na,5\n",
	trace.Sacct:    "JobID|Elapsed\n7|00:00:05\n",
	trace.Cromwell: `{"calls": {"w.a": [{"start": "2025-01-01T00:00:00Z", "end": "2025-01-01T00:00:05Z"}]}}`,
	trace.GoBuild: `[{"ID": 0, "Mode": "build", "Package": "p",
		"TimeStart": "2025-01-01T00:00:00Z", "TimeDone": "2025-01-01T00:00:05Z", "CmdReal": 5000000000}]`,
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, text)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestEachFormatIsToldFromItsContent(t *testing.T) {
	for _, format := range trace.Formats() {
		if format == trace.OTF2 || format == trace.Snakemake { // which are folders
			continue
		}
		text, hasSample := smallestInputs[format]
		if !hasSample {
			t.Errorf("%s needs a sample in smallestInputs", format)
			continue
		}

		for _, content := range []string{text, gzipped(t, text)} {
			run, err := trace.Read(t.Context(), testenv.Save(t, "input", content), trace.Options{})
			if err != nil {
				t.Errorf("%s: %v", format, err)
			} else if run.Format != format || run.Graph.Makespan() != 5 {
				t.Errorf("%s: got %s, which takes %v", format, run.Format, run.Graph.Makespan())
			}
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	table := testenv.Save(t, "tasks.csv", smallestInputs[trace.Table])
	folderWith := func(namesAndTexts ...string) string {
		return filepath.Dir(testenv.Save(t, append([]string{"notes", ""}, namesAndTexts...)...))
	}

	for _, c := range []struct {
		path    string
		options trace.Options
		want    string
	}{
		{path: table, options: trace.Options{Format: "yaml"}, want: `unknown input format "yaml"`},
		{path: table, options: trace.Options{DAG: "dag.mmd"}, want: "a DAG goes only with a Nextflow trace, and this input is table"},
		{path: testenv.Data("nextflow/dag.mmd"), want: "give the run's trace as the input"},
		{path: folderWith(), want: "holds no OTF2 anchor file"},
		{path: folderWith("a.otf2", "", "b.otf2", ""), want: "name one of a.otf2, b.otf2"},
		{path: folderWith("profile.cubex", ""), want: "SCOREP_ENABLE_TRACING=true"},
		{path: folderWith("spool/calls", ""), want: "pathtune record --finish"},
		{path: folderWith("run1/a", "", "run2/a", ""), want: "holds 2 runs"},
	} {
		if _, err := trace.Read(t.Context(), c.path, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestRunsComeInTheOrderOfTheirNumbers(t *testing.T) {
	folder := filepath.Dir(testenv.Save(t, "notes", "", "run10/a", "", "run2/a", "", "runs/a", ""))

	want := []string{filepath.Join(folder, "run2"), filepath.Join(folder, "run10")}
	if got := trace.RunsIn(folder); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhichOptionsAnInputUses(t *testing.T) {
	for fixture, want := range map[string]trace.UsedOptions{
		"threads":      {WholeRun: true, EagerLimit: true, Farm: true},
		"farm-v1.json": {Farm: true},
		"detour.json":  {},
	} {
		var got trace.UsedOptions
		run, err := trace.Read(t.Context(), testenv.Data(fixture), trace.Options{Farm: new(false), Used: &got})
		if err != nil || got != want || run.Farms != nil {
			t.Errorf("%s: got %+v and %v, want %+v and no farms", fixture, got, err, want)
		}
	}
}

func TestWhichOutputsWouldChangeAnInput(t *testing.T) {
	for _, c := range []struct {
		input, output string
		want          bool
	}{
		{input: "detour.json", output: "detour.json", want: true},
		{input: "detour.json", output: "other.json"},
		{input: "nextflow", output: "nextflow/dag.mmd", want: true},
		{input: "nextflow", output: "nextflow/report.json"},
		{input: "climate", output: "climate/traces.def", want: true},
		{input: "climate", output: "climate/second.otf2", want: true},
		{input: "climate", output: "climate/report.html"},
	} {
		if got := trace.WouldChange(testenv.Data(c.output), testenv.Data(c.input), trace.Options{}); got != c.want {
			t.Errorf("writing %s with the input %s: got %v", c.output, c.input, got)
		}
	}
}
