// Package runtimes recognises the libraries that are not a program's own code: MPI, OpenMP, the C library and the recorder.
// It goes by the names of their files, which is all that a process's memory map gives.
package runtimes

import (
	"regexp"
	"strings"
)

// RecorderFile is the name of the library that pathtune preloads.
const RecorderFile = "libpathtune.so"

// CollectiveWords is a regular expression for what the name of every collective operation of MPI has in it, in some case.
const CollectiveWords = `(barrier|bcast|gather|scatter|alltoall|reduce|scan)`

var (
	mpi = regexp.MustCompile(`^(libmpi(ch)?(fort|cxx|_abi|_mpifh|_usempi\w*|_cxx|_cray|_gnu\w*|_intel)?` +
		`|libopen-(pal|rte)|libpmi[2x]?|libuc[mpst]|libfabric|libpsm2|(lib)?mca_\w+)\.so`)
	openMP = regexp.MustCompile(`^lib(gomp|omp|iomp5|craymp)(-\w+)?\.so`)
	system = regexp.MustCompile(`^(\[vdso\]|ld-|lib(c[-.]|pthread|event|hwloc|numa|ibverbs|mlx|rdmacm|xpmem))`)
)

// IsMPI reports whether a file is part of an MPI library, with its bindings and its transports.
func IsMPI(file string) bool { return mpi.MatchString(file) }

// IsOpenMP reports whether a file is an OpenMP runtime.
func IsOpenMP(file string) bool { return openMP.MatchString(file) }

// IsRecorder reports whether a file is pathtune's own library.
func IsRecorder(file string) bool { return strings.HasPrefix(file, RecorderFile) }

// IsSystem reports whether a file is one that MPI and the recorder call at least as much as a program does.
func IsSystem(file string) bool { return system.MatchString(file) }
