package symbols

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"slices"
	"strings"
)

// A compiler makes a function of each OpenMP region. GCC's is f._omp_fn.0, and has no line of its own. With -g, clang makes two:
// a wrapper with the directive's line, .omp_outlined. or .omp_task_entry., and a body that only the wrapper calls.

const taskWrapper = ".omp_task_entry."

// IsOutlined reports whether the function is an OpenMP region.
func (f Function) IsOutlined() bool { return isOutlinedByGCC(f.Name) || isOutlinedByClang(f.Name) }

func isOutlinedByGCC(name string) bool { return strings.Contains(name, "._omp_fn.") }

func isOutlinedByClang(name string) bool {
	return strings.Contains(name, ".omp_outlined") || strings.HasPrefix(name, taskWrapper)
}

func isOutlinedBody(name string) bool {
	return isOutlinedByClang(name) && strings.Contains(name, "_debug__")
}

// isBodyOf reports whether a function that is inlined in another is the body of the same region.
func isBodyOf(outer, inner string) bool {
	return isOutlinedByClang(outer) && isOutlinedBody(inner) || strings.HasPrefix(outer, taskWrapper) && isOutlinedByClang(inner)
}

// locateAtEntry gives a function the line of its first instruction, which for a region of GCC's is that of the directive.
func (in *instance) locateAtEntry(declared *declaration) {
	entry := in.ranges[0][0] // The part that seldom runs may lie before, but is listed after.
	if rows := in.unit.lines.rowsWithin(entry, entry+1); len(rows) > 0 {
		declared.File = rows[0].line.File
		declared.Line = rows[0].line.Number
	}
}

// wrapperOf returns the function that calls a body that is not inlined, or nil. Clang writes a body, then the regions within it,
// and then its wrapper, so they pair up like brackets.
func (d *debugInfo) wrapperOf(body *instance) *instance {
	open := 0
	for _, function := range body.unit.functions {
		name := d.symbolOf(function.owner.entry)
		if function.start < body.ranges[0][0] || !strings.Contains(name, ".omp_outlined") {
			continue
		}
		if isOutlinedBody(name) {
			open++
			continue
		}
		open--
		if open == 0 {
			return function.owner
		}
	}
	return nil
}

func (d *debugInfo) symbolOf(entry *dwarf.Entry) string {
	linkageName, _ := entry.Val(dwarf.AttrLinkageName).(string)
	return cmp.Or(linkageName, d.nameOf(entry))
}

// distinctName adds the address to the name of a region that has no line, if another has the same name.
// Clang numbers them anew in each source file.
func (t *Table) distinctName(of symbol) string {
	isNamesake := func(other symbol) bool { return other.name == of.name && other.start != of.start }
	if isOutlinedByClang(of.name) && slices.ContainsFunc(t.symbols, isNamesake) {
		return fmt.Sprintf("%s+%#x", of.name, of.start)
	}
	return of.name
}
