// Package symbols names the code at an address of an ELF file.
//
// The symbol table gives the function that holds an address. Where there is DWARF, that adds the source file, the lines,
// and the functions that are inlined there. What is missing or damaged is taken to be absent, so a stripped file gives less,
// but no error.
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

	"github.com/pathtune/pathtune/internal/source"
)

// Function is a function as the source has it. All but Name are zero where they are not known.
type Function struct {
	Name     string // mangled, where C++ does that
	File     string
	Line     int
	LastLine int
	// At is where in the function the address lies that was asked for.
	At    source.Position
	Build source.Build
}

// Table holds one file's names. It is not safe for concurrent use.
type Table struct {
	symbols   []symbol         // of functions, by address
	debug     *debugInfo       // nil without DWARF
	segments  []elf.ProgHeader // those with code
	isProgram bool
}

// symbol is a function's name and where its code lies.
type symbol struct {
	name       string
	start, end uint64
}

// Open reads a program or a shared library, and its separate file of debug information if one is installed.
func Open(path string) (*Table, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	t := &Table{isProgram: isExecutable(file) && !interpreter.MatchString(filepath.Base(path))}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 {
			t.segments = append(t.segments, segment.ProgHeader)
		}
	}

	wantsLines := !systemLibrary.MatchString(filepath.Base(path))
	t.add(file, wantsLines)
	for _, candidate := range debugFiles(path, file) {
		if t.debug == nil {
			t.addDebugFile(candidate, buildID(file), wantsLines)
		}
	}
	t.sortSymbols()
	return t, nil
}

// isExecutable tells a program from a shared library, whose type it may have. Only a program has the entry for debuggers.
func isExecutable(file *elf.File) bool {
	forDebuggers, _ := file.DynValue(elf.DT_DEBUG)
	return file.Type == elf.ET_EXEC || len(forDebuggers) > 0
}

// interpreter matches an executable whose script is the program.
var interpreter = regexp.MustCompile(`^(platform-)?python[\d.]*[a-z]?$`)

// systemLibrary matches those that nobody edits, and whose debug information is slow to unpack.
var systemLibrary = regexp.MustCompile(`^(libc|libm|libmvec|libpthread|libstdc\+\+|libgcc_s|libgfortran|ld)[-.]`)

// addDebugFile passes over a file that is absent, or is from another build.
func (t *Table) addDebugFile(path string, wantedID []byte, wantsLines bool) {
	file, err := elf.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if bytes.Equal(buildID(file), wantedID) {
		t.add(file, wantsLines)
	}
}

// sortSymbols keeps the shortest of several names for one function, since that is the one that a programmer would write.
func (t *Table) sortSymbols() {
	slices.SortFunc(t.symbols, func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
	})
	t.symbols = slices.CompactFunc(t.symbols, func(a, b symbol) bool { return a.start == b.start })
}

// add takes what the file has; a stripped one lacks most of it.
func (t *Table) add(file *elf.File, wantsLines bool) {
	all, _ := file.Symbols()
	exported, _ := file.DynamicSymbols()
	for _, s := range slices.Concat(all, exported) {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF && s.Size > 0 {
			t.symbols = append(t.symbols, symbol{name: s.Name, start: s.Value, end: s.Value + s.Size})
		}
	}
	if !wantsLines {
		return
	}
	if data, err := file.DWARF(); err == nil {
		t.debug = newDebugInfo(data)
	}
}

// sectionOf returns nothing for a section that is absent or cannot be read.
func sectionOf(file *elf.File, name string) []byte {
	section := file.Section(name)
	if section == nil {
		return nil
	}
	data, _ := section.Data()
	return data
}

func buildID(file *elf.File) []byte {
	const noteHeader = 16
	note := sectionOf(file, ".note.gnu.build-id")
	return note[min(noteHeader, len(note)):]
}

// debugFiles lists the places where GDB looks for a file's separate debug information.
func debugFiles(path string, file *elf.File) []string {
	const root = "/usr/lib/debug"
	var paths []string
	if id := buildID(file); len(id) > 1 {
		paths = append(paths, fmt.Sprintf("%s/.build-id/%x/%x.debug", root, id[:1], id[1:]))
	}

	link, _, _ := strings.Cut(string(sectionOf(file, ".gnu_debuglink")), "\x00")
	if link != "" {
		folder := filepath.Dir(path)
		paths = append(paths, filepath.Join(folder, link), filepath.Join(folder, ".debug", link), filepath.Join(root, folder, link))
	}
	return paths
}

// A compiler splits and clones a function, and a linker gives it versions, but one change in the source tunes them all.
var cloneSuffix = regexp.MustCompile(`(\.(constprop|isra|part|cold|lto_priv|llvm|localalias)(\.\d+)?)+$|@.*`)

func withoutCloneSuffix(name string) string {
	if !strings.ContainsAny(name, ".@") { // Most names have none, and the pattern is slow on the long ones of C++.
		return name
	}
	return cloneSuffix.ReplaceAllString(name, "")
}

// AddressOf returns the address that the file gives the code at an offset in it, or 0 if there is none.
func (t *Table) AddressOf(offset uint64) uint64 {
	for _, segment := range t.segments {
		if offset-segment.Off < segment.Filesz {
			return segment.Vaddr + offset - segment.Off
		}
	}
	return 0
}

// symbolAt returns the symbol that covers an address, or one without a name.
func (t *Table) symbolAt(address uint64) symbol {
	next := sort.Search(len(t.symbols), func(i int) bool { return t.symbols[i].start > address })
	if next == 0 || address >= t.symbols[next-1].end {
		return symbol{}
	}
	found := t.symbols[next-1]
	found.name = withoutCloneSuffix(found.name)
	return found
}

// isMangled reports whether a name is one of C++, which holds the class and the parameters.
func isMangled(name string) bool { return strings.HasPrefix(name, "_Z") }
