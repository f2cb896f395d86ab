package resultsfile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/resultsfile"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/optsched"
)

const (
	header  = `{"pathtune_optsched":1,"graphs":2,"fingerprint":"f","seed":1,"processors":[2],"max_tasks":18,"time_limit":1}` + "\n"
	record0 = `{"index":0,"graph":"a","cases":null}` + "\n"
	record1 = `{"index":1,"graph":"b","cases":null}` + "\n"
)

var settings = resultsfile.Settings{Graphs: 2, Fingerprint: "f", Seed: 1, Processors: []int{2}, MaxTasks: 18, Seconds: 1}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "results.jsonl")
	check(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func contents(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func TestAFileThatIsCutAnywhereIsCompleted(t *testing.T) {
	const whole = header + record0 + record1
	for length := range len(whole) + 1 {
		path := save(t, whole[:length])
		results := resultsfile.New(settings)
		check(t, results.Resume(path))
		for index, graph := range []string{"a", "b"} {
			if !results.Has(index) {
				check(t, results.Add(resultsfile.Record{Index: index, Result: optsched.Result{Graph: graph}}))
			}
		}
		check(t, results.Close())

		if got := contents(t, path); got != whole {
			t.Fatalf("cut after %d bytes, the file becomes\n%s", length, got)
		}
	}
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	otherSeed := strings.Replace(header, `"seed":1`, `"seed":2`, 1)
	for _, refused := range []struct{ text, want string }{
		{"notes without a line end", ":1: this is not a results file"},
		{`{"pathtune_optsched":2}` + "\n", ":1: this is not a results file"},
		{otherSeed, ":1: the file is of an evaluation with other graphs or settings"},
		{header + record0 + `{"index":2}` + "\n", ":3: the record is damaged"},
		{header + "{\n", ":2: the record is damaged"},
	} {
		path := save(t, refused.text)
		err := resultsfile.New(settings).Resume(path)
		if err == nil || !strings.Contains(err.Error(), refused.want) || contents(t, path) != refused.text {
			t.Errorf("%s: got %v, want %s and the file unchanged", refused.text, err, refused.want)
		}
	}
}

// The fixture has every key of version 1, and must open like this for good.
func TestVersion1(t *testing.T) {
	results, err := resultsfile.Merge([]string{testenv.Data("results-v1.jsonl")})
	check(t, err)
	summary := optsched.Summarise(results.InOrder())

	got := map[string]float64{}
	for _, table := range summary.Tables {
		for _, cell := range table.Cells {
			got[cell.Row+", "+cell.Column] = cell.Mean
		}
	}
	want := map[string]float64{
		"optimal, Limit 10%":          0.0625,
		"optimal, Limit 15%":          0.125,
		"optimal, Limit 20%":          0.1875,
		"optimal, Limit 25%":          0.25,
		"meshing low, Gain":           0.125,
		"optimal, Tasks":              5,
		"optimal, Time in tasks":      0.75,
		"optimal, Tuned to the limit": 0.5,
		"optimal, Not unique":         1,
		"optimal, Path method":        0.125,
		"optimal, Default adds":       0.125,
		"optimal, Loop adds":          0.375,
	}
	if summary.Proved != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v with %d proved, want %v with 1", got, summary.Proved, want)
	}
}

// Any file is refused by name, or else can be summed up.
func FuzzResults(f *testing.F) {
	f.Add(contents(f, testenv.Data("results-v1.jsonl")))
	f.Add(header + record1)
	f.Fuzz(func(t *testing.T, text string) {
		path := save(t, text)
		results, err := resultsfile.Merge([]string{path})
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if summary := optsched.Summarise(results.InOrder()); summary.Graphs > max(0, results.Settings.Graphs) {
			t.Errorf("got %d graphs of %d", summary.Graphs, results.Settings.Graphs)
		}
	})
}
