package cuts

import (
	"context"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// threadState says whether a further thread can be cut where it is. One of OpenMP can between its teams.
type threadState struct {
	openTeams int
	// isAlive is set between the records of a thread's begin and end, and hasOwnWork if it has run code outside teams since.
	isAlive, hasOwnWork bool
}

// skimThread cuts a further location at the times at which its rank is cut.
func (s skimmer) skimThread(ctx context.Context, location otf2.Location, ofRank []Part) ([]Part, error) {
	parts := []Part{{Location: location.ID}}
	cutAt := func(position otf2.Position) {
		parts[len(parts)-1].To = position
		parts = append(parts, Part{Location: location.ID, From: position})
	}

	var state threadState
	wasAliveAtCut := false
	err := s.each(ctx, location, func(reader *otf2.EventReader) error {
		event := reader.Event()
		for len(parts) < len(ofRank) && event.Time > ofRank[len(parts)].From.Time {
			wasAliveAtCut = wasAliveAtCut || state.isAlive || state.openTeams > 0
			state.hasOwnWork = state.hasOwnWork || state.openTeams > 0
			cutAt(reader.Position())
		}
		if event.Kind >= otf2.Send && event.Kind <= otf2.CollectiveEnd {
			return cannotCut("several threads of a rank call MPI")
		}
		state.take(event, s.catalog)
		if wasAliveAtCut && state.hasOwnWork {
			return cannotCut("some threads work on during collectives, as those of OpenMP's parallel regions do not")
		}
		return nil
	})
	for len(parts) < len(ofRank) {
		cutAt(otf2.EndOfFile)
	}
	parts[len(parts)-1].To = otf2.EndOfFile
	return parts, err
}

func (t *threadState) take(event *otf2.Event, definitions *catalog.Catalog) {
	var function *catalog.Function
	switch event.Kind {
	case otf2.TeamBegin:
		t.openTeams++
	case otf2.TeamEnd:
		t.openTeams = max(0, t.openTeams-1)
	case otf2.ThreadBegin:
		*t = threadState{isAlive: true}
	case otf2.ThreadEnd:
		t.isAlive = false
	case otf2.Enter:
		function = definitions.Functions[event.Region]
	case otf2.ContextEnter, otf2.ContextSample:
		if where := definitions.Contexts[event.Context]; where != nil {
			function = where.Owner.Function
		}
	}
	if function != nil && t.isAlive && t.openTeams == 0 && definitions.IsOwn(function) {
		t.hasOwnWork = true
	}
}
