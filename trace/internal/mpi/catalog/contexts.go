package catalog

import "github.com/pathtune/pathtune/internal/otf2"

// Context is a call path, as the records of sampling and unwinding name it.
type Context struct {
	Parent   *Context // nil for an outermost function
	Function *Function
	Region   uint32
	Depth    int // 1 for an outermost function
	// IsSampled is set for a context that may be entered and left, but within which only samples tell what runs.
	IsSampled bool
}

// resolveContexts works down from the outermost contexts. That leaves out those with an undefined region or parent,
// and any on a cycle.
func resolveContexts(definitions otf2.Definitions, functions map[uint32]*Function) map[uint32]*Context {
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
			Depth:     1,
			IsSampled: isSampled[defined.Region],
		}
		if resolved.Parent != nil {
			resolved.Depth += resolved.Parent.Depth
		}
		contexts[defined.ID] = resolved
		queue = append(queue, children[defined.ID]...)
	}
	return contexts
}
