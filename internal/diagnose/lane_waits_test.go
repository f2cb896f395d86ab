package diagnose_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// waitsIn takes the tasks and edges of a graph file, and words each wait of the program with a share off its first function.
func waitsIn(t *testing.T, graph string, share float64) (waits []string) {
	path := filepath.Join(t.TempDir(), "graph.json")
	if err := os.WriteFile(path, []byte(`{"pathtune": 2, `+graph+`}`), 0o600); err != nil {
		t.Fatal(err)
	}
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	types := run.Graph.Types(taskgraph.ByFunction)
	shares := make([]float64, types.Len())
	shares[0] = share
	table := replay.ModelOf(run, types).Timetable(shares)
	for _, w := range diagnose.WaitsOf(table, true) {
		waits = append(waits, fmt.Sprintf("%s from %v to %v for %s: %s on %s",
			table.Lanes[w.Lane], w.Start, w.End, table.Lanes[w.SenderLane], types.Name(int(w.Function)), table.Lanes[w.Origin]))
	}
	return waits
}

func TestTheFunctionThatAWaitIsFor(t *testing.T) {
	const bothPack = `"tasks": [
		{"id": "a1", "processor": "a", "work": {"solve": 20}}, {"id": "a2", "processor": "a", "work": {"pack": 30}},
		{"id": "b1", "processor": "b", "work": {"solve": 10}}, {"id": "b2", "processor": "b", "work": {"pack": 30}},
		{"id": "b3", "processor": "b", "work": {"pack": 1}}], "edges": [{"from": "a2", "to": "b3"}]`
	for name, c := range map[string]struct {
		graph string
		share float64
		want  []string
	}{
		"not the one that both run as long": {bothPack, 0, []string{"b from 40 to 50 for a: solve on a"}},
		"with the times of a plan":          {bothPack, 0.5, []string{"b from 35 to 40 for a: solve on a"}},
		"the longest meanwhile, and not the last": {`"tasks": [
			{"id": "a1", "processor": "a", "work": {"read": 10}}, {"id": "a2", "processor": "a", "work": {"sort": 6}},
			{"id": "a3", "processor": "a", "work": {"pack": 1}}, {"id": "b1", "processor": "b", "work": {"draw": 9}},
			{"id": "b2", "processor": "b", "work": {"draw": 1}}], "edges": [{"from": "a3", "to": "b2"}]`,
			0, []string{"b from 9 to 17 for a: sort on a"}},
		"passed on": {`"tasks": [
			{"id": "a1", "processor": "a", "work": {"solve": 10}}, {"id": "b1", "processor": "b", "work": {"forward": 1}},
			{"id": "c1", "processor": "c", "work": {"draw": 1}}], "edges": [{"from": "a1", "to": "b1"}, {"from": "b1", "to": "c1"}]`,
			0, []string{"b from 0 to 10 for a: solve on a", "c from 0 to 11 for b: solve on a"}},
		"a delay alone": {`"tasks": [
			{"id": "a1", "processor": "a", "work": {"solve": 2}}, {"id": "b1", "processor": "b", "work": {"draw": 3}},
			{"id": "b2", "processor": "b", "work": {"draw": 1}}], "edges": [{"from": "a1", "to": "b2", "delay": 5}]`,
			0, []string{"b from 3 to 7 for a: solve on a"}},
	} {
		if got := waitsIn(t, c.graph, c.share); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
