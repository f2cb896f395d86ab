package workflow

import (
	"errors"
	"fmt"
	"maps"

	"github.com/pathtune/pathtune/internal/base/suggest"
)

// taskIndex finds tasks by the ids that the input uses for them.
type taskIndex map[string]int

// leftOut is the index of a task that the input names, but that has no place in the graph.
const leftOut = -1

var errNoID = errors.New("a task has no id")

// add gives a task an id that must be new.
func (x taskIndex) add(id string, task int) error {
	if id == "" {
		return errNoID
	}
	if x.has(id) {
		return fmt.Errorf("two tasks have the id %q", id)
	}
	x[id] = task
	return nil
}

// addAlias gives a task a further id, unless that is empty or taken.
func (x taskIndex) addAlias(id string, task int) {
	if id != "" && !x.has(id) {
		x[id] = task
	}
}

func (x taskIndex) has(id string) bool {
	_, isKnown := x[id]
	return isKnown
}

// missing words that an id does not exist, and suggests those that may have been meant.
func (x taskIndex) missing(id string) string {
	return fmt.Sprintf("%q, which does not exist%s", id, suggest.Nearest(id, maps.Keys(x)))
}

// makeIDsUnique numbers the later tasks that share an id: "a", "a #2", "a #3".
func makeIDsUnique(tasks []task) {
	uses := make(map[string]int, len(tasks))
	for i := range tasks {
		t := &tasks[i]
		wanted := t.id
		// The input may itself have a task "a #2", so a numbered id can be taken too.
		for uses[t.id] > 0 {
			uses[wanted]++
			t.id = fmt.Sprintf("%s #%d", wanted, uses[wanted])
		}
		uses[t.id]++
	}
}
