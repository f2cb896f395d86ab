package advisor

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// rule gives a value to the names that it matches.
type rule struct {
	limit  Limit
	value  float64
	glob   *regexp.Regexp // nil for a plain name
	weight int            // how specific it is
	isUsed bool
}

// ruleSet finds the most specific rule for a name.
type ruleSet struct {
	all    []*rule
	byName map[string]*rule
	globs  []*rule
}

func (s *ruleSet) add(limit Limit, value float64, mayBeGlob bool) {
	r := &rule{limit: limit, value: value}
	if s.byName == nil {
		s.byName = map[string]*rule{}
	}
	if same := s.byName[limit.Type]; same != nil {
		same.isUsed = true
	}
	s.all, s.byName[limit.Type] = append(s.all, r), r // a C++ name with a * in it is a name first
	if mayBeGlob && strings.ContainsAny(limit.Type, "*?") {
		r.glob = regexp.MustCompile(`(?s)^` + strings.NewReplacer(`\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(limit.Type, "?"))) + `$`)
		r.weight = len(limit.Type) - strings.Count(limit.Type, "*")
		s.globs = append(s.globs, r)
	}
}

// match returns the rule for a part of a function: a name beats a glob, and the part's name the function's.
func (s *ruleSet) match(part, function string) *rule {
	if len(s.all) == 0 {
		return nil
	}
	var best *rule
	for _, r := range s.globs {
		if r.glob.MatchString(function) || part != function && r.glob.MatchString(part) {
			r.isUsed = true
			if best == nil || r.weight >= best.weight {
				best = r
			}
		}
	}
	head, _, _ := strings.Cut(function, "(")
	head = strings.TrimSpace(head)
	for _, name := range [...]string{head[strings.LastIndex(head, " ")+1:], head, function, part} {
		if r := s.byName[name]; r != nil && (name == part || name == function || isShortFor(name, function)) {
			r.isUsed, best = true, r
		}
	}
	return best
}

// unused reports the rules that matched nothing: a plain name as an error if isStrict, and the rest as warnings.
func (s *ruleSet) unused(types *taskgraph.Types, isStrict bool) (warnings []trace.Warning, err error) {
	if len(s.all) == 0 {
		return nil, nil
	}
	for _, f := range types.Graph().Calls().Functions { // a rule for MPI or for a function without time is idle, but no mistake
		s.match(f.Name, f.Name)
	}
	for _, r := range s.all {
		if r.isUsed {
			continue
		}
		fault := fmt.Errorf("%s: %w", cmp.Or(r.limit.Origin, "limits"), unknownName(r.limit.Type, types))
		if r.glob == nil && isStrict {
			return nil, fault
		}
		warnings = append(warnings, trace.Warning{Code: "unused_limit", Count: 1, Message: fault.Error()})
	}
	return warnings, nil
}
