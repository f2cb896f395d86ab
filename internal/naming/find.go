package naming

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/taskgraph"
)

// Error reports a name that stands for nothing that can be used there.
type Error struct {
	Name   string
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// Errorf returns an *Error about a name.
func Errorf(name, format string, args ...any) error {
	return &Error{Name: name, Reason: fmt.Sprintf(format, args...)}
}

// FindType returns the type of code with the given name, or an *Error.
func FindType(types *taskgraph.Types, name string) (int, error) {
	matches := typesNamed(types, name)
	if len(matches) == 0 {
		return 0, unknown(name, types)
	}
	if len(matches) > 1 {
		names := make([]string, len(matches))
		for i, k := range matches {
			names[i] = types.Name(k)
		}
		return 0, Errorf(name, "%q could mean %d functions%s", name, len(names), suggest.Nearest(name, slices.Values(names)))
	}

	if kind := types.Function(matches[0]).Kind; kind != taskgraph.Code {
		return 0, Errorf(name, "%q is %s time, not code that can be tuned", name, kind)
	}
	return matches[0], nil
}

// typesNamed returns the type with exactly that name, or else all that it is short for.
func typesNamed(types *taskgraph.Types, name string) []int {
	var matches []int
	for k := range types.Len() {
		full := types.Name(k)
		if full == name {
			return []int{k}
		}
		if isShortFor(name, full) {
			matches = append(matches, k)
		}
	}
	return matches
}

func unknown(name string, types *taskgraph.Types) error {
	namesOfCode := func(yield func(string) bool) {
		for k := range types.Len() {
			if types.Function(k).Kind == taskgraph.Code && !yield(types.Name(k)) {
				return
			}
		}
	}
	return Errorf(name, "the run has nothing named %q%s", name, suggest.Nearest(name, namesOfCode))
}

// isShortFor reports whether full is name with parameters, a place, a return type or its sub-workflows added.
// So "ns::f" is short for "void ns::f(int)", and "ALIGN" for "RNASEQ:ALIGN".
func isShortFor(name, full string) bool {
	if strings.HasSuffix(full, ":"+name) && !strings.Contains(full, "::") {
		return true
	}
	head, _, hasParameters := strings.Cut(full, "(")
	returnType, endsInName := strings.CutSuffix(strings.TrimSpace(head), name)
	return hasParameters && name != "" && endsInName && (returnType == "" || strings.HasSuffix(returnType, " "))
}

var lineInName = regexp.MustCompile(`:\d+\)(#\d+)?$`)

// WithoutLine returns the name by which a type is recognised in another run of the program. Functions of one name are told
// apart by file and line, and tuning moves the line. So "init (mesh.c:12)" becomes "init (mesh.c)".
func WithoutLine(name string) string { return lineInName.ReplaceAllString(name, ")$1") }
