package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachPieceRunsOnceAndIsReported(t *testing.T) {
	const count = 200
	runs := make([]int, count)
	var reported atomic.Int64
	progress := func(done int, _ int64) { reported.Add(int64(done)) }

	err := ForEach(t.Context(), count, progress, func(_ context.Context, i int) error {
		runs[i]++
		return nil
	})
	if err != nil || !slices.Equal(runs, slices.Repeat([]int{1}, count)) || reported.Load() != count {
		t.Errorf("got the runs %v, a progress of %d, and %v", runs, reported.Load(), err)
	}
}

func TestAnErrorStopsThePiecesThatHaveNotBegun(t *testing.T) {
	failure := errors.New("failure")
	var begun atomic.Int64
	err := ForEach(t.Context(), 10*mostAtOnce, nil, func(context.Context, int) error {
		begun.Add(1)
		return failure
	})
	if !errors.Is(err, failure) || begun.Load() > mostAtOnce {
		t.Errorf("got %v after %d pieces", err, begun.Load())
	}
}
