package workflow

import "strings"

// listSeparators are tried in this order, so that "step 1, step 2" is two ids and not four.
var listSeparators = []string{",;|\n", " \t"}

// listQuoting is what a script leaves around ids when it prints a list, as in ['a', 'b'].
const listQuoting = ` []"'`

// readEdges reads the column depends_on of a task table. An id stands for the last attempt that has it.
func (r *tableReader) readEdges() error {
	for to, row := range r.rows {
		for _, id := range splitIDs(r.value(row, "depends_on"), listSeparators, r.index) {
			from, isKnown := r.index[id]
			if !isKnown {
				return r.table.Errorf(row, "task %q depends on %s", r.tasks[to].id, r.index.missing(id))
			}
			if from != leftOut {
				r.link(from, to)
			}
		}
	}
	return nil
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
