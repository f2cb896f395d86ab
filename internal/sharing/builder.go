package sharing

import (
	"math"
	"slices"
)

// unassigned is the Worker of a task that has none yet.
const unassigned = -1

// builder is a schedule under construction.
type builder struct {
	*Problem
	Schedule
	masterFree float64 // when its last transfer ends
	workers    []workerState

	// onSent, if not nil, is told of each file that is sent.
	onSent func(file, worker int)
	// onReady, if not nil, is told when a worker has got all files of an unassigned task.
	onReady func(task int32, worker int)
}

type workerState struct {
	free                     float64 // when its last task ends
	timePerWork, timePerSize float64
	lacks                    []fileTotal // by task
	has                      []bool      // by file
}

func newBuilder(p *Problem) *builder {
	tasks := len(p.Work)
	files := len(p.Sizes)
	b := &builder{
		Problem: p,
		Schedule: Schedule{
			Worker:    slices.Repeat([]int{unassigned}, tasks),
			Start:     make([]float64, tasks),
			Transfers: make([]Transfer, 0, tasks+files),
		},
	}

	lacks := slices.Repeat(p.inputTotals, len(p.Speed))
	has := make([]bool, files*len(p.Speed))
	for i, speed := range p.Speed {
		b.workers = append(b.workers, workerState{
			timePerWork: 1 / speed,
			timePerSize: 1 / p.Bandwidth[i],
			lacks:       lacks[i*tasks:][:tasks],
			has:         has[i*files:][:files],
		})
	}
	return b
}

func (b *builder) isAssigned(task int32) bool { return b.Worker[task] != unassigned }

// completion returns when a task would end if it were the next for a worker.
// The conversions forbid fusing a product with a sum, which only some CPUs would do.
func (b *builder) completion(w *workerState, task int32) float64 {
	start := w.free
	if lacks := w.lacks[task]; lacks.count > 0 {
		// The bits of times that are not negative are in the same order, and integers have a maximum without a branch.
		// Rounding may leave a size just below 0, hence the Abs.
		arrival := b.masterFree + float64(lacks.size*w.timePerSize) + float64(float64(lacks.count)*b.Latency)
		start = math.Float64frombits(max(math.Float64bits(start), math.Float64bits(math.Abs(arrival))))
	}
	return start + float64(b.Work[task]*w.timePerWork)
}

// assign sends the files that a worker lacks, and then has it run the task.
func (b *builder) assign(task int32, worker int) {
	w := &b.workers[worker]
	b.Worker[task] = worker

	start := w.free
	for _, file := range b.Inputs[task] {
		if !w.has[file] {
			b.send(file, worker)
			start = max(start, b.masterFree)
		}
	}

	b.Start[task] = start
	w.free = start + b.Work[task]/b.Speed[worker]
	b.Makespan = max(b.Makespan, w.free)
}

func (b *builder) send(file, worker int) {
	size := b.Sizes[file]
	b.masterFree += b.Latency + size/b.Bandwidth[worker]
	b.Transfers = append(b.Transfers, Transfer{File: int32(file), Worker: int32(worker), Finish: b.masterFree})
	b.workers[worker].has[file] = true

	lacksByTask := b.workers[worker].lacks
	for _, reader := range b.readers.Of(file) {
		lacks := &lacksByTask[reader]
		lacks.size -= size
		lacks.count--
		if lacks.count == 0 && b.onReady != nil && !b.isAssigned(reader) {
			b.onReady(reader, worker)
		}
	}
	if b.onSent != nil {
		b.onSent(file, worker)
	}
}
