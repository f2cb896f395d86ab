package advisor

import (
	"io"

	"github.com/pathtune/pathtune/internal/moldable"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ModelRule gives some tasks a time model.
type ModelRule struct {
	// Name is a task's id, a type, or a glob. An id beats a type, and otherwise they rank as a Limit's do.
	Name string
	// Scaling is nil for tasks that keep their cores.
	Scaling *taskgraph.Scaling
	// Origin, such as "models.csv:3", heads the messages about it.
	Origin string
}

// Molding says which tasks are moldable, and how. Rules beat the input's own models, which beat the default.
type Molding struct {
	Rules []ModelRule
	// Default is for the tasks that have no model. One that has only an Alpha keeps that, if the default takes one.
	Default *taskgraph.Scaling
	// Rigid takes the place of Default, and has those tasks keep their cores.
	Rigid bool
}

// Mold returns the run with time models for its tasks. Its times stay as they are until it is scheduled anew.
func Mold(run *trace.Run, molding Molding) (*trace.Run, error) {
	molded, err := transform.Mold(run, transform.Molding{
		Rules:   convert(molding.Rules, func(rule ModelRule) transform.ModelRule { return transform.ModelRule(rule) }),
		Default: molding.Default,
		Rigid:   molding.Rigid,
	})
	return molded, withNameError(err)
}

// ReadModels reads a table with a column type or task, and any of model, alpha, parallelism, variance and max_cores.
// Measured times take a row each, with cores and time. The name is for messages.
func ReadModels(name string, r io.Reader) ([]ModelRule, error) {
	rules, err := moldable.ReadModels(name, r)
	return convert(rules, func(rule transform.ModelRule) ModelRule { return ModelRule(rule) }), err
}

// Fit is Amdahl's law for one type, as measured.
type Fit struct {
	Type  string
	Alpha float64
	// Times is how many were measured, on LeastCores to MostCores.
	Times                 int
	LeastCores, MostCores int
	// Error is the typical share by which the law misses a time.
	Error float64
}

// Trial is a run to fit to. If Cores is not 0, that is how many each task had, whatever the run says.
type Trial struct {
	Run   *trace.Run
	Cores int
}

// FitAmdahl finds each type's alpha by least squares on the logarithms of its times, so that every task counts alike.
// A task is compared with itself in the other runs. Where no id comes again, all tasks of a type are taken to be of one size.
// The fits are in order of name, and the warnings tell of the types that have none.
func FitAmdahl(trials []Trial) ([]Fit, []trace.Warning, error) {
	fits, warnings, err := moldable.FitAmdahl(convert(trials, func(trial Trial) moldable.Trial { return moldable.Trial(trial) }))
	return convert(fits, func(fit moldable.Fit) Fit { return Fit(fit) }), warnings, err
}

// TypeCores is how many cores the moldable tasks of one type get.
type TypeCores struct {
	Type  string
	Tasks int
	// Now is their median before, and the other three are those of the new schedule.
	Now, Least, Median, Most int
	// ForEngine is one number for all of them that does best if a workflow's engine keeps choosing the order, or else 0.
	ForEngine int
}
