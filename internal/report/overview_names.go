package report

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// briefName is what figures call a type, since they have less room than a table.
func (o overview) briefName(fullName string) string {
	name := o.name(fullName)
	return cmp.Or(o.cutApart[name], name)
}

func (o overview) leaderName(leader reportdata.Leader) string {
	return o.briefName(o.data.Types.Name(leader.Type))
}

// findCutsApart shortens the names that are still too long, so that they stay apart.
func (o overview) findCutsApart() map[string]string {
	shown := mapped(o.data.Leaders, func(leader reportdata.Leader) string { return o.data.Types.Name(leader.Type) })
	for _, choice := range o.data.GainByCount.Choices {
		shown = append(shown, choice.Types...)
	}
	shown = mapped(shown, o.name)
	slices.Sort(shown)
	return printable.Apart(slices.Compact(shown))
}
