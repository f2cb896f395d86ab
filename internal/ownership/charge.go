package ownership

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// Rule returns the name of a function's library, or nothing for code that keeps its own time.
type Rule func(taskgraph.Function) string

// ChargeByDefault is Charge under the rules of LibrariesOf.
func ChargeByDefault(calls taskgraph.CallTree) (_ taskgraph.CallTree, isChanged bool) {
	return Charge(calls, LibrariesOf(Uncharged(calls).Functions).Of)
}

// Charge returns a tree with the same sites, in which each library's time counts for the nearest own function above it.
// Any earlier charging is undone first. A library's function without any caller stays as it is, since nothing is known of it.
func Charge(original taskgraph.CallTree, libraryOf Rule) (_ taskgraph.CallTree, isChanged bool) {
	calls := Uncharged(original)
	functions := slices.Clone(calls.Functions)
	for i, f := range functions {
		functions[i].Build.Library = libraryOf(f)
	}

	charged := newTreeBuilder(len(calls.Sites))
	owners := make([]*taskgraph.Function, len(calls.Sites)) // the nearest own function at or above each site
	for i, site := range calls.Sites {
		running := &functions[site.Function]
		library := running.Build.Library
		if site.Caller != taskgraph.None {
			owners[i] = owners[site.Caller]
		}

		switch {
		case library == "" && canOwn(*running):
			owners[i] = running
			charged.add(site, *running, nil)
		case library == "" || site.Caller == taskgraph.None:
			charged.add(site, *running, nil)
		case owners[i] == nil:
			charged.add(site, withoutCaller(library), running)
		default:
			charged.add(site, *owners[i], running)
		}
	}

	if !hasCharges(original) && !hasCharges(charged.CallTree) {
		return original, false
	}
	return charged.CallTree, true
}

// withoutCaller stands for a library's time where no function of the user's is known above it.
func withoutCaller(library string) taskgraph.Function {
	return taskgraph.Function{Name: library + ", caller unknown", Build: source.Build{Library: library}}
}

// IsWithoutCaller reports whether a function only stands for such time.
func IsWithoutCaller(f taskgraph.Function) bool { return f == withoutCaller(f.Build.Library) }

// canOwn reports whether a function that is no library's can be charged with those that it calls.
func canOwn(f taskgraph.Function) bool {
	return f.Kind == taskgraph.Code && f.Name != source.UnknownCallers || f.Role == graph.StartUp
}

func hasCharges(calls taskgraph.CallTree) bool {
	return slices.ContainsFunc(calls.Sites, func(site taskgraph.Site) bool { return site.Callee != nil })
}

// Uncharged gives each site back the function that really runs there.
func Uncharged(calls taskgraph.CallTree) taskgraph.CallTree {
	if !hasCharges(calls) {
		return calls
	}
	plain := newTreeBuilder(len(calls.Sites))
	for i, site := range calls.Sites {
		plain.add(site, calls.RunningAt(i), nil)
	}
	return plain.CallTree
}

// treeBuilder copies sites one by one, and lists only the functions that they are charged to.
type treeBuilder struct {
	taskgraph.CallTree
	indexByName map[string]int
}

func newTreeBuilder(sites int) *treeBuilder {
	return &treeBuilder{CallTree: taskgraph.CallTree{Sites: make([]taskgraph.Site, 0, sites)}, indexByName: map[string]int{}}
}

func (b *treeBuilder) add(site taskgraph.Site, function taskgraph.Function, callee *taskgraph.Function) {
	index, isListed := b.indexByName[function.Name]
	if !isListed {
		index = len(b.Functions)
		b.indexByName[function.Name] = index
		b.Functions = append(b.Functions, function)
	}
	site.Function = index
	site.Callee = callee
	b.Sites = append(b.Sites, site)
}
