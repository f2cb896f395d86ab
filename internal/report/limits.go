package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

// limits says what a workflow's tasks share besides cores, and how each limit is known.
func (w wording) limits() string {
	var declared, inferred, sentences []string
	for _, pool := range w.traits.Resources {
		if pool.Limit == queueing.Inferred {
			inferred = append(inferred, describePool(pool))
		} else {
			declared = append(declared, describePool(pool))
		}
	}

	if declared != nil {
		sentences = append(sentences, fmt.Sprintf("Tasks share %s.", joinWith("and", declared)))
	}
	if inferred != nil {
		sentences = append(sentences, fmt.Sprintf("A limit of %s is inferred from what ran together; the real one may be higher.",
			joinWith("and", inferred)))
	}
	if names := w.traits.Unlimited; names != nil {
		sentences = append(sentences, fmt.Sprintf("The record shows no limit on %s, so none is assumed.",
			joinWith("or", mapped(names, printable.Short))))
	}
	return joinSentences(sentences...)
}

// resourceNames lists what has a limit besides cores.
func (w wording) resourceNames() []string {
	var names []string
	for _, pool := range w.traits.Resources {
		if name := printable.Short(pool.Name); !slices.Contains(names, name) { // each host has its own memory
			names = append(names, name)
		}
	}
	return names
}

func describePool(pool queueing.Pool) string {
	if pool.Name == rundata.Memory {
		return units.Memory(float64(pool.Size)) + " of memory"
	}
	if pool.Name == rundata.JobSlots {
		return units.Count(pool.Size, "job slot")
	}
	return fmt.Sprintf("%s of %s", units.Count(pool.Size, "unit"), printable.Short(pool.Name))
}

// resourceJSON is something that tasks ask for besides cores. Limit is null where its Evidence is unknown.
type resourceJSON struct {
	Name     string         `json:"name"`
	Limit    *int           `json:"limit"`
	Evidence trace.Evidence `json:"evidence"`
}

func (w wording) resourcesJSON() []resourceJSON {
	var resources []resourceJSON
	for _, pool := range w.traits.Resources {
		evidence := trace.Recorded
		if pool.Limit == queueing.Inferred {
			evidence = trace.Inferred
		}
		resources = append(resources, resourceJSON{Name: pool.Name, Limit: new(pool.Size), Evidence: evidence})
	}
	for _, name := range w.traits.Unlimited {
		resources = append(resources, resourceJSON{Name: name, Evidence: trace.Unknown})
	}
	return resources
}
