package advisor

import (
	"cmp"
	"fmt"
	"io"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
)

// Limit says how far some types can be improved.
type Limit struct {
	// Type is a name, or a glob in which * is any text and ? any character. A function's limit holds for its segments
	// and its time in tasks too. A name beats a glob, a longer glob a shorter one, and else the later Limit wins.
	Type string
	// MaxImprovement is nil to leave the limit as it would be without this one.
	MaxImprovement *float64
	// Effort is the cost of taking off one percent, or 0 for the default.
	Effort float64
	// Origin, such as "limits.csv:3", heads the messages about it.
	Origin string
}

// ReadLimits reads a table with the columns type, max_improvement and, optionally, effort. The name is for messages.
func ReadLimits(name string, r io.Reader) ([]Limit, error) {
	table, err := textfile.ReadTable(name, r, "type", "max_improvement")
	if err != nil {
		return nil, err
	}
	var limits []Limit
	earlier, numbers := map[string]int{}, table.Numbers("max_improvement", "effort")
	for _, row := range table.Rows {
		limit := Limit{Type: table.Cell(row, "type"), Origin: fmt.Sprintf("%s:%d", name, row.Line)}
		if err := limit.parse(table.Cell(row, "max_improvement"), table.Cell(row, "effort"), numbers); err != nil {
			return nil, fmt.Errorf("%s: %w", limit.Origin, err)
		}
		if i, repeated := earlier[limit.Type]; repeated && !limit.agreesWith(limits[i]) {
			return nil, fmt.Errorf("%s: %q has other values at %s", limit.Origin, limit.Type, limits[i].Origin)
		}
		earlier[limit.Type], limits = len(limits), append(limits, limit)
	}
	return limits, nil
}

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
		var err error
		if l.Effort, err = numbers.Parse(effort); err != nil {
			return fmt.Errorf("the effort %w", err)
		} else if l.Effort <= 0 {
			return fmt.Errorf("the effort %q is not a number above 0", effort)
		}
	}
	return nil
}

func (l Limit) agreesWith(other Limit) bool {
	unset := new(-1.0)
	return l.Effort == other.Effort && *cmp.Or(l.MaxImprovement, unset) == *cmp.Or(other.MaxImprovement, unset)
}
