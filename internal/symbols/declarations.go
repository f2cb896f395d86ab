package symbols

import (
	"cmp"
	"debug/dwarf"
	"strings"

	"github.com/pathtune/pathtune/internal/source"
)

// callOperator is the name of a lambda's body, and of a functor's.
const callOperator = "operator()"

// declaration is what holds for all of an instance's code.
type declaration struct {
	Function
	isSystem bool // It is from a system header.
	// isClosure is set for a lambda or a local functor, which a programmer sees as part of the function that uses it.
	isClosure bool
}

func (d *debugInfo) declarationOf(in *instance) *declaration {
	declared := d.readDeclaration(in)
	if isOutlinedBody(declared.Name) && !in.isInlined() {
		if wrapper := d.wrapperOf(in); wrapper != nil {
			return d.readDeclaration(wrapper)
		}
	}
	return declared
}

func (d *debugInfo) readDeclaration(in *instance) *declaration {
	const oldLinkageName = dwarf.Attr(0x2007) // DW_AT_MIPS_linkage_name
	declared := &declaration{}
	linkageName := ""
	entries := d.withOrigins(in.entry)
	for _, entry := range entries {
		name, _ := entry.Val(dwarf.AttrName).(string)
		linkage, _ := cmp.Or(entry.Val(dwarf.AttrLinkageName), entry.Val(oldLinkageName)).(string)
		declared.Name = cmp.Or(declared.Name, name)
		linkageName = cmp.Or(linkageName, linkage)
		d.locate(declared, entry)
	}
	origin := entries[len(entries)-1]
	home := d.unitOf(origin) // With LTO, that is not the unit of the code.
	parent := home.parents[origin.Offset]
	declared.Build = home.build()

	isCallOperator := parent != nil && strings.HasPrefix(declared.Name, callOperator)
	if isCallOperator {
		d.locate(declared, parent.entry) // GCC gives a lambda's line only to its class.
		declared.isClosure = isLambda(parent.entry) || linkageName == ""
	}
	if isOutlinedByGCC(declared.Name) {
		in.locateAtEntry(declared)
	}
	declared.isSystem = source.IsSystemHeader(declared.File)
	declared.LastLine = in.lastLineIn(declared.File)

	switch {
	case isMangled(linkageName) || isOutlinedByClang(linkageName): // That of Fortran only adds clutter.
		declared.Name = linkageName
	case isCallOperator || declared.isSystem && in.isInlined():
		declared.Name = d.prefixOf(parent) + declared.Name
	}
	declared.Name = withoutCloneSuffix(declared.Name)
	return declared
}

// withOrigins returns an entry, its abstract form and its declaration, each of which holds only what the one before lacks.
func (d *debugInfo) withOrigins(entry *dwarf.Entry) []*dwarf.Entry {
	const mostLinks = 8 // A damaged file may link entries in a circle.
	var entries []*dwarf.Entry
	for entry != nil && len(entries) < mostLinks {
		entries = append(entries, entry)
		offset, isLinked := cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !isLinked {
			break
		}
		reader := d.data.Reader()
		reader.Seek(offset)
		entry = nextEntry(reader)
	}
	return entries
}

// locate takes the file and the line from an entry, where they are not yet known. Each unit numbers its files by itself.
func (d *debugInfo) locate(declared *declaration, entry *dwarf.Entry) {
	line, _ := entry.Val(dwarf.AttrDeclLine).(int64)
	declared.Line = cmp.Or(declared.Line, int(line))
	if declared.File == "" && entry.Val(dwarf.AttrDeclFile) != nil {
		declared.File = d.unitOf(entry).lines.fileIn(entry, dwarf.AttrDeclFile)
	}
}

// isLambda reports whether an entry is the class that a compiler has made for a lambda.
func isLambda(entry *dwarf.Entry) bool {
	name, _ := entry.Val(dwarf.AttrName).(string)
	isClass := entry.Tag == dwarf.TagClassType || entry.Tag == dwarf.TagStructType
	return isClass && (name == "" || strings.HasPrefix(name, "<lambda") || strings.HasPrefix(name, "._anon"))
}

// prefixOf returns what stands before the names in a scope, such as "std::" or "solve::{lambda}::".
// GCC writes no mangled name for what involves a lambda.
func (d *debugInfo) prefixOf(inner *scope) string {
	prefix := ""
	for s := inner; s != nil && s.parent != nil; s = s.parent {
		name := d.nameOf(s.entry)
		if isLambda(s.entry) {
			name = "{lambda}"
		}
		if name != "" && !strings.HasPrefix(name, callOperator) {
			prefix = name + "::" + prefix
		}
	}
	return prefix
}

func (d *debugInfo) nameOf(entry *dwarf.Entry) string {
	for _, origin := range d.withOrigins(entry) {
		if name, isNamed := origin.Val(dwarf.AttrName).(string); isNamed {
			return name
		}
	}
	return ""
}

// lastLineIn returns the highest line of a file that any of the instance's own code comes from. DWARF has only a function's first.
func (in *instance) lastLineIn(file string) int {
	last := 0
	for _, r := range in.ranges {
		rows := in.unit.lines.rowsWithin(r[0], r[1])
		for i, row := range rows {
			hasCode := i+1 == len(rows) || rows[i+1].address > row.address
			if row.line.Number > last && hasCode && row.line.File == file && in.inlinedAt(row.address) == nil {
				last = row.line.Number
			}
		}
	}
	return last
}
