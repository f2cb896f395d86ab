package taskgraph

import "github.com/pathtune/pathtune/internal/graph"

// chooses reports whether ByKernel, ByOperator or ByAnnotation makes a type of a function, which then takes in all code below it.
func (by By) chooses(role Role) bool {
	switch by {
	case ByKernel:
		return role.RunsOnGPU()
	case ByOperator:
		return role == graph.Operator
	}
	return role == graph.Annotation || role == graph.DataLoader
}

// divideByRole gives type k to function k. Code goes to the innermost chosen function around it. Outside any, it is fixed,
// except that a kernel without an operator stands for that.
func (ts *Types) divideByRole(by By) {
	ts.divideByFunction()
	calls := ts.graph.Calls()
	for k, function := range calls.Functions {
		isOwnOperator := by == ByOperator && function.Role.RunsOnGPU()
		ts.origins[k].isFixed = function.Kind == Code && !by.chooses(function.Role) && !isOwnOperator
	}

	owners := make([]int, len(calls.Sites))
	for i, site := range calls.Sites { // callers come first
		function := &calls.Functions[site.Function]
		switch {
		case function.Kind == Code && by.chooses(function.Role):
			owners[i] = site.Function
		case site.Caller == None:
			owners[i] = None
		default:
			owners[i] = owners[site.Caller]
		}
		if owners[i] != None && function.Kind == Code {
			ts.typeOfKey[graph.KeyOf(i)] = int32(owners[i])
			ts.typeOfKey[graph.KeyOf(i).Resumed()] = int32(owners[i])
		}
	}
}
