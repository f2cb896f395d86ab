// Package holding checks that jobs at given times keep within their workload's resources.
// It shares no code with the schedulers, whose results it judges.
package holding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// change is a job taking an amount, or with a negative one giving it back.
type change struct {
	taskgraph.Hold
	time float64
	job  int
}

// Check reports the first moment at which jobs hold more of a resource than there is. A job with an empty span holds nothing.
func Check(w *taskgraph.Workload, span func(job int) (start, finish float64)) error {
	var changes []change
	for job := range w.Jobs {
		for _, hold := range w.Jobs[job].Holds {
			start, finish := span(job)
			if start < finish {
				givenBack := taskgraph.Hold{Resource: hold.Resource, Amount: -hold.Amount}
				changes = append(changes, change{hold, start, job}, change{givenBack, finish, job})
			}
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.Amount, b.Amount)) })

	held := make([]int, len(w.Resources))
	for _, c := range changes {
		held[c.Resource] += c.Amount
		if resource := w.Resources[c.Resource]; held[c.Resource] > resource.Size {
			return fmt.Errorf("with task %q, %d units of %q are held, and there are %d",
				w.Jobs[c.job].ID, held[c.Resource], resource.Name, resource.Size)
		}
	}
	return nil
}
