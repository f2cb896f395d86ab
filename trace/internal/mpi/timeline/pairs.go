package timeline

import (
	"encoding/binary"
	"math/bits"
)

// A pair of numbers, a small one of 32 bits and a large one of 64, is stored without its leading zero bytes.
// The first byte has the two widths: the small number's in its three low bits, and the large one's above those.
//
//	(5, 0x0102) is 0b0010_001, 0x05, 0x02, 0x01
//
// Each number is moved as a whole word, and the next one overwrites what was too much. That needs no branch.

const (
	longestPair    = 1 + 4 + 8
	smallWidthBits = 3
	smallWidthMask = 1<<smallWidthBits - 1
	largeWidthMask = 15
)

// pairBytes has room for any widths that the masks let pass, so that the compiler checks no index.
type pairBytes [1 + smallWidthMask + 8]byte

// lowBytes masks a number, by its width.
var lowBytes = [largeWidthMask + 1]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func putPair(room []byte, small uint32, large uint64) (size int) {
	out := (*pairBytes)(room)
	smallWidth := (bits.Len32(small) + 7) >> 3 & smallWidthMask
	largeWidth := (bits.Len64(large) + 7) >> 3
	out[0] = byte(smallWidth | largeWidth<<smallWidthBits)
	binary.LittleEndian.PutUint32(out[1:], small)
	binary.LittleEndian.PutUint64(out[1+smallWidth:], large)
	return 1 + smallWidth + largeWidth
}

func pairAt(in *pairBytes) (small uint32, large uint64, size int) {
	smallWidth := int(in[0] & smallWidthMask)
	largeWidth := int(in[0] >> smallWidthBits & largeWidthMask)
	small = binary.LittleEndian.Uint32(in[1:]) & uint32(lowBytes[smallWidth])
	large = binary.LittleEndian.Uint64(in[1+smallWidth:]) & lowBytes[largeWidth]
	return small, large, 1 + smallWidth + largeWidth
}
