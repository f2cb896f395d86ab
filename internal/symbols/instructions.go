package symbols

import (
	"debug/elf"
	"io"
	"os"
)

// instruction is what control flow needs to know of one.
type instruction struct {
	address uint64
	length  int
	kind    instructionKind
	target  uint64 // of a direct jump, branch or call
	slot    uint64 // the word of memory that holds the target of an indirect one, if that is fixed
}

type instructionKind uint8

const (
	ordinary instructionKind = iota
	padding
	call
	branch // It jumps, or goes on.
	jump
	indirectJump
	stop // a return or a trap
)

func (i instruction) end() uint64 { return i.address + uint64(i.length) }

// instructionSet reads one processor's code.
type instructionSet struct {
	// decode stops at what it does not know, so its result may not reach the end.
	decode func(code []byte, address uint64) []instruction
	// callLengths has those of the instructions that call another file's function.
	callLengths []int
}

var instructionSets = map[elf.Machine]instructionSet{
	elf.EM_X86_64:  {decode: decodeX86, callLengths: []int{5, 6}},
	elf.EM_AARCH64: {decode: decodeARM64, callLengths: []int{arm64Length}},
}

// machineCode is the executable part of a file. Little of it is needed, so it is read piece by piece.
type machineCode struct {
	instructionSet
	path     string
	segments []elf.ProgHeader
}

func newMachineCode(path string, file *elf.File) machineCode {
	code := machineCode{instructionSet: instructionSets[file.Machine], path: path}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 {
			code.segments = append(code.segments, segment.ProgHeader)
		}
	}
	return code
}

// instructionsIn returns as many as can be read, from a first address up to an end.
func (c machineCode) instructionsIn(start, end uint64) []instruction {
	if c.decode == nil {
		return nil
	}
	for _, segment := range c.segments {
		if within := start - segment.Vaddr; within < segment.Filesz {
			return c.decode(c.read(segment.Off+within, min(end-start, segment.Filesz-within)), start)
		}
	}
	return nil
}

func (c machineCode) read(offset, length uint64) []byte {
	file, err := os.Open(c.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, int64(offset), int64(length)))
	return data
}

// callBefore returns the call that ends at a return address.
func (c machineCode) callBefore(returnAddress uint64) (instruction, bool) {
	for _, length := range c.callLengths {
		found := c.instructionsIn(returnAddress-uint64(length), returnAddress)
		if len(found) == 1 && found[0].kind == call && found[0].length == length {
			return found[0], true
		}
	}
	return instruction{}, false
}
