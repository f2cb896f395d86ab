package decode

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// callStack has a thread's open regions, and numbers its call paths as they turn up.
type callStack struct {
	// frames[0] stands for the time outside every region.
	frames []frame
	sites  []timeline.Site
	sizes  []*siteSizes // by site; nil until it communicates

	functions map[uint32]*catalog.Function // by region
	siteIDs   map[callEdge]timeline.SiteID
	cache     [calleeCacheSize]callee
}

type frame struct {
	region uint32
	site   timeline.SiteID
	task   uint32 // in which it was entered
}

type callEdge struct {
	caller   timeline.SiteID
	function *catalog.Function
	at       taskgraph.Position
}

// A small direct-mapped cache spares nearly every Enter two look-ups in a map.
const calleeCacheSize = 512

// callee is a region as entered from a site.
type callee struct {
	caller   timeline.SiteID
	region   uint32
	site     timeline.SiteID
	function *catalog.Function
}

func (s *callStack) reset(definitions *catalog.Catalog) {
	s.frames = []frame{{site: timeline.NoSite}}
	s.functions = definitions.Functions
	s.siteIDs = map[callEdge]timeline.SiteID{}
}

// top returns the depth of the innermost region, which is 0 outside all.
func (s *callStack) top() int { return len(s.frames) - 1 }

func (s *callStack) topSite() timeline.SiteID { return s.frames[len(s.frames)-1].site }

func (s *callStack) site(caller timeline.SiteID, function *catalog.Function) timeline.SiteID {
	return s.siteAt(caller, function, taskgraph.Position{})
}

// siteAt is for a function whose line is known.
func (s *callStack) siteAt(caller timeline.SiteID, function *catalog.Function, at taskgraph.Position) timeline.SiteID {
	edge := callEdge{caller, function, at}
	site, isKnown := s.siteIDs[edge]
	if !isKnown {
		site = timeline.SiteID(len(s.sites))
		s.sites = append(s.sites, timeline.Site{Function: function, Caller: caller, At: at})
		s.sizes = append(s.sizes, nil)
		s.siteIDs[edge] = site
	}
	return site
}

// isOpen reports whether the region at a depth is the call that a site belongs to, at whichever of its lines.
func (s *callStack) isOpen(site timeline.SiteID, depth int) bool {
	if depth > s.top() {
		return false
	}
	open := &s.sites[s.frames[depth].site]
	return open.Caller == s.sites[site].Caller && open.Function == s.sites[site].Function
}

// outermostKey returns the key for time that belongs to no caller.
func (s *callStack) outermostKey(function *catalog.Function) graph.Key {
	return s.site(timeline.NoSite, function).Key()
}

// cachedCallee returns the region's place in the cache, and whether the region is there.
func (s *callStack) cachedCallee(region uint32) (slot *callee, isThere bool) {
	caller := s.topSite()
	slot = &s.cache[(uint32(caller)*31+region)%calleeCacheSize]
	return slot, slot.function != nil && slot.caller == caller && slot.region == region
}

// fillCache reports whether the region is defined.
func (s *callStack) fillCache(slot *callee, region uint32) bool {
	function := s.functions[region]
	if function == nil {
		return false
	}
	caller := s.topSite()
	*slot = callee{caller: caller, region: region, site: s.site(caller, function), function: function}
	return true
}

func (s *callStack) sizesAt(site timeline.SiteID) *siteSizes {
	if s.sizes[site] == nil {
		s.sizes[site] = &siteSizes{Messages: &graph.Messages{}}
		s.sites[site].Messages = s.sizes[site].Messages
	}
	return s.sizes[site]
}

func (s *callStack) isCode(key graph.Key) bool { return s.sites[key.Site()].Function.IsCode() }

// resetVisits counts only the calls that are under way.
func (s *callStack) resetVisits() {
	for i := range s.sites {
		s.sites[i].Visits = 0
	}
	for _, open := range s.frames[1:] {
		s.sites[open.site].Visits = 1
	}
}
