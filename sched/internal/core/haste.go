package core

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
)

// Haste completes a schedule when the time is up. It appends each task to the processors that are free first, and looks
// at no others.
type Haste struct {
	builder *Builder
	queues  map[Host]*priority.Queue[freeProcessor]
}

// freeProcessor has its time as it was when it entered a queue. Hosts may overlap, so that may be out of date.
type freeProcessor struct {
	processor int
	since     float64
}

// InHaste gives up the builder's idle stretches, and returns what places the remaining tasks.
func (b *Builder) InHaste() *Haste {
	b.idle = nil
	return &Haste{builder: b, queues: map[Host]*priority.Queue[freeProcessor]{}}
}

// Place takes a task that is ready.
func (h *Haste) Place(task int) {
	b := h.builder
	host := Host{End: b.Problem.Processors()}
	width := 1
	if b.Demands != nil {
		host = b.Demands.Host[task]
		width = b.Demands.Width[task]
	}

	queue := h.queueOf(host)
	processors := make([]int, width)
	for i := range processors {
		processors[i] = h.takeFirstFree(queue)
	}
	h.placeOn(task, processors)
	for _, processor := range processors {
		queue.Add(freeProcessor{processor: processor, since: b.Free[processor]})
	}
}

func (h *Haste) queueOf(host Host) *priority.Queue[freeProcessor] {
	if h.queues[host] == nil {
		queue := priority.NewQueue(func(a, b freeProcessor) int { return cmp.Or(cmp.Compare(a.since, b.since), a.processor-b.processor) })
		for processor := host.First; processor < host.End; processor++ {
			queue.Add(freeProcessor{processor: processor, since: h.builder.Free[processor]})
		}
		h.queues[host] = queue
	}
	return h.queues[host]
}

func (h *Haste) takeFirstFree(queue *priority.Queue[freeProcessor]) int {
	for {
		first := queue.Next()
		free := h.builder.Free[first.processor]
		if first.since == free {
			return first.processor
		}
		queue.Add(freeProcessor{processor: first.processor, since: free})
	}
}

// placeOn puts the slowest of the processors first, since that sets the pace.
func (h *Haste) placeOn(task int, processors []int) {
	b := h.builder
	slices.SortFunc(processors, func(x, y int) int { return cmp.Or(cmp.Compare(b.Cost(task, y), b.Cost(task, x)), x-y) })
	slices.Sort(processors[1:])
	offered := b.chanceOn(task, processors[0])
	if offered.cost == Infinite { // it has no time for that processor
		b.Place(task, b.BestSlot(task))
		return
	}

	start := offered.ready
	for _, processor := range processors {
		start = max(start, b.Free[processor])
	}
	if b.room != nil {
		start = b.firstRoom(task, start, offered.cost)
		b.takeAmounts(task, start, start+offered.cost)
		b.Result.Processors[task] = processors
	}
	for _, processor := range processors {
		b.Free[processor] = start + offered.cost
	}
	b.note(task, Slot{Processor: processors[0], Start: start, Finish: start + offered.cost})
}
