package hidden

import "testing"

type count = Part[int]

type released struct{ count }

func TestTheDataIsCopiedWithItsOwner(t *testing.T) {
	original := &released{}
	*Of(original) = 1

	copied := *original
	*Of(&copied) += 10

	if *Of(original) != 1 || *Of(&copied) != 11 {
		t.Errorf("got %d and %d, want 1 and 11", *Of(original), *Of(&copied))
	}
}
