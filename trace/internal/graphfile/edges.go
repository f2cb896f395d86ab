package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file has the keys that refer to tasks by their ids: "edges", "waits" and "farms".

func (r *reader) readEdges() error {
	r.workload.Dependencies = slices.Grow(r.workload.Dependencies, len(r.edges))
	for _, listed := range r.edges {
		dependency, err := r.dependencyOf(listed)
		if err != nil {
			return err
		}
		r.workload.Dependencies = append(r.workload.Dependencies, dependency)
	}
	return nil
}

func (r *reader) readWaits() error {
	for _, listed := range r.waits {
		dependency, err := r.dependencyOf(listed)
		if err != nil {
			return err
		}
		r.placement.Waits = append(r.placement.Waits, taskgraph.Wait{From: dependency.From, To: dependency.To})
	}
	return nil
}

func (r *reader) dependencyOf(listed *located[edge]) (taskgraph.Dependency, error) {
	e := listed.item
	from, fromErr := r.edgeEnd(e.From)
	to, toErr := r.edgeEnd(e.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return taskgraph.Dependency{}, r.errorAt(listed.offset, "%w", err)
	}
	if e.Delay < 0 || e.Bytes < 0 {
		return taskgraph.Dependency{}, r.errorAt(listed.offset, "the edge from %q to %q has a negative delay or size", e.From, e.To)
	}
	return taskgraph.Dependency{From: from, To: to, Delay: e.Delay, Bytes: e.Bytes, Kind: e.Kind}, nil
}

func (r *reader) edgeEnd(id name) (int, error) {
	if id == "" {
		return 0, errors.New(`an edge needs both "from" and "to"`)
	}
	job, isKnown := r.jobIndex[string(id)]
	if !isKnown {
		return 0, fmt.Errorf("an edge names the task %q, which does not exist%s", id, suggest.Nearest(string(id), maps.Keys(r.jobIndex)))
	}
	return job, nil
}

func (r *reader) readFarms() error {
	isInFarm := map[int]bool{}
	for _, listed := range r.farms {
		var farm []int
		for _, id := range listed.item {
			job, isKnown := r.jobIndex[string(id)]
			if !isKnown || isInFarm[job] || r.tasks[job].item.Processor == "" || r.Engine != nil {
				return r.errorAt(listed.offset,
					"a farm lists tasks that have a processor, each once and with no engine, and %q is not one", id)
			}
			isInFarm[job] = true
			farm = append(farm, job)
		}

		if len(farm) > 0 {
			r.result.Farms = append(r.result.Farms, farm)
		}
	}
	return nil
}

func (w *writer) idOf(job int) name { return name(w.Workload.Jobs[job].ID) }

func (w *writer) edge(index int) edge {
	d := w.Workload.Dependencies[index]
	return edge{From: w.idOf(d.From), To: w.idOf(d.To), Delay: d.Delay, Bytes: d.Bytes, Kind: d.Kind}
}

func (w *writer) wait(index int) edge {
	wait := w.Placement.Waits[index]
	return edge{From: w.idOf(wait.From), To: w.idOf(wait.To)}
}

func (w *writer) farm(index int) []name {
	var ids []name
	for _, job := range w.Farms[index] {
		ids = append(ids, w.idOf(job))
	}
	return ids
}
