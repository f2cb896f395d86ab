package numeric_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

func TestFirstEnough(t *testing.T) {
	const least = 3
	const most = 20
	for needed := range most + 3 {
		got, isFound := numeric.FirstEnough(least, most, func(n int) bool { return n >= needed })
		if isFound != (needed <= most) || isFound && got != max(needed, least) {
			t.Errorf("%d are needed: got %d, %v", needed, got, isFound)
		}
	}
}
