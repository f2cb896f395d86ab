package placement

import (
	"context"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/trace"
)

// Ranks 0 and 1 each compute for 2, and then send rank 2 20 bytes. It then computes for 3.
const gather = `"tasks": [{"id": "a", "duration": 2, "processor": 0}, {"id": "b", "duration": 2, "processor": 1},
		{"id": "c", "duration": 3, "processor": 2}],
	"edges": [{"from": "a", "to": "c", "bytes": 20}, {"from": "b", "to": "c", "bytes": 20}]`

func TestTheHardwareByHand(t *testing.T) {
	runs := []*trace.Run{readGraph(t, gather)}
	check := func(name, platform string, placement Placement, want float64) {
		if got := problemOf(t, platform, runs...).replayedTimes(t.Context(), runs, placement); !slices.Equal(got, []float64{want}) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	check("two tasks share a CPU", `"nodes": [{"speed": 2}]`, Placement{0, 0, 0}, (2+2+3)/2.0)
	check("no network within a node", `"nodes": [{"processors": 3, "bandwidth": 1}]`, Placement{0, 0, 0}, 2+3)
	check("two messages queue at a line", `"nodes": [{}, {}, {"bandwidth": 10, "latency": 1}]`, Placement{0, 1, 2}, 2+4+1+3)
	check("and at a hub", `"hubs": [{"name": "h", "capacity": 5}], "nodes": [{}, {}, {}]`, Placement{0, 1, 2}, 2+8+3)
}

// Rank 0 computes for 2, and its 20 bytes take 2 more to leave its node. Two nodes make a tree of one level.
func TestACollectiveByHand(t *testing.T) {
	runs := []*trace.Run{readGraph(t, `"processors": ["p", "q"], "tasks": [
			{"id": "a", "duration": 2, "processor": "p"}, {"id": "all", "duration": 0}, {"id": "b", "duration": 3, "processor": "q"}],
		"edges": [{"from": "a", "to": "all"}, {"from": "all", "to": "b"}],
		"traffic": [{"from": 0, "to": 1, "messages": 1, "bytes": 20}]`)}
	p := problemOf(t, `"latency": 1, "nodes": [{"bandwidth": 10}, {}]`, runs...)
	if got := p.replayedTimes(t.Context(), runs, Placement{0, 1}); !slices.Equal(got, []float64{2 + 2 + 1 + 3}) {
		t.Errorf("got %v, want 8", got)
	}
}

func TestAnInterruptedReplayHasNoTimes(t *testing.T) {
	runs := []*trace.Run{readGraph(t, gather)}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := problemOf(t, `"nodes": [{}]`, runs...)
	if gain, ok := p.Advise(ctx, runs, p.Baseline()).ReplayedGain(); ok {
		t.Errorf("got a gain of %v", gain)
	}
}

// The only idle worker is taken for the first turn, which is that of b. But b waits for the turn of a.
func TestADeadlockFallsBackOnTheRecordedOrder(t *testing.T) {
	runs := []*trace.Run{readGraph(t, `"tasks": [
			{"id": "a", "duration": 1, "processor": 0}, {"id": "b", "duration": 2, "processor": 1}],
		"edges": [{"from": "a", "to": "b"}], "farms": [["b", "a"]]`)}
	p := problemOf(t, `"nodes": [{}, {}]`, runs...)
	if got := p.replayedTimes(t.Context(), runs, Placement{0, 1}); !slices.Equal(got, []float64{3}) {
		t.Errorf("got %v, want 3", got)
	}
}
