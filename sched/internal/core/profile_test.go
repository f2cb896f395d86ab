package core_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// The oracle has what is free in each unit of time, and tries every start. There are bookings enough to need the indexes.
func TestAProfileBooksTheFirstTimeThatFits(t *testing.T) {
	const bookings = 600
	const longest = 6
	testenv.Check(t, 20, func(t *rapid.T) {
		stock := rapid.SampledFrom([]int{2, 7, 300}).Draw(t, "stock")
		latestReady := rapid.SampledFrom([]int{1, 100, 2000}).Draw(t, "latest ready")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))

		var profile core.Profile
		profile.Reset(stock)
		free := slices.Repeat([]int{stock}, latestReady+bookings*longest)
		for range bookings {
			ready, length, amount := random.IntN(latestReady), 1+random.IntN(longest), 1+random.IntN(stock)
			want := ready
			for slices.Min(free[want:want+length]) < amount {
				want++
			}
			for time := range length {
				free[want+time] -= amount
			}
			if got := profile.Book(float64(ready), float64(length), amount); got != float64(want) {
				t.Fatalf("%d for %d from %d: got %v, want %d", amount, length, ready, got, want)
			}
		}
	})
}
