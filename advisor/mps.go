package advisor

import (
	"errors"
	"io"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// WriteMPS writes the whole graph as one linear program for any solver. Its optimum is the Predicted of Advise,
// or with a Goal the Effort. Of the options, Top, Malus and PathMethod have no such form.
func WriteMPS(w io.Writer, run *trace.Run, options Options) ([]trace.Warning, error) {
	options = options.withDefaultLimit(run)
	s, err := newSearch(run, options, replay.InFixedOrder)
	if err != nil {
		return nil, err
	}
	objective := options.objective(s.Makespan())
	if objective.CountsTypes() || options.Method != ExactMethod {
		return nil, errors.New("a top, a malus and the path method cannot be written as this linear program")
	}

	if err := s.WriteMPS(w, objective); err != nil {
		return nil, err
	}
	return s.warnings, nil
}
