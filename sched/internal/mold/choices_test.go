package mold

import (
	"slices"
	"testing"
)

// A unit of time costs 2/3 of area on the way from 1 processor to 2, but less than 1/2 on the way from 1 to 3.
func TestTheHullDropsWhatIsBestAtNoPrice(t *testing.T) {
	choices := []choice{
		{count: 1, time: 10, area: 10},
		{count: 2, time: 6.25, area: 12.5},
		{count: 3, time: 4.25, area: 12.75},
		{count: 4, time: 3.75, area: 15},
	}
	want := []choice{choices[0], choices[2], choices[3]}
	if got := convexHull(choices); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThinnedCountsKeepTheSmallOnesAndTheLargest(t *testing.T) {
	var got []int
	for count := 6; count <= 33; count = nextCount(count, 33, false) {
		got = append(got, count)
	}
	if want := []int{6, 7, 8, 10, 12, 16, 20, 26, 33}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
