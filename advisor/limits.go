package advisor

import (
	"io"

	"github.com/pathtune/pathtune/internal/costs"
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
	limits, err := costs.ReadLimits(name, r)
	return convert(limits, func(limit costs.Limit) Limit { return Limit(limit) }), err
}
