// Package symbols names the code at an address of an ELF file, from its symbols and its DWARF.
package symbols

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
)

// Function is one as the source has it. Name is mangled where C++ does that. The rest is zero where it is not known.
type Function struct {
	Name, File     string
	Line, LastLine int
}

// Table holds one file's names. It is not safe for concurrent use.
type Table struct {
	symbols  []elf.Symbol // of functions, by address
	debug    *debugInfo   // or nil
	segments []elf.ProgHeader
}

// Open reads a program or a shared library, and its separate file of debug information if one is installed.
func Open(path string) (*Table, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t := &Table{}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 {
			t.segments = append(t.segments, segment.ProgHeader)
		}
	}
	wantsLines := !systemLibrary.MatchString(filepath.Base(path))
	t.add(file, wantsLines)
	for _, other := range debugFiles(path, file) {
		if separate, err := elf.Open(other); err == nil {
			if t.debug == nil && bytes.Equal(buildID(separate), buildID(file)) {
				t.add(separate, wantsLines)
			}
			separate.Close()
		}
	}
	// Of several names for one function, the one that a programmer would write comes first.
	slices.SortFunc(t.symbols, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
	t.symbols = slices.CompactFunc(t.symbols, func(a, b elf.Symbol) bool { return a.Value == b.Value })
	return t, nil
}

// Nobody edits these, and their debug information is slow to unpack.
var systemLibrary = regexp.MustCompile(`^(libc|libm|libmvec|libpthread|libstdc\+\+|libgcc_s|libgfortran|ld)[-.]`)

// add takes what the file has; a stripped one lacks most of it.
func (t *Table) add(file *elf.File, wantsLines bool) {
	all, _ := file.Symbols()
	exported, _ := file.DynamicSymbols()
	for _, symbol := range slices.Concat(all, exported) {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && symbol.Section != elf.SHN_UNDEF && symbol.Size > 0 {
			t.symbols = append(t.symbols, symbol)
		}
	}
	if !wantsLines {
		return
	}
	if data, err := file.DWARF(); err == nil {
		t.debug = newDebugInfo(data)
	}
}

func sectionOf(file *elf.File, name string) (data []byte) {
	if section := file.Section(name); section != nil {
		data, _ = section.Data()
	}
	return data
}

func buildID(file *elf.File) []byte {
	const noteHeader = 16
	note := sectionOf(file, ".note.gnu.build-id")
	return note[min(noteHeader, len(note)):]
}

// debugFiles lists the places where GDB looks.
func debugFiles(path string, file *elf.File) (paths []string) {
	const root = "/usr/lib/debug"
	if id := buildID(file); len(id) > 1 {
		paths = append(paths, fmt.Sprintf("%s/.build-id/%x/%x.debug", root, id[:1], id[1:]))
	}
	if link, _, _ := strings.Cut(string(sectionOf(file, ".gnu_debuglink")), "\x00"); link != "" {
		folder := filepath.Dir(path)
		paths = append(paths, filepath.Join(folder, link), filepath.Join(folder, ".debug", link), filepath.Join(root, folder, link))
	}
	return paths
}

// A compiler splits and clones a function, and a linker gives it versions, but one change in the source tunes them all.
var cloneSuffix = regexp.MustCompile(`(\.(constprop|isra|part|cold|lto_priv|llvm|localalias)(\.\d+)?)+$|@.*`)

// AddressOf returns the address that the file gives the code at an offset in it, or 0 if there is none.
func (t *Table) AddressOf(offset uint64) uint64 {
	for _, segment := range t.segments {
		if offset-segment.Off < segment.Filesz {
			return segment.Vaddr + offset - segment.Off
		}
	}
	return 0
}

// At returns the function at an address and those inlined there, the outermost first, or nil if nothing covers it.
// An inlined lambda, and what was inlined from the system's headers, counts as its caller's code.
func (t *Table) At(address uint64) []Function {
	name := ""
	if i := sort.Search(len(t.symbols), func(i int) bool { return t.symbols[i].Value > address }) - 1; i >= 0 && address-t.symbols[i].Value < t.symbols[i].Size {
		name = cloneSuffix.ReplaceAllString(t.symbols[i].Name, "")
	}
	var functions []Function
	for i, f := range t.debug.at(address) {
		if i == 0 && (f.Name == "" || strings.HasPrefix(name, "_Z")) { // DWARF has only the bare name of what is local in C++
			f.Name = name
		}
		if f.Name = cloneSuffix.ReplaceAllString(f.Name, ""); f.Name != "" && (i == 0 || f.Name != "operator()" && !systemHeader.MatchString(f.File)) {
			functions = append(functions, f)
		}
	}
	if functions == nil && name != "" {
		return []Function{{Name: name}}
	}
	return functions
}

var systemHeader = regexp.MustCompile(`^/usr/include/|/include/c\+\+/|/lib/(gcc|clang)/`)
