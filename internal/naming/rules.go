package naming

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Rules gives values to names, and finds the most specific one for a type.
type Rules[T any] struct {
	finder Finder
	all    []*rule[T]
	byName map[string]*rule[T]
	// byMeaning has the rules whose name is short, or another spelling, by the full names that it stands for.
	byMeaning map[string]*rule[T]
	globs     []*rule[T]
	// globOf remembers the best glob for each function, or nil, since millions of tasks may ask.
	globOf map[string]*rule[T]
}

type rule[T any] struct {
	pattern Pattern
	origin  string
	value   T
	isUsed  bool
}

// NewRules returns empty rules for the types of a finder. All must be added before any is matched.
func NewRules[T any](finder Finder) *Rules[T] {
	return &Rules[T]{finder: finder, byName: map[string]*rule[T]{}, byMeaning: map[string]*rule[T]{}, globOf: map[string]*rule[T]{}}
}

// AddName adds a rule for exactly that full name. The origin, such as "limits.csv:3", heads the messages about it.
func (s *Rules[T]) AddName(name, origin string, value T) {
	if replaced := s.byName[name]; replaced != nil {
		replaced.isUsed = true // if the name is wrong, the later rule says so
	}
	r := &rule[T]{pattern: Pattern{text: name}, origin: origin, value: value}
	s.all = append(s.all, r)
	s.byName[name] = r
}

// Add is AddName for a name in any spelling, or for a glob. One that is the name of something, as "operator*" may be, is no glob.
func (s *Rules[T]) Add(text, origin string, value T) {
	s.AddName(text, origin, value)
	r := s.byName[text]
	meanings := s.finder.names().meanings(text)
	for fullName := range meanings {
		rival := s.byMeaning[fullName]
		if rival == nil || len(text) >= len(rival.pattern.text) {
			s.byMeaning[fullName] = r
		}
		if rival != nil { // One loses, but neither is misspelt.
			rival.isUsed = true
			r.isUsed = true
		}
	}

	if pattern := NewPattern(text); len(meanings) == 0 && pattern.glob != nil {
		r.pattern = pattern
		s.globs = append(s.globs, r)
	}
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
	best, isKnown := s.globOf[function]
	if !isKnown {
		best = s.bestGlob(function, nil)
		s.globOf[function] = best
	}
	if part == function {
		return best
	}
	return s.bestGlob(part, best)
}

// bestGlob returns the most specific of those that fit a name, and of one that is known to hold already.
func (s *Rules[T]) bestGlob(fullName string, known *rule[T]) *rule[T] {
	var best *rule[T]
	for _, r := range s.globs {
		if r == known || s.finder.names().globFits(r.pattern, fullName) {
			r.isUsed = true
			if best == nil || specificityOf(r.pattern.text) >= specificityOf(best.pattern.text) {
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
	shortened := func(name string) *rule[T] {
		if r := s.byName[name]; r != nil && isShortFor(name, function) {
			return r
		}
		return nil
	}

	var best *rule[T]
	for _, r := range [...]*rule[T]{ // the most specific last
		shortened(withoutReturnType), shortened(withoutParameters), s.byMeaning[function], s.byName[function],
		s.byMeaning[part], s.byName[part],
	} {
		if r != nil {
			r.isUsed = true
			best = r
		}
	}
	return best
}

// Unused reports the rules that have matched nothing so far. A plain name is most likely misspelt, so with namesMustMatch
// it is an error that wraps an *Error. The rest are warnings.
func (s *Rules[T]) Unused(namesMustMatch bool) ([]trace.Warning, error) {
	if s.IsEmpty() {
		return nil, nil
	}
	// A rule for MPI or for a function without time is idle, but no mistake.
	for _, f := range s.finder.types.Graph().Calls().Functions {
		s.Match(f.Name, f.Name)
	}

	var warnings []trace.Warning
	for _, r := range s.all {
		if r.isUsed {
			continue
		}
		fault := fmt.Errorf("%s: %w", r.origin, s.finder.unknown(r.pattern.text))
		if r.pattern.glob == nil && namesMustMatch {
			return nil, fault
		}
		warnings = append(warnings, warning.UnusedLimit.New(1, "%v", fault))
	}
	return warnings, nil
}
