package naming

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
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

// Finder finds the types that a user means.
type Finder struct {
	types *taskgraph.Types
	by    taskgraph.By
	names func() Names // made at their first use, which a full name spares
}

// NewFinder looks among types that divide the work of a run, or of a variant of it with the same functions.
func NewFinder(run *trace.Run, types *taskgraph.Types, by taskgraph.By) Finder {
	return Finder{types: types, by: by, names: sync.OnceValue(func() Names { return Briefest(run) })}
}

// FunctionFinder looks among the functions of a run. Its types are their indices.
func FunctionFinder(run *trace.Run) Finder {
	return NewFinder(run, run.Graph.Types(taskgraph.ByFunction), taskgraph.ByFunction)
}

// Find returns the one type of code that has a name, or else all that it is a glob for, in order. Its error is an *Error.
func (f Finder) Find(name string) ([]int, error) {
	matches, _, err := f.find(name)
	return matches, err
}

func (f Finder) find(name string) (matches []int, isGlob bool, err error) {
	matches = f.named(name)
	if len(matches) > 1 {
		return nil, false, f.ambiguous(name, matches)
	}
	if len(matches) == 1 {
		if kind := f.types.Function(matches[0]).Kind; kind != taskgraph.Code {
			return nil, false, Errorf(name, "%q is %s time, not code that can be tuned", name, kind)
		}
		if parts := f.linesOf(matches[0]); parts != nil {
			return parts, true, nil
		}
		return matches, false, nil
	}

	matches = f.globbed(NewPattern(name))
	if len(matches) == 0 {
		return nil, false, f.unknown(name)
	}
	return matches, true, nil
}

// linesOf returns the lines or loops of a function that is divided into such. Its name then stands for them all, as a glob would.
func (f Finder) linesOf(k int) (parts []int) {
	name := f.types.Name(k)
	if f.by != taskgraph.ByLine && f.by != taskgraph.ByLoop || name != f.types.Function(k).Name {
		return nil
	}
	for part := range f.types.Len() {
		if part != k && f.types.Function(part).Name == name {
			parts = append(parts, part)
		}
	}
	return parts
}

// Assign says which of several names holds for each type that any stands for, as its index. As in Rules, a name beats a glob,
// a longer glob a shorter one, and of equally long ones the later wins. A repeat is an error: "f is <verb> twice".
func (f Finder) Assign(names []string, verb string) (map[int]int, error) {
	nameOf := map[int]int{}
	rankOf := map[int]int{}
	for i, name := range names {
		matches, isGlob, err := f.find(name)
		if err != nil {
			return nil, err
		}
		rank := rankOfName
		if isGlob {
			rank = specificityOf(name)
		}
		if slices.Contains(names[:i], name) || !isGlob && rankOf[matches[0]] == rankOfName {
			return nil, Errorf(name, "%q is %s twice", name, verb)
		}
		for _, k := range matches {
			if rank >= rankOf[k] {
				nameOf[k] = i
				rankOf[k] = rank
			}
		}
	}
	return nameOf, nil
}

// rankOfName is above the specificity of any glob.
const rankOfName = math.MaxInt

// named returns the types that have a name in the first way that any has it: in full, as printed, or in another spelling.
func (f Finder) named(name string) []int {
	if exact := f.typesWhose(func(full string) bool { return full == name }); exact != nil {
		return exact[:1]
	}
	names := f.names()
	if printed := f.typesWhose(func(full string) bool { return names.Short(full) == name }); printed != nil {
		return printed[:1]
	}
	if plain := f.typesWhose(func(full string) bool { return isShortFor(name, full) }); len(plain) == 1 {
		return plain
	}

	isMeant := names.meanings(name)
	spelt := f.typesWhose(func(full string) bool { return isMeant[full] || isShortFor(name, full) })
	isIdle := func(k int) bool { return f.types.Total(k) == 0 && !names.hasRun[f.types.Name(k)] }
	if ran := slices.DeleteFunc(slices.Clone(spelt), isIdle); len(ran) > 0 {
		return ran
	}
	return spelt
}

func (f Finder) typesWhose(fits func(fullName string) bool) []int {
	var matches []int
	for k := range f.types.Len() {
		if fits(f.types.Name(k)) {
			matches = append(matches, k)
		}
	}
	return matches
}

// globbed returns the code that a glob fits. With a function it takes its segments, but not the tasks in which it runs.
func (f Finder) globbed(pattern Pattern) []int {
	if pattern.glob == nil {
		return nil
	}
	names := f.names()
	var matches []int
	for k := range f.types.Len() {
		function := f.types.Function(k)
		fits := names.globFits(pattern, f.types.Name(k)) || f.by != taskgraph.ByTask && names.globFits(pattern, function.Name)
		if fits && function.Kind == taskgraph.Code {
			matches = append(matches, k)
		}
	}
	return matches
}

// ambiguous lists the candidates with most time.
func (f Finder) ambiguous(name string, candidates []int) error {
	const mostListed = 8 // two or three lines of a terminal
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(f.types.Total(b), f.types.Total(a)) })
	var listed []string
	for _, k := range candidates[:min(len(candidates), mostListed)] {
		listed = append(listed, strconv.Quote(f.names().Short(f.types.Name(k))))
	}
	if len(candidates) > mostListed {
		listed = append(listed, fmt.Sprintf("and %d more", len(candidates)-mostListed))
	}
	return Errorf(name, "%q could mean %d functions: %s", name, len(candidates), strings.Join(listed, ", "))
}

func (f Finder) unknown(name string) error {
	namesOfCode := func(yield func(string) bool) {
		for k := range f.types.Len() {
			if f.types.Function(k).Kind == taskgraph.Code && !yield(f.names().Short(f.types.Name(k))) {
				return
			}
		}
	}
	return Errorf(name, "the run has nothing named %q%s", name, suggest.Nearest(name, namesOfCode))
}

// isShortFor reports whether full is name with parameters, a place, a return type or its sub-workflows added.
// So "ns::f" is short for "void ns::f(int)", and "ALIGN" for "RNASEQ:ALIGN".
func isShortFor(name, full string) bool {
	if scopes, endsInName := strings.CutSuffix(full, name); endsInName && strings.HasSuffix(scopes, ":") && !strings.Contains(full, "::") {
		return true
	}
	head, _, hasBracket := strings.Cut(full, "(")
	hasParameters := hasBracket && !strings.HasSuffix(head, "* ") // which ends a type, as in "map<int, Pair* (*)()>"
	returnType, endsInName := strings.CutSuffix(strings.TrimSpace(head), name)
	return hasParameters && name != "" && endsInName && (returnType == "" || strings.HasSuffix(returnType, " "))
}

var lineInName = regexp.MustCompile(`:\d+\)(#\d+)?$`)

// WithoutLine returns the name by which a type is recognised in another run of the program. Functions of one name are told
// apart by file and line, and tuning moves the line. So "init (mesh.c:12)" becomes "init (mesh.c)".
func WithoutLine(name string) string { return lineInName.ReplaceAllString(name, ")$1") }
