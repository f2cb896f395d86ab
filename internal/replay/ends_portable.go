package replay

import (
	"encoding/json"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// portableEnds is the Ends in the form that a page plays. Its Model has a further slider for each stretch.
type portableEnds struct {
	Model json.RawMessage `json:"model"`
	// Ends has the paths of each stretch, for each end. A path is its length and then each slider's time on it, as shares of the stretch.
	Ends [][][][]float64 `json:"ends"`
}

// Portable is the function of that name for both ends.
func (e *Ends) Portable(sliders []int, mostBytes int) json.RawMessage {
	withStretches := slices.Clone(sliders)
	for i := range e.stretches {
		withStretches = append(withStretches, e.types.Len()+i)
	}
	out := portableEnds{Model: Portable(e.byStretch, withStretches, mostBytes)}
	if out.Model == nil {
		return nil
	}

	for _, end := range [][][]taskgraph.Path{e.kept, e.free} {
		rows := make([][][]float64, len(end))
		for i, paths := range end {
			for _, path := range paths {
				rows[i] = append(rows[i], rowOf(path, sliders, e.stretches[i].Length()))
			}
		}
		out.Ends = append(out.Ends, rows)
	}
	encoded, err := json.Marshal(out)
	if err != nil || len(encoded) > mostBytes {
		return nil
	}
	return encoded
}

func rowOf(path taskgraph.Path, sliders []int, whole float64) []float64 {
	row := make([]float64, 1+len(sliders))
	row[0] = path.Length(nil) / whole
	for _, part := range path.Times {
		if slider := slices.Index(sliders, part.Type); slider >= 0 {
			row[1+slider] = part.Time / whole
		}
	}
	return row
}
