package decode

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// sampler decodes the records that name calling contexts, and moves the time on stretch by stretch.
// Stretches and their profiles are explained in profiles.go.
type sampler struct {
	regions  *regionTracker
	stack    *callStack
	tasks    *taskBuilder
	contexts map[uint32]*catalog.Context
	sites    map[*catalog.Context]timeline.SiteID
	places   map[timeline.SiteID]*place

	naps     napTracker
	profiles profiles
	stretch  stretch
	// instrumented counts the open contexts whose time is measured, and not guessed from samples.
	instrumented int
	// entered is the latest context that was.
	entered *catalog.Context
}

func newSampler(regions *regionTracker, definitions *catalog.Catalog) *sampler {
	return &sampler{
		regions:  regions,
		stack:    regions.stack,
		tasks:    regions.tasks,
		contexts: definitions.Contexts,
		sites:    map[*catalog.Context]timeline.SiteID{},
		places:   map[timeline.SiteID]*place{},
		naps:     napTracker{tasks: regions.tasks, calls: regions.calls},
		profiles: profiles{},
	}
}

// poolSamples is a first pass over the thread's file. It passes over faults, which the second reports.
func (s *sampler) poolSamples(ctx context.Context, source *Source) {
	reader, err := source.eventsToPool(s.tasks.thread.Location)
	if err != nil {
		return
	}
	defer reader.Close()

	var current stretch
	var began int64
	isInMPI := false
	for events := int64(0); reader.Next() && !isCancelled(ctx, events); events++ {
		event := reader.Event()
		now := int64(event.Time)
		if events == 0 {
			began = now
		}
		where := s.contexts[event.Context]
		if event.Kind == otf2.ContextSample && where != nil && !isInMPI {
			current.addSample(s.placeOf(where), now)
		}

		to, endsStretch := s.boundaryOf(event)
		if !endsStretch {
			continue
		}
		s.profiles.add(&current, to, max(0, now-began))
		current.restart(to)
		began = max(began, now)

		entersOrLeaves := event.Kind == otf2.ContextEnter || event.Kind == otf2.ContextLeave
		if entersOrLeaves && where != nil && where.Function.IsMPI() {
			isInMPI = event.Kind == otf2.ContextEnter
		}
	}
	s.profiles.add(&current, boundary{}, max(0, current.lastSample-began))

	for _, profile := range s.profiles {
		profile.finish()
	}
}

// take sees every event of the second pass, and reports whether that is all there is to do for it.
func (s *sampler) take(event *otf2.Event) bool {
	if to, endsStretch := s.boundaryOf(event); endsStretch {
		s.naps.passTo(event, s.contexts[event.Context])
		s.endStretch(to, int64(event.Time))
	}
	switch event.Kind {
	case otf2.ContextSample, otf2.ContextEnter, otf2.ContextLeave:
		s.takeContext(event)
	case otf2.BufferFlush:
		s.stretch.flushTicks += max(0, int64(event.Until-event.Time))
	default:
		return false
	}
	return true
}

func (s *sampler) takeContext(event *otf2.Event) {
	where := s.contexts[event.Context]
	switch {
	case where == nil:
		s.regions.reader.Refuse(fmt.Sprintf("calling context %d is used but not defined", event.Context))
	case event.Kind == otf2.ContextEnter:
		s.enter(where)
	case event.Kind == otf2.ContextLeave:
		s.leave(where)
	case s.regions.calls.function == nil && int64(event.Time) >= s.tasks.now:
		s.stretch.addSample(s.placeOf(where), int64(event.Time))
	}
}

func (s *sampler) endStretch(to boundary, end int64) {
	if end > s.tasks.now && s.regions.calls.function == nil {
		s.spend(end-s.tasks.now, to)
	}
	s.tasks.now = max(s.tasks.now, end)
	s.stretch.restart(to)
}

// spend gives out the time of the stretch in hand.
func (s *sampler) spend(ticks int64, to boundary) {
	tasks := s.tasks
	profile := s.profiles.nearest(s.stretch.kind(to, ticks))
	if flushing := min(s.stretch.flushTicks, ticks); flushing > 0 {
		tasks.spendOutside(catalog.BufferFlush, flushing)
		ticks -= flushing
	}

	switch {
	case tasks.isOff:
		tasks.spendOutside(catalog.Unmeasured, ticks)
	case profile == nil:
		tasks.work.At(tasks.keyAt(s.stack.top())).Ticks += ticks
	default:
		s.divide(ticks, profile)
	}

	samples := len(s.stretch.samples)
	restsOnSamples := s.instrumented == 0 && tasks.phase != afterMPI || samples > 0 && tasks.phase == duringMPI
	if restsOnSamples {
		tasks.thread.Counts.SampledTicks += ticks
		tasks.thread.Counts.Samples += samples
	}
}

// divide rounds the running sum of the shares, and not each share, so that no tick is lost.
func (s *sampler) divide(ticks int64, profile *sampleProfile) {
	var shareSoFar float64
	var given int64
	var entry *timeline.SelfTime
	profile.divide(s.stretch.samples, func(at *place, share float64) {
		shareSoFar += share
		due := min(ticks, int64(shareSoFar*float64(ticks)))
		entry = s.tasks.work.At(s.keyOf(at))
		entry.Ticks += due - given
		given = due
	})
	entry.Ticks += ticks - given
}
