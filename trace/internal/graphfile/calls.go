package graphfile

import (
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// This file has the keys "functions" and "calls". Both are optional: a function that only a task names is code.

func (r *reader) readFunctions() error {
	calls := &r.workload.Calls
	for _, listed := range r.functions {
		f := taskgraph.Function(listed.item)
		if _, isRepeated := r.functionIndex[f.Name]; isRepeated || f.Name == "" {
			return r.errorAt(listed.offset, "each function needs a name of its own, and %q is not one", f.Name)
		}
		r.functionIndex[f.Name] = len(calls.Functions)
		calls.Functions = append(calls.Functions, f)
	}

	r.fixedFunction = r.nameForFixedTime()
	return nil
}

// nameForFixedTime returns "(fixed)", in more parentheses if the file has code of that name.
// In version 1 the name itself stood for fixed time.
func (r *reader) nameForFixedTime() string {
	candidate := "(fixed)"
	for *r.Version > 1 && r.hasCodeNamed(candidate) {
		candidate = "(" + candidate + ")"
	}
	return candidate
}

func (r *reader) hasCodeNamed(functionName string) bool {
	if index, isListed := r.functionIndex[functionName]; isListed {
		return r.workload.Calls.Functions[index].Kind == taskgraph.Code
	}

	for i := range r.tasks {
		t := &r.tasks[i].item
		if _, isInWork := t.Work[functionName]; isInWork || t.typeName() == functionName {
			return true
		}
	}
	return slices.ContainsFunc(r.calls, func(c *located[call]) bool { return c.item.Function == functionName })
}

// functionNamed returns the index of a function, which it adds if the file has not listed it.
func (r *reader) functionNamed(functionName string) int {
	if index, isKnown := r.functionIndex[functionName]; isKnown {
		return index
	}

	added := taskgraph.Function{Name: functionName}
	if functionName == r.fixedFunction {
		added.Kind = taskgraph.Overhead
	}
	calls := &r.workload.Calls
	r.functionIndex[functionName] = len(calls.Functions)
	calls.Functions = append(calls.Functions, added)
	return len(calls.Functions) - 1
}

// readCalls makes site i of call i.
func (r *reader) readCalls() error {
	for i, listed := range r.calls {
		c := listed.item
		site := taskgraph.Site{Function: r.functionNamed(c.Function), Caller: taskgraph.None, Visits: c.Visits, At: c.At}
		site.Callee = (*taskgraph.Function)(c.Callee)
		site.Messages = c.Messages
		if c.Caller != nil {
			site.Caller = *c.Caller
		}
		if c.Function == "" || site.Caller < taskgraph.None || site.Caller >= i {
			return r.errorAt(listed.offset, "call %d needs a function, and its caller must be an earlier call", i)
		}
		if !c.Messages.IsValid() {
			return r.errorAt(listed.offset, "the messages of call %d have a figure that is negative or too large", i)
		}

		if site.Caller == taskgraph.None {
			r.outermostSite[site.Function] = i
		}
		r.workload.Calls.Sites = append(r.workload.Calls.Sites, site)
	}
	return nil
}

// siteFor returns the site for a function's time that comes without a call path.
func (r *reader) siteFor(functionName string) int {
	index := r.functionNamed(functionName)
	site, isKnown := r.outermostSite[index]
	if !isKnown {
		site = len(r.workload.Calls.Sites)
		r.outermostSite[index] = site
		r.workload.Calls.Sites = append(r.workload.Calls.Sites, taskgraph.Site{Function: index, Caller: taskgraph.None})
	}
	return site
}

// hasCallPaths reports whether the tree says more than its functions do.
func hasCallPaths(calls taskgraph.CallTree) bool {
	return slices.ContainsFunc(calls.Sites, func(site taskgraph.Site) bool {
		return site.Caller != taskgraph.None || site.Visits > 0 || site.At.Line.IsKnown() || site.Messages != nil
	})
}

// functionsToList leaves out those that have only a name, unless there are call paths.
func (w *writer) functionsToList() []function {
	var listed []function
	for _, f := range w.Workload.Calls.Functions {
		hasOnlyAName := f == taskgraph.Function{Name: f.Name}
		if w.hasCallPaths || !hasOnlyAName {
			listed = append(listed, function(f))
		}
	}
	return listed
}

func (w *writer) call(index int) call {
	site := w.Workload.Calls.Sites[index]
	c := call{Function: w.Workload.Calls.FunctionAt(index).Name, Visits: site.Visits, At: site.At, Callee: (*function)(site.Callee)}
	c.Messages = site.Messages
	if site.Caller != taskgraph.None {
		c.Caller = &site.Caller
	}
	return c
}
