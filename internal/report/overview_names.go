package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// briefName is what figures call a type, since they have less room than a table.
func (o overview) briefName(name string) string { return cmp.Or(o.briefNames[name], name) }

func (o overview) leaderName(leader reportdata.Leader) string {
	return o.briefName(o.data.Types.Name(leader.Type))
}

// findBriefNames shortens long names so that they stay apart, and the names of a workflow's steps as far as they stay unique.
func (o overview) findBriefNames() map[string]string {
	types := o.data.Types
	shown := mapped(o.data.Leaders, func(leader reportdata.Leader) string { return types.Name(leader.Type) })
	for _, choice := range o.data.GainByCount.Choices {
		shown = append(shown, choice.Types...)
	}
	slices.Sort(shown)
	brief := printable.Apart(slices.Compact(shown))

	if o.traits.NamesHaveScopes {
		all := make([]string, types.Len())
		for k := range all {
			all[k] = types.Name(k)
		}
		dropScopes(all, brief)
	}
	return brief
}

// scopedName matches a step within its sub-workflows, such as "RNASEQ:ALIGN:STAR".
var scopedName = regexp.MustCompile(`^(\w+:)+[A-Za-z]\w*$`)

// dropScopes gives each scoped name the shortest tail that no other name ends in, unless it has a briefer form already.
// Beside "QC:INDEX" and "ALIGN:STAR", "MAIN:ALIGN:INDEX" becomes "ALIGN:INDEX".
func dropScopes(names []string, brief map[string]string) {
	endingIn := map[string][]string{}
	for _, name := range names {
		tail, hasMore := name, true
		for hasMore {
			endingIn[tail] = append(endingIn[tail], name)
			_, tail, hasMore = strings.Cut(tail, ":")
		}
	}
	for tail, owners := range endingIn {
		name := owners[0]
		if len(owners) == 1 && scopedName.MatchString(name) && len(tail) < len(cmp.Or(brief[name], name)) {
			brief[name] = tail
		}
	}
}
