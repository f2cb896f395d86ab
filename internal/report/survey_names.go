package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// briefNames drops the sub-workflows before the name of a workflow's step, as far as that leaves it unique, and keeps long names apart.
func briefNames(s *reportdata.Overview) map[string]string {
	var shown []string
	for _, leader := range s.Leaders {
		shown = append(shown, s.Types.Name(leader.Type))
	}
	for _, rung := range s.Ladder.Rungs {
		shown = append(shown, rung.Types...)
	}
	owners, brief := map[string][]string{}, printable.Apart(slices.Compact(slices.Sorted(slices.Values(shown))))
	hasSteps := replay.TraitsOf(s.Before).Reconstruction != nil
	for k := 0; k < s.Types.Len() && hasSteps; k++ {
		name := s.Types.Name(k)
		for tail, isMore := name, true; isMore; _, tail, isMore = strings.Cut(tail, ":") {
			owners[tail] = append(owners[tail], name)
		}
	}
	for tail, names := range owners {
		if name := names[0]; len(names) == 1 && stepName.MatchString(name) && len(tail) < len(cmp.Or(brief[name], name)) {
			brief[name] = tail
		}
	}
	return brief
}

var stepName = regexp.MustCompile(`^(\w+:)+[A-Za-z]\w*$`)

func (r surveyPage) nameOf(name string) string { return cmp.Or(r.brief[name], name) }
