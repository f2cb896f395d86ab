package report

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/taskgraph"
)

var (
	codeKey     = document.Key{Name: "Code"}
	overheadKey = document.Key{Name: "Overhead", Colour: document.Overhead}
	waitingKey  = document.Key{Name: "Waiting", Colour: document.Waiting}
)

func (w wording) communicationKey() document.Key {
	return document.Key{Name: w.traits.Communication, Colour: document.MPI}
}

var colourOfKind = map[taskgraph.Kind]document.Colour{
	taskgraph.Code:     document.OtherCode,
	taskgraph.MPI:      document.MPI,
	taskgraph.Overhead: document.Overhead,
}

// palette has the types with a colour of their own. All others have the colour of their kind.
// It goes by name, since the runs of one timeline may number their types differently.
type palette []document.Key

// newPalette gives a colour to as many of the items as there are colours, from the first.
func newPalette[T any](items []T, nameOf func(T) string) palette {
	var colours palette
	for i, item := range items[:min(len(items), document.NamedColours)] {
		colours = append(colours, document.Key{Name: nameOf(item), Colour: document.Colour(i)})
	}
	return colours
}

// legend has the named types, then the rest of the code, and then the given keys.
func (p palette) legend(noun string, others ...document.Key) []document.Key {
	rest := document.Key{Name: "Other " + units.Plural(noun), Colour: document.OtherCode}
	return slices.Concat(p, []document.Key{rest}, others)
}

func (p palette) keyOf(name string, kind taskgraph.Kind) document.Key {
	if i := slices.IndexFunc(p, func(named document.Key) bool { return named.Name == name }); i >= 0 {
		return p[i]
	}
	return document.Key{Name: name, Colour: colourOfKind[kind]}
}
