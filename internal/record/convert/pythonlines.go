package convert

import (
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// lineTable has the source line of each instruction of a Python code object.
type lineTable []lineRange

// lineRange begins at an instruction, and lasts until the next range. Instructions are counted in units of two bytes.
type lineRange struct {
	start int
	line  int
}

// lineTableOf decodes a table as far as it is whole. An instruction that the compiler has given no line keeps the one before.
// CPython describes the encodings in Objects/lnotab_notes.txt and InternalDocs/code_objects.md.
func lineTableOf(code spool.PythonCode, minor int) lineTable {
	const (
		lastWithLnotab = 9
		lastWithPairs  = 10
	)
	table := lineTable{{line: code.FirstLine}}
	switch {
	case minor <= lastWithLnotab:
		return table.withLnotab(code.LineTable)
	case minor <= lastWithPairs:
		return table.withPairs(code.LineTable)
	}
	return table.withLocations(code.LineTable)
}

// withLnotab reads pairs of how many bytes lie before a change of the line, and that change.
func (t lineTable) withLnotab(data []byte) lineTable {
	offset := 0
	line := t[0].line
	for ; len(data) >= 2; data = data[2:] {
		offset += int(data[0])
		line += int(int8(data[1]))
		t = append(t, lineRange{start: offset / 2, line: line})
	}
	return t
}

// withPairs reads pairs of a range's length in bytes, and the change of the line at its start.
func (t lineTable) withPairs(data []byte) lineTable {
	const noLine = -128
	offset := 0
	line := t[0].line
	for ; len(data) >= 2; data = data[2:] {
		if change := int(int8(data[1])); change != noLine {
			line += change
		}
		if data[0] > 0 {
			t = append(t, lineRange{start: offset / 2, line: line})
		}
		offset += int(data[0])
	}
	return t
}

// withLocations reads entries whose first byte, and no other, has its highest bit set. That byte has a form and a length.
func (t lineTable) withLocations(data []byte) lineTable {
	const ( // The forms below these stay in the line too.
		sameLine   = 10
		twoLinesOn = 12
		noColumns  = 13
		long       = 14
	)
	start := 0
	line := t[0].line
	for i, first := range data {
		if first&0x80 == 0 {
			continue
		}
		switch form := int(first >> 3 & 15); {
		case sameLine <= form && form <= twoLinesOn:
			line += form - sameLine
		case form == noColumns || form == long:
			line += signedVarint(data[i+1:])
		}
		if line > 0 && line != t[len(t)-1].line { // A module begins at line 0.
			t = append(t, lineRange{start: start, line: line})
		}
		start += int(first&7) + 1
	}
	return t
}

// signedVarint reads six bits from each byte, the lowest first, for as long as the seventh is set. The lowest of all is the sign.
func signedVarint(data []byte) int {
	const longest = 6 // bytes, for 32 bits
	value := 0
	for i, part := range data[:min(len(data), longest)] {
		value |= int(part&63) << (6 * i)
		if part&64 == 0 {
			break
		}
	}
	if value&1 != 0 {
		return -(value >> 1)
	}
	return value >> 1
}

func (t lineTable) lineAt(instruction int) int {
	next := sort.Search(len(t), func(i int) bool { return t[i].start > instruction })
	return max(0, t[next-1].line)
}

func (t lineTable) hasLine(line int) bool {
	return slices.ContainsFunc(t, func(r lineRange) bool { return r.line == line })
}

func (t lineTable) lastLine() int {
	last := 0
	for _, r := range t {
		last = max(last, r.line)
	}
	return last
}
