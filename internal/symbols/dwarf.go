package symbols

import (
	"cmp"
	"debug/dwarf"
	"path"
	"slices"
	"sort"
	"strings"
)

// debugInfo reads a compilation unit only once an address falls into it. What is damaged is taken to be absent.
type debugInfo struct {
	data  *dwarf.Data
	units []*unit // by offset
}

type ranges [][2]uint64

func (r ranges) hold(address uint64) bool {
	return slices.ContainsFunc(r, func(r [2]uint64) bool { return r[0] <= address && address < r[1] })
}

type unit struct {
	ranges
	entry     *dwarf.Entry
	isRead    bool
	functions []*instance
	files     []*dwarf.LineFile
	rows      []row // by address
}

type row struct {
	address uint64
	file    *dwarf.LineFile
	line    int
}

// instance is a function's code, by itself or inlined.
type instance struct {
	ranges
	entry    *dwarf.Entry
	inlined  []*instance
	function *Function
}

func newDebugInfo(data *dwarf.Data) *debugInfo {
	d := &debugInfo{data: data}
	for reader := data.Reader(); ; reader.SkipChildren() {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return d
		}
		covered, _ := data.Ranges(entry)
		d.units = append(d.units, &unit{ranges: covered, entry: entry})
	}
}

func (d *debugInfo) at(address uint64) (functions []Function) {
	if d == nil {
		return nil
	}
	i := slices.IndexFunc(d.units, func(u *unit) bool { return u.hold(address) })
	if i < 0 {
		return nil
	}
	u := d.read(d.units[i])
	for candidates := u.functions; ; {
		i := slices.IndexFunc(candidates, func(in *instance) bool { return in.hold(address) })
		if i < 0 {
			return functions
		}
		in := candidates[i]
		if in.function == nil {
			in.function = d.describe(in.entry)
			in.function.LastLine = u.lastLine(in)
		}
		functions, candidates = append(functions, *in.function), in.inlined
	}
}

func (d *debugInfo) read(u *unit) *unit {
	if u.isRead {
		return u
	}
	u.isRead = true
	if lines, err := d.data.LineReader(u.entry); err == nil && lines != nil {
		for entry := (dwarf.LineEntry{}); lines.Next(&entry) == nil; {
			if !entry.EndSequence && entry.File != nil {
				u.rows = append(u.rows, row{entry.Address, entry.File, entry.Line})
			}
		}
		u.files = lines.Files()
		slices.SortStableFunc(u.rows, func(a, b row) int { return cmp.Compare(a.address, b.address) })
	}
	reader := d.data.Reader()
	reader.Seek(u.entry.Offset)
	var open []*[]*instance // for each entry whose children are being read, where inlined code belongs
	for {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return u
		}
		list := &u.functions
		if len(open) > 0 && entry.Tag != dwarf.TagSubprogram {
			list = open[len(open)-1]
		}
		if entry.Tag == dwarf.TagSubprogram || entry.Tag == dwarf.TagInlinedSubroutine {
			if covered, _ := d.data.Ranges(entry); len(covered) > 0 {
				in := &instance{ranges: covered, entry: entry}
				*list = append(*list, in)
				list = &in.inlined
			}
		}
		if entry.Children {
			open = append(open, list)
		} else if entry.Tag == 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			return u
		}
	}
}

// describe follows an entry to its abstract form and its declaration, each of which holds only what the one before lacks.
func (d *debugInfo) describe(entry *dwarf.Entry) *Function {
	const mostLinks, oldLinkageName = 8, dwarf.Attr(0x2007)
	f, mangled := &Function{}, ""
	for i := 0; i < mostLinks && entry != nil; i++ {
		name, _ := entry.Val(dwarf.AttrName).(string)
		linkage, _ := cmp.Or(entry.Val(dwarf.AttrLinkageName), entry.Val(oldLinkageName)).(string)
		line, _ := entry.Val(dwarf.AttrDeclLine).(int64)
		f.Name, mangled, f.Line = cmp.Or(f.Name, name), cmp.Or(mangled, linkage), cmp.Or(f.Line, int(line))
		if file, isGiven := entry.Val(dwarf.AttrDeclFile).(int64); isGiven && f.File == "" {
			at := sort.Search(len(d.units), func(i int) bool { return d.units[i].entry.Offset > entry.Offset })
			if files := d.read(d.units[max(at-1, 0)]).files; uint64(file) < uint64(len(files)) && files[file] != nil {
				f.File = path.Clean(files[file].Name)
			}
		}
		next, isLinked := cmp.Or(entry.Val(dwarf.AttrAbstractOrigin), entry.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !isLinked {
			break
		}
		reader := d.data.Reader()
		reader.Seek(next)
		entry, _ = reader.Next()
	}
	if strings.HasPrefix(mangled, "_Z") { // which has the class and the parameters; Fortran's only adds clutter
		f.Name = mangled
	}
	return f
}

// lastLine is the highest that any of an instance's own code comes from.
func (u *unit) lastLine(in *instance) (last int) {
	for _, r := range in.ranges {
		for i := sort.Search(len(u.rows), func(i int) bool { return u.rows[i].address >= r[0] }); i < len(u.rows) && u.rows[i].address < r[1]; i++ {
			row := u.rows[i]
			isLastThere := i+1 == len(u.rows) || u.rows[i+1].address > row.address
			if row.line > last && isLastThere && path.Clean(row.file.Name) == in.function.File &&
				!slices.ContainsFunc(in.inlined, func(other *instance) bool { return other.hold(row.address) }) {
				last = row.line
			}
		}
	}
	return last
}
