package workflow

import (
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// listSeparators are tried in this order, so that "step 1, step 2" is two ids and not four.
var listSeparators = []string{",;|\n", " \t"}

// listQuoting is what a script leaves around ids when it prints a list, as in ['a', 'b'].
const listQuoting = ` []"'`

// readEdges reads the columns depends_on and successors of a task table.
// A task waits for the last attempt with an id, and is waited for by the first.
func (r *tableReader) readEdges() error {
	firstAttempt := taskIndex{}
	for task, row := range r.rows {
		if r.table.Has("successors") {
			firstAttempt.addAlias(r.tasks[task].id, task)
		}
		for _, id := range r.idsIn(row, "depends_on") {
			from, isKnown := r.index[id]
			if !isKnown {
				return r.table.Errorf(row, "task %q depends on %s", r.tasks[task].id, r.index.missing(id))
			}
			if from != leftOut {
				r.link(from, task)
			}
		}
	}

	for task, row := range r.rows {
		for _, id := range r.idsIn(row, "successors") {
			to, isKnown := firstAttempt[id]
			if !isKnown {
				return r.table.Errorf(row, "task %q comes before %s", r.tasks[task].id, r.index.missing(id))
			}
			r.link(task, to)
		}
	}
	return nil
}

// idsIn takes the dashes and the word that textbooks print for an empty list, unless a task is called so.
func (r *tableReader) idsIn(row textfile.Row, column string) []string {
	cell := r.value(row, column)
	meansNone := strings.Trim(cell, "-–—") == "" || strings.EqualFold(cell, "none")
	if cell == "" || meansNone && !r.index.has(cell) {
		return nil
	}
	return splitIDs(cell, listSeparators, r.index)
}

// splitIDs divides a list at each set of separators in turn, but never a known id that has a separator in it.
func splitIDs(list string, separators []string, known taskIndex) []string {
	if whole := strings.TrimSpace(list); known.has(whole) {
		return []string{whole}
	}
	list = strings.Trim(list, listQuoting)
	if list == "" {
		return nil
	}
	if known.has(list) || len(separators) == 0 {
		return []string{list}
	}

	var ids []string
	isSeparator := func(c rune) bool { return strings.ContainsRune(separators[0], c) }
	for _, item := range strings.FieldsFunc(list, isSeparator) {
		ids = append(ids, splitIDs(item, separators[1:], known)...)
	}
	return ids
}
