package symbols

import (
	"bytes"

	"golang.org/x/arch/x86/x86asm"
)

func decodeX86(code []byte, address uint64) []instruction {
	var decoded []instruction
	for len(code) > 0 {
		next := nextX86(code, address)
		if next.length == 0 || next.length > len(code) {
			break
		}
		decoded = append(decoded, next)
		code = code[next.length:]
		address = next.end()
	}
	return decoded
}

var endbr64 = []byte{0xf3, 0x0f, 0x1e, 0xfa}

// nextX86 returns a length of 0 for what it does not know.
func nextX86(code []byte, address uint64) instruction {
	if bytes.HasPrefix(code, endbr64) {
		return instruction{address: address, length: len(endbr64)}
	}
	if length := vectorLength(code); length > 0 {
		return instruction{address: address, length: length}
	}
	decoded, err := x86asm.Decode(code, 64)
	if err != nil || decoded.Op == 0 {
		return instruction{}
	}

	next := instruction{address: address, length: decoded.Len}
	switch operand := decoded.Args[0].(type) {
	case x86asm.Rel:
		next.target = next.end() + uint64(operand)
	case x86asm.Mem:
		if operand.Base == x86asm.RIP {
			next.slot = next.end() + uint64(int32(operand.Disp))
		}
	}
	next.kind = kindOfX86(decoded.Op, next.target != 0)
	return next
}

func kindOfX86(operation x86asm.Op, hasTarget bool) instructionKind {
	switch {
	case operation == x86asm.NOP:
		return padding
	case operation == x86asm.CALL:
		return call
	case operation == x86asm.RET, operation == x86asm.UD2, operation == x86asm.HLT:
		return stop
	case operation == x86asm.JMP && hasTarget:
		return jump
	case operation == x86asm.JMP:
		return indirectJump
	case hasTarget:
		return branch
	}
	return ordinary
}

// vectorLength returns the length of an instruction with a VEX or EVEX prefix, and 0 for any other. None of them jumps.
// The decoder lacks some and mistakes the length of vzeroupper, but all have one layout (Intel's manual, volume 2, chapter 2).
func vectorLength(code []byte) int {
	const (
		longest    = 15
		vzeroupper = 0x77
	)
	var padded [longest]byte
	copy(padded[:], code)

	var prefixLength int
	opcodeMap := byte(1)
	switch padded[0] {
	case 0xc5:
		prefixLength = 2
	case 0xc4:
		prefixLength = 3
		opcodeMap = padded[1] & 0x1f
	case 0x62:
		prefixLength = 4
		opcodeMap = padded[1] & 0x07
	default:
		return 0
	}

	opcode := padded[prefixLength]
	if opcodeMap == 1 && opcode == vzeroupper {
		return prefixLength + 1
	}
	length := prefixLength + 1 + operandLength(padded[prefixLength+1], padded[prefixLength+2])
	if opcodeMap == 3 || opcodeMap == 1 && bytes.IndexByte(opcodesWithImmediate, opcode) >= 0 {
		length++
	}
	return length
}

// opcodesWithImmediate has the shuffles, shifts, comparisons, insertions and extractions of the first opcode map.
var opcodesWithImmediate = []byte{0x70, 0x71, 0x72, 0x73, 0xc2, 0xc4, 0xc5, 0xc6}

// operandLength counts the ModR/M byte, with the SIB byte and the displacement that it asks for.
func operandLength(modRM, sib byte) int {
	const (
		registerMode = 3
		hasSIB       = 4
		noBase       = 5
	)
	mode := modRM >> 6
	base := modRM & 7
	length := 1
	if mode != registerMode && base == hasSIB {
		length++
		base = sib & 7
	}
	switch {
	case mode == 1:
		return length + 1
	case mode == 2, mode == 0 && base == noBase:
		return length + 4
	}
	return length
}
