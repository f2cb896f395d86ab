package transform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// withCalls returns the run with other functions at its sites.
func withCalls(run *trace.Run, calls taskgraph.CallTree) *trace.Run {
	g := run.Graph
	return replay.WithVariant(run, graph.Variant(g, calls, graph.Of(g).Edges, graph.Of(g).Work))
}

// correction is one glob of Scope.Own or Scope.Library.
type correction struct {
	glob    string
	pattern naming.Pattern
	files   []naming.Pattern
	isOwn   bool
	isUsed  bool
}

// recharge charges the libraries' time anew, under the scope's corrections to the default rules.
func recharge(run *trace.Run, scope Scope) *trace.Run {
	if len(scope.Own)+len(scope.Library) == 0 && !scope.Leaves {
		return run
	}

	corrections := correctionsOf(scope)
	libraries := ownership.LibrariesOf(ownership.Uncharged(run.Graph.Calls()).Functions)
	calls, _ := ownership.Charge(run.Graph.Calls(), func(f taskgraph.Function) string {
		library := libraries.Of(f)
		best := bestCorrection(corrections, f, library)
		switch {
		case isPartOfCaller(f):
			return library
		case best == nil && scope.Leaves || best != nil && best.isOwn:
			return ""
		case best != nil:
			return cmp.Or(library, nameOfLibrary(f))
		}
		return library
	})

	recharged := withCalls(run, calls)
	for _, c := range corrections {
		if !c.isUsed {
			unused := warning.UnusedLimit.New(1, "no function, library or file of the run fits %q", c.glob)
			recharged.Warnings = append(slices.Clip(recharged.Warnings), unused)
		}
	}
	return recharged
}

// isPartOfCaller reports whether a frame has no code of its own that a profiler would name.
func isPartOfCaller(f taskgraph.Function) bool {
	return f.Build.IsInlined || f.Build.Object == source.Kernel
}

// correctionsOf puts the longest glob first, since it is the most specific. Of equally long ones, Own leads.
func correctionsOf(scope Scope) (corrections []correction) {
	for i, glob := range slices.Concat(scope.Own, scope.Library) {
		isOwn := i < len(scope.Own)
		corrections = append(corrections, correction{glob: glob, pattern: naming.NewPattern(glob), files: filePatterns(glob), isOwn: isOwn})
	}
	slices.SortStableFunc(corrections, func(a, b correction) int { return cmp.Compare(len(b.glob), len(a.glob)) })
	return corrections
}

// bestCorrection returns nil if none fits the function, and marks all that do as used.
func bestCorrection(corrections []correction, f taskgraph.Function, library string) (best *correction) {
	for i := range corrections {
		c := &corrections[i]
		if f.Kind == taskgraph.Code && c.fits(f, library) {
			c.isUsed = true
			best = cmp.Or(best, c)
		}
	}
	return best
}

func (c *correction) fits(f taskgraph.Function, library string) bool {
	fitsFile := func(p naming.Pattern) bool { return p.FitsText(f.Build.Object) || p.FitsText(f.File) }
	return c.pattern.Fits(f) || library != "" && strings.EqualFold(c.glob, library) || slices.ContainsFunc(c.files, fitsFile)
}

// filePatterns takes a glob for a file, for a folder and for a shared library without its version. A relative one may begin
// in any folder, so that "third_party" and "src/*.h" fit wherever the project lies.
func filePatterns(glob string) (patterns []naming.Pattern) {
	for _, rest := range []string{"", "/*", ".so*", ".?", ".?.*"} {
		file := path.Clean(glob) + rest
		patterns = append(patterns, naming.NewPattern(file), naming.NewPattern("*/"+file))
	}
	return patterns
}

// nameOfLibrary is for code that only the user has called a library.
func nameOfLibrary(f taskgraph.Function) string {
	switch {
	case f.Build.Object != "" && !f.Build.IsProgram:
		return ownership.Stem(f.Build.Object)
	case f.File != "":
		return path.Base(f.File)
	}
	return "a library"
}
