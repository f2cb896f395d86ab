package report

import (
	"cmp"
	"slices"

	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/taskgraph"
)

var (
	codeKey     = page.Key{Name: "Code"}
	mpiKey      = page.Key{Name: "MPI", Colour: page.MPI}
	overheadKey = page.Key{Name: "Overhead", Colour: page.Overhead}
	waitingKey  = page.Key{Name: "Waiting", Colour: page.Waiting}
)

// palette colours some types by name, and the rest by kind.
type palette []page.Key

func (p palette) keys(noun string, fixed ...page.Key) []page.Key {
	return slices.Concat(p, []page.Key{{Name: "Other " + noun + "s", Colour: page.OtherCode}}, fixed)
}

func (p palette) keyOf(name string, kind taskgraph.Kind) page.Key {
	key := page.Key{Name: name, Colour: [...]page.Colour{taskgraph.Code: page.OtherCode, taskgraph.MPI: page.MPI, taskgraph.Overhead: page.Overhead}[kind]}
	if i := slices.IndexFunc(p, func(named page.Key) bool { return named.Name == name }); i >= 0 {
		key.Colour = p[i].Colour
	}
	return key
}

// mainTypes colours the types of code with the most time.
func mainTypes(types *taskgraph.Types) (colours palette) {
	var code []int
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			code = append(code, k)
		}
	}
	slices.SortStableFunc(code, func(a, b int) int { return cmp.Compare(types.Total(b), types.Total(a)) })
	for i, k := range code[:min(len(code), page.NamedColours)] {
		colours = append(colours, page.Key{Name: types.Name(k), Colour: page.Colour(i)})
	}
	return colours
}
