package advisor

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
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

// resolveLimits returns the limit of each type: from the options' Limits, else from the run's, else MaxImprovement.
func resolveLimits(run *trace.Run, types *taskgraph.Types, options Options) ([]float64, []trace.Warning, error) {
	var given, own ruleSet
	for _, limit := range options.Limits {
		if limit.MaxImprovement != nil {
			given.add(limit, *limit.MaxImprovement, true)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Limits)) {
		own.add(Limit{Type: name, Origin: `the graph's "limits"`}, run.Limits[name], false)
	}
	for _, r := range slices.Concat(given.all, own.all, []*rule{{value: options.MaxImprovement}}) {
		if !(r.value >= 0 && r.value <= 1) {
			return nil, nil, fmt.Errorf("the limit %v is not a share from 0 to 1", r.value)
		}
	}
	limits := perType(types, options.By, func(part, function string) float64 {
		if r := cmp.Or(given.match(part, function), own.match(part, function)); r != nil {
			return r.value
		}
		return options.MaxImprovement
	}, len(given.all)+len(own.all) > 0)
	for _, f := range run.Graph.Calls().Functions { // a limit on MPI or on a function without time is idle, but no mistake
		given.match(f.Name, f.Name)
		own.match(f.Name, f.Name)
	}
	var warnings []trace.Warning
	for _, r := range slices.Concat(given.all, own.all) {
		if r.isUsed {
			continue
		}
		origin := cmp.Or(r.limit.Origin, "limits")
		if r.glob == nil && given.byName[r.limit.Type] == r {
			return nil, nil, fmt.Errorf("%s: %w", origin, unknownName(r.limit.Type, types))
		}
		warnings = append(warnings, trace.Warning{Code: "unused_limit", Count: 1, Message: fmt.Sprintf("%s: %v", origin, unknownName(r.limit.Type, types))})
	}
	return limits, warnings, nil
}

// perType gives each type of code a value by its name and its function's. A task gets the mean over its functions,
// weighted by their time. Making names is slow for millions of tasks, and is skipped unless they matter.
func perType(types *taskgraph.Types, by taskgraph.By, valueOf func(part, function string) float64, namesMatter bool) []float64 {
	values := make([]float64, types.Len())
	for k := range values {
		switch function := types.Function(k); {
		case function.Kind != taskgraph.Code:
		case namesMatter:
			values[k] = valueOf(types.Name(k), function.Name)
		default:
			values[k] = valueOf("", "")
		}
	}
	if by != taskgraph.ByTask || !namesMatter {
		return values
	}
	g := types.Graph()
	for t := range g.Tasks() {
		task, correction := 0, 0.0
		for k, work := range types.Work(t) {
			if function := g.Calls().Functions[g.Calls().Sites[work.Site].Function]; function.Kind == taskgraph.Code && work.Time > 0 {
				task, correction = k, correction+(valueOf(types.Name(k), function.Name)-values[k])*work.Time/types.Total(k)
			}
		}
		if correction != 0 {
			values[task] += correction
		}
	}
	return values
}
