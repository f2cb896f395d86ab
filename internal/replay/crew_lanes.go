package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// A crew's units are nameless, so a replay says when each job runs and not where. Two jobs of one recorded thread may now
// run at once. This file finds each a lane of its crew that is free, the recorded one if it can.

// stay is some tasks that follow each other on one lane: a job, or one task of a worker's own code.
type stay struct {
	first, last   int32
	start, finish float64
}

// freeLane is a lane with the time from which it is free.
type freeLane struct {
	lane  int32
	since float64
}

// lanePacker gives lanes to stays, in the order of their starts.
type lanePacker struct {
	*Timetable
	// groupOf has for each lane the lanes that may stand in for it, the first to come free on top, or nil. A lane's
	// outdated entries stay in there.
	groupOf   []*priority.Queue[freeLane]
	freeSince []float64 // by lane
}

// packCrews needs the starts of all tasks, and the system that gave them.
func (t *Timetable) packCrews(system *queueing.System) {
	if !slices.ContainsFunc(system.Pools, func(pool queueing.Pool) bool { return pool.Kind.IsCrew() }) {
		return
	}
	roster := crews.Find(t.Types.Graph(), system)
	p := &lanePacker{Timetable: t, groupOf: make([]*priority.Queue[freeLane], len(t.Lanes)), freeSince: make([]float64, len(t.Lanes))}
	for _, processors := range roster.Interchangeable() {
		p.groupLanes(processors)
	}

	stays, next := p.staysByStart(roster)
	for _, s := range stays {
		lane := p.laneFor(s)
		p.freeSince[lane] = s.finish
		p.groupOf[lane].Add(freeLane{lane, s.finish})
		for task := s.first; task != graph.Source; task = next[task] {
			t.Lane[task] = lane
		}
	}
}

// groupLanes makes a group of some lanes.
func (p *lanePacker) groupLanes(lanes []int32) {
	group := priority.NewQueue(func(a, b freeLane) int { return cmp.Or(cmp.Compare(a.since, b.since), cmp.Compare(a.lane, b.lane)) })
	for _, lane := range lanes {
		group.Add(freeLane{lane: lane})
		p.groupOf[lane] = group
	}
}

// staysByStart leaves out those that take no time. It also returns, by task, the next one of its stay, or the source.
func (p *lanePacker) staysByStart(roster *crews.Roster) (stays []stay, next []int32) {
	edges := graph.Of(p.Types.Graph()).Edges
	next = make([]int32, len(edges.Processor))
	latest := map[int32]int{} // by processor: an index into the stays
	for task := int32(graph.Source + 1); task < edges.Sink(); task++ {
		if p.Lane[task] == taskgraph.None || p.groupOf[p.Lane[task]] == nil {
			continue
		}
		index, hasStay := latest[edges.Processor[task]]
		if hasStay && roster.ContinuesJob(stays[index].last, task) {
			next[stays[index].last] = task
		} else {
			index = len(stays)
			latest[edges.Processor[task]] = index
			stays = append(stays, stay{first: task, start: p.Start[task]})
		}
		stays[index].last = task
		stays[index].finish = p.Finish(taskgraph.Task(task))
	}

	stays = slices.DeleteFunc(stays, func(s stay) bool { return s.finish <= s.start })
	slices.SortStableFunc(stays, func(a, b stay) int { return cmp.Compare(a.start, b.start) })
	return stays, next
}

// laneFor adds a lane if all of a group are busy, which the rules of a graph file may allow.
func (p *lanePacker) laneFor(s stay) int32 {
	isFree := func(lane int32) bool { return p.freeSince[lane] <= s.start+laneRounding*p.Makespan }
	recorded := p.Lane[s.first]
	if isFree(recorded) {
		return recorded
	}

	group := p.groupOf[recorded]
	for group.First().since != p.freeSince[group.First().lane] {
		group.Next()
	}
	if isFree(group.First().lane) {
		return group.First().lane
	}
	p.Lanes = append(p.Lanes, "lane "+strconv.Itoa(len(p.Lanes)))
	p.groupOf = append(p.groupOf, group)
	p.freeSince = append(p.freeSince, 0)
	return int32(len(p.Lanes) - 1)
}

// setOverlapsApart moves the shorter of two tasks that overlap on a lane to a further one. A master that stands in for a
// worker has such tasks: the replay lets its next poll begin with the job, and not after it.
func (t *Timetable) setOverlapsApart() {
	byLane := make([][]stay, len(t.Lanes))
	for task := range t.Types.Graph().Tasks() {
		if lane := t.Lane[task]; lane != taskgraph.None && t.takesTime(task) {
			byLane[lane] = append(byLane[lane], stay{first: int32(task), start: t.Start[task], finish: t.Finish(task)})
		}
	}
	names := slices.Clone(t.Lanes)              // by lane: that of its processor
	for lane := 0; lane < len(byLane); lane++ { // Further lanes get their turn too.
		apart := t.overlapping(byLane[lane])
		if len(apart) == 0 {
			continue
		}
		for _, s := range apart {
			t.Lane[s.first] = int32(len(t.Lanes))
		}
		t.Lanes = append(t.Lanes, names[lane]+", meanwhile")
		names = append(names, names[lane])
		byLane = append(byLane, apart)
	}
}

// overlapping returns the stays that must leave a lane.
func (t *Timetable) overlapping(stays []stay) (apart []stay) {
	slices.SortStableFunc(stays, func(a, b stay) int { return cmp.Compare(a.start, b.start) })
	var kept stay
	for _, s := range stays {
		switch {
		case s.start >= kept.finish-laneRounding*t.Makespan:
			kept = s
		case s.finish-s.start > kept.finish-kept.start:
			apart = append(apart, kept)
			kept = s
		default:
			apart = append(apart, s)
		}
	}
	return apart
}
