package moldable

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/internal/transform"
)

// ReadModels reads a table with a column type or task, and any of model, alpha, parallelism, variance and max_cores.
// Measured times take a row each, with cores and time. The name is for messages.
func ReadModels(name string, r io.Reader) ([]transform.ModelRule, error) {
	table, err := textfile.ReadTableIf(name, r, "type or task, and model, alpha, parallelism or time", func(t *textfile.Table) bool {
		return t.Has("type", "task") && t.Has("model", "alpha", "parallelism", "time")
	})
	if err != nil {
		return nil, err
	}

	var rules []transform.ModelRule
	specs := map[string]*timemodel.Spec{}
	numbers := table.Numbers("alpha", "parallelism", "variance", "time")
	for _, row := range table.Rows {
		subject := cmp.Or(table.Cell(row, "task"), table.Cell(row, "type"))
		cells := rowReader{table: table, row: row, numbers: numbers}
		spec, err := cells.spec()
		switch {
		case subject == "":
			err = errors.New("the row names neither a type nor a task")
		case err != nil:
		case specs[subject] != nil:
			err = addTimes(specs[subject], spec)
		default:
			specs[subject] = &spec
			rules = append(rules, transform.ModelRule{Name: subject, Origin: fmt.Sprintf("%s:%d", name, row.Line)})
		}
		if err != nil {
			return nil, table.Errorf(row, "%w", err)
		}
	}

	for i, rule := range rules {
		rules[i].Scaling, err = specs[rule.Name].Scaling()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", rule.Origin, err)
		}
	}
	return rules, nil
}

// rowReader parses the cells of a row, and keeps the first fault.
type rowReader struct {
	table   *textfile.Table
	row     textfile.Row
	numbers textfile.Numbers
	fault   error
}

func (r *rowReader) spec() (timemodel.Spec, error) {
	zero := new(0.0)
	spec := timemodel.Spec{
		Model:       strings.ToLower(r.table.Cell(r.row, "model")),
		Alpha:       r.number("alpha", units.ParseShare),
		Parallelism: r.number("parallelism", r.numbers.Parse),
		Variance:    *cmp.Or(r.number("variance", r.numbers.Parse), zero),
		MaxCores:    int(*cmp.Or(r.number("max_cores", r.parseCount), zero)),
	}

	cores := r.number("cores", r.parseCount)
	time := r.number("time", r.parseSeconds)
	if (cores == nil) != (time == nil) {
		return spec, errors.New("cores and time go together")
	}
	if cores != nil {
		spec.Times = timemodel.Times{int(*cores): *time}
	}
	return spec, r.fault
}

// number returns nil for an empty cell.
func (r *rowReader) number(column string, parse func(string) (float64, error)) *float64 {
	text := r.table.Cell(r.row, column)
	if text == "" {
		return nil
	}
	value, err := parse(text)
	if err != nil && r.fault == nil {
		r.fault = fmt.Errorf("%s: %w", column, err)
	}
	return &value
}

func (r *rowReader) parseCount(text string) (float64, error) {
	value, err := r.numbers.Parse(text)
	if err == nil && (value < 1 || value > math.MaxInt32 || value != math.Trunc(value)) {
		err = fmt.Errorf("%q is not a whole number from 1", text)
	}
	return value, err
}

func (r *rowReader) parseSeconds(text string) (float64, error) { return r.numbers.Span(text, 1) }

// addTimes joins a further row of measured times to the earlier ones of the same name.
func addTimes(earlier *timemodel.Spec, row timemodel.Spec) error {
	if earlier.Times == nil || row.Times == nil {
		return errors.New("the name comes twice, which only rows with cores and time may do")
	}
	for cores, time := range row.Times {
		if _, isRepeat := earlier.Times[cores]; isRepeat {
			return fmt.Errorf("there are two times for %s", units.Count(cores, "core"))
		}
		earlier.Times[cores] = time
	}
	earlier.MaxCores = cmp.Or(earlier.MaxCores, row.MaxCores)
	return nil
}
