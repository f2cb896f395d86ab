package decode

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// placeOf gives a calling context its site, and any of its callers that lack one.
func (s *sampler) placeOf(innermost *catalog.Context) place {
	var unknown []*catalog.Context
	site := timeline.NoSite
	for where := innermost; where != nil; where = where.Parent {
		if known, isKnown := s.sites[where]; isKnown {
			site = known
			break
		}
		unknown = append(unknown, where)
	}
	for _, where := range slices.Backward(unknown) {
		site = s.stack.site(site, where.Function)
		s.sites[where] = site
	}
	return place{site, innermost.Depth}
}

func (s *sampler) isOnStack(at place) bool {
	return at.depth <= s.stack.top() && s.stack.frames[at.depth].site == at.site
}

// moveTo makes the stack that of a context, which may be nil. How often its functions were called stays unknown.
func (s *sampler) moveTo(innermost *catalog.Context) {
	var missing []*catalog.Context
	sharedDepth := 0
	for where := innermost; where != nil; where = where.Parent {
		if s.isOnStack(s.placeOf(where)) {
			sharedDepth = where.Depth
			break
		}
		missing = append(missing, where)
	}

	s.regions.returnTo(sharedDepth)
	for _, where := range slices.Backward(missing) {
		s.regions.push(where.Region, s.placeOf(where).site)
	}
}

func (s *sampler) enter(entered *catalog.Context) {
	s.moveTo(entered.Parent)
	if entered.Function.Trait != catalog.Sleep {
		s.regions.enter(entered.Region)
	}
	if entered.IsSampled {
		site := s.placeOf(entered).site
		s.stack.sites[site].Visits = 0 // its time is not measured call by call
	} else {
		s.instrumented++
	}
}

func (s *sampler) leave(left *catalog.Context) {
	if s.isOnStack(s.placeOf(left)) {
		s.regions.returnTo(left.Depth) // the callers that unwinding found within it have no exits of their own
	}
	if left.Function.Trait != catalog.Sleep {
		s.regions.leave(left.Region)
	}
	if !left.IsSampled {
		s.instrumented = max(s.instrumented-1, 0)
	}
}
