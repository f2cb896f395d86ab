package transform_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/transform"
)

func TestRearranged(t *testing.T) {
	run := testrun.Parse(t, testrun.TwoSteps)
	for _, c := range []struct {
		balance       []string
		network, want float64
	}{
		{balance: []string{"moving"}, want: 16},
		{balance: []string{"moving", "still"}, want: 14},
		{balance: []string{"*i*"}, want: 14},
		{network: 0.5, want: 19},
		{balance: []string{"still", "moving"}, network: 1, want: 12},
		// p1 goes from 5.5 in "still" to the mean of 3.5, and p0 from 1.5.
		{balance: []string{"p1"}, want: 2 + (8 + 3.5/1.5) + (6.5 + 2.5*3.5/5.5)},
	} {
		changed, err := transform.Rearranged(run, run.Graph, c.balance, c.network)
		if err != nil {
			t.Fatal(err)
		}
		if got := changed.Makespan(); !testrun.Near(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestBalanceScalesTotalsWhereCountsDiffer(t *testing.T) {
	run := testrun.Parse(t, `{"pathtune": 1, "tasks": [
		{"id": "a", "type": "f", "duration": 6, "processor": 0}, {"id": "b", "type": "f", "duration": 2, "processor": 0},
		{"id": "c", "type": "f", "duration": 2, "processor": 1}, {"id": "d", "duration": 1, "processor": 2}]}`)
	if g, err := transform.Rearranged(run, run.Graph, []string{"f"}, 0); err != nil || !testrun.Near(g.Makespan(), 5) {
		t.Errorf("got %v, want a makespan of 5", err)
	}
}

// In the first round p0 has f in two call paths. The rounds 8, 1 beside 2, 7 become 5, 4 on both.
func TestARoundIsATaskWhateverItsSites(t *testing.T) {
	run := testrun.Parse(t, `{"pathtune": 2, "calls": [{"function": "f"}, {"function": "f", "caller": 0}], "tasks": [
		{"id": "a", "processor": 0, "work": {"f": 8}, "split": [{"call": 0, "time": 6}, {"call": 1, "time": 2}]},
		{"id": "b", "processor": 0, "work": {"f": 1}}, {"id": "c", "processor": 1, "work": {"f": 2}},
		{"id": "d", "processor": 1, "work": {"f": 7}}], "edges": [{"from": "a", "to": "d"}, {"from": "c", "to": "b"}]}`)
	if g, err := transform.Rearranged(run, run.Graph, []string{"f"}, 0); err != nil || !testrun.Near(g.Makespan(), 9) {
		t.Errorf("got %v, want a makespan of 9", err)
	}
}

func TestAFasterNetworkLeavesSetupAndFiles(t *testing.T) {
	run := testrun.Parse(t, `{"pathtune": 1,
		"functions": [{"name": "MPI_Init", "kind": "mpi"}, {"name": "MPI_File_write", "kind": "mpi"}, {"name": "MPI_Send", "kind": "mpi"}],
		"tasks": [{"id": "a", "processor": 0, "work": {"MPI_Init": 1, "MPI_File_write": 2, "MPI_Send": 4}}]}`)
	if g, err := transform.Rearranged(run, run.Graph, nil, 1); err != nil || g.Makespan() != 3 {
		t.Errorf("got %v, want a makespan of 3", err)
	}
}

func TestAMovedTaskTakesItsTimeThere(t *testing.T) {
	run := testrun.Parse(t, `{"pathtune": 1, "tasks": [
		{"id": "a", "duration": 10, "durations": [10, 100], "processor": "p0"}, {"id": "b", "duration": 1, "processor": "p1"}]}`)
	if g, err := transform.Moved(run, []transform.Move{{Task: "a", Processor: "1"}}); err != nil || g.Makespan() != 101 {
		t.Errorf("got %v, want a makespan of 101", err)
	}

	toP1 := transform.Move{Task: "a", Processor: "p1"}
	for want, moves := range map[string][]transform.Move{
		"no task":      {{Task: "c", Processor: "p1"}},
		"no processor": {{Task: "a", Processor: "2"}},
		"moved twice":  {toP1, toP1},
	} {
		if _, err := transform.Moved(run, moves); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", moves, err, want)
		}
	}
}
