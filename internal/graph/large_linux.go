package graph

import "golang.org/x/sys/unix"

// populate is only a hint, which kernels before 5.14 refuse. The runtime puts a large slice at the start of a page.
func populate(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }
