package ingest

import "github.com/pathtune/pathtune/taskgraph"

// FlatCalls builds the call tree of a format that has no call paths: each function has one site, without a caller.
// The zero value is ready for use.
type FlatCalls struct {
	Tree       taskgraph.CallTree
	siteByName map[string]int
}

// SiteOf returns the site of a function, which it adds if its name is new.
func (c *FlatCalls) SiteOf(function taskgraph.Function) int {
	if site, isKnown := c.siteByName[function.Name]; isKnown {
		return site
	}
	if c.siteByName == nil {
		c.siteByName = map[string]int{}
	}

	site := len(c.Tree.Sites)
	c.siteByName[function.Name] = site
	c.Tree.Sites = append(c.Tree.Sites, taskgraph.Site{Function: len(c.Tree.Functions), Caller: taskgraph.None})
	c.Tree.Functions = append(c.Tree.Functions, function)
	return site
}
