package taskgraph

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
)

// CycleError reports tasks that wait for each other.
type CycleError struct {
	// Tasks holds the ids on the cycle. Each must run before the next, and the last before the first.
	Tasks []string
	// ThroughOrder is set if a processor's order, and not dependencies alone, closes the cycle.
	ThroughOrder bool
}

func (e *CycleError) Error() string {
	const longestShown = 12
	shown := slices.Clone(e.Tasks[:min(len(e.Tasks), longestShown)])
	if hidden := len(e.Tasks) - len(shown); hidden > 0 {
		shown = append(shown, fmt.Sprintf("(%d more)", hidden))
	}
	message := "the tasks form a cycle: " + strings.Join(append(shown, e.Tasks[0]), " -> ")
	if e.ThroughOrder {
		message += " (the order of tasks on a processor is part of it)"
	}
	return message
}

// Compile places a workload. If its jobs wait for each other, the error is a *CycleError.
func Compile(workload *Workload, placement Placement) (*Graph, error) {
	c, err := sortJobs(workload, placement)
	if err != nil {
		return nil, err
	}
	edges := graph.NewEdges(len(placement.Processors), len(workload.Jobs), len(workload.Dependencies))
	work := graph.NewWork(len(workload.Calls.Sites), len(workload.Jobs), len(workload.Jobs))
	ids := make([]string, 1, len(workload.Jobs)+1)
	for _, index := range c.order {
		edges.Begin(int32(c.jobs[index].processor))
		for _, i := range c.incoming(index) {
			if before := int32(c.jobs[c.origin(i)].task); c.isWait(i) {
				edges.InOrderAfter(before)
			} else {
				dependency := workload.Dependencies[i]
				edges.AfterDelay(before, dependency.Delay)
				edges.Describe(dependency.Kind, dependency.Bytes)
			}
		}
		for _, piece := range workload.Jobs[index].Work {
			work.Spend(piece.key(), piece.Time)
		}
		work.EndTask()
		ids = append(ids, workload.Jobs[index].ID)
	}
	edges.Finish()
	work.EndTask()
	arrays := graph.Arrays{Edges: edges, Work: work, IDs: ids, Jobs: c.order}
	for _, processor := range placement.Processors {
		arrays.Processors = append(arrays.Processors, processor.Name)
		arrays.Locations = append(arrays.Locations, processor.Location)
	}
	return graph.Assemble[Graph](workload.Calls, arrays)
}

// Order checks the workload, and returns the indices of its jobs with each after all that it waits for.
func (w *Workload) Order() ([]int, error) {
	c, err := sortJobs(w, Placement{})
	if err != nil {
		return nil, err
	}
	return c.order, nil
}

func sortJobs(workload *Workload, placement Placement) (*compiler, error) {
	if err := workload.check(); err != nil {
		return nil, err
	}
	c := &compiler{workload: workload, waits: placement.Waits, jobs: make([]compiledJob, len(workload.Jobs)), order: make([]int, 0, len(workload.Jobs))}
	if err := c.place(placement); err != nil {
		return nil, err
	}
	c.edges = graph.GroupBy(len(c.jobs), len(workload.Dependencies)+len(c.waits), func(i int) int {
		if c.isWait(int32(i)) {
			return c.waits[i-len(workload.Dependencies)].To
		}
		return workload.Dependencies[i].To
	})
	for job := range c.jobs {
		if err := c.addWithAncestors(job); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (w *Workload) check() error {
	for i, site := range w.Calls.Sites {
		if site.Function < 0 || site.Function >= len(w.Calls.Functions) || site.Caller < None || site.Caller >= i {
			return fmt.Errorf("call path %d needs a known function, and a caller that comes before it", i)
		}
	}
	total := 0.0
	for _, job := range w.Jobs {
		for _, work := range job.Work {
			if work.Site < 0 || work.Site >= len(w.Calls.Sites) {
				return fmt.Errorf("task %q refers to call path %d, which does not exist", job.ID, work.Site)
			}
			if work.Time < 0 || math.IsNaN(work.Time) {
				return fmt.Errorf("task %q takes %v: a time must be 0 or more", job.ID, work.Time)
			}
			total += work.Time
		}
		isNoFile := func(file int) bool { return file < 0 || file >= len(w.Files) }
		if job.Cores < 0 || slices.ContainsFunc(job.Inputs, isNoFile) || slices.ContainsFunc(job.Outputs, isNoFile) {
			return fmt.Errorf("task %q has fewer than 0 cores, or refers to a file that does not exist", job.ID)
		}
		if job.Scaling != nil {
			if err := job.Scaling.Check(); err != nil {
				return fmt.Errorf("task %q: %w", job.ID, err)
			} else if job.Durations != nil {
				return fmt.Errorf("task %q has both a time model and a time for each processor", job.ID)
			}
		}
		for _, time := range job.Durations {
			if total += time; !(time >= 0) || time > 0 && len(job.Work) == 0 {
				return fmt.Errorf("task %q takes %v on some processor: a time must be 0 or more, and 0 if it has no work", job.ID, time)
			}
		}
	}
	for i, d := range w.Dependencies {
		if min(d.From, d.To) < 0 || max(d.From, d.To) >= len(w.Jobs) {
			return fmt.Errorf("dependency %d refers to a task that does not exist", i)
		}
		if d.Delay < 0 || math.IsNaN(d.Delay) {
			return fmt.Errorf("the edge from %q to %q has delay %v: a time must be 0 or more", w.Jobs[d.From].ID, w.Jobs[d.To].ID, d.Delay)
		}
		total += d.Delay
	}
	if math.IsInf(total, 0) {
		return errors.New("the times are too large to add up")
	}
	return nil
}

type compiler struct {
	workload *Workload
	waits    []Wait
	edges    graph.Groups // by the job that waits: the dependencies, and after them the waits
	jobs     []compiledJob
	order    []int
	stack    []int
}

type compiledJob struct {
	processor int
	previous  int  // on that processor, or None
	visited   int  // how many of its predecessors the search has taken
	task      Task // source until it is added
}

func (c *compiler) incoming(job int) []int32 { return c.edges.Of(job) }

func (c *compiler) isWait(edge int32) bool { return int(edge) >= len(c.workload.Dependencies) }

func (c *compiler) origin(edge int32) int {
	if c.isWait(edge) {
		return c.waits[int(edge)-len(c.workload.Dependencies)].From
	}
	return c.workload.Dependencies[edge].From
}

func (c *compiler) place(placement Placement) error {
	for i, wait := range placement.Waits {
		if min(wait.From, wait.To) < 0 || max(wait.From, wait.To) >= len(c.jobs) {
			return fmt.Errorf("wait %d refers to a task that does not exist", i)
		}
	}
	for i := range c.jobs {
		c.jobs[i].processor, c.jobs[i].previous = None, None
	}
	for p, processor := range placement.Processors {
		location := processor.Location
		if location.HasParent() && (location.Parent < 0 || location.Parent >= len(placement.Processors) || location.Parent == p) {
			return fmt.Errorf("processor %q is a %s, and needs another processor as its parent", processor.Name, location.Kind)
		}
		previous := None
		for _, job := range processor.Jobs {
			if job < 0 || job >= len(c.jobs) {
				return fmt.Errorf("processor %q runs a task that does not exist", processor.Name)
			}
			if c.jobs[job].processor != None {
				return fmt.Errorf("task %q is placed twice", c.workload.Jobs[job].ID)
			}
			c.jobs[job].processor, c.jobs[job].previous, previous = p, previous, job
		}
	}
	return nil
}

// addWithAncestors is a depth-first search without recursion, since chains may be millions long.
func (c *compiler) addWithAncestors(root int) error {
	if c.jobs[root].task != source {
		return nil
	}
	c.stack = append(c.stack[:0], root)
	for len(c.stack) > 0 {
		top := c.stack[len(c.stack)-1]
		job, incoming := &c.jobs[top], c.incoming(top)
		if job.visited > len(incoming) {
			c.order = append(c.order, top)
			job.task = Task(len(c.order))
			c.stack = c.stack[:len(c.stack)-1]
			continue
		}
		before := job.previous // taken last, so that a cycle of dependencies alone is found first
		if job.visited < len(incoming) {
			before = c.origin(incoming[job.visited])
		}
		job.visited++
		switch {
		case before == None || c.jobs[before].task != source:
		case c.jobs[before].visited > 0:
			return c.cycleFrom(before)
		default:
			c.stack = append(c.stack, before)
		}
	}
	return nil
}

func (c *compiler) cycleFrom(first int) error {
	cycle := c.stack[slices.Index(c.stack, first):]
	slices.Reverse(cycle[1:]) // the search ran against the edges
	err := &CycleError{}
	for _, job := range cycle {
		err.Tasks = append(err.Tasks, c.workload.Jobs[job].ID)
		taken, incoming := c.jobs[job].visited-1, c.incoming(job)
		err.ThroughOrder = err.ThroughOrder || taken >= len(incoming) || c.isWait(incoming[taken])
	}
	return err
}
