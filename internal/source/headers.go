package source

import (
	"path"
	"regexp"
	"strings"
)

var systemHeader = regexp.MustCompile(strings.Join([]string{
	`^/usr/(local/|lib(64)?/.*/)?include/`,
	`/sysroot/usr/include/`,            // the C library of conda's compilers
	`/include/c\+\+/`,                  // libstdc++ and libc++, wherever they are installed
	`/lib(64)?/(gcc|clang)/`,           // intrinsics
	`/include/(eigen3|Eigen|boost)/`,   // as conda, Spack and modules install them
	`/opt/spack/.*/include/`,           // any package that Spack has installed
	`/(oneapi|hpc_sdk)/.*/include\w*/`, // Intel's and NVIDIA's compilers
}, "|"))

// IsSystemHeader reports whether a source file came with a compiler or an installed library, so that a user does not edit it.
func IsSystemHeader(file string) bool { return systemHeader.MatchString(path.Clean(file)) }
