package advisor

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/timemodel"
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
	if run.Pinned {
		return nil, ErrPinned
	}
	var rules ruleSet
	for i, r := range append(slices.Clip(molding.Rules), ModelRule{Scaling: molding.Default}) {
		if r.Scaling != nil {
			if err := r.Scaling.Check(); err != nil {
				return nil, err
			}
		}
		if i < len(molding.Rules) {
			rules.add(Limit{Type: r.Name, Origin: cmp.Or(r.Origin, "models")}, float64(i), true)
		}
	}
	workload, _ := run.Workload()
	scalings, assumed := make([]*taskgraph.Scaling, len(workload.Jobs)), 0
	for i, job := range workload.Jobs {
		kind := workload.TypeOf(i)
		if kind == "" || job.Durations != nil {
			continue
		}
		if scalings[i] = molding.choose(job.Scaling, rules.match(job.ID, kind)); scalings[i] != nil && scalings[i] == molding.Default {
			assumed++
		}
	}
	warnings, err := rules.unused(run.Graph.Types(taskgraph.ByFunction), true)
	if err != nil {
		return nil, err
	}
	if assumed > 0 {
		warnings = append(warnings, trace.Warning{Code: "assumed_scaling", Count: assumed, Message: fmt.Sprintf(
			"nothing shows how %s would scale, so what cores gain is a guess, with %s; 'pathtune fit' measures it", units.Count(assumed, "task"), describe(molding.Default))})
	}
	molded := replay.WithScalings(run, withinMachines(run, scalings))
	molded.Warnings = slices.Concat(run.Warnings, warnings)
	return molded, nil
}

// choose returns Default itself only for a task of which nothing is known.
func (m Molding) choose(own *taskgraph.Scaling, r *rule) *taskgraph.Scaling {
	if r != nil {
		own = m.Rules[int(r.value)].Scaling
	}
	switch {
	case own != nil && own.Model != "" || r != nil && own == nil:
		return own
	case m.Rigid && r == nil:
		return nil
	case m.Default == nil || r != nil && !m.Default.Model.TakesAlpha():
		return own
	case own == nil || !m.Default.Model.TakesAlpha():
		return m.Default
	}
	return &taskgraph.Scaling{Model: m.Default.Model, Alpha: own.Alpha, MaxCores: cmp.Or(own.MaxCores, m.Default.MaxCores)}
}

func describe(s *taskgraph.Scaling) string {
	if s.Model.TakesAlpha() {
		return fmt.Sprintf("an alpha of %s", units.Percent(s.Alpha))
	}
	return fmt.Sprintf("the model %s", s.Model)
}

// withinMachines keeps a workflow's tasks to the cores of its largest machine, unless their models have a limit of their own.
func withinMachines(run *trace.Run, scalings []*taskgraph.Scaling) []*taskgraph.Scaling {
	hosts := replay.TraitsOf(run).Hosts
	if len(hosts) < 2 {
		return scalings
	}
	largest := 0
	for _, host := range hosts {
		largest = max(largest, host.Cores)
	}
	for i, scaling := range scalings {
		if scaling != nil && scaling.MaxCores == 0 {
			scalings[i] = new(*scaling)
			scalings[i].MaxCores = largest
		}
	}
	return scalings
}

// ReadModels reads a table with a column type or task, and any of model, alpha, parallelism, variance and max_cores.
// Measured times take a row each, with cores and time. The name is for messages.
func ReadModels(name string, r io.Reader) ([]ModelRule, error) {
	table, err := textfile.ReadTableIf(name, r, "type or task, and model, alpha, parallelism or time", func(t *textfile.Table) bool {
		return t.Has("type", "task") && t.Has("model", "alpha", "parallelism", "time")
	})
	if err != nil {
		return nil, err
	}
	var rules []ModelRule
	specs, numbers := map[string]*timemodel.Spec{}, table.Numbers("alpha", "parallelism", "variance", "time")
	for _, row := range table.Rows {
		rule := ModelRule{Name: cmp.Or(table.Cell(row, "task"), table.Cell(row, "type")), Origin: fmt.Sprintf("%s:%d", name, row.Line)}
		spec, err := readSpec(table, row, numbers)
		if earlier := specs[rule.Name]; err == nil && earlier != nil {
			err = addTimes(earlier, spec)
		} else if err == nil {
			specs[rule.Name], rules = &spec, append(rules, rule)
		}
		if rule.Name == "" {
			err = errors.New("the row names neither a type nor a task")
		}
		if err != nil {
			return nil, table.Errorf(row, "%w", err)
		}
	}
	for i := range rules {
		if rules[i].Scaling, err = specs[rules[i].Name].Scaling(); err != nil {
			return nil, fmt.Errorf("%s: %w", rules[i].Origin, err)
		}
	}
	return rules, nil
}

func readSpec(table *textfile.Table, row textfile.Row, numbers textfile.Numbers) (spec timemodel.Spec, fault error) {
	read := func(column string, parse func(string) (float64, error)) *float64 {
		if table.Cell(row, column) == "" {
			return nil
		}
		value, err := parse(table.Cell(row, column))
		if err != nil {
			fault = cmp.Or(fault, fmt.Errorf("%s: %w", column, err))
		}
		return &value
	}
	count := func(text string) (float64, error) {
		value, err := numbers.Parse(text)
		if err == nil && (value < 1 || value > math.MaxInt32 || value != math.Trunc(value)) {
			err = fmt.Errorf("%q is not a whole number from 1", text)
		}
		return value, err
	}
	zero := new(0.0)
	spec = timemodel.Spec{
		Model: strings.ToLower(table.Cell(row, "model")), Alpha: read("alpha", units.ParseShare), Parallelism: read("parallelism", numbers.Parse),
		Variance: *cmp.Or(read("variance", numbers.Parse), zero), MaxCores: int(*cmp.Or(read("max_cores", count), zero)),
	}
	cores, time := read("cores", count), read("time", func(text string) (float64, error) { return numbers.Span(text, 1) })
	if (cores == nil) != (time == nil) {
		return spec, errors.New("cores and time go together")
	} else if cores != nil {
		spec.Times = timemodel.Times{int(*cores): *time}
	}
	return spec, fault
}

func addTimes(table *timemodel.Spec, row timemodel.Spec) error {
	if table.Times == nil || row.Times == nil {
		return errors.New("the name comes twice, which only rows with cores and time may do")
	}
	for cores, time := range row.Times {
		if _, isRepeated := table.Times[cores]; isRepeated {
			return fmt.Errorf("there are two times for %s", units.Count(cores, "core"))
		}
		table.Times[cores] = time
	}
	table.MaxCores = cmp.Or(table.MaxCores, row.MaxCores)
	return nil
}
