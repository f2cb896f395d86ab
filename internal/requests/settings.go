package requests

import (
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/rundata"
)

// The resources that every engine knows. Any other goes by its name in the run.
const (
	Cores = "cores"
	// Memory is counted in mebibytes.
	Memory = rundata.Memory
)

// ErrNoEngine is for a run whose tasks are bound to processors.
var ErrNoEngine = errors.New("only the tasks of a workflow ask an engine for cores and memory, and this run has none")

// Amount is so many units of a resource.
type Amount struct {
	Resource string
	Units    int
}

// Request is what each task of a step asks for.
type Request struct {
	Step string
	Amount
}

// Settings is what an engine is told. All that they do not name stays as it was in the run.
type Settings struct {
	Requests []Request
	// Host has the limits. Where the run has several hosts, each gets them.
	Host []Amount
	// First names the steps whose tasks, and all that those depend on, go before any other that waits.
	First []string
}

// IsEmpty reports whether the settings change nothing.
func (s Settings) IsEmpty() bool { return len(s.Requests)+len(s.Host)+len(s.First) == 0 }

func (s Settings) hasRequest(step, resource string) bool {
	return slices.ContainsFunc(s.Requests, func(r Request) bool { return r.Step == step && r.Resource == resource })
}

// with returns the settings with more requests, which must be new.
func (s Settings) with(requests ...Request) Settings {
	s.Requests = slices.Concat(s.Requests, requests)
	return s
}

// amounts returns those of the host and of the requests.
func (s Settings) amounts() []Amount {
	amounts := slices.Clone(s.Host)
	for _, request := range s.Requests {
		amounts = append(amounts, request.Amount)
	}
	return amounts
}
