package symbols

import (
	"cmp"
	"debug/dwarf"
	"path"
	"slices"
	"sort"
)

// debugInfo is a file's DWARF. It reads a compilation unit only once an address falls into it.
type debugInfo struct {
	data  *dwarf.Data
	units []*unit // by offset
}

// addressRanges has pairs of a first address and an end.
type addressRanges [][2]uint64

func (ranges addressRanges) contain(address uint64) bool {
	return slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] })
}

// unit is a compilation unit.
type unit struct {
	entry  *dwarf.Entry
	ranges addressRanges

	isRead    bool
	functions []*instance
	files     []*dwarf.LineFile
	lines     []sourceLine // by address
}

// sourceLine says where the code from an address on comes from.
type sourceLine struct {
	address uint64
	file    *dwarf.LineFile
	number  int
}

// instance is a function's code, by itself or inlined.
type instance struct {
	entry    *dwarf.Entry
	ranges   addressRanges
	inlined  []*instance
	function *Function // nil until it is needed
}

// instanceAt returns the first that holds an address, or nil.
func instanceAt(instances []*instance, address uint64) *instance {
	for _, candidate := range instances {
		if candidate.ranges.contain(address) {
			return candidate
		}
	}
	return nil
}

func newDebugInfo(data *dwarf.Data) *debugInfo {
	d := &debugInfo{data: data}
	reader := data.Reader()
	for {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return d
		}
		ranges, _ := data.Ranges(entry)
		d.units = append(d.units, &unit{entry: entry, ranges: ranges})
		reader.SkipChildren()
	}
}

// at returns the function at an address and those inlined there, the outermost first. The receiver may be nil.
func (d *debugInfo) at(address uint64) []Function {
	if d == nil {
		return nil
	}
	index := slices.IndexFunc(d.units, func(u *unit) bool { return u.ranges.contain(address) })
	if index < 0 {
		return nil
	}
	u := d.units[index]
	d.read(u)

	var functions []Function
	for found := instanceAt(u.functions, address); found != nil; found = instanceAt(found.inlined, address) {
		if found.function == nil {
			found.function = d.describe(found.entry)
			found.function.LastLine = u.lastLine(found)
		}
		functions = append(functions, *found.function)
	}
	return functions
}

func (d *debugInfo) read(u *unit) {
	if !u.isRead {
		u.isRead = true
		d.readLines(u)
		d.readFunctions(u)
	}
}

func (d *debugInfo) readLines(u *unit) {
	reader, err := d.data.LineReader(u.entry)
	if err != nil || reader == nil {
		return
	}
	var entry dwarf.LineEntry
	for reader.Next(&entry) == nil {
		if !entry.EndSequence && entry.File != nil {
			u.lines = append(u.lines, sourceLine{address: entry.Address, file: entry.File, number: entry.Line})
		}
	}
	u.files = reader.Files()
	slices.SortStableFunc(u.lines, func(a, b sourceLine) int { return cmp.Compare(a.address, b.address) })
}

// readFunctions walks the unit's tree of entries. A function within another, as in Fortran, has code of its own,
// so it goes to the top like any other.
func (d *debugInfo) readFunctions(u *unit) {
	const endOfChildren = dwarf.Tag(0)
	reader := d.data.Reader()
	reader.Seek(u.entry.Offset)

	// For each entry whose children are being read, this has the list that inlined code belongs to.
	var open []*[]*instance
	for {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return
		}

		list := &u.functions
		if len(open) > 0 && entry.Tag != dwarf.TagSubprogram {
			list = open[len(open)-1]
		}
		if found := d.instanceOf(entry); found != nil {
			*list = append(*list, found)
			list = &found.inlined
		}

		if entry.Children {
			open = append(open, list)
		} else if entry.Tag == endOfChildren && len(open) > 0 {
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			return
		}
	}
}

// instanceOf returns nil unless the entry is a function with code.
func (d *debugInfo) instanceOf(entry *dwarf.Entry) *instance {
	if entry.Tag != dwarf.TagSubprogram && entry.Tag != dwarf.TagInlinedSubroutine {
		return nil
	}
	ranges, _ := d.data.Ranges(entry)
	if len(ranges) == 0 {
		return nil
	}
	return &instance{entry: entry, ranges: ranges}
}

// describe follows an entry to its abstract form and its declaration, each of which holds only what the one before lacks.
func (d *debugInfo) describe(entry *dwarf.Entry) *Function {
	const (
		mostLinks      = 8                  // A damaged file may link entries in a circle.
		oldLinkageName = dwarf.Attr(0x2007) // DW_AT_MIPS_linkage_name
	)
	function := &Function{}
	linkageName := ""
	for links := 0; links < mostLinks && entry != nil; links++ {
		name, _ := entry.Val(dwarf.AttrName).(string)
		linkage, _ := cmp.Or(entry.Val(dwarf.AttrLinkageName), entry.Val(oldLinkageName)).(string)
		line, _ := entry.Val(dwarf.AttrDeclLine).(int64)

		function.Name = cmp.Or(function.Name, name)
		function.Line = cmp.Or(function.Line, int(line))
		linkageName = cmp.Or(linkageName, linkage)
		if function.File == "" {
			function.File = d.fileOf(entry)
		}
		entry = d.linkedFrom(entry)
	}

	if isMangled(linkageName) { // That of Fortran only adds clutter.
		function.Name = linkageName
	}
	return function
}

// fileOf returns the source file that declares an entry, or nothing. Each unit numbers its files by itself.
func (d *debugInfo) fileOf(entry *dwarf.Entry) string {
	number, isGiven := entry.Val(dwarf.AttrDeclFile).(int64)
	if !isGiven {
		return ""
	}
	next := sort.Search(len(d.units), func(i int) bool { return d.units[i].entry.Offset > entry.Offset })
	owner := d.units[max(next-1, 0)]
	d.read(owner)

	if number < 0 || number >= int64(len(owner.files)) || owner.files[number] == nil {
		return ""
	}
	return path.Clean(owner.files[number].Name)
}

// linkedFrom returns an entry's abstract form or declaration, or nil.
func (d *debugInfo) linkedFrom(entry *dwarf.Entry) *dwarf.Entry {
	offset, isLinked := cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
	if !isLinked {
		return nil
	}
	reader := d.data.Reader()
	reader.Seek(offset)
	linked, _ := reader.Next()
	return linked
}

// lastLine returns the highest line that any of an instance's own code comes from. DWARF has only a function's first.
func (u *unit) lastLine(of *instance) int {
	last := 0
	for _, r := range of.ranges {
		first := sort.Search(len(u.lines), func(i int) bool { return u.lines[i].address >= r[0] })
		for i := first; i < len(u.lines) && u.lines[i].address < r[1]; i++ {
			line := u.lines[i]
			// Of several lines at one address, only the last has any code.
			hasCode := i+1 == len(u.lines) || u.lines[i+1].address > line.address
			if line.number > last && hasCode && of.owns(line) {
				last = line.number
			}
		}
	}
	return last
}

// owns reports whether a line within the instance's code is the function's own, and not of one that is inlined there.
func (in *instance) owns(line sourceLine) bool {
	return path.Clean(line.file.Name) == in.function.File && instanceAt(in.inlined, line.address) == nil
}
