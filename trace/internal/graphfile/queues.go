package graphfile

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file has the key "queues", which says what some of the resources are in a program.

// queue has the fields of a queueing.Pool that its name and size leave.
type queue struct {
	Resource string            `json:"resource"`
	Kind     queueing.PoolKind `json:"kind"`
	Workers  []name            `json:"workers,omitempty"`
	Serving  queueing.Serving  `json:"serving,omitempty"`
	queueing.Polling
}

// readQueues describes the pools that readResources has made.
func (r *reader) readQueues(poolOf map[poolKey]int32) error {
	processorOf := r.processorsByName()
	for _, q := range r.Queues {
		index, isKnown := poolOf[poolKey{q.Resource, queueing.None}]
		switch {
		case !isKnown:
			return r.errorAtKey("queues", `a queue names the resource %q, which is not in "resources"%s`,
				q.Resource, suggest.Nearest(q.Resource, maps.Keys(r.Resources)))
		case r.Engine != nil || r.Scheduled:
			return r.errorAtKey("queues", `"queues" does not go with "engine" or "scheduled"`)
		case q.Kind.IsCrew() != (len(q.Workers) > 0):
			return r.errorAtKey("queues", "the queue %q must have workers if it is of threads, ranks or a server, and otherwise none",
				q.Resource)
		}

		var workers []int32
		for _, worker := range q.Workers {
			processor, isProcessor := processorOf[worker]
			if !isProcessor {
				return r.errorAtKey("queues", "the queue %q has the worker %q, which is no processor", q.Resource, worker)
			}
			workers = append(workers, processor)
		}
		slices.Sort(workers)
		r.result.Queues.Pools[index].Kind = q.Kind
		r.result.Queues.Pools[index].Serving = q.Serving
		r.result.Queues.Pools[index].Polling = q.Polling
		r.result.Queues.Pools[index].Workers = slices.Compact(workers)
	}
	return nil
}

func (r *reader) processorsByName() map[name]int32 {
	processorOf := map[name]int32{}
	for index, processor := range r.placement.Processors {
		processorOf[name(processor.Name)] = int32(index)
	}
	return processorOf
}

// queuesOf leaves out the plain resources. The rules may be nil.
func queuesOf(rules *queueing.Rules, processors []taskgraph.Processor) (queues []queue) {
	if rules == nil {
		return nil
	}
	for _, pool := range rules.Pools {
		if pool.Kind == queueing.Resource {
			continue
		}
		q := queue{Resource: pool.Name, Kind: pool.Kind, Serving: pool.Serving, Polling: pool.Polling}
		for _, worker := range pool.Workers {
			q.Workers = append(q.Workers, name(processors[worker].Name))
		}
		queues = append(queues, q)
	}
	return queues
}
