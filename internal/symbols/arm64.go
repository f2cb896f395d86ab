package symbols

import (
	"encoding/binary"
	"slices"

	"golang.org/x/arch/arm64/arm64asm"
)

const arm64Length = 4

// decodeARM64 takes what the decoder lacks, such as SVE, for ordinary.
func decodeARM64(code []byte, address uint64) []instruction {
	const pageSize = 4096
	var decoded []instruction
	var page, slot uint64 // A PLT stub finds its slot with adrp and ldr, and then jumps.
	for word := range slices.Chunk(code[:len(code)-len(code)%arm64Length], arm64Length) {
		known, _ := arm64asm.Decode(word)
		next := instruction{address: address, length: arm64Length, kind: kindOfARM64(known)}
		switch {
		case known.Op == arm64asm.ADRP:
			page = address&^(pageSize-1) + distanceOf(known)
		case known.Op == arm64asm.LDR:
			slot = page + uint64(binary.LittleEndian.Uint32(word)>>10&0xfff)*8 // The decoder hides this offset.
		case next.kind == indirectJump:
			next.slot = slot
		case known.Op == arm64asm.BL, next.kind == jump, next.kind == branch:
			next.target = address + distanceOf(known)
		}
		decoded = append(decoded, next)
		address = next.end()
	}
	return decoded
}

func kindOfARM64(known arm64asm.Inst) instructionKind {
	switch known.Op {
	case arm64asm.NOP:
		return padding
	case arm64asm.BL, arm64asm.BLR:
		return call
	case arm64asm.CBZ, arm64asm.CBNZ, arm64asm.TBZ, arm64asm.TBNZ:
		return branch
	case arm64asm.B:
		if _, isConditional := known.Args[0].(arm64asm.Cond); isConditional {
			return branch
		}
		return jump
	case arm64asm.BR:
		return indirectJump
	case arm64asm.RET, arm64asm.BRK:
		return stop
	default:
		return ordinary
	}
}

// distanceOf returns the operand that is relative to the instruction's address.
func distanceOf(known arm64asm.Inst) uint64 {
	for _, operand := range known.Args {
		if distance, isRelative := operand.(arm64asm.PCRel); isRelative {
			return uint64(distance)
		}
	}
	return 0
}
