package list

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/coretest"
)

// byAllPairs is the definition: before each placement it scores every ready task on every processor.
func byAllPairs(p *core.Problem, levels []float64, score pairScore) core.Result {
	b := core.NewBuilder(p, core.Append)
	for len(b.NewlyReady) > 0 {
		var best int
		var bestSlot core.Slot
		least := math.Inf(1)
		for i, task := range b.NewlyReady {
			for processor := range p.Processors() {
				slot := b.FirstSlotOn(task, processor)
				value := score(task, processor, slot.Start)
				if value < least || value == least && levels[task] > levels[b.NewlyReady[best]] {
					best, bestSlot, least = i, slot, value
				}
			}
		}
		task := b.NewlyReady[best]
		b.NewlyReady = slices.Delete(b.NewlyReady, best, best+1)
		b.Place(task, bestSlot)
	}
	return b.Result
}

func TestTheQueuesFindTheBestOfAllPairs(t *testing.T) {
	testenv.Check(t, 100, func(rt *rapid.T) {
		p := coretest.Draw(rt, 30, 3)
		levels := staticLevels(p)
		for name, score := range map[string]pairScore{
			"etf": func(_, _ int, start float64) float64 { return start },
			"dls": func(task, _ int, start float64) float64 { return start - levels[task] },
		} {
			got := byPairs(t.Context(), p, levels, score)
			want := byAllPairs(p, levels, score)
			if !slices.Equal(got.Processor, want.Processor) || !slices.Equal(got.Start, want.Start) {
				rt.Fatalf("%s: got %+v, want %+v", name, got, want)
			}
		}
	})
}
