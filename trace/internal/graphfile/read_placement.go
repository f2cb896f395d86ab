package graphfile

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

func (r *reader) place() error {
	index := map[name]int{}
	processor := func(n name) *taskgraph.Processor {
		if _, known := index[n]; !known {
			index[n] = len(r.placement.Processors)
			r.placement.Processors = append(r.placement.Processors, taskgraph.Processor{Name: string(n)})
		}
		return &r.placement.Processors[index[n]]
	}
	for _, n := range r.Processors {
		processor(n)
	}
	for job, t := range r.tasks {
		if t.item.Processor == "" {
			continue
		}
		p := processor(t.item.Processor)
		if len(p.Jobs) > 0 && (t.item.Start == nil) != (r.tasks[p.Jobs[0]].item.Start == nil) {
			return r.errorAt(t.offset, `only one of the tasks %q and %q has a "start", so their order on processor %q is unclear`,
				r.tasks[p.Jobs[0]].item.ID, t.item.ID, p.Name)
		}
		if p.Jobs = append(p.Jobs, job); t.item.Start != nil {
			p.Starts = append(p.Starts, *t.item.Start)
		}
	}
	for _, p := range r.placement.Processors {
		if p.Starts != nil {
			slices.SortStableFunc(p.Jobs, func(a, b int) int { return cmp.Compare(*r.tasks[a].item.Start, *r.tasks[b].item.Start) })
			slices.Sort(p.Starts)
		}
	}
	return nil
}

func (r *reader) readPlatform() error {
	p, processors := r.Platform, r.placement.Processors
	if p == nil {
		return nil
	}
	if len(p.Speeds) != len(processors) || len(p.Bandwidths) != len(processors) || slices.Min(slices.Concat(p.Speeds, p.Bandwidths, []float64{p.Latency})) < 0 {
		return r.errorAt(r.keyOffsets["platform"], `the "platform" needs a speed and a bandwidth for each of the %d processors, and none negative`, len(processors))
	}
	r.placement.Latency = p.Latency
	for i := range processors {
		processors[i].Speed, processors[i].Bandwidth = p.Speeds[i], p.Bandwidths[i]
	}
	return nil
}

func (r *reader) readFarms() (farms [][]int, _ error) {
	isUsed := map[int]bool{}
	for _, farm := range r.farms {
		var jobs []int
		for _, id := range farm.item {
			job, isKnown := r.jobIndex[string(id)]
			if !isKnown || isUsed[job] || r.tasks[job].item.Processor == "" || r.Engine != nil {
				return nil, r.errorAt(farm.offset, "a farm lists tasks that have a processor, each once and with no engine, and %q is not one", id)
			}
			jobs, isUsed[job] = append(jobs, job), true
		}
		if jobs != nil {
			farms = append(farms, jobs)
		}
	}
	return farms, nil
}
