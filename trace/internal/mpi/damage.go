package mpi

import (
	"context"
	"fmt"
	"math"
	"sort"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// loss is what faults in the event files cost.
type loss struct {
	fault error // the first, or nil
	files int
	// cut is where all ranks end, since beyond it some would wait for one whose record is gone.
	cut int64
	// length is that of the whole run, or 0 if no rank has all of it.
	length int64
	// absent counts the ranks and threads with too little left to cut there. The others go on without them.
	absent int
}

const noCut = math.MaxInt64

// decodeSoundPart returns the run that is left of a trace, with its clocks corrected if there are corrections.
func (s *source) decodeSoundPart(ctx context.Context, corrections []correction) (*run, error) {
	r := &run{source: s, corrections: corrections, loss: loss{cut: noCut}}
	if err := r.decode(ctx); err != nil {
		return nil, err
	}
	s.Progress = nil
	if r.loss = r.assessLoss(); r.loss.fault != nil && (s.Strict || r.end == r.start) {
		return nil, r.loss.fault
	} else if r.loss.cut == noCut {
		return r, nil
	}
	r = &run{source: s, corrections: corrections, loss: r.loss}
	return r, r.decode(ctx)
}

func (r *run) assessLoss() loss {
	const leastWorthKeeping = 0.1
	l := loss{cut: noCut}
	note := func(fault error) {
		if l.files++; l.fault == nil {
			l.fault = fault
		}
	}
	for i, t := range r.ranks {
		if t.fault != nil {
			note(t.fault)
		}
		switch {
		case t.fault == nil || t.isPastEnd:
			if i < r.processes && t.events > 0 {
				l.length = r.end - r.start
			}
		case t.isBlank || t.events == 0 || float64(t.soundUntil-r.start) < leastWorthKeeping*float64(r.end-r.start):
			l.absent++
		default:
			l.cut = min(l.cut, t.soundUntil)
		}
	}
	for _, other := range r.others {
		if other.fault != nil {
			if note(other.fault); other.Type == otf2.LocationThread {
				l.absent++
			}
		}
	}
	return l
}

func (r *run) diagnoseLoss(result *ingest.Result) {
	l, kept := r.loss, r.end-r.start
	if l.fault == nil {
		return
	}
	outcome := "nothing of the timed run is lost"
	switch {
	case l.cut != noCut && l.length > 0:
		outcome = fmt.Sprintf("all ranks are cut there, so this is about the first %s of %s, and %s is lost", r.show(kept), r.show(l.length), units.Percent(1-float64(kept)/float64(l.length)))
	case l.cut != noCut:
		outcome = fmt.Sprintf("all ranks are cut at the earliest fault, so this is about the first %s, and all after that is lost", r.show(kept))
	case l.absent > 0:
		outcome = fmt.Sprintf("the whole run is kept, but all or nearly all events of %d of its %s are lost", l.absent, units.Count(len(r.archive.Locations), "location"))
	}
	if l.absent > 0 {
		result.Distrust("the record of %d of the ranks and threads is lost, so waiting for those looks like fixed time", l.absent)
	}
	result.Warn(warning.DamagedFiles, l.files, "%s damaged (%v); %s", map[bool]string{true: "an event file is", false: fmt.Sprint(l.files, " event files are")}[l.files == 1], l.fault, outcome)
}

// gap is the calls of a rank between which it was not measured, from the first time to the last.
type gap struct {
	isThere     bool
	first, last uint32 // the first call after each
}

// pairable says which of the starts and ends of a series can be paired: so many from the front, and so many from the back.
// If records are lost and the counts differ, only those can that lie before every loss, or after it.
func pairable(starts, ends series) (front, back uint32) {
	if starts.count == ends.count || !starts.gap.isThere && !ends.gap.isThere {
		return min(starts.count, ends.count), 0
	}
	front = min(starts.before(), ends.before())
	return front, min(starts.after(), ends.after(), min(starts.count, ends.count)-front)
}

// series is some calls of one rank, in order.
type series struct {
	count  uint32
	callAt func(i uint32) uint32
	gap    gap
}

func (s series) countBelow(call uint32) uint32 {
	return uint32(sort.Search(int(s.count), func(i int) bool { return s.callAt(uint32(i)) >= call }))
}

func (s series) before() uint32 {
	if !s.gap.isThere {
		return s.count
	}
	return s.countBelow(s.gap.first)
}

func (s series) after() uint32 {
	if !s.gap.isThere {
		return s.count
	}
	return s.count - s.countBelow(s.gap.last)
}
