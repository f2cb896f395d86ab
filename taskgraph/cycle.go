package taskgraph

import (
	"fmt"
	"slices"
	"strings"
)

// CycleError reports tasks that wait for each other.
type CycleError struct {
	// Tasks holds the ids on the cycle. Each must run before the next, and the last before the first.
	Tasks []string
	// ThroughOrder is set if a processor's order, and not dependencies alone, closes the cycle.
	ThroughOrder bool
}

func (e *CycleError) Error() string {
	const longestShown = 12
	shown := slices.Clone(e.Tasks[:min(len(e.Tasks), longestShown)])
	if more := len(e.Tasks) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("(%d more)", more))
	}

	message := "the tasks form a cycle: " + strings.Join(append(shown, e.Tasks[0]), " -> ")
	if e.ThroughOrder {
		message += " (the order of tasks on a processor is part of it)"
	}
	return message
}
