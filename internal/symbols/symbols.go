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
	symbols  []elf.Symbol     // of functions, by address
	debug    *debugInfo       // nil without DWARF
	segments []elf.ProgHeader // those with code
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
	for _, candidate := range debugFiles(path, file) {
		if t.debug == nil {
			t.addDebugFile(candidate, buildID(file), wantsLines)
		}
	}
	t.sortSymbols()
	return t, nil
}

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
	slices.SortFunc(t.symbols, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	t.symbols = slices.CompactFunc(t.symbols, func(a, b elf.Symbol) bool { return a.Value == b.Value })
}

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
	symbol := t.symbolAt(address)

	var functions []Function
	for depth, function := range t.debug.at(address) {
		isInlined := depth > 0
		// DWARF has only the bare name of what is local in C++, and the symbol has it in full.
		if !isInlined && (function.Name == "" || isMangled(symbol)) {
			function.Name = symbol
		}
		function.Name = cloneSuffix.ReplaceAllString(function.Name, "")

		belongsToCaller := isInlined && (function.Name == "operator()" || systemHeader.MatchString(function.File))
		if function.Name != "" && !belongsToCaller {
			functions = append(functions, function)
		}
	}

	if functions == nil && symbol != "" {
		return []Function{{Name: symbol}}
	}
	return functions
}

// symbolAt returns the name of the symbol that covers an address, or nothing.
func (t *Table) symbolAt(address uint64) string {
	next := sort.Search(len(t.symbols), func(i int) bool { return t.symbols[i].Value > address })
	if next == 0 {
		return ""
	}
	symbol := t.symbols[next-1]
	if address-symbol.Value >= symbol.Size {
		return ""
	}
	return cloneSuffix.ReplaceAllString(symbol.Name, "")
}

// isMangled reports whether a name is one of C++, which holds the class and the parameters.
func isMangled(name string) bool { return strings.HasPrefix(name, "_Z") }

var systemHeader = regexp.MustCompile(`^/usr/include/|/include/c\+\+/|/lib/(gcc|clang)/`)
