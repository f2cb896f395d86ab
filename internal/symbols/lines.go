package symbols

import (
	"cmp"
	"debug/dwarf"
	"path"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/source"
)

// lineTable says where the code of a compilation unit comes from.
type lineTable struct {
	files []string  // by number
	rows  []lineRow // by address
}

// lineRow holds from its address up to that of the next. Of several at one address, only the last has any code.
type lineRow struct {
	address uint64
	line    source.Line
	// beginsStatement is not set for code that was moved here, nor for code that merely follows its line's.
	beginsStatement bool
}

func readLineTable(data *dwarf.Data, unit *dwarf.Entry) lineTable {
	reader, err := data.LineReader(unit)
	if err != nil || reader == nil {
		return lineTable{}
	}
	folder, _ := unit.Val(dwarf.AttrCompDir).(string)
	paths := filePaths{folder: folder, known: map[*dwarf.LineFile]string{}}

	var sequences [][]lineRow
	for rows := readSequence(reader, paths); rows != nil; rows = readSequence(reader, paths) {
		if !isDiscarded(rows[0].address) {
			sequences = append(sequences, rows)
		}
	}
	slices.SortStableFunc(sequences, func(a, b []lineRow) int { return cmp.Compare(a[0].address, b[0].address) })

	var table lineTable
	for _, rows := range sequences {
		if len(table.rows) == 0 || table.rows[len(table.rows)-1].address <= rows[0].address {
			table.rows = append(table.rows, rows...)
		}
	}
	for _, file := range reader.Files() {
		table.files = append(table.files, paths.of(file))
	}
	return table
}

// readSequence returns the rows of the next stretch of code, and one without a line for its end. After the last, it returns nil.
func readSequence(reader *dwarf.LineReader, paths filePaths) []lineRow {
	var rows []lineRow
	var entry dwarf.LineEntry
	for reader.Next(&entry) == nil {
		if entry.EndSequence {
			return append(rows, lineRow{address: entry.Address})
		}
		line := newLine(paths.of(entry.File), entry.Line)
		rows = append(rows, lineRow{address: entry.Address, line: line, beginsStatement: entry.IsStmt})
	}
	return nil
}

// newLine returns an unknown line for the number 0, which compilers give to code that comes from several.
func newLine(file string, number int) source.Line {
	if file == "" || number <= 0 {
		return source.Line{}
	}
	return source.Line{File: file, Number: number}
}

// filePaths makes each file's path absolute, if the compiler's working folder is.
type filePaths struct {
	folder string
	known  map[*dwarf.LineFile]string
}

func (p filePaths) of(file *dwarf.LineFile) string {
	if file == nil {
		return ""
	}
	name, isKnown := p.known[file]
	if isKnown {
		return name
	}
	name = path.Clean(file.Name)
	if path.IsAbs(p.folder) && !path.IsAbs(name) {
		name = path.Join(p.folder, name)
	}
	p.known[file] = name
	return name
}

// fileIn returns the file whose number an attribute holds, or nothing.
func (t *lineTable) fileIn(entry *dwarf.Entry, attribute dwarf.Attr) string {
	number, isGiven := entry.Val(attribute).(int64)
	if !isGiven || number < 0 || number >= int64(len(t.files)) {
		return ""
	}
	return t.files[number]
}

// callSiteOf returns the line that has called some inlined code.
func (t *lineTable) callSiteOf(inlined *dwarf.Entry) source.Line {
	number, _ := inlined.Val(dwarf.AttrCallLine).(int64)
	return newLine(t.fileIn(inlined, dwarf.AttrCallFile), int(number))
}

// rowsWithin returns those from a first address up to an end.
func (t *lineTable) rowsWithin(start, end uint64) []lineRow {
	first := t.firstRowFrom(start)
	return t.rows[first:max(first, t.firstRowFrom(end))]
}

func (t *lineTable) firstRowFrom(address uint64) int {
	return sort.Search(len(t.rows), func(i int) bool { return t.rows[i].address >= address })
}

// at returns the line that the instruction at an address comes from.
func (t *lineTable) at(address uint64) source.Line {
	next := t.firstRowFrom(address + 1)
	if next == 0 {
		return source.Line{}
	}
	return t.rows[next-1].line
}
