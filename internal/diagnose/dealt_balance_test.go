package diagnose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testrun"
)

// dealtLoops has ranks of two threads, each of which take the given jobs in turn from their rank's queue.
func dealtLoops(jobsByRank ...[]float64) string {
	var resources, queues, tasks, edges []string
	for rank, jobs := range jobsByRank {
		resources = append(resources, fmt.Sprintf(`"team%d": 0`, rank))
		queues = append(queues, fmt.Sprintf(`{"resource": "team%d", "kind": "threads", "workers": ["%[1]d:0", "%[1]d:1"]}`, rank))
		tasks = append(tasks, fmt.Sprintf(`{"id": "fill%d", "work": {}, "processor": "%[1]d:0"}`, rank))
		for thread := range 2 {
			const arrival = `{"id": "free%d:%d", "work": {}, "processor": "%[1]d:%[2]d", "gives": ["team%[1]d"]}`
			tasks = append(tasks, fmt.Sprintf(arrival, rank, thread))
		}
		for i, time := range jobs {
			tasks = append(tasks, fmt.Sprintf(`{"id": "job%d.%d", "type": "solve", "duration": %v, "processor": "%[1]d:%[4]d",
				"takes": ["team%[1]d"], "gives": ["team%[1]d"], "claim": {"dealt": true}}`, rank, i, time, i%2))
			edges = append(edges, fmt.Sprintf(`{"from": "fill%d", "to": "job%[1]d.%d"}`, rank, i))
		}
	}
	return fmt.Sprintf(`{"pathtune": 2, "resources": {%s}, "queues": [%s], "tasks": [%s], "edges": [%s]}`,
		strings.Join(resources, ","), strings.Join(queues, ","), strings.Join(tasks, ","), strings.Join(edges, ","))
}

func TestOnlyWorkThatIsNotDealtIsWorthEveningOut(t *testing.T) {
	// With the ranks even, each job takes 5 in place of 6 and 4.
	ranks := findingsOf(testrun.Parse(t, dealtLoops([]float64{6, 6, 6, 6}, []float64{4, 4, 4, 4}))).Balance
	if ranks == nil || len(ranks.Functions) != 1 || !testrun.Near(ranks.Functions[0].Gain, 2.0/12) {
		t.Errorf("between ranks: got %+v", ranks)
	}

	// The threads have 12 and 8. The balance command still tells what smaller jobs would gain.
	oneRank := testrun.Parse(t, dealtLoops([]float64{4, 5, 8, 3}))
	if threads := findingsOf(oneRank).Balance; threads == nil || len(threads.Functions) != 0 {
		t.Errorf("between threads: got %+v", threads)
	}
	if all := imbalanceOf(t, oneRank); len(all.Functions) != 1 || !testrun.Near(all.Functions[0].Gain, 2.0/12) {
		t.Errorf("on request: got %+v", all.Functions)
	}
}
