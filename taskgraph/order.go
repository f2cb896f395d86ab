package taskgraph

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Order checks the workload, and returns the indices of its jobs with each after all that it waits for.
func (w *Workload) Order() ([]int, error) {
	sorted, err := sortJobs(w, Placement{})
	if err != nil {
		return nil, err
	}
	return sorted.order, nil
}

// jobSorter puts jobs in topological order, by a depth-first search against the edges.
// It numbers the edges in one series: the workload's dependencies, and then the placement's waits.
type jobSorter struct {
	workload  *Workload
	waits     []Wait
	edgesInto graph.Groups // by job
	jobs      []sortedJob

	stack []int // the jobs that the search is in; each waits for the one above it
	order []int // the result
}

type sortedJob struct {
	processor int  // or None
	previous  int  // the job before it on that processor, or None
	searched  int  // how many of its predecessors the search has taken
	task      Task // source until it has its place in the order
}

func (j *sortedJob) isInOrder() bool { return j.task != source }

func sortJobs(workload *Workload, placement Placement) (*jobSorter, error) {
	if err := workload.check(); err != nil {
		return nil, err
	}

	s := &jobSorter{
		workload: workload,
		waits:    placement.Waits,
		jobs:     make([]sortedJob, len(workload.Jobs)),
		order:    make([]int, 0, len(workload.Jobs)),
	}
	if err := s.groupEdges(); err != nil {
		return nil, err
	}
	if err := s.place(placement.Processors); err != nil {
		return nil, err
	}

	for job := range s.jobs {
		if err := s.addWithAncestors(job); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *jobSorter) groupEdges() error {
	for i, wait := range s.waits {
		if !isIndex(wait.From, len(s.jobs)) || !isIndex(wait.To, len(s.jobs)) {
			return fmt.Errorf("wait %d refers to a task that does not exist", i)
		}
	}

	dependencies := s.workload.Dependencies
	s.edgesInto = graph.GroupBy(len(s.jobs), len(dependencies)+len(s.waits), func(edge int) int {
		if edge < len(dependencies) {
			return dependencies[edge].To
		}
		return s.waits[edge-len(dependencies)].To
	})
	return nil
}

func (s *jobSorter) isWait(edge int32) bool { return int(edge) >= len(s.workload.Dependencies) }

// origin returns the job that an edge waits for.
func (s *jobSorter) origin(edge int32) int {
	if s.isWait(edge) {
		return s.waits[int(edge)-len(s.workload.Dependencies)].From
	}
	return s.workload.Dependencies[edge].From
}

// place notes each job's processor, and the job before it there.
func (s *jobSorter) place(processors []Processor) error {
	for job := range s.jobs {
		s.jobs[job] = sortedJob{processor: None, previous: None}
	}

	for p, processor := range processors {
		location := processor.Location
		if location.HasParent() && (!isIndex(location.Parent, len(processors)) || location.Parent == p) {
			return fmt.Errorf("processor %q is a %s, and needs another processor as its parent", processor.Name, location.Kind)
		}

		previous := None
		for _, job := range processor.Jobs {
			if !isIndex(job, len(s.jobs)) {
				return fmt.Errorf("processor %q runs a task that does not exist", processor.Name)
			}
			if s.jobs[job].processor != None {
				return fmt.Errorf("task %q is placed twice", s.workload.Jobs[job].ID)
			}
			s.jobs[job] = sortedJob{processor: p, previous: previous}
			previous = job
		}
	}
	return nil
}

// addWithAncestors adds a job to the order, after all that it waits for. It does not recurse, since a chain may be
// millions of jobs long.
func (s *jobSorter) addWithAncestors(root int) error {
	if s.jobs[root].isInOrder() {
		return nil
	}

	s.stack = append(s.stack[:0], root)
	for len(s.stack) > 0 {
		top := s.stack[len(s.stack)-1]
		predecessor, isLeft := s.takePredecessor(top)

		switch {
		case !isLeft:
			s.order = append(s.order, top)
			s.jobs[top].task = Task(len(s.order))
			s.stack = s.stack[:len(s.stack)-1]
		case predecessor == None || s.jobs[predecessor].isInOrder():
			// There is nothing to wait for.
		case s.jobs[predecessor].searched > 0: // so it is on the stack
			return s.cycleThrough(predecessor)
		default:
			s.stack = append(s.stack, predecessor)
		}
	}
	return nil
}

// takePredecessor returns the next job that one waits for. The job before it on its processor, or None, comes last,
// so that a cycle of dependencies alone is found first.
func (s *jobSorter) takePredecessor(job int) (predecessor int, isLeft bool) {
	state := &s.jobs[job]
	edges := s.edgesInto.Of(job)
	if state.searched > len(edges) {
		return None, false
	}

	predecessor = state.previous
	if state.searched < len(edges) {
		predecessor = s.origin(edges[state.searched])
	}
	state.searched++
	return predecessor, true
}

// cycleThrough describes the cycle that the stack holds from a job upwards.
func (s *jobSorter) cycleThrough(first int) error {
	cycle := s.stack[slices.Index(s.stack, first):]
	slices.Reverse(cycle[1:]) // the search ran against the edges

	err := &CycleError{}
	for _, job := range cycle {
		err.Tasks = append(err.Tasks, s.workload.Jobs[job].ID)

		edges := s.edgesInto.Of(job)
		lastTaken := s.jobs[job].searched - 1
		if lastTaken == len(edges) || s.isWait(edges[lastTaken]) {
			err.ThroughOrder = true
		}
	}
	return err
}
