package coretest

import "testing"

// A task of 1 has two successors of 4. Over an edge of 3 one of them ends at 8 elsewhere. Over edges of 5, both stay.
func TestOptimumByHand(t *testing.T) {
	for volume, want := range map[float64]float64{0: 5, 3: 8, 5: 9} {
		p := New(2, 1, 4, 4)
		Connect(p, 0, 1, volume)
		Connect(p, 0, 2, volume)
		if got := Optimum(p); got != want {
			t.Errorf("with edges of %v: got %v, want %v", volume, got, want)
		}
	}
}
