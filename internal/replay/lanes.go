package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/taskgraph"
)

// giveLanes finds room for the tasks without a processor. Where tasks hold several, it does so for all, since a placement names only the first.
func (p *Player) giveLanes(t *Timetable) {
	g := p.run.Graph
	if !p.run.Pinned {
		workload, placement := p.run.Workload()
		if len(placement.Waits) > 0 && slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Cores > 1 }) {
			t.Lanes = nil
			t.pack([]string{""}, func(task taskgraph.Task) (_, cores int) {
				return 0, min(max(workload.Jobs[g.Job(task)].Cores, 1), len(g.Processors()))
			})
			return
		}
	}
	t.pack([]string{"lane"}, func(task taskgraph.Task) (_, cores int) {
		if g.Processor(task) != taskgraph.None {
			return 0, 0
		}
		return 0, 1
	})
}

// giveCores puts a workflow's tasks on the cores of their pools, for as long as they hold those.
func (p *Player) giveCores(t *Timetable) {
	t.unheld = make([]float64, len(t.Start))
	for task := range p.run.Graph.Tasks() {
		t.unheld[task] = p.engine.Claims[p.run.Graph.Job(task)].Unheld
	}
	t.Lanes = nil
	groups := make([]string, len(p.engine.Pools))
	for i, pool := range p.engine.Pools {
		groups[i] = pool.Name
	}
	t.pack(groups, func(task taskgraph.Task) (group, cores int) {
		job := p.run.Graph.Job(task)
		return int(p.engine.Claims[job].Pool), max(int(p.engine.Held[job]), 1)
	})
}

// holding is a task on the lanes of a group, which are counted from 0 there.
type holding struct {
	task   taskgraph.Task
	group  int
	finish float64
	lanes  []int32
}

// pack gives each task that claims cores the first lanes of its group that are free, and adds the lanes that this takes.
func (t *Timetable) pack(groups []string, claim func(taskgraph.Task) (group, cores int)) {
	const rounding = 1e-9
	var holdings []*holding
	for task := range t.Types.Graph().Tasks() {
		if group, cores := claim(task); cores > 0 {
			t.Lane[task] = taskgraph.None
			for range t.Pieces(task) {
				holdings = append(holdings, &holding{task, group, t.Finish(task), make([]int32, cores)})
				break
			}
		}
	}
	slices.SortStableFunc(holdings, func(a, b *holding) int { return cmp.Compare(t.Start[a.task], t.Start[b.task]) })
	running, sizes := priority.NewQueue(func(a, b *holding) int { return cmp.Compare(a.finish, b.finish) }), make([]int32, len(groups))
	free := make([]*priority.Queue[int32], len(groups))
	for group := range free {
		free[group] = priority.NewQueue(cmp.Compare[int32])
	}
	for _, h := range holdings {
		for running.Len() > 0 && running.First().finish <= t.Start[h.task]+rounding*t.Makespan {
			done := running.Next()
			for _, lane := range done.lanes {
				free[done.group].Add(lane)
			}
		}
		for i := range h.lanes {
			if free[h.group].Len() == 0 {
				free[h.group].Add(sizes[h.group])
				sizes[h.group]++
			}
			h.lanes[i] = free[h.group].Next()
		}
		running.Add(h)
	}
	firsts := t.addLanes(groups, sizes)
	t.FurtherLanes = map[taskgraph.Task][]int32{}
	for _, h := range holdings {
		for i := range h.lanes {
			h.lanes[i] += firsts[h.group]
		}
		if t.Lane[h.task] = h.lanes[0]; len(h.lanes) > 1 {
			t.FurtherLanes[h.task] = h.lanes[1:]
		}
	}
}

func (t *Timetable) addLanes(groups []string, sizes []int32) (firsts []int32) {
	for group, name := range groups {
		firsts = append(firsts, int32(len(t.Lanes)))
		for i := range int(sizes[group]) {
			t.Lanes = append(t.Lanes, cmp.Or(name, "core")+" "+strconv.Itoa(i))
		}
	}
	return firsts
}

// Finish returns when a task ends.
func (t *Timetable) Finish(task taskgraph.Task) float64 {
	finish := t.Start[task]
	for piece := range t.Pieces(task) {
		finish = piece.Start + piece.Duration
	}
	return finish
}
