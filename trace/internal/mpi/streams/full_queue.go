package streams

import (
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A stream holds only so many launches, and the next then waits for a place. No trace states that limit: 1,023 have been seen
// with CUDA, and 1,849 with ROCm. So it is the most that were outstanding, if launches blocked near that depth.
// These are judgements.
const (
	smallestQueue = 32
	// nearlyFull allows for the events and waits that take places too.
	nearlyFull    = 0.9
	fewestBlocked = 3
)

// queued is a launch on one stream, with the last of its operations.
type queued struct {
	call *timeline.GPUCall // nil if it is not in the trace
	last operation
	// ended counts the launches whose operations had ended when this one returned.
	ended int
}

func (p *process) launchesOn(s *stream) (launches []queued) {
	for i, op := range s.Operations {
		switch {
		case op.Launch == timeline.NoLaunch:
			launches = append(launches, queued{last: operation{s, i}})
		case i > 0 && s.Operations[i-1].Launch == op.Launch:
			launches[len(launches)-1].last.index = i
		default:
			launches = append(launches, queued{call: &p.calls[op.Launch], last: operation{s, i}})
		}
	}
	for i := range launches {
		launch := &launches[i]
		launch.ended = i
		if launch.call != nil {
			launch.ended = sort.Search(i, func(k int) bool { return launches[k].last.get().End > launch.call.Exit })
		}
	}
	return launches
}

// linkFullQueue makes each launch wait for its place, if the stream was ever full.
func (p *process) linkFullQueue(s *stream) {
	launches := p.launchesOn(s)
	limit := 0
	for i, launch := range launches {
		limit = max(limit, i+1-launch.ended)
	}
	wasBlocked := func(i int) bool {
		launch := launches[i]
		isNearlyFull := float64(i+1-launch.ended) >= nearlyFull*float64(limit)
		return isNearlyFull && launch.ended > 0 && launch.call != nil && launch.call.Exit-launch.call.Entry > p.longCall &&
			launches[launch.ended-1].last.get().End > launch.call.Entry
	}

	blocked := 0
	for i := range launches {
		if wasBlocked(i) {
			blocked++
		}
	}
	if limit < smallestQueue || blocked < fewestBlocked {
		return
	}
	s.isFull = true
	p.counts.QueueLimit = max(p.counts.QueueLimit, limit)

	for i, launch := range launches {
		awaited := i - limit
		if wasBlocked(i) {
			awaited = launch.ended - 1
		}
		if awaited >= 0 && launch.call != nil {
			wait := timeline.Dependency{Call: launch.call.Step, Cause: launches[awaited].last.end(), Kind: graph.FullQueueEdge}
			*p.run.Threads[launch.call.Thread].Dependencies.Push() = wait
		}
	}
}
