package symbols

import (
	"debug/dwarf"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/source"
)

// debugInfo is a file's DWARF. It reads a compilation unit only once an address falls into it.
type debugInfo struct {
	data      *dwarf.Data
	units     []*unit // by offset
	byAddress rangeIndex[unit]
}

// unit is a compilation unit.
type unit struct {
	entry  *dwarf.Entry
	ranges addressRanges

	isRead    bool
	lines     lineTable
	functions rangeIndex[instance]
	// parents has what each function is declared in.
	parents map[dwarf.Offset]*scope
	signs   optimisationSigns
}

// scope is an entry that has children.
type scope struct {
	entry  *dwarf.Entry
	parent *scope    // nil for the unit
	code   *instance // what code that is inlined here belongs to
}

// instance is a function's code, by itself or inlined.
type instance struct {
	entry    *dwarf.Entry
	unit     *unit
	ranges   addressRanges
	inlined  []*instance
	declared *declaration          // nil until it is needed
	loops    map[lineOf][]codeLoop // likewise; only for one that is not inlined
}

func (in *instance) isInlined() bool { return in.entry.Tag == dwarf.TagInlinedSubroutine }

// inlinedAt returns the first that holds an address, or nil.
func (in *instance) inlinedAt(address uint64) *instance {
	for _, candidate := range in.inlined {
		if candidate.ranges.contain(address) {
			return candidate
		}
	}
	return nil
}

// withInlinedAt returns the instance and those that are inlined in it at an address, the outermost first. The receiver may be nil.
func (in *instance) withInlinedAt(address uint64) []*instance {
	var instances []*instance
	for found := in; found != nil; found = found.inlinedAt(address) {
		instances = append(instances, found)
	}
	return instances
}

// lineAt returns the instance's own line at an address: where other code is inlined there, that of the call.
func (in *instance) lineAt(address uint64) source.Line {
	if callee := in.inlinedAt(address); callee != nil {
		return in.unit.lines.callSiteOf(callee.entry)
	}
	return in.unit.lines.at(address)
}

func newDebugInfo(data *dwarf.Data) *debugInfo {
	d := &debugInfo{data: data}
	reader := data.Reader()
	for entry := nextEntry(reader); entry != nil; entry = nextEntry(reader) {
		d.units = append(d.units, &unit{entry: entry, ranges: d.rangesOf(entry)})
		reader.SkipChildren()
	}
	d.byAddress = newRangeIndex(d.units, func(u *unit) addressRanges { return u.ranges })
	return d
}

// nextEntry returns nil at the end, and where the rest is damaged.
func nextEntry(reader *dwarf.Reader) *dwarf.Entry {
	entry, err := reader.Next()
	if err != nil {
		return nil
	}
	return entry
}

func (d *debugInfo) rangesOf(entry *dwarf.Entry) addressRanges {
	ranges, _ := d.data.Ranges(entry)
	return slices.DeleteFunc(ranges, func(r [2]uint64) bool { return isDiscarded(r[0]) || r[1] <= r[0] })
}

// at returns the function at an address and those inlined there, the outermost first. The receiver may be nil.
func (d *debugInfo) at(address uint64) []*instance {
	if d == nil {
		return nil
	}
	u := d.byAddress.at(address)
	if u == nil {
		return nil
	}
	d.read(u)

	instances := u.functions.at(address).withInlinedAt(address)
	for _, found := range instances {
		d.declare(found)
	}
	return instances
}

func (d *debugInfo) declare(in *instance) {
	if in.declared == nil {
		in.declared = d.declarationOf(in)
	}
}

// unitOf returns the unit that holds an entry, and reads it.
func (d *debugInfo) unitOf(entry *dwarf.Entry) *unit {
	next := sort.Search(len(d.units), func(i int) bool { return d.units[i].entry.Offset > entry.Offset })
	owner := d.units[max(next-1, 0)]
	d.read(owner)
	return owner
}

func (d *debugInfo) read(u *unit) {
	if u.isRead {
		return
	}
	u.isRead = true
	u.lines = readLineTable(d.data, u.entry)
	u.parents = map[dwarf.Offset]*scope{}
	u.functions = newRangeIndex(d.readFunctions(u), func(in *instance) addressRanges { return in.ranges })
}

// readFunctions walks the unit's tree of entries. A function within another, as in Fortran, has code of its own,
// so it goes to the top like any other.
func (d *debugInfo) readFunctions(u *unit) []*instance {
	const endOfChildren = dwarf.Tag(0)
	reader := d.data.Reader()
	reader.Seek(u.entry.Offset)
	if root := nextEntry(reader); root == nil || !root.Children {
		return nil
	}

	var functions []*instance
	for open := (&scope{entry: u.entry}); open != nil; {
		entry := nextEntry(reader)
		if entry == nil {
			break
		}
		u.signs.note(entry)
		code := open.code
		switch entry.Tag {
		case endOfChildren:
			open = open.parent
		case dwarf.TagSubprogram:
			code = d.addInstance(&functions, entry, u)
			u.parents[entry.Offset] = open
		case dwarf.TagInlinedSubroutine:
			if code != nil {
				code = d.addInstance(&code.inlined, entry, u)
			}
		}
		if entry.Children {
			open = &scope{entry: entry, parent: open, code: code}
		}
	}
	return functions
}

// addInstance returns nil for an entry without code.
func (d *debugInfo) addInstance(list *[]*instance, entry *dwarf.Entry, u *unit) *instance {
	ranges := d.rangesOf(entry)
	if len(ranges) == 0 {
		return nil
	}
	added := &instance{entry: entry, unit: u, ranges: ranges}
	*list = append(*list, added)
	return added
}
