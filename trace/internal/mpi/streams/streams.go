package streams

import (
	"math"
	"sort"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// These are in seconds, and all are judgements.
const (
	// mostSkewSeconds is by how much an operation may seem to outlast a call that has surely waited for it.
	mostSkewSeconds = 100e-6
	// shortestWaitSeconds is how long a call must have been under way for the end of an operation to be no coincidence.
	shortestWaitSeconds = 10e-6
	// longestWakingSeconds is how soon a thread or a stream goes on after what it waited for. It takes 2 to 20 µs as a rule.
	longestWakingSeconds = 100e-6
	// resolutionSeconds is that of the coarsest traces.
	resolutionSeconds = 1e-6
)

// limits has those in ticks.
type limits struct {
	mostSkew, shortestWait, longestWaking, resolution, longCall int64
}

// process is one rank with its GPUs.
type process struct {
	limits
	run     *timeline.Run
	calls   []timeline.GPUCall
	streams []*stream
	counts  *timeline.GPUCounts
}

// stream adds what the model finds to what the reader has.
type stream struct {
	*timeline.Stream
	index int32
	// queuedAt has for each operation the index of the call by which it was on the stream, or -1. It never falls.
	queuedAt []int32
	// waits has what its operations wait for besides their launches, in their order.
	waits   []streamWait
	isFull  bool // at some time
	endStep uint32
}

// operation names one of a stream.
type operation struct {
	stream *stream
	index  int
}

func (o operation) get() *timeline.Operation { return &o.stream.Operations[o.index] }

func (o operation) exists() bool { return o.stream != nil && o.index >= 0 }

// end returns the call of its stream that is entered when it has ended.
func (o operation) end() timeline.Point {
	if o.index+1 == len(o.stream.Operations) {
		return o.stream.Thread.Point(o.stream.endStep)
	}
	return o.stream.Thread.Point(o.stream.Operations[o.index+1].Step)
}

// Add makes threads of the streams of all ranks, and states what they and the hosts wait for. It uses up the ranks' calls.
func Add(run *timeline.Run) {
	for _, rank := range run.Ranks() {
		if len(rank.GPU.Streams) == 0 {
			continue
		}
		p := newProcess(run, rank)
		p.pair(rank.GPU.HasCorrelations)
		p.mendLateClock()
		for _, s := range p.streams {
			p.settleTimes(s)
			p.addThread(rank, s)
		}
		p.findWaits()
		for _, s := range p.streams {
			p.inferWaits(s)
		}
		for _, s := range p.streams {
			p.writeSteps(s)
		}
		rank.GPU.Calls = nil
	}
}

func newProcess(run *timeline.Run, rank *timeline.Thread) *process {
	clock := run.Catalog.Clock
	p := &process{run: run, calls: rank.GPU.Calls, counts: &rank.GPU.Counts}
	p.limits = limits{
		mostSkew:      clock.Ticks(mostSkewSeconds),
		shortestWait:  clock.Ticks(shortestWaitSeconds),
		longestWaking: clock.Ticks(longestWakingSeconds),
		resolution:    clock.Ticks(resolutionSeconds),
		longCall:      clock.Ticks(catalog.LongGPUCallSeconds),
	}
	for i, read := range rank.GPU.Streams {
		p.streams = append(p.streams, &stream{Stream: read, index: int32(i)})
		p.counts.Operations += len(read.Operations)
	}
	return p
}

// addThread also numbers the stream's steps, so that others can wait for them before they are written.
func (p *process) addThread(rank *timeline.Thread, s *stream) {
	if len(s.Operations) == 0 {
		return
	}
	s.Thread = &timeline.Thread{Name: s.Name, Index: int32(len(p.run.Threads)), Rank: rank.Rank, Start: p.run.Start}
	s.Thread.Location.Type = otf2.LocationStream
	s.Thread.Counts.Events = max(s.Events, 1)
	p.run.Threads = append(p.run.Threads, s.Thread)
	rank.Streams = append(rank.Streams, s.Thread)

	for i := range s.Operations {
		s.Operations[i].Step = s.endStep
		s.endStep++
		if isCollective(&s.Operations[i]) {
			s.endStep++
		}
	}
}

func isCollective(op *timeline.Operation) bool { return op.Function.Kind == taskgraph.MPI }

// submitted returns by when a call had surely put its work on the stream. One that copies may go on to wait for that.
func (p *process) submitted(launch *timeline.GPUCall) int64 {
	if launch.Kind == catalog.Copy || launch.Kind == catalog.BlockingCopy {
		return min(launch.Exit, launch.Entry+p.longCall)
	}
	return launch.Exit
}

// lastQueuedBefore returns the latest operation that was put on the stream before a call.
func (s *stream) lastQueuedBefore(call int) operation {
	return operation{s, sort.Search(len(s.queuedAt), func(i int) bool { return int(s.queuedAt[i]) >= call }) - 1}
}

// lastEndedBy returns the latest operation that had ended at a time.
func (s *stream) lastEndedBy(time int64) operation {
	return operation{s, sort.Search(len(s.Operations), func(i int) bool { return s.Operations[i].End > time }) - 1}
}

// lastDone returns the latest that was queued before a call, and had ended at a time.
func (s *stream) lastDone(call int, time int64) operation {
	return operation{s, min(s.lastQueuedBefore(call).index, s.lastEndedBy(time).index)}
}

// endOfPrevious returns when the stream came free for an operation.
func (s *stream) endOfPrevious(index int) int64 {
	if index == 0 {
		return math.MinInt64 / 2 // so that a time can still be taken from it
	}
	return s.Operations[index-1].End
}

// endBy shortens an operation that seems to outlast what has waited for it, and reports whether it has ended by then.
func (o operation) endBy(time, tolerance int64) bool {
	op := o.get()
	if op.End > time+tolerance {
		return false
	}
	for i := o.index; i >= 0 && o.stream.Operations[i].End > time; i-- {
		earlier := &o.stream.Operations[i]
		earlier.End = time
		earlier.Start = min(earlier.Start, time)
	}
	return true
}
