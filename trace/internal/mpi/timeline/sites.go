package timeline

import "github.com/pathtune/pathtune/trace/internal/mpi/catalog"

// SiteTable numbers the call paths of a thread that a reader puts together itself.
type SiteTable struct {
	thread *Thread
	ids    map[callPath]SiteID
	copies map[foreignSite]SiteID
}

type callPath struct {
	caller   SiteID
	function *catalog.Function
}

type foreignSite struct {
	thread *Thread
	site   SiteID
}

// NewSiteTable takes a thread without sites.
func NewSiteTable(thread *Thread) *SiteTable {
	return &SiteTable{thread: thread, ids: map[callPath]SiteID{}, copies: map[foreignSite]SiteID{}}
}

// Site returns the path of a function, which it adds if need be.
func (t *SiteTable) Site(caller SiteID, function *catalog.Function) SiteID {
	path := callPath{caller, function}
	site, isKnown := t.ids[path]
	if !isKnown {
		site = t.add(Site{Function: function, Caller: caller})
		t.ids[path] = site
	}
	return site
}

// Visit is Site, and counts a call.
func (t *SiteTable) Visit(caller SiteID, function *catalog.Function) SiteID {
	site := t.Site(caller, function)
	t.thread.Sites[site].Visits++
	return site
}

// Copy returns a path of another thread, so that what this one does for it can lie below that.
func (t *SiteTable) Copy(other *Thread, site SiteID) SiteID {
	if site == NoSite {
		return NoSite
	}
	own, isKnown := t.copies[foreignSite{other, site}]
	if !isKnown {
		original := other.Sites[site]
		own = t.add(Site{Function: original.Function, Caller: t.Copy(other, original.Caller), At: original.At})
		t.copies[foreignSite{other, site}] = own
	}
	return own
}

func (t *SiteTable) add(site Site) SiteID {
	t.thread.Sites = append(t.thread.Sites, site)
	return SiteID(len(t.thread.Sites) - 1)
}
