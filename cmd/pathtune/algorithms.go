package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/sched"
)

// addAlgorithm adds a flag that takes a scheduler's name or one of some more, in any letter case, with refinements in any order.
func addAlgorithm(cmd *cobra.Command, target *string, spec flagSpec, more ...string) {
	names := append(sched.Algorithms(), more...)
	addFlag(cmd, target, spec, func(text string) (string, error) {
		parts := strings.Split(strings.ToLower(text), "+")
		slices.SortStableFunc(parts[1:], func(a, b string) int {
			return slices.Index(sharing.Refinements, a) - slices.Index(sharing.Refinements, b)
		})
		if name := strings.Join(parts, "+"); slices.Contains(names, name) {
			return name, nil
		}
		return "", fmt.Errorf("it must be one of those in 'pathtune schedule --help'%s", suggest.Nearest(text, slices.Values(names)))
	}, names...)
}

func algorithmHelp() string {
	list := func(family sched.Family) string {
		return strings.Join(slices.DeleteFunc(sched.Algorithms(family), func(name string) bool { return strings.Contains(name, "+") }), ", ")
	}
	return fmt.Sprintf("Algorithms, of which best takes any input:\n  One processor a task: %s\n  Moldable tasks: %s\n  Nodes under load: %s\n"+
		"  Shared files: %s;\n    the last six take any of +%s", list(sched.Sequential), list(sched.Moldable), list(sched.Layered),
		strings.Replace(list(sched.SharedFiles), " computation", "\n    computation", 1), strings.Join(sharing.Refinements, ", +"))
}
