package symbols

import (
	"debug/elf"
	"encoding/binary"
	"slices"
)

// linkage has what ties a file to others when it is loaded. A call to another file goes through a slot of the GOT,
// mostly by way of a stub in the PLT.
type linkage struct {
	stubs   addressRanges
	imports map[uint64]string // by slot
	exports map[string]bool
}

func readLinkage(file *elf.File) linkage {
	l := linkage{imports: map[uint64]string{}, exports: map[string]bool{}}
	dynamic, _ := file.DynamicSymbols()
	resolvers := map[uint64]string{}
	for _, s := range dynamic {
		if s.Section == elf.SHN_UNDEF {
			continue
		}
		l.exports[s.Name] = true
		other, isTaken := resolvers[s.Value]
		if elf.ST_TYPE(s.Info) == elf.STT_GNU_IFUNC && (!isTaken || len(s.Name) < len(other)) {
			resolvers[s.Value] = s.Name
		}
	}

	for _, section := range file.Sections {
		switch section.Name {
		case ".plt", ".plt.sec", ".plt.got", ".iplt":
			l.stubs = append(l.stubs, [2]uint64{section.Addr, section.Addr + section.Size})
		case ".rela.plt", ".rela.dyn":
			l.addImports(sectionOf(file, section.Name), dynamic, resolvers)
		}
	}
	return l
}

// addImports reads relocations. One without a symbol may have the address of the resolver that picks a function for the processor.
func (l linkage) addImports(relocations []byte, dynamic []elf.Symbol, resolvers map[uint64]string) {
	size := binary.Size(elf.Rela64{})
	for entry := range slices.Chunk(relocations[:len(relocations)-len(relocations)%size], size) {
		slot := binary.LittleEndian.Uint64(entry)
		number := int(elf.R_SYM64(binary.LittleEndian.Uint64(entry[8:])))
		addend := binary.LittleEndian.Uint64(entry[16:])
		if number > 0 && number <= len(dynamic) {
			l.imports[slot] = dynamic[number-1].Name
		} else if name := resolvers[addend]; name != "" {
			l.imports[slot] = name
		}
	}
}

// importOfStub returns the function that the next jump from an address in the PLT leads to, or nothing.
func (t *Table) importOfStub(address uint64) string {
	const longestStub = 24 // arm64's, with branch protection
	for _, next := range t.code.instructionsIn(address, address+longestStub) {
		if next.kind == indirectJump || next.kind == jump {
			return t.linkage.imports[next.slot]
		}
	}
	return ""
}

// ImportCalledBefore returns the function that is called by name just before a return address, or nothing.
func (t *Table) ImportCalledBefore(returnAddress uint64) string {
	found, isCall := t.code.callBefore(returnAddress)
	switch {
	case !isCall:
		return ""
	case t.linkage.stubs.contain(found.target):
		return t.importOfStub(found.target)
	}
	return t.linkage.imports[found.slot]
}

// Exports reports whether other files can call a function of this one by a name.
func (t *Table) Exports(name string) bool { return t.linkage.exports[name] }
