package symbols

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

// The unwind table, .eh_frame, outlives stripping, since exceptions need it. It has an FDE for each function, and CIEs that say
// how those are encoded. The Linux Standard Base specifies it, under "Exception Frames".

// An encoding of pointers has a format in its low bits, and what the pointer is relative to in its high ones.
const (
	formatMask     = 0x0f
	nativePointer  = 0x00
	relativeToSelf = 0x10
)

func readUnwindTable(path string) []symbol {
	const name = ".eh_frame"
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if file.Section(name) == nil {
		return nil
	}
	return functionsInUnwindTable(sectionOf(file, name), file.Section(name).Addr)
}

// functionsInUnwindTable returns symbols without names, given the section and its address. It stops where the table is damaged.
func functionsInUnwindTable(table []byte, address uint64) []symbol {
	var functions []symbol
	encodings := map[int]byte{} // by the offset of a CIE
	all := cursor{data: table}
	for !all.hasFailed {
		start := all.offset
		length := int(all.number(4))
		entry := all
		all.take(length)
		entry.data = table[:all.offset]

		distanceToCIE := int(entry.number(4))
		if distanceToCIE == 0 {
			encodings[start] = entry.encodingOfCIE()
			continue
		}
		encoding, isKnown := encodings[start+4-distanceToCIE]
		function := entry.functionOfFDE(encoding, address)
		if isKnown && !entry.hasFailed && function.start < function.end {
			functions = append(functions, function)
		}
	}
	return functions
}

// cursor reads little-endian fields. Past the end it gives zeros.
type cursor struct {
	data      []byte
	offset    int
	hasFailed bool
}

func (c *cursor) take(length int) []byte {
	if length < 0 || length > len(c.data)-c.offset {
		c.hasFailed = true
		return nil
	}
	c.offset += length
	return c.data[c.offset-length : c.offset]
}

func (c *cursor) number(length int) uint64 {
	var padded [8]byte
	copy(padded[:], c.take(length))
	return binary.LittleEndian.Uint64(padded[:])
}

func (c *cursor) skipLEB128() {
	_, length := binary.Uvarint(c.data[c.offset:])
	c.take(length)
}

func (c *cursor) pointer(encoding byte) uint64 {
	const (
		unsigned4 = 0x03
		unsigned8 = 0x04
		signed4   = 0x0b
		signed8   = 0x0c
	)
	switch encoding & formatMask {
	case unsigned4:
		return c.number(4)
	case signed4:
		return uint64(int32(c.number(4)))
	case nativePointer, unsigned8, signed8:
		return c.number(8)
	}
	c.hasFailed = true
	return 0
}

// encodingOfCIE returns that of the addresses in its FDEs.
func (c *cursor) encodingOfCIE() byte {
	c.take(1) // the version
	augmentation, _, _ := bytes.Cut(c.data[c.offset:], []byte{0})
	c.take(len(augmentation) + 1)
	c.skipLEB128() // the alignment of code
	c.skipLEB128() // that of data
	c.skipLEB128() // the register of the return address

	for _, letter := range augmentation {
		switch letter {
		case 'z':
			c.skipLEB128()
		case 'L':
			c.take(1)
		case 'P':
			c.pointer(byte(c.number(1)))
		case 'R':
			return byte(c.number(1))
		}
	}
	return nativePointer
}

func (c *cursor) functionOfFDE(encoding byte, addressOfTable uint64) symbol {
	var start uint64
	if encoding&^formatMask == relativeToSelf {
		start = addressOfTable + uint64(c.offset)
	}
	start += c.pointer(encoding)
	return symbol{start: start, end: start + c.pointer(encoding)}
}
