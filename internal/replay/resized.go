package replay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// leastResizedShare is how much of the work must follow the new numbers. It is a judgement: with less, a gain of about nothing
// would only say that the record does not show how the work is shared.
const leastResizedShare = 0.005

// resized is the model of a run with more or fewer workers.
type resized struct {
	*queued
	// asRecorded is the same run with its own workers.
	asRecorded *queued
	resizing   *crews.Resizing
}

// Resized returns the model of a run with other numbers of threads or workers, and what that has changed.
// The improvements are those that it is going to be asked about.
func Resized(run *trace.Run, types *taskgraph.Types, counts crews.Counts, x Shares) (Model, *crews.Summary, error) {
	if TraitsOf(run).SharesCores {
		return nil, nil, fmt.Errorf("%w: a workflow has cores, which --processors or --host changes", crews.ErrNothingDealt)
	}
	asRecorded := newQueued(run, types)
	roster := crews.Find(types.Graph(), asRecorded.system.System)
	changes, err := roster.Pick(counts)
	if err != nil && !errors.Is(err, crews.ErrNothingDealt) {
		return nil, nil, err
	}
	resizing := roster.Resize(changes)
	switch unrecognised := rundata.Of(run).Unrecognised; {
	case resizing.DealtShare == 0 && len(unrecognised) > 0: // Their work may look like a static loop, and is none.
		return nil, nil, fmt.Errorf("%w: its threads deal their jobs in a way that is not recognised", crews.ErrNothingDealt)
	case err != nil:
		return nil, nil, err
	case resizing.DealtShare+resizing.SplitShare < leastResizedShare:
		return nil, nil, fmt.Errorf("%w: its threads take no jobs from a queue, and split no loop evenly", crews.ErrNothingDealt)
	}

	for _, seating := range []crews.Seating{crews.WhileBusy, crews.ByTask} {
		m := asRecorded.under(resizing, seating)
		if m.play(x).IsComplete() {
			return &resized{queued: m, asRecorded: asRecorded, resizing: resizing}, &resizing.Summary, nil
		}
	}
	return nil, nil, fmt.Errorf("%w: with that many, some of its tasks would wait for each other for ever", crews.ErrNothingDealt)
}

// WithDividedJobs returns what a model from Resized predicts if the jobs of its threads are cut to fit their number.
// It reports false for a run without a guided loop, whose jobs keep their sizes.
func WithDividedJobs(model Model, x Shares) (makespan float64, hasGuidedLoop bool) {
	m, isResized := model.(*resized)
	if !isResized || !warning.Has(m.run.Warnings, warning.GuidedChunks) {
		return 0, false
	}
	return m.asRecorded.under(m.resizing.Divided(), crews.WhileBusy).Makespan(x), true
}

// under returns the model with the same stretch, and its crews resized.
func (m *queued) under(resizing *crews.Resizing, seating crews.Seating) *queued {
	other := newOfJobs(m.run, m.types, jobsOfGraph(resizing.System(seating), m.types.Graph()))
	other.stretch = m.stretch
	for task, scale := range resizing.Scale {
		if scale == 1 {
			continue
		}
		pieces := other.workOf(int32(task))
		for i, piece := range pieces {
			if function := m.types.Function(piece.Type); crews.IsWork(&function) {
				pieces[i].Time *= scale
			}
		}
	}
	return other
}

func (m *resized) Traits() Traits {
	traits := m.queued.Traits()
	traits.KeepsOrder = false
	return traits
}

func (m *resized) Doubts(x Shares) []warning.Warning {
	var doubts []warning.Warning
	if slices.ContainsFunc(m.resizing.Changes, growsFromOneThread) {
		doubts = append(doubts, warning.OneThread.New(1, "the record of one thread does not show static loops, locks or ordered "+
			"sections, so the gain of more may be off either way; for those, record with two"))
	}
	if crew, most := m.resizing.Starved(m.play(x)); crew != nil {
		doubts = append(doubts, warning.StarvedThreads.New(1, "no more than %s of %s would run at once, since no more are ready; "+
			"if the program sizes a queue or a batch by its threads, the gain is higher: record it with more",
			units.Count(most, "job"), crew.Name))
	}
	makespan := m.run.Graph.Makespan()
	if makespan == 0 {
		return doubts
	}
	if share := m.resizing.LoopDoubt / makespan; share > noteworthySpread {
		doubts = append(doubts, warning.UnevenLoops.New(1, "static loops are uneven, and the record does not show which iterations are "+
			"long, so the gain may be off by %.0f points or more; record with that many threads to know", 100*share))
	}
	if longest := m.resizing.LongestReordered(m.play(x)); longest > noteworthySpread*makespan {
		doubts = append(doubts, warning.ReorderedJobs.New(1, "LLVM's runtime cuts dynamic loops and taskloops by the number of threads, "+
			"so another team gets their jobs in another order; with jobs of up to %s of the run, the gain may be off by several "+
			"points: record with that many threads to know", units.Percent(longest/makespan)))
	}
	if ofOrder := m.doubtOrder(m.asRecorded, x); ofOrder != nil || m.system.Len() > mostDisturbedJobs {
		return append(doubts, ofOrder...)
	}
	return append(doubts, m.doubtRaces(x)...)
}

// Short jobs stray by more than the disturbance, since a thread may get its core late. Both values are judgements,
// by which the lateness of a chain of jobs does not add up to a noteworthy spread.
const (
	latenessOfJob = 0.1   // the most, as a share of the job
	latenessOfRun = 0.002 // and as a share of the run
)

// doubtRaces looks for jobs that now end at nearly the same time, and whose order matters. The record does not tell who wins.
func (m *resized) doubtRaces(x Shares) []warning.Warning {
	m.setDurations(x)
	late := make([]float64, len(m.durations))
	makespan := m.run.Graph.Makespan()
	var gains []float64
	for trial := range DisturbedTrials {
		for job, duration := range m.durations {
			held := duration - m.system.ClaimOf(int32(job)).Unheld
			late[job] = duration + min(latenessOfJob*held, latenessOfRun*makespan)*queueing.Noise(uint32(trial*len(late)+job))
		}
		if table := m.simulator.Run(late); table.IsComplete() {
			gains = append(gains, 1-table.Makespan/makespan)
		}
	}
	if gains == nil || slices.Max(gains)-slices.Min(gains) <= 2*noteworthySpread {
		return nil
	}
	return []warning.Warning{warning.OrderSensitive.New(1,
		"the gain hangs on which of some jobs ends first: with short ones that stray by %g%%, it lies between %s and %s",
		100*latenessOfJob, units.Percent(slices.Min(gains)), units.Percent(slices.Max(gains)))}
}

func growsFromOneThread(change crews.Change) bool {
	return change.Kind == queueing.Threads && len(change.Workers) == 1 && change.Size > 1
}
