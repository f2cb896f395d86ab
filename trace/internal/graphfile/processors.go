package graphfile

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file has the keys "processors", "platform", "locations" and "traffic", and each task's "processor" and "start".

// readProcessors makes the placement. The listed processors come first, and then those that only a task names.
func (r *reader) readProcessors() error {
	for _, processorName := range r.Processors {
		r.processorNamed(processorName)
	}

	for job := range r.tasks {
		t := &r.tasks[job].item
		if t.Processor == "" {
			continue
		}

		processor := r.processorNamed(t.Processor)
		if len(processor.Jobs) > 0 && (t.Start == nil) != (processor.Starts == nil) {
			return r.errorAt(r.tasks[job].offset,
				`only one of the tasks %q and %q has a "start", so their order on processor %q is unclear`,
				r.tasks[processor.Jobs[0]].item.ID, t.ID, processor.Name)
		}
		processor.Jobs = append(processor.Jobs, job)
		if t.Start != nil {
			processor.Starts = append(processor.Starts, *t.Start)
		}
	}

	byStart := func(a, b int) int { return cmp.Compare(*r.tasks[a].item.Start, *r.tasks[b].item.Start) }
	for _, processor := range r.placement.Processors {
		if processor.Starts != nil {
			slices.SortStableFunc(processor.Jobs, byStart)
			slices.Sort(processor.Starts)
		}
	}
	return nil
}

// processorNamed adds the processor if it is new. The pointer holds until the next call.
func (r *reader) processorNamed(processorName name) *taskgraph.Processor {
	index, isKnown := r.processorIndex[processorName]
	if !isKnown {
		index = len(r.placement.Processors)
		r.processorIndex[processorName] = index
		r.placement.Processors = append(r.placement.Processors, taskgraph.Processor{Name: string(processorName)})
	}
	return &r.placement.Processors[index]
}

func (r *reader) readPlatform() error {
	p := r.Platform
	if p == nil {
		return nil
	}

	processors := r.placement.Processors
	isComplete := len(p.Speeds) == len(processors) && len(p.Bandwidths) == len(processors)
	least := slices.Min(slices.Concat(p.Speeds, p.Bandwidths, []float64{p.Latency}))
	if !isComplete || least < 0 {
		return r.errorAtKey("platform", `the "platform" needs a speed and a bandwidth for each of the %d processors, and none negative`,
			len(processors))
	}

	r.placement.Latency = p.Latency
	for i := range processors {
		processors[i].Speed = p.Speeds[i]
		processors[i].Bandwidth = p.Bandwidths[i]
	}
	return nil
}

func (r *reader) readLocations() error {
	if r.Locations == nil {
		return nil
	}
	if len(r.Locations) != len(r.Processors) {
		return r.errorAtKey("locations", `there are %d "locations" for %d "processors"; each needs one`,
			len(r.Locations), len(r.Processors))
	}

	for i, listed := range r.Locations {
		processorName := r.Processors[i]
		read := graph.Location{Kind: listed.Kind}
		if read.HasParent() {
			parent, isKnown := r.processorIndex[listed.Parent]
			if !isKnown || listed.Parent == processorName {
				return r.errorAtKey("locations", `the %s %q needs another processor as its "parent"`, listed.Kind, processorName)
			}
			read.Parent = parent
		}
		r.processorNamed(processorName).Location = read
	}
	return nil
}

func (r *reader) readTraffic() error {
	count := len(r.placement.Processors)
	for _, listed := range r.traffic {
		t := listed.item
		hasKnownEnds := min(t.From, t.To) >= 0 && max(t.From, t.To) < count
		if !hasKnownEnds || t.Messages < 0 || t.Bytes < 0 {
			return r.errorAt(listed.offset, "traffic is between two of the %d processors, counted from 0, and is not negative", count)
		}
		r.result.Traffic = append(r.result.Traffic, t)
	}
	return nil
}

func namesOf(processors []taskgraph.Processor) []name {
	var names []name
	for _, processor := range processors {
		names = append(names, name(processor.Name))
	}
	return names
}

// platformOf returns nil if nothing is known of the platform.
func platformOf(placement taskgraph.Placement) *platform {
	p := &platform{Latency: placement.Latency}
	isKnown := false
	for _, processor := range placement.Processors {
		// JSON has no infinity. With no bandwidth given, the delays stay 0 just as well.
		if math.IsInf(processor.Bandwidth, 1) {
			processor.Bandwidth = 0
		}
		p.Speeds = append(p.Speeds, processor.Speed)
		p.Bandwidths = append(p.Bandwidths, processor.Bandwidth)
		isKnown = isKnown || p.Latency+processor.Speed+processor.Bandwidth > 0
	}

	if !isKnown {
		return nil
	}
	return p
}

// locationsOf returns nil if all processors are plain cores.
func locationsOf(processors []taskgraph.Processor) []location {
	isMoreThanACore := func(p taskgraph.Processor) bool { return p.Location.Kind != graph.Core }
	if !slices.ContainsFunc(processors, isMoreThanACore) {
		return nil
	}

	locations := make([]location, len(processors))
	for i, processor := range processors {
		locations[i].Kind = processor.Location.Kind
		if processor.Location.HasParent() {
			locations[i].Parent = name(processors[processor.Location.Parent].Name)
		}
	}
	return locations
}

// slot is a task's "processor" and "start".
type slot struct {
	processor name
	start     *float64
}

// slotsOf returns a slot for each job, such that reading gives each processor's order again.
func slotsOf(placement taskgraph.Placement, jobs int) []slot {
	slots := make([]slot, jobs)
	for _, processor := range placement.Processors {
		starts := startsThatKeepOrder(processor)
		for position, job := range processor.Jobs {
			slots[job].processor = name(processor.Name)
			if starts != nil {
				slots[job].start = &starts[position]
			}
		}
	}
	return slots
}

// startsThatKeepOrder returns nil where the order of the file is enough.
func startsThatKeepOrder(processor taskgraph.Processor) []float64 {
	jobs := processor.Jobs
	if processor.Starts == nil {
		if slices.IsSorted(jobs) {
			return nil
		}
		positions := make([]float64, len(jobs))
		for position := range positions {
			positions[position] = float64(position)
		}
		return positions
	}

	// The reader sorts by start, and a tie by the file's order. A job that would then overtake starts a little later.
	starts := slices.Clone(processor.Starts)
	for i := 1; i < len(jobs); i++ {
		wouldOvertake := starts[i] < starts[i-1] || starts[i] == starts[i-1] && jobs[i] < jobs[i-1]
		if wouldOvertake {
			starts[i] = math.Nextafter(starts[i-1], math.Inf(1))
		}
	}
	return starts
}
