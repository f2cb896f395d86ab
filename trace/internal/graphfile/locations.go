package graphfile

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

func (r *reader) readLocations() error {
	if r.Locations == nil {
		return nil
	}
	at := r.keyOffsets["locations"]
	if len(r.Locations) != len(r.Processors) {
		return r.errorAt(at, `there are %d "locations" for %d "processors"; each needs one`, len(r.Locations), len(r.Processors))
	}
	index := r.processorIndex()
	for i, stored := range r.Locations {
		own := index[string(r.Processors[i])]
		location := graph.Location{Kind: stored.Kind}
		if location.HasParent() {
			parent, isKnown := index[string(stored.Parent)]
			if !isKnown || parent == own {
				return r.errorAt(at, `the %s %q needs another processor as its "parent"`, stored.Kind, r.Processors[i])
			}
			location.Parent = parent
		}
		r.placement.Processors[own].Location = location
	}
	return nil
}

func (r *reader) processorIndex() map[string]int {
	index := map[string]int{}
	for p, processor := range r.placement.Processors {
		index[processor.Name] = p
	}
	return index
}

// locationsOf returns nil if all processors are plain cores.
func locationsOf(processors []taskgraph.Processor) []location {
	if !slices.ContainsFunc(processors, func(p taskgraph.Processor) bool { return p.Location.Kind != graph.Core }) {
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
