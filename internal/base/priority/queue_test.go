package priority

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgainstASortedList(t *testing.T) {
	random, q := rand.New(rand.NewPCG(1, 0)), NewQueue(cmp.Compare[int])
	var want []int
	for range 5000 {
		if len(want) == 0 || random.IntN(2) == 0 {
			item := random.IntN(50)
			q.Add(item)
			want = append(want, item)
			slices.Sort(want)
		} else if got := q.Next(); got != want[0] || q.Len() != len(want)-1 {
			t.Fatalf("got %d of %v", got, want)
		} else {
			want = want[1:]
		}
	}
}
