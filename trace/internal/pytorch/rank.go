package pytorch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// rank is what one file has.
type rank struct {
	path     string
	host     string
	info     distributedInfo
	number   int
	baseTime int64
	events   int64

	labels labelTable
	// threads are in the order in which they turn up, until settle leaves those that are modelled, with the main one first.
	threads    []*thread
	threadByID map[string]*thread
	main       *thread
	// ignoredTime is what other threads spend in operators.
	ignoredTime int64
	steps       []span

	gpu         timeline.GPU
	streamByID  map[streamID]int32
	records     map[uint32]syncRecord // by correlation
	exchanges   []*exchange
	issues      []*issue
	operationOf map[int32][]uint32 // by stream: the label of each of its operations, until those are functions

	// backwardPasses has those of the threads that call gloo. unseenWaits counts the collectives of gloo for which no wait shows.
	backwardPasses map[*thread][]span
	unseenWaits    int

	scratch []byte
}

type streamID struct {
	device, stream int64
}

// thread is one of the host.
type thread struct {
	id               int64
	isFirstOfProcess bool
	spans            spanList
	launches         bool
	// isGlooWorker is set if it runs gloo's collectives, and isHelper if it works only while the main thread waits.
	isGlooWorker, isHelper bool
	pauses                 []*pause
	timeline               *timeline.Thread
}

func newRank(path string) *rank {
	return &rank{
		path:        path,
		threadByID:  map[string]*thread{},
		streamByID:  map[streamID]int32{},
		records:     map[uint32]syncRecord{},
		operationOf: map[int32][]uint32{},
		gpu:         timeline.GPU{HasCorrelations: true},
	}
}

// add takes a complete event of a category that is read.
func (r *rank) add(e *event) error {
	if !e.hasTimes {
		return errors.New(`an event needs the numbers "ts" and "dur", in microseconds`)
	}
	id := r.labels.idOf(e.category, e.name)
	read := span{start: e.start, end: e.start + max(e.length, 0), label: id, tag: tagOf(e.correlation)}
	switch label := r.labels.all[id]; label.kind {
	case droppedLabel:
	case recordLabel:
		r.records[read.tag] = newSyncRecord(e)
	case stepLabel:
		r.steps = append(r.steps, read)
		r.threadOf(e).spans.add(read)
	case operationLabel, collectiveLabel:
		if read.start != 0 || read.end != 0 { // The profiler writes that where the GPU gave it no times.
			r.addOperation(e, read)
		}
	case glooLabel:
		r.addGloo(e, read)
	case issueLabel:
		r.addIssue(e, read)
		r.threadOf(e).spans.add(read)
	default:
		r.threadOf(e).spans.add(read)
	}
	return nil
}

// tagOf gives 0 for no correlation.
func tagOf(correlation int64) uint32 { return uint32(max(correlation, -1) + 1) }

func (r *rank) threadOf(e *event) *thread {
	r.scratch = append(append(append(r.scratch[:0], e.process...), ' '), e.thread...)
	t := r.threadByID[string(r.scratch)]
	if t == nil {
		t = &thread{isFirstOfProcess: bytes.Equal(e.process, e.thread)}
		t.id, _ = wholeNumber(e.thread)
		r.threadByID[string(r.scratch)] = t
		r.threads = append(r.threads, t)
	}
	return t
}

// streamOf takes the place from the arguments, or else from the event's process and thread, which may be "stream 7".
func (r *rank) streamOf(e *event) int32 {
	id := streamID{device: e.device, stream: e.stream}
	if id.device < 0 {
		id.device, _ = wholeNumber(e.process)
	}
	if id.stream < 0 {
		id.stream, _ = wholeNumber(bytes.TrimPrefix(e.thread, []byte("stream ")))
	}
	return r.streamAt(id)
}

func (r *rank) streamAt(id streamID) int32 {
	index, isKnown := r.streamByID[id]
	if !isKnown {
		index = int32(len(r.gpu.Streams))
		r.streamByID[id] = index
		r.gpu.Streams = append(r.gpu.Streams, &timeline.Stream{Device: uint32(id.device)})
	}
	return index
}

func (r *rank) addOperation(e *event, read span) {
	index := r.streamOf(e)
	stream := r.gpu.Streams[index]
	label := r.labels.all[read.label]
	stream.Operations = append(stream.Operations, timeline.Operation{
		Start:      read.start,
		End:        read.end,
		Tag:        read.tag,
		Direction:  label.direction,
		IsPageable: label.isPageable,
	})
	r.operationOf[index] = append(r.operationOf[index], read.label)
	if label.kind == collectiveLabel {
		r.addNCCL(e, read, stream)
	}
}

var rankInName = regexp.MustCompile(`(?i)rank[-_]?(\d{1,9})`)

// numberRanks sorts them by the numbers in their files, or else in their files' names.
func numberRanks(ranks []*rank) error {
	for _, r := range ranks {
		switch inName := rankInName.FindStringSubmatch(filepath.Base(r.path)); {
		case r.info.Rank != nil:
			r.number = max(*r.info.Rank, 0)
		case len(ranks) == 1:
		case inName != nil:
			r.number, _ = strconv.Atoi(inName[1]) // It has only digits.
		default:
			return fmt.Errorf("%s: the folder holds several traces, and this one does not give its rank; name one of them", r.path)
		}
	}

	slices.SortStableFunc(ranks, func(a, b *rank) int { return cmp.Compare(a.number, b.number) })
	for i, r := range ranks[1:] {
		before := ranks[i]
		switch {
		case r.number == before.number:
			return fmt.Errorf("%s and %s are both of rank %d, as when the profiler has repeated its cycle; "+
				"name one, or a folder with one file for each rank", before.path, r.path, r.number)
		case r.info.WorldSize != before.info.WorldSize && min(r.info.WorldSize, before.info.WorldSize) > 0:
			return fmt.Errorf("%s and %s are of different runs: one had %d ranks, and the other %d",
				before.path, r.path, before.info.WorldSize, r.info.WorldSize)
		}
	}
	return nil
}

// settle puts all in order of time, and picks the main thread.
func (r *rank) settle() error {
	r.threadByID = nil
	for _, t := range r.threads {
		t.spans.sort(&r.labels)
	}
	r.settleStreams()
	r.findLaunchers()

	candidates := slices.DeleteFunc(slices.Clone(r.threads), func(t *thread) bool { return len(t.spans.sorted) == 0 })
	if len(candidates) == 0 {
		return fmt.Errorf("%s: the trace has no operator, annotation or call of a host's thread; "+
			"it must come from PyTorch's profiler, with ProfilerActivity.CPU", r.path)
	}
	r.main = slices.MaxFunc(candidates, func(a, b *thread) int {
		return cmp.Or(cmp.Compare(r.claimToBeMain(a), r.claimToBeMain(b)), cmp.Compare(len(a.spans.sorted), len(b.spans.sorted)))
	})
	r.correct(correction{shift: r.baseTime})
	return nil
}

func (r *rank) settleStreams() {
	devices := map[int64]bool{}
	for id := range r.streamByID {
		devices[id.device] = true
	}
	for id, index := range r.streamByID {
		stream := r.gpu.Streams[index]
		stream.Name = fmt.Sprint("stream", id.stream)
		if len(devices) > 1 {
			stream.Name = fmt.Sprintf("gpu%d.%s", id.device, stream.Name)
		}
		for i, label := range r.operationOf[index] {
			stream.Operations[i].Function = r.labels.all[label].function
		}
		slices.SortStableFunc(stream.Operations, func(a, b timeline.Operation) int { return cmp.Compare(a.Start, b.Start) })
	}
	r.operationOf = nil
}

// findLaunchers marks the calls that have operations, whatever they are called, and their threads.
func (r *rank) findLaunchers() {
	var tags []uint32
	for _, stream := range r.gpu.Streams {
		for _, op := range stream.Operations {
			tags = append(tags, op.Tag)
		}
	}
	slices.Sort(tags)

	for _, t := range r.threads {
		for i := range t.spans.sorted {
			call := &t.spans.sorted[i]
			label := r.labels.all[call.label]
			if label.kind != callLabel || call.tag == 0 {
				continue
			}
			if _, hasOperation := slices.BinarySearch(tags, call.tag); hasOperation {
				t.launches = true
				label.markAsLaunch()
			}
		}
	}
}

// claimToBeMain counts most for a thread that works, since steps may be noted on one that does nothing else.
func (r *rank) claimToBeMain(t *thread) (claim int) {
	const (
		forBeingFirst = 1 << iota
		forHavingSteps
		forWorking
	)
	if t.isFirstOfProcess {
		claim |= forBeingFirst
	}
	if t.launches {
		claim |= forWorking
	}
	for _, read := range t.spans.sorted {
		switch r.labels.all[read.label].kind {
		case stepLabel:
			claim |= forHavingSteps
		case operatorLabel, annotationLabel, loaderLabel, issueLabel:
			claim |= forWorking
		}
	}
	return claim
}

// correct changes all times.
func (r *rank) correct(c correction) {
	if c == (correction{}) {
		return
	}
	for _, t := range r.threads {
		for i := range t.spans.sorted {
			t.spans.sorted[i].correct(c)
		}
	}
	for _, stream := range r.gpu.Streams {
		for i := range stream.Operations {
			op := &stream.Operations[i]
			op.Start = c.of(op.Start)
			op.End = c.of(op.End)
		}
	}
	for _, part := range r.exchanges {
		part.correct(c)
	}
	for _, call := range r.issues {
		call.correct(c)
	}
}

// start returns the time of the first event that may be modelled.
func (r *rank) start() int64 {
	start := int64(math.MaxInt64)
	for _, t := range r.threads {
		if t == r.main || t.launches {
			start = min(start, t.spans.sorted[0].start)
		}
	}
	for _, stream := range r.gpu.Streams {
		if len(stream.Operations) > 0 {
			start = min(start, stream.Operations[0].Start)
		}
	}
	for _, part := range r.exchanges {
		start = min(start, part.start)
	}
	return start
}

// addThreadsTo keeps the threads that anything depends on.
func (r *rank) addThreadsTo(run *timeline.Run) {
	first := r.main.timeline
	kept := []*thread{r.main}
	for _, t := range r.threads {
		switch {
		case t == r.main:
		case t.launches || len(t.pauses) > 0:
			t.timeline = &timeline.Thread{Index: int32(len(run.Threads)), Rank: first.Rank}
			run.Threads = append(run.Threads, t.timeline)
			first.Further = append(first.Further, t.timeline)
			kept = append(kept, t)
		default:
			r.ignoredTime = max(r.ignoredTime, r.timeInOperators(t))
		}
	}
	r.threads = kept
}

func (r *rank) timeInOperators(t *thread) (total int64) {
	counted := int64(math.MinInt64)
	for _, read := range t.spans.sorted {
		if kind := r.labels.all[read.label].kind; (kind == operatorLabel || kind == annotationLabel) && read.end > counted {
			total += read.end - max(read.start, counted)
			counted = read.end
		}
	}
	return total
}

// longCall is catalog.LongGPUCallSeconds.
const longCall = int64(catalog.LongGPUCallSeconds * second)
