package pools

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// job is what one ask brought.
type job struct {
	dealing.Span
	// ask is the section that took it, and channel where it came from.
	ask     *section
	channel *channel
}

// jobAt returns the job that the task before a call belongs to, or nil.
func (p *process) jobAt(call timeline.Point) *job {
	jobs := p.jobs[call.Thread]
	index := sort.Search(len(jobs), func(i int) bool { return jobs[i].End.Call >= call.Call })
	if index < len(jobs) && jobs[index].Begin.Call < call.Call {
		return jobs[index]
	}
	return nil
}

// changedAt returns from when others may rely on what a hold did. One in which a worker asks for a job tells of its job
// before, and in a replay the rest of it may run much later.
func (p *process) changedAt(h *hold) timeline.Point {
	if s := h.section; p.isAsk[s] && h == s.holds[0] {
		return s.ask
	}
	return h.release
}

// stintsOf ends a stint at each try that got nothing. A worker that then asks again at once has only been idle.
func (p *process) stintsOf(c *channel) (stints []stint) {
	for _, takes := range byThread(c.takes) {
		stints = append(stints, split(takes, func(last, next *section) bool {
			return !c.hasServed(last) && !p.isIdleBetween(last, next)
		})...)
	}
	return stints
}

// isIdleBetween reports whether a worker whose try got nothing did no more than wait for the next.
func (p *process) isIdleBetween(miss, next *section) bool {
	isBrief := p.run.Entry(next.ask)-p.run.Exit(miss.leave) < p.run.Catalog.Clock.Ticks(shortestJob)
	return next.ask.Call == miss.leave.Call+1 && (isBrief || miss.hasTimedOut)
}

// dealChannel makes a crew of a channel's takers, if any of them could have had each job.
func (p *process) dealChannel(c *channel) {
	stints := p.stintsOf(c)
	sizes := p.sizesOf(stints)
	if c.stints != nil || !c.hasItems() || !p.plan.IsNoteworthy(sizes.total) || p.dealt.overlapAny(stints) {
		return
	}
	_, endsInJob := p.jobsAround(stints, p.pauses, sizes)
	isShared := len(threadsOf(stints)) > 1
	for i, asks := range stints {
		endsInJob[i] = endsInJob[i] && isShared && c.hasServed(asks.last())
	}
	if !slices.Contains(endsInJob, false) && isEven(c.takes) { // Each takes a fixed number.
		return
	}

	var ended []int32
	for i, asks := range stints {
		if end := p.endOf(asks.last()); end != nil && endsInJob[i] {
			stints[i] = append(slices.Clip(asks), end)
			ended = append(ended, asks.thread())
		}
	}
	jobs := p.deal(stints, c)
	p.joinAfter(ended, jobs)
	if !isShared {
		p.linkReordering(jobs)
	}
}

// endOf returns the end of a thread as its last ask, or nil if it meets others first.
func (p *process) endOf(last *section) *section {
	thread := p.run.Threads[last.ask.Thread]
	_, next := p.pauses.around(last.leave)
	if ends := thread.Meetings.Ends; len(ends) != 1 || ends[0].Call != next {
		return nil
	}
	end := thread.Point(next)
	return &section{ask: end, grant: end, leave: end}
}

// joinAfter makes the last join of some threads wait for all jobs, where those threads end with a job.
func (p *process) joinAfter(threads []int32, jobs []*job) {
	var joins []timeline.Point
	for _, joiner := range p.threads {
		for _, join := range joiner.Meetings.Joins {
			if slices.ContainsFunc(threads, func(index int32) bool { return p.run.Threads[index].Meetings.Ends[0].Of == join.Of }) {
				joins = append(joins, joiner.Point(join.Call))
			}
		}
	}
	if len(joins) == 0 {
		return
	}
	last := slices.MaxFunc(joins, func(a, b timeline.Point) int {
		return cmp.Or(cmp.Compare(p.run.Exit(a), p.run.Exit(b)), cmp.Compare(a.Call, b.Call))
	})
	for _, done := range jobs {
		p.plan.After(last, done.End, graph.JobEdge)
	}
}

// deal adds a round, whose jobs come from a channel.
func (p *process) deal(stints []stint, c *channel) []*job {
	jobs := jobsOf(stints, c)
	slices.SortStableFunc(jobs, func(a, b *job) int {
		return cmp.Or(cmp.Compare(p.run.Exit(a.Begin), p.run.Exit(b.Begin)), cmp.Compare(a.ask.order(), b.ask.order()))
	})

	first := slices.MinFunc(stints, func(a, b stint) int { return cmp.Compare(p.run.Entry(a[0].ask), p.run.Entry(b[0].ask)) })
	last := slices.MaxFunc(stints, func(a, b stint) int { return cmp.Compare(a.thread(), b.thread()) })
	round := dealing.Round{
		Crew:                   p.plan.Crew(queueing.Threads, p.nameOfCrew(last[0]), threadsOf(stints)),
		Opens:                  []timeline.Point{first[0].ask},
		IsFirstComeFirstServed: true,
	}
	for _, asks := range stints {
		round.Stints = append(round.Stints, dealing.Span{Begin: asks[0].ask, End: asks.last().grant})
		p.plan.After(asks.last().grant, first[0].ask, graph.JobEdge) // It must not leave before the round has opened.
		p.dealt.add(asks[0].ask, asks.last().ask)
		for _, s := range asks {
			p.isAsk[s] = true
		}
	}
	for _, dealt := range jobs {
		round.Jobs = append(round.Jobs, dealt.Span)
		dealt.ask.isTake = true
		p.jobs[dealt.Begin.Thread] = append(p.jobs[dealt.Begin.Thread], dealt)
	}
	for _, thread := range threadsOf(stints) {
		slices.SortFunc(p.jobs[thread], func(a, b *job) int { return cmp.Compare(a.Begin.Call, b.Begin.Call) })
	}
	p.plan.AddRound(round)
	p.rounds = append(p.rounds, jobs)
	c.stints = append(c.stints, stints...)
	return jobs
}

// nameOfCrew goes by the source of the function that asks for jobs, since in C++ that is mostly a lambda with a long name.
func (p *process) nameOfCrew(ask *section) string {
	function := p.callerOf(ask).Function
	if line := (source.Line{File: function.File, Number: function.Line}); line.IsKnown() {
		return "the pool at " + line.Brief()
	}
	return "the pool in " + function.Name
}

func (s *section) order() uint32 { return s.holds[len(s.holds)-1].order }

// jobsOf lets a job begin after the last wait of its ask, and end as the next ask begins. The waiting between is nobody's.
func jobsOf(stints []stint, c *channel) (jobs []*job) {
	for _, asks := range stints {
		for i, next := range asks[1:] {
			if c.hasServed(asks[i]) {
				jobs = append(jobs, &job{Span: dealing.Span{Begin: asks[i].grant, End: next.ask}, ask: asks[i], channel: c})
			}
		}
	}
	return jobs
}

// linkJobs makes each job of a channel wait for its put. No worker leaves before all that was put while it served, or
// nobody might be left to take that.
func (p *process) linkJobs(c *channel) {
	for _, s := range c.served() {
		if source := c.sourceOf(s); source != nil {
			p.plan.After(s.grant, p.changedAt(source), graph.JobEdge)
		}
	}
	givenFrom := func(time int64) int {
		return sort.Search(len(c.gives), func(i int) bool { return p.run.Entry(c.gives[i].begin) > time })
	}
	previous := map[int32]int{} // by thread: the gives that it has followed
	for _, asks := range c.stints {
		leave := asks.last().grant
		until := max(givenFrom(p.run.Exit(leave)), previous[leave.Thread])
		for _, h := range p.withoutImplied(c.gives[previous[leave.Thread]:until]) {
			p.plan.After(leave, p.changedAt(h), graph.JobEdge)
		}
		previous[leave.Thread] = until
	}
}

// withoutImplied leaves out the holds that a later one follows in any replay, since both are in one job or in a thread's own code.
func (p *process) withoutImplied(holds []*hold) (kept []*hold) {
	type strand struct {
		thread int32
		job    *job
	}
	isKept := map[strand]bool{}
	for _, h := range slices.Backward(holds) {
		call := p.changedAt(h)
		if key := (strand{call.Thread, p.jobAt(call)}); !isKept[key] {
			isKept[key] = true
			kept = append(kept, h)
		}
	}
	return kept
}
