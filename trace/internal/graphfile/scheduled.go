package graphfile

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file has the key "scheduled", and each task's "host". A schedule keeps its order, so its resources make no queues.
// They stay with the workload, for the next scheduler.

// coreRange is a taskgraph.Host.
type coreRange struct {
	First int `json:"first"`
	Count int `json:"count"`
}

// readScheduled takes back the queues that readResources has made.
func (r *reader) readScheduled() error {
	if !r.Scheduled {
		return nil
	}
	_, passesUnitsOn := r.result.Queues.PoolPassedOn()
	if r.Engine != nil || passesUnitsOn {
		return r.errorAtKey("scheduled", `"scheduled" does not go with "engine", "takes" or "gives"`)
	}

	*r.workload = *queueing.WithResources(r.workload, r.result.Queues)
	r.result.Queues = nil
	for job, t := range r.tasks {
		r.workload.Jobs[job].Host = taskgraph.Host(t.item.Host)
	}
	return nil
}

func (h *header) addScheduled(workload *taskgraph.Workload) {
	hasHosts := slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Host.Count > 0 })
	if len(workload.Resources) == 0 && !hasHosts {
		return
	}
	h.Scheduled = true
	h.Resources = map[string]int{}
	for _, resource := range workload.Resources {
		h.Resources[resource.Name] = resource.Size
	}
}

func (t *task) addScheduled(workload *taskgraph.Workload, job *taskgraph.Job) {
	t.Host = coreRange(job.Host)
	if len(job.Holds) == 0 {
		return
	}
	t.Holds = map[string]int{}
	for _, hold := range job.Holds {
		t.Holds[workload.Resources[hold.Resource].Name] = hold.Amount
	}
}
