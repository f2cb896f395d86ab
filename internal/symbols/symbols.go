// Package symbols names the code at an address of an ELF file.
//
// The symbol table gives the function that holds an address. Where there is DWARF, that adds the source file, the lines,
// the compiler's flags and the functions that are inlined there. Loops come from the source text or from the machine code.
// Without symbols, the unwind table tells functions apart. What is missing or damaged is taken to be absent, so a stripped file
// gives less, but no error.
package symbols

import (
	"cmp"
	"debug/elf"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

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
	code      machineCode
	linkage   linkage
	texts     sourceTexts
	isProgram bool

	symbols       []symbol   // by address
	hasAllSymbols bool       // The file is not stripped, or its debug file was found.
	debug         *debugInfo // nil without DWARF

	// These are worked out once, and only if some code has no symbol.
	unwound      func() []symbol
	debugPackage func() string
}

// symbol is a function's name and where its code lies.
type symbol struct {
	name       string
	start, end uint64
}

// Open reads a program or a shared library, and its separate file of debug information if one is installed.
// Only for a stripped file without one does it ask the servers.
func Open(path string, servers *Debuginfod) (*Table, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	t := &Table{
		code:         newMachineCode(path, file),
		linkage:      readLinkage(file),
		texts:        sourceTexts{object: path, loops: map[string][]textLoop{}},
		isProgram:    isExecutable(file),
		unwound:      sync.OnceValue(func() []symbol { return sortSymbols(readUnwindTable(path)) }),
		debugPackage: sync.OnceValue(func() string { return debugPackageOf(path) }),
	}
	t.add(file)
	for _, candidate := range debugFiles(path, file) {
		if t.debug == nil {
			t.addDebugFile(candidate, buildID(file))
		}
	}
	if !t.hasAllSymbols {
		t.addDebugFile(servers.find(buildID(file)), buildID(file))
	}
	if inner := miniDebugInfo(file); inner != nil {
		t.add(inner)
	}
	t.symbols = sortSymbols(t.symbols)
	return t, nil
}

// isExecutable tells a program from a shared library, whose type it may have. Only a program has the entry for debuggers.
func isExecutable(file *elf.File) bool {
	forDebuggers, _ := file.DynValue(elf.DT_DEBUG)
	return file.Type == elf.ET_EXEC || len(forDebuggers) > 0
}

// systemLibrary matches those that nobody edits, and whose debug information is slow to unpack.
var systemLibrary = regexp.MustCompile(`^(libc|libm|libmvec|libpthread|libstdc\+\+|libgcc_s|libgfortran|ld)[-.]`)

func (t *Table) addDebugFile(path string, wantedID []byte) {
	if file := openDebugFile(path, wantedID); file != nil {
		defer file.Close()
		t.add(file)
	}
}

// sortSymbols keeps the shortest of several names for one function, since that is the one that a programmer would write.
func sortSymbols(symbols []symbol) []symbol {
	slices.SortFunc(symbols, func(a, b symbol) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
	})
	return slices.CompactFunc(symbols, func(a, b symbol) bool { return a.start == b.start })
}

// add takes what the file has; a stripped one lacks most of it.
func (t *Table) add(file *elf.File) {
	all, _ := file.Symbols()
	t.hasAllSymbols = t.hasAllSymbols || len(all) > 0
	exported, _ := file.DynamicSymbols()
	for _, s := range slices.Concat(all, exported) {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF && s.Size > 0 {
			t.symbols = append(t.symbols, symbol{name: s.Name, start: s.Value, end: s.Value + s.Size})
		}
	}
	if t.debug != nil || systemLibrary.MatchString(filepath.Base(t.code.path)) {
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
	for _, segment := range t.code.segments {
		if offset-segment.Off < segment.Filesz {
			return segment.Vaddr + offset - segment.Off
		}
	}
	return 0
}

// symbolAt returns the symbol that covers an address, or one without a name.
func symbolAt(symbols []symbol, address uint64) symbol {
	next := sort.Search(len(symbols), func(i int) bool { return symbols[i].start > address })
	if next == 0 || address >= symbols[next-1].end {
		return symbol{}
	}
	found := symbols[next-1]
	found.name = withoutCloneSuffix(found.name)
	return found
}

// isMangled reports whether a name is one of C++, which holds the class and the parameters.
func isMangled(name string) bool { return strings.HasPrefix(name, "_Z") }
