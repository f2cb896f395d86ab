package pools

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Where the recorder merges sections, it adds up the short waits of a block, and puts them into one call. No record shows
// what ended those, so they would stay as fixed time, however fast the other end of the queue became. A replay therefore
// goes round such a section: what follows it waits for its start, and for the block that it takes from.

// grantAtEnds moves the grant of each section to its end, if the mutex's waits may have been added up.
func (m *mutex) grantAtEnds() {
	if !m.isMerged() || !slices.ContainsFunc(m.operations, func(o *operation) bool { return o.hasWaited }) {
		return
	}
	for _, s := range m.sections() {
		if !s.isEndless {
			s.grant = s.leave
		}
	}
}

// skipMergedWaits is for the takes that stay on their threads. A crew's jobs do not follow their asks anyway.
func (p *process) skipMergedWaits(c *channel) {
	for _, s := range c.served() {
		if s.grant == s.leave && s.ask != s.leave {
			p.plan.Detach(s.grant)
			p.plan.After(s.grant, s.ask, graph.JobEdge)
		}
	}
}
