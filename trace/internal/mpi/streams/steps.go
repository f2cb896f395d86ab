package streams

import (
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// An operation starts at
//
//	max(the end of the one before, the events that it waits for, the entry of its launch + latency) + gap
//
// The record shows the gap where the stream was busy, and the sum of both where it was idle. A faster host or a faster kernel turns
// one case into the other, so each operation gets the stream's median for the part that it does not show.

// pace has those medians.
type pace struct {
	gap, latency int64
}

func (p *process) paceOf(s *stream) pace {
	var gaps, latencies []int64
	for i, op := range s.Operations {
		if op.Launch == timeline.NoLaunch {
			continue
		}
		launch := &p.calls[op.Launch]
		switch free := s.endOfPrevious(i); {
		case free > launch.Exit+p.shortestWait:
			gaps = append(gaps, op.Start-free)
		case free <= launch.Entry && op.Start-launch.Exit < p.longestWaking:
			latencies = append(latencies, op.Start-launch.Entry)
		}
	}
	return pace{gap: min(numeric.UpperMedian(gaps), p.shortestWait), latency: min(numeric.UpperMedian(latencies), p.longestWaking)}
}

// latencyOf returns the delay after its launch's entry from which an operation could start, if all else was there at ready.
func (p *process) latencyOf(op *timeline.Operation, ready int64, usual pace) int64 {
	launch := &p.calls[op.Launch]
	submitted := p.submitted(launch)
	if op.Direction == catalog.ToDevice { // Its data is staged first.
		submitted = launch.Exit
	}
	expected := max(launch.Entry+usual.latency, min(submitted, op.Start))
	wasBusy := ready >= expected || op.Start-ready <= usual.gap
	isLate := op.Start-max(ready, submitted) > p.longestWaking
	switch {
	case wasBusy:
		return max(min(usual.latency-usual.gap, ready-launch.Entry), 0)
	case isLate:
		return expected - launch.Entry
	}
	return max(op.Start-launch.Entry-usual.gap, 0)
}

// stepWriter writes the steps of one stream.
type stepWriter struct {
	*process
	stream *stream
	sites  *timeline.SiteTable
	usual  pace
	work   timeline.SelfTimeByPath
	now    int64
}

func (p *process) writeSteps(s *stream) {
	if s.Thread == nil {
		return
	}
	w := &stepWriter{process: p, stream: s, sites: timeline.NewSiteTable(s.Thread), usual: p.paceOf(s)}
	w.start()
	for i, waits := range s.withWaits() {
		w.writeWait(i, waits)
		w.writeOperation(&s.Operations[i])
	}
	s.Thread.AddStep(&w.work, timeline.NoSite, w.now, w.now)
	p.run.End = max(p.run.End, w.now)
}

// start takes a stream whose first operation comes late to have been busy with work from before the recording.
func (w *stepWriter) start() {
	thread := w.stream.Thread
	first := &w.stream.Operations[0]
	hasWaits := len(w.stream.waits) > 0 && w.stream.waits[0].index == 0
	if first.Launch == timeline.NoLaunch || !hasWaits && first.Start-w.calls[first.Launch].Exit > w.longestWaking {
		thread.Start = max(thread.Start, first.Start)
	}
	w.now = thread.Start
}

// writeWait adds the step whose call lasts until an operation starts.
func (w *stepWriter) writeWait(index int, waits []streamWait) {
	thread := w.stream.Thread
	op := &w.stream.Operations[index]
	op.Start = max(op.Start, w.now)
	for _, wait := range waits {
		*thread.Dependencies.Push() = timeline.Dependency{Call: op.Step, Cause: wait.awaited.end(), Kind: wait.kind}
	}

	ready := readyAfter(w.now, waits)
	isFirstOfLaunch := index == 0 || w.stream.Operations[index-1].Launch != op.Launch
	if op.Launch != timeline.NoLaunch && isFirstOfLaunch {
		launch := &w.calls[op.Launch]
		latency := w.latencyOf(op, ready, w.usual)
		cause := timeline.Point{Thread: launch.Thread, Call: launch.Step}
		*thread.Dependencies.Push() = timeline.Dependency{Call: op.Step, Cause: cause, Kind: graph.LaunchEdge, Delay: latency}
		ready = max(ready, launch.Entry+latency)
	}

	gap := catalog.BetweenKernels
	if op.Start-ready > w.longestWaking {
		gap = catalog.IdleGPU
	}
	thread.AddStep(&w.work, w.sites.Site(timeline.NoSite, gap), w.now, op.Start)
}

// writeOperation puts it below the code that launched it.
func (w *stepWriter) writeOperation(op *timeline.Operation) {
	caller := timeline.NoSite
	if op.Launch != timeline.NoLaunch {
		launch := &w.calls[op.Launch]
		launcher := w.run.Threads[launch.Thread]
		caller = w.sites.Copy(launcher, launcher.Sites[launch.Site].Caller)
	}

	site := w.sites.Visit(caller, op.Function)
	w.now = max(op.End, op.Start)
	if isCollective(op) {
		w.stream.Thread.AddStep(&w.work, site, op.Start, w.now)
	} else {
		w.work.At(site.Key()).Ticks += w.now - op.Start
	}
}
