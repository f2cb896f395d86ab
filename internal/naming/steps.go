package naming

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// scopedName matches a step within its sub-workflows, such as "RNASEQ:ALIGN:STAR".
var scopedName = regexp.MustCompile(`^(\w+:)+[A-Za-z]\w*$`)

// ofSteps gives each scoped step of a workflow the shortest tail that no other name ends in.
// Beside "QC:INDEX" and "ALIGN:STAR", "MAIN:ALIGN:INDEX" becomes "ALIGN:INDEX".
func ofSteps(steps []string) Names {
	endingIn := map[string][]string{}
	for _, step := range steps {
		tail, hasMore := step, true
		for hasMore {
			endingIn[tail] = append(endingIn[tail], step)
			_, tail, hasMore = strings.Cut(tail, ":")
		}
	}

	short := map[string]string{}
	for tail, owners := range endingIn {
		name := owners[0]
		if len(owners) == 1 && scopedName.MatchString(name) && len(tail) < len(cmp.Or(short[name], name)) {
			short[name] = tail
		}
	}
	ownerOf := map[string]string{}
	for _, step := range steps {
		ownerOf[step] = step
		ownerOf[cmp.Or(short[step], step)] = step
	}
	return Names{short: short, ownerOf: ownerOf}
}

// InText returns what puts the short name of each step for its full one in a text, such as the name of a task.
func (n Names) InText() *strings.Replacer {
	var pairs []string
	if n.code == nil {
		for _, step := range slices.Backward(slices.Sorted(maps.Keys(n.short))) { // a longer name before one that begins it
			pairs = append(pairs, step, n.short[step])
		}
	}
	return strings.NewReplacer(pairs...)
}
