package transform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// SplitOff makes a function of each name that stands for a part of the user's functions, so that it can be tuned by itself.
// Such a name is a library, a library's function, a line, a loop, or a function that an inclusive one has swallowed.
// Any other name is left to whoever looks it up.
func SplitOff(run *trace.Run, by taskgraph.By, names []string) *trace.Run {
	calls := run.Graph.Calls()
	return splitOff(run, by, names, func(f taskgraph.Function) bool {
		return !slices.ContainsFunc(calls.Sites, func(site taskgraph.Site) bool { return calls.Functions[site.Function].Name == f.Name })
	})
}

// SplitOffLimited is for the names of a limits table. That may list every function, so inclusive ones keep their callees.
func SplitOffLimited(run *trace.Run, by taskgraph.By, names []string) *trace.Run {
	return splitOff(run, by, names, func(taskgraph.Function) bool { return false })
}

func splitOff(run *trace.Run, by taskgraph.By, names []string, isPart func(taskgraph.Function) bool) *trace.Run {
	if len(names) == 0 || !HasParts(run.Graph.Calls()) {
		return run
	}

	whole := run.Graph.Calls()
	if by != taskgraph.ByLine && by != taskgraph.ByLoop { // A segment or a task is never a part, and there may be millions.
		by = taskgraph.ByFunction
	}
	types := run.Graph.Types(by)
	parts := partFinder{calls: whole, chains: ownership.ChainsOf(whole), names: naming.Of(run)}
	var found []part
	for _, name := range names {
		if !parts.isWhole(types, name, isPart) {
			found = append(found, parts.find(name))
		}
	}

	// The smaller part comes later, so that a line is not lost in its loop, or a function in its library.
	slices.SortStableFunc(found, func(a, b part) int { return cmp.Compare(len(b), len(a)) })
	calls := cloned(whole)
	for _, part := range found {
		for _, charge := range part {
			chargeTo(&calls, charge.site, *charge.function)
		}
	}
	return withCalls(run, calls)
}

// part is what one name stands for: sites, and the function that each becomes.
type part []siteCharge

type siteCharge struct {
	site     int
	function *taskgraph.Function
}

// HasParts reports whether any function is known by its lines, or is charged with a library.
func HasParts(calls taskgraph.CallTree) bool {
	return slices.ContainsFunc(calls.Sites, func(site taskgraph.Site) bool { return site.Callee != nil || site.At.Line.IsKnown() })
}

// WithPart returns the run with the code at some sites as one further function, and the index of that.
func WithPart(run *trace.Run, isPart func(site int) bool) (_ *trace.Run, function int) {
	calls := cloned(run.Graph.Calls())
	function = len(calls.Functions)
	calls.Functions = append(calls.Functions, taskgraph.Function{Name: "(part)"})
	for site := range calls.Sites {
		if isPart(site) && calls.FunctionAt(site).Kind == taskgraph.Code {
			calls.Sites[site].Function = function
		}
	}
	return withCalls(run, calls), function
}

func cloned(calls taskgraph.CallTree) taskgraph.CallTree {
	return taskgraph.CallTree{Functions: slices.Clone(calls.Functions), Sites: slices.Clone(calls.Sites)}
}

func chargeTo(calls *taskgraph.CallTree, site int, function taskgraph.Function) {
	index := slices.IndexFunc(calls.Functions, func(f taskgraph.Function) bool { return f.Name == function.Name })
	if index < 0 {
		index = len(calls.Functions)
		calls.Functions = append(calls.Functions, function)
	}
	running := calls.RunningAt(site)
	calls.Sites[site].Function = index
	calls.Sites[site].Callee = &running
	if running.Name == function.Name {
		calls.Sites[site].Callee = nil
	}
}

// partFinder finds the sites that a name stands for.
type partFinder struct {
	calls  taskgraph.CallTree
	chains []ownership.Chain
	names  naming.Names
}

// isWhole reports whether a name stands for something that the run has as it is.
func (p partFinder) isWhole(types *taskgraph.Types, name string, isPart func(taskgraph.Function) bool) bool {
	pattern := naming.NewPattern(name)
	for k := range types.Len() {
		function := types.Function(k)
		fits := types.Name(k) == name || p.names.Short(types.Name(k)) == name || pattern.Fits(function)
		if fits && !isPart(function) {
			return true
		}
	}
	return false
}

// partOfSite returns the function that a site becomes under one reading of a name, or nil.
type partOfSite func(site int) *taskgraph.Function

// find takes the first reading of the name that fits any site.
func (p partFinder) find(name string) (found part) {
	for _, reading := range []partOfSite{p.library(name), p.libraryFunction(name), p.lines(name), p.unnamedCode(name)} {
		for site := range p.calls.Sites {
			if function := reading(site); function != nil && p.calls.FunctionAt(site).Kind == taskgraph.Code {
				found = append(found, siteCharge{site: site, function: function})
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// named returns the reading in which the sites that fit become one function, of the name that was typed.
func named(name string, fits func(site int) bool) partOfSite {
	function := &taskgraph.Function{Name: name}
	return func(site int) *taskgraph.Function {
		if fits(site) {
			return function
		}
		return nil
	}
}

// library reads "FFTW", "FFTW, called from f" and "FFTW, called from solve.c:12".
func (p partFinder) library(name string) partOfSite {
	library, caller, hasCaller := ownership.CutCalledFrom(name)
	isCaller := cachedFits(caller)
	callingLines := p.lines(caller)
	return named(name, func(site int) bool {
		if library == "" || !strings.EqualFold(p.chains[site].Library, library) {
			return false
		}
		owner := &p.calls.Functions[p.calls.Sites[site].Function]
		return !hasCaller || p.names.Short(owner.Name) == caller || isCaller(owner) || callingLines(site) != nil
	})
}

// libraryFunction reads "malloc" and "_int_malloc". One that the user's code calls has all that runs within it, as in a list
// of callees. One deeper down has only its own time, as in a profile.
func (p partFinder) libraryFunction(name string) partOfSite {
	fits := cachedFits(name)
	return func(site int) *taskgraph.Function {
		for _, function := range []*taskgraph.Function{p.chains[site].Entry, p.calls.Sites[site].Callee} {
			if function != nil && fits(function) {
				return function
			}
		}
		return nil
	}
}

// lines reads "solve.c:12" and "loop at solve.c:10", with as much of the folder as the user likes.
func (p partFinder) lines(name string) partOfSite {
	place, isLoop := strings.CutPrefix(name, source.LoopPrefix)
	return named(name, func(site int) bool {
		at := p.calls.ChargedAt(site)
		line := at.Line
		if isLoop {
			line = at.Loop
		}
		return line.IsKnown() && (line.String() == place || strings.HasSuffix(line.String(), "/"+place))
	})
}

// unnamedCode reads "(code in pw.x)", which is all of a file that has no symbol.
func (p partFinder) unnamedCode(name string) partOfSite {
	return named(name, func(site int) bool {
		build := p.calls.RunningAt(site).Build
		return build.IsUnnamed && name == "(code in "+path.Base(build.Object)+")"
	})
}

// cachedFits asks a pattern once for each function, since there are many more sites.
func cachedFits(name string) func(*taskgraph.Function) bool {
	pattern := naming.NewPattern(name)
	fitsByName := map[string]bool{}
	return func(function *taskgraph.Function) bool {
		fits, isKnown := fitsByName[function.Name]
		if !isKnown {
			fits = pattern.Fits(*function)
			fitsByName[function.Name] = fits
		}
		return fits
	}
}
