package costs

import (
	"cmp"
	"fmt"
	"io"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
)

// Limit is a row of the user's table. It has the fields of advisor.Limit, which says what they mean.
type Limit struct {
	Type           string
	MaxImprovement *float64
	Effort         float64
	Origin         string
}

// ReadLimits reads a table with the columns type, max_improvement and, optionally, effort. The name is for messages.
func ReadLimits(name string, r io.Reader) ([]Limit, error) {
	table, err := textfile.ReadTable(name, r, "type", "max_improvement")
	if err != nil {
		return nil, err
	}

	var limits []Limit
	numbers := table.Numbers("max_improvement", "effort")
	latest := map[string]Limit{}
	for _, row := range table.Rows {
		limit := Limit{Type: table.Cell(row, "type"), Origin: fmt.Sprintf("%s:%d", name, row.Line)}
		if err := limit.parse(table.Cell(row, "max_improvement"), table.Cell(row, "effort"), numbers); err != nil {
			return nil, fmt.Errorf("%s: %w", limit.Origin, err)
		}
		if earlier, isRepeat := latest[limit.Type]; isRepeat && !limit.agreesWith(earlier) {
			return nil, fmt.Errorf("%s: %q has other values at %s", limit.Origin, limit.Type, earlier.Origin)
		}
		latest[limit.Type] = limit
		limits = append(limits, limit)
	}
	return limits, nil
}

// parse takes two cells, of which one may be empty.
func (l *Limit) parse(share, effort string, numbers textfile.Numbers) error {
	if l.Type == "" || share == "" && effort == "" {
		return fmt.Errorf("a row needs a type and its max_improvement, and this has %q and %q", l.Type, share)
	}

	if share != "" {
		value, err := units.ParseShare(share)
		if err != nil {
			return err
		}
		l.MaxImprovement = &value
	}

	if effort != "" {
		value, err := numbers.Parse(effort)
		if err != nil {
			return fmt.Errorf("the effort %w", err)
		}
		if value <= 0 {
			return fmt.Errorf("the effort %q is not a number above 0", effort)
		}
		l.Effort = value
	}
	return nil
}

func (l Limit) agreesWith(other Limit) bool {
	unset := new(-1.0)
	return l.Effort == other.Effort && *cmp.Or(l.MaxImprovement, unset) == *cmp.Or(other.MaxImprovement, unset)
}
