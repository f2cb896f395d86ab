package build

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// workWriter gives the graph's tasks their work, in seconds.
type workWriter struct {
	calls          *callTreeBuilder
	threads        []threadWork
	ticksPerSecond float64
}

// threadWork goes through the work of one thread, task by task.
type threadWork struct {
	log       timeline.WorkReader
	residuals paged.List[int64]
	pollRuns  []timeline.PollRun // that are still to come
	sites     []int              // the graph's number for each of the thread's

	copied uint32 // tasks
	// lateStart is how long after the run the thread began. The first task has that in place of a residual.
	lateStart int64
	// callSite is the graph's site for the call before the next task.
	callSite int
}

func newWorkWriter(matched *match.Run) *workWriter {
	run := matched.Decoded
	w := &workWriter{calls: newCallTreeBuilder(), threads: make([]threadWork, len(run.Threads))}
	w.ticksPerSecond = run.Catalog.Clock.TicksPerSecond
	for i, thread := range run.Threads {
		w.threads[i] = threadWork{
			log:       thread.Work.Reader(),
			residuals: matched.Waits[i].Residuals,
			pollRuns:  thread.PollRuns,
			sites:     w.calls.merge(thread.Sites),
		}
		if thread.HasRecord() && thread.Start > run.Start {
			w.threads[i].lateStart = thread.Start - run.Start
			w.threads[i].callSite = w.calls.site(taskgraph.None, catalog.LateStart)
		}
	}
	return w
}

// addAll takes the processor of each task, in the graph's order.
func (w *workWriter) addAll(size graphSize, batches <-chan []int32) *graph.Work {
	work := graph.NewWork(len(w.calls.tree.Sites), size.tasks, size.pieces)
	for batch := range batches {
		for _, processor := range batch {
			if processor != graph.NoProcessor { // a hub has no work
				w.threads[processor].copyTask(work, w.ticksPerSecond)
			}
			work.EndTask()
		}
	}
	work.EndTask() // the sink
	return work
}

func (t *threadWork) copyTask(out *graph.Work, ticksPerSecond float64) {
	fixed := t.lateStart
	if t.copied > 0 {
		fixed = *t.residuals.At(t.copied - 1)
	}

	// If the call was a polling loop that waited for nobody, part of its residual is the loop's code.
	var loopCode []timeline.SelfTime
	if len(t.pollRuns) > 0 && t.pollRuns[0].Call+1 == t.copied {
		loopCode = t.pollRuns[0].Code
		t.pollRuns = t.pollRuns[1:]
	}
	for _, code := range loopCode {
		fixed -= code.Ticks
	}

	// The residual comes first, even if it is 0, since nothing else says which call a task's edges were waited for in.
	if t.copied > 0 || fixed > 0 {
		out.Spend(graph.KeyOf(t.callSite), float64(max(fixed, 0))/ticksPerSecond)
	}
	for _, code := range loopCode {
		out.Spend(graph.KeyOf(t.sites[code.Key.Site()]).Resumed(), float64(code.Ticks)/ticksPerSecond)
	}

	if call := t.log.CopyStep(out, t.sites, ticksPerSecond); call != timeline.NoSite {
		t.callSite = t.sites[call]
	}
	t.copied++
}
