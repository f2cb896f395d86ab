package graph

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the size of one on amd64, and on arm64 with small pages.
const hugePage = 2 << 20

// populate only gives hints, which older kernels refuse. The runtime puts a large slice at the start of a page.
//
// One huge page takes the place of 512 faults. Smaller slices come by the hundred and lie side by side, so for them the
// hint covers the whole of each huge page that they touch.
func populate(memory []byte) {
	start := uintptr(unsafe.Pointer(&memory[0]))
	end := start + uintptr(len(memory))
	if len(memory) < hugePage {
		start -= start % hugePage
		end += hugePage - end%hugePage
	}
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE)
}
