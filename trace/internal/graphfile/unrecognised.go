package graphfile

import (
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
)

// unrecognised is a rundata.Unrecognised.
type unrecognised struct {
	Processors []name `json:"processors"`
	Reason     string `json:"reason,omitempty"`
}

func (r *reader) readUnrecognised() error {
	if len(r.Unrecognised) == 0 {
		return nil
	}
	if r.Engine != nil {
		return r.errorAtKey("unrecognised", `"unrecognised" does not go with "engine"`)
	}

	processorOf := r.processorsByName()
	var groups []rundata.Unrecognised
	for _, listed := range r.Unrecognised {
		group := rundata.Unrecognised{Reason: printable.Text(listed.Reason)}
		for _, member := range listed.Processors {
			processor, isKnown := processorOf[member]
			if !isKnown {
				return r.errorAtKey("unrecognised", `"unrecognised" lists %q, which is no processor`, member)
			}
			group.Processors = append(group.Processors, processor)
		}
		groups = append(groups, group)
	}
	r.result.Unrecognised = rundata.Joined(groups)
	return nil
}

func unrecognisedOf(groups []rundata.Unrecognised, processors []taskgraph.Processor) (listed []unrecognised) {
	for _, group := range groups {
		item := unrecognised{Reason: group.Reason}
		for _, processor := range group.Processors {
			item.Processors = append(item.Processors, name(processors[processor].Name))
		}
		listed = append(listed, item)
	}
	return listed
}
