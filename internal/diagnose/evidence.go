package diagnose

import (
	"slices"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Cause is a reason why code is slow, which a recording can show.
type Cause uint8

// The causes.
const (
	noCause Cause = iota
	Allocation
	PageFaults
	Copying
	InputOutput
	Unoptimised
	Interpreted
	InLibrary
)

// All three are judgements.
const (
	// noticeableActivity is the part of a function, or of the critical path, from which an activity is worth a remedy.
	noticeableActivity = 0.2
	// mostly is the part of a function from which it is said to be a library's, or unoptimised.
	mostly = 0.5
	// compiledSaving is what compiling, or optimising, is taken to save. No recording can tell, and it is seldom less.
	compiledSaving = 0.5
)

// Evidence is a cause, and the gain of its remedy.
type Evidence struct {
	Cause Cause
	// Type is the one of the plan that shows it, and Share the part of that type's time on the paths that matter.
	// If Type is empty, the cause is spread over the program, and Share is its part of the critical path.
	Type  string
	Share float64
	// Library is for InLibrary, and Compiler for Unoptimised.
	Library, Compiler string
	// Saving is the share of that time which the remedy takes off: all of an activity, half for compiling,
	// and for a library as much as may come off a function, so that it compares fairly with the plan.
	Saving float64
	// Gain is for the remedy alone. Another build or library changes all code that it holds, and not only Type.
	Gain float64
}

// Explanation is what a recording shows of the code in a plan.
type Explanation struct {
	// Insides go with the types that were asked for.
	Insides  []Inside
	Evidence []Evidence
}

// Explain looks into some types of a plan. The limit is the most that comes off a function by default.
// It finds nothing in a run without lines or libraries.
func Explain(run *trace.Run, model replay.Model, changes optimize.Changes, planned []int, limit float64) Explanation {
	calls := run.Graph.Calls()
	isUnoptimised := func(f taskgraph.Function) bool { return f.Build.IsUnoptimised }
	if len(planned) == 0 || !transform.HasParts(calls) && !slices.ContainsFunc(calls.Functions, isUnoptimised) {
		return Explanation{}
	}

	types := model.Types()
	e := explainer{
		tunedRun:   newTunedRun(types, changes, planned),
		run:        run,
		limit:      limit,
		chains:     ownership.ChainsOf(calls),
		activities: activitiesOf(calls),
		isNamed:    make([]bool, len(calls.Sites)),
	}
	var insides []Inside
	for _, k := range planned {
		inside := newInside(calls, e.chains, e.bindingShares(k))
		insides = append(insides, inside)
		e.findActivities(k, types.Name(k), inside.shares)
		e.findBuild(types.Name(k), inside.shares)
		if types.Function(k).Build.Library == "" { // Otherwise the plan has the library itself.
			e.findLibrary(types.Name(k), inside.shares)
		}
	}
	e.findSpreadActivities()
	e.findSpreadLibraries()
	if model.Traits().KeepsOrder != replay.TraitsOf(run).KeepsOrder { // The mean of runs with queues cannot be replayed by site.
		e.found = nil
	}
	return Explanation{Insides: insides, Evidence: e.found}
}

type explainer struct {
	*tunedRun
	run        *trace.Run
	limit      float64
	chains     []ownership.Chain // by site
	activities []Cause           // likewise
	isNamed    []bool            // likewise: its activity is among those of a type
	found      []Evidence
}

func (e *explainer) activityAt(site int) Cause { return e.activities[site] }
func (e *explainer) libraryAt(site int) string { return e.chains[site].Library }

func (e *explainer) findActivities(k int, name string, shares []siteShare) {
	for _, activity := range sumBy(shares, e.activityAt) {
		if activity.share < noticeableActivity {
			continue
		}
		isRemoved := make([]bool, len(e.activities))
		for _, p := range e.piecesOf[k] {
			if site := e.siteOf(p); e.activities[site] == activity.key {
				isRemoved[site] = true
				e.isNamed[site] = true
			}
		}
		e.add(Evidence{Cause: activity.key, Type: name, Share: activity.share, Saving: 1}, func(site int) bool { return isRemoved[site] })
	}
}

func (e *explainer) criticalShares() (path []siteShare) {
	for site, time := range e.criticalTime {
		if e.graph.Calls().FunctionAt(site).Kind == taskgraph.Code {
			path = append(path, siteShare{site: site, share: time / e.makespan})
		}
	}
	return path
}

// findSpreadActivities finds those of which the plan's types have less than half, as where all of a program allocates.
func (e *explainer) findSpreadActivities() {
	path := e.criticalShares()
	for _, activity := range sumBy(path, e.activityAt) {
		isRemoved := func(site int) bool { return e.activities[site] == activity.key }
		named := 0.0
		for _, part := range path {
			if isRemoved(part.site) && e.isNamed[part.site] {
				named += part.share
			}
		}
		if activity.share >= noticeableActivity && named < mostly*activity.share {
			e.add(Evidence{Cause: activity.key, Share: activity.share, Saving: 1}, isRemoved)
		}
	}
}

func (e *explainer) findBuild(name string, shares []siteShare) {
	calls := e.graph.Calls()
	isUnoptimised := func(site int) bool { return calls.RunningAt(site).Build.IsUnoptimised }
	unoptimised := sumBy(shares, isUnoptimised)
	if len(unoptimised) == 0 || unoptimised[0].share < mostly || e.has(Unoptimised, "") {
		return
	}
	first := shares[slices.IndexFunc(shares, func(part siteShare) bool { return isUnoptimised(part.site) })]
	compiler := calls.RunningAt(first.site).Build.Compiler
	e.add(Evidence{Cause: Unoptimised, Type: name, Share: unoptimised[0].share, Compiler: compiler, Saving: compiledSaving}, isUnoptimised)
}

// findLibrary names the library that leads a type. Interpreted code is mended function by function, and a library for all.
func (e *explainer) findLibrary(name string, shares []siteShare) {
	libraries := sumBy(shares, e.libraryAt)
	if len(libraries) == 0 || libraries[0].share < mostly {
		return
	}
	library := libraries[0].key
	found := Evidence{Cause: InLibrary, Type: name, Share: libraries[0].share, Library: library, Saving: e.limit}
	isInLibrary := func(site int) bool { return e.chains[site].Library == library }

	sites := e.graph.Calls().Sites
	switch {
	case library == ownership.Python:
		found.Cause = Interpreted
		found.Saving = compiledSaving
		e.add(found, func(site int) bool {
			return isInLibrary(site) && sites[site].Function == sites[shares[0].site].Function
		})
	case ownership.CanBeSwapped(library) && !e.has(InLibrary, library):
		e.add(found, isInLibrary)
	}
}

// findSpreadLibraries finds those that lead no type of the plan, and yet hold much of the critical path.
func (e *explainer) findSpreadLibraries() {
	for _, library := range sumBy(e.criticalShares(), e.libraryAt) {
		if library.share >= noticeableActivity && ownership.CanBeSwapped(library.key) && !e.has(InLibrary, library.key) {
			found := Evidence{Cause: InLibrary, Share: library.share, Library: library.key, Saving: e.limit}
			e.add(found, func(site int) bool { return e.libraryAt(site) == library.key })
		}
	}
}

func (e *explainer) has(cause Cause, library string) bool {
	return slices.ContainsFunc(e.found, func(found Evidence) bool { return found.Cause == cause && found.Library == library })
}

// add replays the run with the remedy's saving at some sites, and keeps the evidence if that gains anything worth telling.
func (e *explainer) add(found Evidence, isChanged func(site int) bool) {
	split, part := transform.WithPart(e.run, isChanged)
	types := split.Graph.Types(taskgraph.ByFunction)
	predictor := optimize.NewPredictor(replay.ModelOf(split, types), e.makespan)
	found.Gain = e.gainAt(predictor.MakespanAt(optimize.Changes{{Type: part, Share: found.Saving}}))
	if found.Gain >= noteworthyGain {
		e.found = append(e.found, found)
	}
}
