package export

import (
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// addFlows joins each task to those that it waits for. A meeting of many stands for the last to come.
func (p *perfetto) addFlows() {
	t, causesOf, flows := p.table, p.causes(), 0
	standsFor := make([]taskgraph.Task, len(t.Start))
	for task := range p.run.Graph.Tasks() {
		if t.Lane[task] != taskgraph.None {
			standsFor[task] = task
		}
		for _, cause := range causesOf(task) {
			from, name := standsFor[cause], "dependency"
			if latest := standsFor[task]; t.Lane[task] == taskgraph.None && from != 0 && (latest == 0 || t.Finish(from) > t.Finish(latest)) {
				standsFor[task] = from
			}
			if from == 0 || t.Lane[task] == taskgraph.None || p.run.Pinned && t.Lane[from] == t.Lane[task] {
				continue
			}
			if p.run.Pinned {
				name = p.flowName(taskgraph.Task(cause), task)
			}
			flows++
			p.add(traceEvent{Phase: "s", Name: name, Category: name, Flow: flows, Thread: threadOf(int(t.Lane[from])), Time: microseconds(p.last[from])})
			p.add(traceEvent{Phase: "f", Name: name, Category: name, Flow: flows, Thread: threadOf(int(t.Lane[task])), Time: microseconds(p.first[task]), Binding: "e"})
		}
	}
}

// A small or rooted collective has direct edges, as a message does.
var collectiveCall = regexp.MustCompile(`(?i)^p?mpi_.*(bcast|reduce|gather|scatter|scan|barrier|alltoall|init|finalize|comm_|cart_)`)

func (p *perfetto) flowName(from, to taskgraph.Task) string {
	rankOf := func(task taskgraph.Task) string {
		rank, _, _ := strings.Cut(p.table.Lanes[p.table.Lane[task]], ":")
		return rank
	}
	call := ""
	for work := range p.run.Graph.Work(to) { // a task begins with what is left of the call that waited
		call = p.run.Graph.Calls().FunctionAt(work.Site).Name
		break
	}
	switch {
	case p.table.Lane[from] == taskgraph.None, collectiveCall.MatchString(call):
		return "collective"
	case rankOf(from) == rankOf(to):
		return "thread"
	case strings.HasSuffix(strings.ToLower(call), "send"): // it waited for its receive
		return "handshake"
	}
	return "message"
}

// causes gives the tasks that one waits for, without those that only come before it on a workflow's cores.
func (p *perfetto) causes() func(taskgraph.Task) []int32 {
	g := p.run.Graph
	if edges := graph.Of(g).Edges; p.run.Pinned {
		return func(task taskgraph.Task) []int32 { return edges.From[edges.End[task-1]:edges.End[task]] }
	}
	workload, _ := p.run.Workload()
	all, taskOf := workload.Dependencies, queueing.TasksByJob(g)
	before := graph.GroupBy(g.Len(), len(all), func(i int) int { return all[i].To }).Mapped(func(i int) int { return int(taskOf[all[i].From]) })
	return func(task taskgraph.Task) []int32 { return before.Of(g.Job(task)) }
}
