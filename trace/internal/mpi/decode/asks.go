package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// shortLeadInSeconds is a judgement: threads that wake from one barrier are about as far apart.
const shortLeadInSeconds = 50e-6

// takeAskParameter takes a parameter of a call in which an OpenMP thread asks for work. The round comes first.
func (c *callTracker) takeAskParameter(event *otf2.Event) {
	if c.function == nil || c.function.Trait != catalog.AskForWork || !c.tasks.isTimed() || int64(event.Time) < c.thread.Start {
		return
	}
	asks := &c.thread.Meetings.Asks
	if event.Parameter == otf2.Round && !c.isStep {
		ask := timeline.Ask{Round: event.Serial, LeadIn: c.tasks.mainFunction(c.communication.clock.Ticks(shortLeadInSeconds))}
		ask.Team, _ = c.teams.teamOfBarrier(catalog.TeamBarrier)
		ask.Call = c.step()
		*asks = append(*asks, ask)
	}
	if len(*asks) == 0 {
		return
	}

	ask := &(*asks)[len(*asks)-1]
	switch event.Parameter {
	case otf2.FollowsRound:
		ask.Follows = event.Serial
	case otf2.Asked:
		ask.Deal = otf2.Deal(event.Serial)
	case otf2.Chunks:
		ask.Chunks = event.Serial
	case otf2.Offset:
		ask.Offset = event.Serial
	}
}

// mainFunction returns that of the call path with most time in the task in hand, or nil if the task is shorter than given.
func (b *taskBuilder) mainFunction(shortest int64) *catalog.Function {
	var longest timeline.SelfTime
	var total int64
	for _, entry := range b.work.Times {
		total += entry.Ticks
		if entry.Ticks > longest.Ticks {
			longest = entry
		}
	}
	if total <= shortest {
		return nil
	}
	return b.stack.sites[longest.Key.Site()].Function
}

// boundaryOf takes all asks for the same end of a stretch, since what one brings says nothing of the code before it.
func (s *sampler) boundaryOf(event *otf2.Event) (_ boundary, endsStretch bool) {
	if event.Kind == otf2.ContextEnter {
		if where := s.contexts[event.Context]; where != nil && where.Function.Trait == catalog.AskForWork {
			return boundary{kind: otf2.ParameterValue}, true
		}
	}
	return boundaryOf(event)
}
