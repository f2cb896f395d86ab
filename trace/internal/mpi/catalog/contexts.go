package catalog

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/taskgraph"
)

// Context is a call path, as the records of sampling and unwinding name it.
type Context struct {
	Parent   *Context // nil for an outermost function
	Function *Function
	Region   uint32
	At       taskgraph.Position
	// Owner is the nearest context of the user's own code, if this one is in a library. Otherwise it is this one.
	Owner *Context
	Depth int // 1 for an outermost function
	// IsSampled is set for a context that may be entered and left, but within which only samples tell what runs.
	IsSampled bool
}

// resolveContexts works down from the outermost contexts. That leaves out those with an undefined region or parent,
// and any on a cycle.
func resolveContexts(definitions otf2.Definitions, functions map[uint32]*Function, isInLibrary map[*Function]bool) map[uint32]*Context {
	if len(definitions.Contexts) == 0 {
		return nil
	}
	isSampled := map[uint32]bool{}
	for _, region := range definitions.Regions {
		isSampled[region.ID] = region.Paradigm == otf2.ParadigmSampling
	}
	children := map[uint32][]otf2.Context{}
	for _, defined := range definitions.Contexts {
		children[defined.Parent] = append(children[defined.Parent], defined)
	}

	contexts := make(map[uint32]*Context, len(definitions.Contexts))
	for queue := children[otf2.Undefined]; len(queue) > 0; queue = queue[1:] {
		defined := queue[0]
		if functions[defined.Region] == nil || contexts[defined.ID] != nil || defined.ID == otf2.Undefined {
			continue
		}
		resolved := &Context{
			Parent:    contexts[defined.Parent],
			Function:  functions[defined.Region],
			Region:    defined.Region,
			At:        validPosition(defined.At),
			Depth:     1,
			IsSampled: isSampled[defined.Region],
		}
		resolved.Owner = resolved
		if resolved.Parent != nil {
			resolved.Depth += resolved.Parent.Depth
			if isInLibrary[resolved.Function] && resolved.Parent.Function.IsCode() {
				resolved.Owner = resolved.Parent.Owner
			}
		}
		contexts[defined.ID] = resolved
		queue = append(queue, children[defined.ID]...)
	}
	return contexts
}

func inLibraries(functions map[uint32]*Function) map[*Function]bool {
	var all []taskgraph.Function
	for _, function := range functions {
		all = append(all, function.Function)
	}
	libraries := ownership.LibrariesOf(all)
	isInLibrary := map[*Function]bool{}
	for _, function := range functions {
		isInLibrary[function] = libraries.Of(function.Function) != ""
	}
	return isInLibrary
}
