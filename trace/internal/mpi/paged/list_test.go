package paged

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestAListActsAsASlice(t *testing.T) {
	counts := rapid.SampledFrom([]int{1, 3, firstPageLength, 100, pageLength - 1, pageLength, pageLength + 1})
	byLastDigit := func(a, b int) int { return cmp.Compare(a%10, b%10) }

	testenv.Check(t, 30, func(t *rapid.T) {
		var list List[int]
		var want []int
		next := 0
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				for range counts.Draw(t, "count") {
					next++
					*list.Push() = next
					want = append(want, next)
				}
			},
			"truncate": func(t *rapid.T) {
				want = want[:min(len(want), counts.Draw(t, "length")-1)]
				list.Truncate(uint32(len(want)))
			},
			"sort": func(*rapid.T) {
				list.Sort(byLastDigit)
				slices.SortStableFunc(want, byLastDigit)
			},
			"": func(t *rapid.T) {
				if int(list.Len()) != len(want) || !slices.Equal(list.Values(), want) {
					t.Fatalf("the list has %d values and the slice %d, or they differ", list.Len(), len(want))
				}
				if len(want) > 0 && (*list.Last() != want[len(want)-1] || *list.At(list.Len() / 2) != want[len(want)/2]) {
					t.Fatal("the last or the middle value differs")
				}
			},
		})
	})
}

func TestAddAllAndKeep(t *testing.T) {
	var list, other List[byte]
	*list.Push() = 'a'
	*other.Push() = 'b'
	*other.Push() = 'c'
	list.AddAll(&other)
	list.Keep([]uint32{2, 0})
	if got := string(list.Values()); got != "ca" {
		t.Errorf("got %q", got)
	}
}
