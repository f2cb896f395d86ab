package naming

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Rules gives values to names, and finds the most specific one for a type. The zero value has none.
type Rules[T any] struct {
	all    []*rule[T]
	byName map[string]*rule[T]
	globs  []*rule[T]
}

type rule[T any] struct {
	pattern string
	origin  string
	value   T
	isUsed  bool

	glob        *regexp.Regexp // nil for a plain name
	specificity int            // of a glob: its length without the stars
}

// AddName adds a rule for exactly that name. The origin, such as "limits.csv:3", heads the messages about it.
func (s *Rules[T]) AddName(name, origin string, value T) {
	if s.byName == nil {
		s.byName = map[string]*rule[T]{}
	}
	if replaced := s.byName[name]; replaced != nil {
		replaced.isUsed = true // if the name is wrong, the later rule says so
	}

	r := &rule[T]{pattern: name, origin: origin, value: value}
	s.all = append(s.all, r)
	s.byName[name] = r
}

// Add is AddName for a name or a glob, in which * is any text and ? any character.
// A C++ name can have a * in it, so a glob counts as a name too.
func (s *Rules[T]) Add(pattern, origin string, value T) {
	s.AddName(pattern, origin, value)
	if !strings.ContainsAny(pattern, "*?") {
		return
	}

	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
	r := s.byName[pattern]
	r.glob = regexp.MustCompile(`(?s)^` + strings.NewReplacer(`\*`, `.*`, `\?`, `.`).Replace(quoted) + `$`)
	r.specificity = len(pattern) - strings.Count(pattern, "*")
	s.globs = append(s.globs, r)
}

// IsEmpty reports whether there are no rules.
func (s *Rules[T]) IsEmpty() bool { return len(s.all) == 0 }

// Match returns the value for a part of a function, such as a segment or a task. A name beats a glob, and the part's name
// the function's. A longer glob beats a shorter one, and of equally long ones the later wins.
func (s *Rules[T]) Match(part, function string) (value T, isMatched bool) {
	if s.IsEmpty() {
		return value, false
	}
	best := cmp.Or(s.matchName(part, function), s.matchGlob(part, function))
	if best == nil {
		return value, false
	}
	return best.value, true
}

func (s *Rules[T]) matchGlob(part, function string) *rule[T] {
	var best *rule[T]
	for _, r := range s.globs {
		if r.glob.MatchString(function) || part != function && r.glob.MatchString(part) {
			r.isUsed = true
			if best == nil || r.specificity >= best.specificity {
				best = r
			}
		}
	}
	return best
}

func (s *Rules[T]) matchName(part, function string) *rule[T] {
	withoutParameters, _, _ := strings.Cut(function, "(")
	withoutParameters = strings.TrimSpace(withoutParameters)
	withoutReturnType := withoutParameters[strings.LastIndex(withoutParameters, " ")+1:]

	var best *rule[T]
	for _, name := range [...]string{withoutReturnType, withoutParameters, function, part} { // the most specific last
		if r := s.byName[name]; r != nil && (name == part || name == function || isShortFor(name, function)) {
			r.isUsed = true
			best = r
		}
	}
	return best
}

// Unused reports the rules that have matched nothing so far. A plain name is most likely misspelt, so with namesMustMatch
// it is an error that wraps an *Error. The rest are warnings.
func (s *Rules[T]) Unused(types *taskgraph.Types, namesMustMatch bool) ([]trace.Warning, error) {
	if s.IsEmpty() {
		return nil, nil
	}
	// A rule for MPI or for a function without time is idle, but no mistake.
	for _, f := range types.Graph().Calls().Functions {
		s.Match(f.Name, f.Name)
	}

	var warnings []trace.Warning
	for _, r := range s.all {
		if r.isUsed {
			continue
		}
		fault := fmt.Errorf("%s: %w", r.origin, unknown(r.pattern, types))
		if r.glob == nil && namesMustMatch {
			return nil, fault
		}
		warnings = append(warnings, warning.UnusedLimit.New(1, "%v", fault))
	}
	return warnings, nil
}
