package placement

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/taskgraph"
)

// sharedCPUs are those of all nodes in a replay. The tasks that run on a node at one time share its CPUs evenly.
type sharedCPUs struct {
	nodes []busyNode
	// forecasts has when each node's first task will end, if no other starts before.
	forecasts *priority.Queue[forecast]
}

// busyNode keeps one count for all its tasks, since all advance at the same speed. So a start or an end changes no other task.
type busyNode struct {
	*Node
	// progress is how much work a task would have done that had run here from the start until updatedAt.
	progress, updatedAt float64
	running             *priority.Queue[runningTask]
	// version rises with each start and end, which outdates the forecasts before.
	version int
}

type programTask struct {
	program int
	task    taskgraph.Task
}

type runningTask struct {
	programTask
	// doneAt is the node's progress at which it ends.
	doneAt float64
}

type forecast struct {
	time    float64
	node    int32
	version int
}

func newSharedCPUs(nodes []Node) *sharedCPUs {
	byEnd := func(a, b runningTask) int {
		return cmp.Or(cmp.Compare(a.doneAt, b.doneAt), a.program-b.program, int(a.task-b.task))
	}
	byTime := func(a, b forecast) int {
		return cmp.Or(cmp.Compare(a.time, b.time), int(a.node-b.node))
	}

	c := &sharedCPUs{forecasts: priority.NewQueue(byTime)}
	for i := range nodes {
		c.nodes = append(c.nodes, busyNode{Node: &nodes[i], running: priority.NewQueue(byEnd)})
	}
	return c
}

func (c *sharedCPUs) start(node int32, task programTask, load, now float64) {
	n := &c.nodes[node]
	n.advanceTo(now)
	n.running.Add(runningTask{programTask: task, doneAt: n.progress + load})
	c.renewForecast(node)
}

// nextEnd returns when the first task ends, if any runs.
func (c *sharedCPUs) nextEnd() (time float64, isBusy bool) {
	for c.forecasts.Len() > 0 {
		first := c.forecasts.First()
		if first.version == c.nodes[first.node].version {
			return first.time, true
		}
		c.forecasts.Next()
	}
	return 0, false
}

// endNext ends the task that nextEnd has just found.
func (c *sharedCPUs) endNext() programTask {
	due := c.forecasts.Next()
	n := &c.nodes[due.node]
	n.advanceTo(due.time)
	ended := n.running.Next()
	c.renewForecast(due.node)
	return ended.programTask
}

func (c *sharedCPUs) renewForecast(node int32) {
	n := &c.nodes[node]
	n.version++
	if n.running.Len() == 0 {
		return
	}
	left := max(0, n.running.First().doneAt-n.progress)
	end := n.updatedAt + left/n.speedOfEach(n.running.Len())
	c.forecasts.Add(forecast{time: end, node: node, version: n.version})
}

// advanceTo must come before any change to the running tasks.
func (n *busyNode) advanceTo(now float64) {
	n.progress += (now - n.updatedAt) * n.speedOfEach(n.running.Len())
	n.updatedAt = now
}
