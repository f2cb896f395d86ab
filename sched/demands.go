package sched

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

// KnowsResources reports whether an algorithm respects a workload's Resources, launch delays and hosts on a platform.
// If it does not, Run refuses a workload that has any. That is so in layers, under load, and where a master sends the files.
func KnowsResources(w *taskgraph.Workload, platform Platform, algorithm string) bool {
	return !platform.hasLoad() && !SendsFiles(w, algorithm) && !slices.Contains(Algorithms(Layered), algorithm)
}

// goesBeyondProcessors reports whether any job holds a resource, has a launch delay, or is bound to a host.
func goesBeyondProcessors(w *taskgraph.Workload) bool {
	for i := range w.Jobs {
		if len(w.Jobs[i].Holds) > 0 || w.Jobs[i].LaunchDelay > 0 || w.Jobs[i].Host.Count > 0 {
			return true
		}
	}
	return false
}

// checkDemands reports a job that no schedule can satisfy.
func checkDemands(w *taskgraph.Workload, processors int) error {
	for i := range w.Jobs {
		job := &w.Jobs[i]
		if !areAmounts(job.LaunchDelay) {
			return fmt.Errorf("the launch delay of task %q must be 0 or more", job.ID)
		}
		host := job.Host
		if host != (taskgraph.Host{}) && (host.First < 0 || host.Count < 1 || host.Count > processors-host.First) {
			return fmt.Errorf("the host of task %q has processors that the platform lacks", job.ID)
		}
		for j, hold := range job.Holds {
			isRepeated := slices.ContainsFunc(job.Holds[:j], func(other taskgraph.Hold) bool { return other.Resource == hold.Resource })
			if hold.Resource < 0 || hold.Resource >= len(w.Resources) || isRepeated {
				return fmt.Errorf("task %q names resource %d twice, or there is none such", job.ID, hold.Resource)
			}
			if resource := w.Resources[hold.Resource]; hold.Amount < 0 || hold.Amount > resource.Size {
				return fmt.Errorf("task %q holds %d units of %q, which has %d", job.ID, hold.Amount, resource.Name, resource.Size)
			}
		}
	}
	return nil
}

// demandsOf returns nil if one processor and its inputs are all that any task needs.
func demandsOf(w *taskgraph.Workload, jobOf []int, p *core.Problem) *core.Demands {
	hasWideTask := slices.ContainsFunc(p.Shapes, func(shape core.Shape) bool { return shape.MinCount > 1 })
	if !hasWideTask && !goesBeyondProcessors(w) {
		return nil
	}

	demands := &core.Demands{
		Width:       make([]int, len(jobOf)),
		Host:        make([]core.Host, len(jobOf)),
		Holds:       make([][]core.Hold, len(jobOf)),
		LaunchDelay: make([]float64, len(jobOf)),
	}
	for _, resource := range w.Resources {
		demands.Stocks = append(demands.Stocks, resource.Size)
	}
	for task, job := range jobOf {
		demands.Width[task] = p.Shapes[task].MinCount
		host := w.Jobs[job].Host
		demands.Host[task] = core.Host{First: host.First, End: host.First + cmp.Or(host.Count, p.Processors())}
		demands.LaunchDelay[task] = w.Jobs[job].LaunchDelay
		for _, hold := range w.Jobs[job].Holds {
			if hold.Amount > 0 {
				demands.Holds[task] = append(demands.Holds[task], core.Hold(hold))
			}
		}
	}
	return demands
}
