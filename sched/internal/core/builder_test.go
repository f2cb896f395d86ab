package core_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/coretest"
)

// firstIdle tries one whole time after another, on a processor that notes for each whether it is busy.
func firstIdle(isBusy []bool, ready, length int) int {
	start := ready
	for slices.Contains(isBusy[start:start+length], true) {
		start++
	}
	return start
}

func TestInsertionFindsTheFirstIdleStretch(t *testing.T) {
	const (
		tasks       = 40
		longestTask = 4
		longestEdge = 30
	)
	testenv.Check(t, 100, func(t *rapid.T) {
		p := coretest.New(2, make([]float64, tasks)...)
		for task := range tasks {
			p.Work[task] = float64(coretest.DrawEvenly(t, 1, longestTask, "time"))
			for _, pred := range coretest.DrawPreds(t, task) {
				coretest.Connect(p, pred, task, float64(coretest.DrawEvenly(t, 0, longestEdge, "volume")))
			}
		}

		b := core.NewBuilder(p, core.Insert)
		var isBusy [2][tasks * (longestTask + longestEdge)]bool
		for task := range tasks {
			processor := coretest.DrawEvenly(t, 0, 1, "processor")
			length := int(p.Work[task])
			want := firstIdle(isBusy[processor][:], int(b.DataReady(task, processor)), length)

			slot := b.FirstSlotOn(task, processor)
			if slot.Start != float64(want) {
				t.Fatalf("task %d starts at %v, want %d", task, slot.Start, want)
			}
			b.Place(task, slot)
			for i := range length {
				isBusy[processor][want+i] = true
			}
		}
	})
}

func TestInOrderPaysOnlyForEdgesBetweenProcessors(t *testing.T) {
	got := core.InOrder(fork(), []int{0, 2, 1}, []int{0, 1, 0})
	if !slices.Equal(got.Start, []float64{0, 4, 1}) || got.Makespan != 8 {
		t.Errorf("got %+v", got)
	}
}
