package queueing

import (
	"slices"
	"testing"
)

// Two workers come at 1 s and 2 s, and prefer the ranges a, b, c and d. The ranks have the jobs from the back.
// The first runs a until 5 s and b until 6 s. The second runs d until 3 s, steals c, and is still at that when b ends.
func TestWorkerKeepsToItsRangeAndThenSteals(t *testing.T) {
	const (
		d = iota + 1
		c
		b
		a
	)
	comes := []Need{{Use: Gives}}
	works := []Need{{Use: Takes}, {Use: Gives}}
	rules := &Rules{
		Pools: []Pool{{Name: "crew", Kind: Threads}},
		Claims: []Claim{
			{Needs: comes, Prefers: a},
			{Needs: comes, Prefers: d},
			{Needs: works, Rank: a, Prefers: b},
			{Needs: works, Rank: b, Prefers: c},
			{Needs: works, Rank: c},
			{Needs: works, Rank: d},
		},
	}
	simulator := NewSystem(len(rules.Claims), nil).Under(rules).NewSimulator()
	for range 2 {
		table := simulator.Run([]float64{1, 2, 4, 1, 4, 1})
		if want := []float64{0, 0, 1, 5, 3, 2}; !slices.Equal(table.Start, want) || len(table.Order) != len(want) {
			t.Errorf("the jobs start at %v in the order %v, want %v", table.Start, table.Order, want)
		}
	}
}
