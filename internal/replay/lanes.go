package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// laneRounding is the share of the run by which a task's end, which is a sum of pieces, may round to after the start of the next.
const laneRounding = 1e-9

// laneClaim says in which group of lanes a task is drawn, and on how many. With none, it stays where it is.
type laneClaim func(taskgraph.Task) (group, lanes int)

// packFreeTasks finds lanes for the tasks without a processor.
// Where tasks hold several processors it does so for all, since a placement names only the first of each.
func (t *Timetable) packFreeTasks(run *trace.Run) {
	g := t.Types.Graph()
	if workload := workloadIfWide(run); workload != nil {
		t.Lanes = nil
		t.pack([]string{"core"}, func(task taskgraph.Task) (group, lanes int) {
			return 0, min(max(workload.Jobs[g.Job(task)].Cores, 1), len(g.Processors()))
		})
		return
	}

	t.pack([]string{"lane"}, func(task taskgraph.Task) (group, lanes int) {
		if g.Processor(task) != taskgraph.None {
			return 0, 0
		}
		return 0, 1
	})
}

// workloadIfWide returns nil unless some task was placed on several processors.
func workloadIfWide(run *trace.Run) *taskgraph.Workload {
	if run.Pinned {
		return nil
	}
	workload, placement := run.Workload()
	isWide := func(job taskgraph.Job) bool { return job.Cores > 1 }
	if len(placement.Waits) == 0 || !slices.ContainsFunc(workload.Jobs, isWide) {
		return nil
	}
	return workload
}

// packOnHosts puts the tasks on the cores of their hosts, for as long as they hold those.
func (t *Timetable) packOnHosts(system *jobs) {
	groups := make([]string, len(system.Hosts))
	for i, host := range system.Hosts {
		groups[i] = cmp.Or(host.Name, "core")
	}

	jobOf := system.byTask(t.Types.Graph())
	t.Lanes = nil
	t.pack(groups, func(task taskgraph.Task) (group, lanes int) {
		job := jobOf[task]
		return int(system.Claims[job].Host), max(system.CoresOf(job), 1)
	})
}

// holding is a task on the lanes of a group, which are counted from 0 there.
type holding struct {
	task   taskgraph.Task
	group  int
	finish float64
	lanes  []int32
}

// pack gives each task that claims lanes the first of its group that are free, and adds the lanes that this takes.
func (t *Timetable) pack(groups []string, claim laneClaim) {
	holdings := t.holdingsByStart(claim)
	sizes := t.assignLanes(holdings, len(groups))

	firstLane := make([]int32, len(groups))
	for group, name := range groups {
		firstLane[group] = int32(len(t.Lanes))
		for i := range int(sizes[group]) {
			t.Lanes = append(t.Lanes, name+" "+strconv.Itoa(i))
		}
	}

	t.FurtherLanes = map[taskgraph.Task][]int32{}
	for _, h := range holdings {
		for i := range h.lanes {
			h.lanes[i] += firstLane[h.group]
		}
		t.Lane[h.task] = h.lanes[0]
		if len(h.lanes) > 1 {
			t.FurtherLanes[h.task] = h.lanes[1:]
		}
	}
}

// holdingsByStart takes the tasks that claim lanes off those that they had.
func (t *Timetable) holdingsByStart(claim laneClaim) []*holding {
	var holdings []*holding
	for task := range t.Types.Graph().Tasks() {
		group, lanes := claim(task)
		if lanes == 0 {
			continue
		}
		t.Lane[task] = taskgraph.None
		if t.takesTime(task) {
			holdings = append(holdings, &holding{task: task, group: group, finish: t.Finish(task), lanes: make([]int32, lanes)})
		}
	}
	slices.SortStableFunc(holdings, func(a, b *holding) int { return cmp.Compare(t.Start[a.task], t.Start[b.task]) })
	return holdings
}

// assignLanes returns how many lanes each group needs.
func (t *Timetable) assignLanes(holdings []*holding, groups int) []int32 {
	sizes := make([]int32, groups)
	free := make([]*priority.Queue[int32], groups)
	for group := range free {
		free[group] = priority.NewQueue(cmp.Compare[int32])
	}
	running := priority.NewQueue(func(a, b *holding) int { return cmp.Compare(a.finish, b.finish) })

	for _, h := range holdings {
		for running.Len() > 0 && running.First().finish <= t.Start[h.task]+laneRounding*t.Makespan {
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
	return sizes
}
