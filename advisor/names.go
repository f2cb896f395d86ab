package advisor

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/taskgraph"
)

// NameError reports a name that stands for no code that can be tuned.
type NameError struct {
	Name   string
	reason string
}

func (e *NameError) Error() string { return e.reason }

// typeNames yields the names of the types of code.
func typeNames(types *taskgraph.Types) iter.Seq[string] {
	return func(yield func(string) bool) {
		for k := range types.Len() {
			if types.Function(k).Kind == taskgraph.Code && !yield(types.Name(k)) {
				return
			}
		}
	}
}

func unknownName(name string, types *taskgraph.Types) *NameError {
	return &NameError{Name: name, reason: fmt.Sprintf("the run has nothing named %q%s", name, suggest.Nearest(name, typeNames(types)))}
}

// findType returns the type of code with the given name. A C++ function may be named without its parameters.
func findType(types *taskgraph.Types, name string) (int, error) {
	var matches []int
	for k := range types.Len() {
		full := types.Name(k)
		if full == name {
			matches = []int{k}
			break
		}
		if isShortFor(name, full) {
			matches = append(matches, k)
		}
	}
	switch {
	case len(matches) == 0:
		return 0, unknownName(name, types)
	case len(matches) > 1:
		names := make([]string, len(matches))
		for i, k := range matches {
			names[i] = types.Name(k)
		}
		return 0, &NameError{Name: name, reason: fmt.Sprintf("%q could mean %d functions%s", name, len(names), suggest.Nearest(name, slices.Values(names)))}
	case types.Function(matches[0]).Kind != taskgraph.Code:
		return 0, &NameError{Name: name, reason: fmt.Sprintf("%q is %s time, not code that can be tuned", name, types.Function(matches[0]).Kind)}
	}
	return matches[0], nil
}

// isShortFor reports whether full is name with parameters, a place, a return type or its sub-workflows added.
func isShortFor(name, full string) bool {
	if strings.HasSuffix(full, ":"+name) && !strings.Contains(full, "::") {
		return true
	}
	head, _, hasParameters := strings.Cut(full, "(")
	returnType, found := strings.CutSuffix(strings.TrimSpace(head), name)
	return hasParameters && name != "" && found && (returnType == "" || strings.HasSuffix(returnType, " "))
}
