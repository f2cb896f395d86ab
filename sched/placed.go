package sched

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Placed returns the workload with the times that it has in this schedule, and the placement.
// The two compile to a graph that starts each task as early as that order allows.
// What a task still has to wait of its launch delay there becomes fixed time before its work.
func (s *Schedule) Placed(w *taskgraph.Workload, platform Platform) (*taskgraph.Workload, taskgraph.Placement, error) {
	order, err := s.order(w)
	if err != nil {
		return nil, taskgraph.Placement{}, err
	}

	placement := s.placement(platform.unloaded(steadyShare), order)
	placement.Waits = append(placement.Waits, s.waitsForResources(w, order)...)
	timed := s.timed(w, platform, placement)
	s.addLaunchDelays(timed, placement, order)
	if platform.hasLoad() {
		addLoad(timed, s.replay(w, platform, order), platform)
	}
	if s.Transfers != nil {
		s.addTransfers(timed, &placement)
	}
	return timed, placement, nil
}

// order has the jobs by their start, and no job before one that it depends on.
func (s *Schedule) order(w *taskgraph.Workload) ([]int, error) {
	order, err := w.Order()
	slices.SortStableFunc(order, s.compareByTime)
	return order, err
}

// compareByTime orders jobs by their start. Of two that start together, one that takes no time comes first.
func (s *Schedule) compareByTime(a, b int) int {
	return cmp.Or(cmp.Compare(s.Slots[a].Start, s.Slots[b].Start), cmp.Compare(s.Slots[a].Finish, s.Slots[b].Finish))
}

// placement lists each job on its first processor.
func (s *Schedule) placement(platform Platform, order []int) taskgraph.Placement {
	placement := platform.Empty()
	for _, job := range order {
		slot := s.Slots[job]
		first := &placement.Processors[slot.Processors[0]]
		first.Jobs = append(first.Jobs, job)
		first.Starts = append(first.Starts, slot.Start)
	}
	placement.Waits = append(s.waitsForProcessors(len(platform.Processors), order), s.waitsForLayers()...)
	return placement
}

// waitsForProcessors keeps the order on each processor where its list does not, because one of two jobs is listed elsewhere.
func (s *Schedule) waitsForProcessors(processors int, order []int) (waits []taskgraph.Wait) {
	lastOn := slices.Repeat([]int{taskgraph.None}, processors)
	for _, job := range order {
		own := s.Slots[job].Processors
		justAdded := taskgraph.None
		for _, processor := range own {
			before := lastOn[processor]
			lastOn[processor] = job
			if before == taskgraph.None || before == justAdded {
				continue
			}
			if processor != own[0] || processor != s.Slots[before].Processors[0] {
				waits = append(waits, taskgraph.Wait{From: before, To: job})
				justAdded = before
			}
		}
	}
	return waits
}

// waitsForLayers has each layer wait for the job that ends the one before.
func (s *Schedule) waitsForLayers() (waits []taskgraph.Wait) {
	byFinish := func(a, b int) int { return cmp.Compare(s.Slots[a].Finish, s.Slots[b].Finish) }
	for i := 1; i < len(s.Layers); i++ {
		last := slices.MaxFunc(s.Layers[i-1].Jobs, byFinish)
		for _, job := range s.Layers[i].Jobs {
			waits = append(waits, taskgraph.Wait{From: last, To: job})
		}
	}
	return waits
}

// timed is Timed with what only the schedule and the platform know: each job's cores, and the nodes.
func (s *Schedule) timed(w *taskgraph.Workload, platform Platform, placement taskgraph.Placement) *taskgraph.Workload {
	molded := w.WithJobs(make([]taskgraph.Job, len(w.Jobs)))
	for job, slot := range s.Slots {
		molded.Jobs[job] = w.OnCores(job, len(slot.Processors))
	}
	timed := Timed(molded, placement)

	// Only a layered schedule counts on the edges within a node being free.
	nodeOf := platform.nodeOf()
	if s.Layers == nil || nodeOf == nil {
		return timed
	}
	nodeOfJob := func(job int) int { return nodeOf[s.Slots[job].Processors[0]] }
	for i, d := range timed.Dependencies {
		if nodeOfJob(d.From) == nodeOfJob(d.To) {
			timed.Dependencies[i].Delay = 0
		}
	}
	return timed
}

// addedSite returns the site for overhead that Placed adds. Untimed finds that again by its role, so it must not be merged
// with a function of the user's that happens to have the same name.
func addedSite(calls *taskgraph.CallTree, name string, role graph.Role) int {
	for {
		site := calls.SiteOf(taskgraph.Function{Name: name, Kind: taskgraph.Overhead, Role: role})
		if calls.FunctionAt(site).Role == role {
			return site
		}
		name = "(" + name + ")"
	}
}

// Empty returns a placement on the platform that has no jobs yet.
func (p Platform) Empty() taskgraph.Placement {
	placement := taskgraph.Placement{Latency: p.Latency}
	for _, processor := range p.Processors {
		empty := taskgraph.Processor{Name: processor.Name, Speed: processor.Speed, Bandwidth: processor.Bandwidth}
		placement.Processors = append(placement.Processors, empty)
	}
	return placement
}

// PlatformOf returns the platform that a placement is on. A master that sends the files is no part of that.
func PlatformOf(placement taskgraph.Placement) Platform {
	platform := Platform{Latency: placement.Latency}
	workers, _ := splitOffMaster(placement)
	for _, worker := range workers {
		platform.Processors = append(platform.Processors, Processor{Name: worker.Name, Speed: worker.Speed, Bandwidth: worker.Bandwidth})
	}
	return platform
}
