package decode

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// siteOf gives a calling context its site, and any of its callers that lack one.
func (s *sampler) siteOf(innermost *catalog.Context) timeline.SiteID {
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
		site = s.stack.siteAt(site, where.Function, where.At)
		s.sites[where] = site
	}
	return site
}

// placeOf returns equal pointers for equal call paths.
func (s *sampler) placeOf(sampled *catalog.Context) *place {
	site := s.siteOf(sampled)
	if s.places[site] == nil {
		s.places[site] = &place{site: site, ownerSite: s.siteOf(sampled.Owner), context: sampled}
	}
	return s.places[site]
}

// keyOf is resumed if the call of the function that is charged began in an earlier task.
func (s *sampler) keyOf(at *place) graph.Key {
	depth := at.context.Owner.Depth
	if s.stack.isOpen(at.ownerSite, depth) {
		return s.tasks.keyAt(depth).At(int(at.site))
	}
	return at.site.Key()
}

// moveTo makes the stack that of a context, which may be nil. How often its functions were called stays unknown.
func (s *sampler) moveTo(innermost *catalog.Context) {
	var missing []*catalog.Context
	sharedDepth := 0
	for where := innermost; where != nil; where = where.Parent {
		if site := s.siteOf(where); s.stack.isOpen(site, where.Depth) {
			s.stack.frames[where.Depth].site = site // It may have moved on to another line.
			sharedDepth = where.Depth
			break
		}
		missing = append(missing, where)
	}

	s.regions.returnTo(sharedDepth)
	for _, where := range slices.Backward(missing) {
		s.regions.push(where.Region, s.siteOf(where))
	}
}

func (s *sampler) enter(entered *catalog.Context) {
	s.entered = entered
	s.moveTo(entered.Parent)
	if entered.Function.Trait == catalog.Sleep {
		s.naps.fallAsleep(entered)
	} else {
		s.regions.enter(entered.Region)
	}
	if entered.IsSampled {
		site := s.siteOf(entered)
		s.stack.sites[site].Visits = 0 // its time is not measured call by call
	} else {
		s.instrumented++
	}
}

func (s *sampler) leave(left *catalog.Context) {
	if s.stack.isOpen(s.siteOf(left), left.Depth) {
		s.regions.returnTo(left.Depth) // the callers that unwinding found within it have no exits of their own
	}
	if left.Function.Trait == catalog.Sleep {
		s.naps.wakeUp()
	} else {
		s.regions.leave(left.Region)
	}
	if !left.IsSampled {
		s.instrumented = max(s.instrumented-1, 0)
	}
}
