package source

import "testing"

func TestSystemHeadersAreToldFromTheUsers(t *testing.T) {
	for file, want := range map[string]bool{
		"/usr/include/c++/12/bits/stl_algo.h":                                     true,
		"/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/stdlib.h":    true,
		"/usr/lib/llvm-14/lib/clang/14.0.6/include/avxintrin.h":                   true,
		"/usr/lib/x86_64-linux-gnu/openmpi/include/mpi.h":                         true,
		"/home/ada/env/x86_64-conda-linux-gnu/include/c++/13.2.0/bits/stl_map.h":  true,
		"/home/ada/env/x86_64-conda-linux-gnu/sysroot/usr/include/bits/string3.h": true,
		"/home/ada/env/include/eigen3/Eigen/src/Core/Redux.h":                     true,
		"/sw/boost/1.83/include/boost/graph/adjacency_list.hpp":                   true,
		"/home/ada/spack/opt/spack/linux-zen2/kokkos-4.1-abc/include/Kokkos.hpp":  true,
		"/home/ada/solver/include/mesh.h":                                         false,
		"/home/ada/boost/kernel.cpp":                                              false,
		"/tmp/ada/spack-stage/solver-1.0/spack-src/include/mesh.h":                false,
		"/usr/src/solver/include/mesh.h":                                          false,
		"":                                                                        false,
	} {
		if got := IsSystemHeader(file); got != want {
			t.Errorf("%q: got %v, want %v", file, got, want)
		}
	}
}
