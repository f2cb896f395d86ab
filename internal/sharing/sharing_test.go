package sharing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describe gives each worker's tasks in order, as letters, and the makespan.
func describe(p *Problem, s Schedule) string {
	workers, order := make([]string, len(p.Speed)), sequence[int](len(p.Work))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Start[a], s.Start[b]) })
	for _, task := range order {
		workers[s.Worker[task]] += string(rune('a' + task))
	}
	return fmt.Sprint(strings.Join(workers, "|"), " ", s.Makespan)
}

func ones(count int) []float64 { return slices.Repeat([]float64{1}, count) }

func TestByHand(t *testing.T) {
	for _, c := range []struct {
		problem Problem
		want    map[string]string
	}{
		{ // Each task has a file of its own, so one worker runs them in the order of the key.
			Problem{
				Work: []float64{4, 1, 3, 2, 9}, Inputs: [][]int{{0}, {1}, {2}, {3}, {4}}, Sizes: []float64{1, 6, 2.5, 8, 3},
				Speed: ones(1), Bandwidth: ones(1),
			},
			map[string]string{
				"computation": "bdcae 32.5", "duration": "acbde 29.5", "communication": "acebd 22.5",
				"payoff": "aecdb 21.5", "advance": "eacbd 22.5", "johnson": "acedb 21.5",
			},
		},
		{ // a and b share a file.
			Problem{Work: []float64{1, 3, 2}, Inputs: [][]int{{0}, {0}, {1}}, Sizes: []float64{6, 4}, Speed: ones(1), Bandwidth: ones(1)},
			map[string]string{
				"communication": "cab 14", "communication+shared": "abc 12",
				"computation": "acb 15", "computation+shared": "acb 15", "computation+readiness": "abc 12",
			},
		},
		{ // The same on two workers.
			Problem{Work: []float64{4, 5, 6}, Inputs: [][]int{{0}, {0}, {1}}, Sizes: ones(2), Speed: ones(2), Bandwidth: ones(2)},
			map[string]string{"computation": "ac|b 11", "computation+locality": "ab|c 10"},
		},
		{ // There are no files.
			Problem{Work: []float64{2, 4, 12}, Inputs: make([][]int, 3), Speed: []float64{2, 1}, Bandwidth: ones(2)},
			map[string]string{"min-min": "abc| 9", "max-min": "c|ba 6", "sufferage": "c|ab 6"},
		},
		{ // Only b suffers from the slow link.
			Problem{Work: []float64{10, 1}, Inputs: [][]int{nil, {0}}, Sizes: []float64{2}, Speed: ones(2), Bandwidth: []float64{1, 0.25}},
			map[string]string{"max-min": "a|b 10", "sufferage": "b|a 10"},
		},
		{ // a ends at 10, 20, 20 or 20, and b at 2, 3, 3 or 18. So b loses most at its jump, which the clusters hide.
			Problem{
				Work: []float64{10, 1}, Inputs: [][]int{nil, {0}}, Sizes: ones(1),
				Speed: []float64{1, 0.5, 0.5, 0.5}, Bandwidth: []float64{1, 1, 1, 0.0625}, Cluster: []int{0, 1, 1, 1},
			},
			map[string]string{"sufferage": "a|b|| 10", "sufferage-ii": "ba||| 12", "sufferage-x": "a|b|| 10"},
		},
	} {
		p := c.problem.Prepare()
		for name, want := range c.want {
			heuristic := All[slices.IndexFunc(All, func(h Heuristic) bool { return h.Name == name })]
			if got := describe(p, heuristic.Run(t.Context(), p)); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestThereAreAsManyHeuristicsAsInThePaper(t *testing.T) {
	if len(All) != 53 {
		t.Errorf("there are %d", len(All))
	}
}
