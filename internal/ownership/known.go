package ownership

import (
	"regexp"
	"sync"
)

// The libraries that come with the language. A programmer calls them less, and does not swap them.
const (
	cLibrary       = "libc"
	mathLibrary    = "libm"
	cppLibrary     = "the C++ library"
	fortranLibrary = "the Fortran library"
	rustLibrary    = "the Rust library"
	Python         = "Python" // the interpreter
	pythonLibrary  = "the Python library"
	kernel         = "the kernel"
)

const boost = "Boost"

// IsBasic reports whether a library comes with the language or the system.
func IsBasic(library string) bool {
	switch library {
	case cLibrary, mathLibrary, cppLibrary, fortranLibrary, rustLibrary, Python, pythonLibrary, kernel:
		return true
	}
	return false
}

// CanBeSwapped reports whether a library has rivals that a program could be linked to instead.
func CanBeSwapped(library string) bool { return !IsBasic(library) || library == mathLibrary }

// knownLibrary is one that is nobody's own code, wherever it is installed.
type knownLibrary struct {
	name    string
	pattern *regexp.Regexp
}

// firstMatch returns the name of the first library that fits, or nothing.
func firstMatch(libraries []knownLibrary, text string) string {
	for _, library := range libraries {
		if library.pattern.MatchString(text) {
			return library.name
		}
	}
	return ""
}

// sharedLibrary matches a path by how its file name goes on after "lib", with any variant, as in libfftw3_omp.so.3.
func sharedLibrary(name, stem string) knownLibrary {
	return knownLibrary{name, regexp.MustCompile(`/lib(` + stem + `)([-_][^/]*)?\.so[^/]*$`)}
}

// onlyLibrary allows a version and no variant, for names so short that a user's library may begin alike.
func onlyLibrary(name, stem string) knownLibrary {
	return knownLibrary{name, regexp.MustCompile(`/lib(` + stem + `)(-\d[^/]*)?\.so[^/]*$`)}
}

func pythonPackage(name, folder string) knownLibrary {
	return knownLibrary{name, regexp.MustCompile(`-packages/(` + folder + `)/`)}
}

// byObject goes by the path of the file that holds the code. The lists are compiled at their first use, since most inputs have no paths.
var byObject = sync.OnceValue(func() []knownLibrary {
	return []knownLibrary{
		{cLibrary, regexp.MustCompile(`^\[vdso\]$|/ld(64|-linux[^/]*|-\d[^/]*)\.so[.\d]*$`)},
		onlyLibrary(cLibrary, `c|pthread|dl|rt|gcc_s|atomic|nss_\w+|numa`),
		onlyLibrary(mathLibrary, `m|mvec|quadmath|imf|svml|amdlibm|alm|sleef`),
		sharedLibrary(cppLibrary, `stdc\+\+|c\+\+|c\+\+abi|unwind`),
		sharedLibrary(fortranLibrary, `gfortran|ifcore(mt)?|ifport|flang(rti)?|nvf|intlc|irc`),
		sharedLibrary("the allocator", `jemalloc|tcmalloc|mimalloc|tbbmalloc`),

		// Debian's OpenBLAS and BLIS also stand in for libblas and liblapack, from a folder of their own.
		{"OpenBLAS", regexp.MustCompile(`/openblas[^/]*/lib[^/]*$|/lib[^/]*openblas[^/]*$`)},
		{"BLIS", regexp.MustCompile(`/blis[^/]*/lib[^/]*$|/libblis[^/]*$`)},
		sharedLibrary("MKL", `mkl`),
		sharedLibrary("BLAS", `c?blas(64)?|flexiblas|[st]?atlas|sci_(gnu|cray|intel)|armpl|essl`),
		sharedLibrary("LAPACK", `lapacke?(64)?|flame`),
		sharedLibrary("ScaLAPACK", `scalapack|blacs`),
		sharedLibrary("ELPA", `elpa`),
		sharedLibrary("ARPACK", `p?arpack`),
		sharedLibrary("FFTW", `fftw3?[flq]?`),
		sharedLibrary("PETSc", `petsc`),
		sharedLibrary("SLEPc", `slepc`),
		sharedLibrary("hypre", `HYPRE`),
		sharedLibrary("Trilinos", `trilinos`),
		sharedLibrary("Kokkos", `kokkos\w*`),
		sharedLibrary("MUMPS", `[sdcz]?mumps`),
		sharedLibrary("SuperLU", `superlu`),
		sharedLibrary("SuiteSparse", `cholmod|umfpack|klu|spqr`),
		sharedLibrary("SUNDIALS", `sundials`),
		sharedLibrary("METIS", `(par)?metis`),
		sharedLibrary("Scotch", `(pt)?scotch`),
		sharedLibrary("GSL", `gsl(cblas)?`),
		sharedLibrary("GMP", `gmp(xx)?|mpfr`),
		onlyLibrary("Libxc", `xc(f\d+)?`),
		onlyLibrary("Libint", `int2?`),
		sharedLibrary("HDF5", `hdf5`),
		sharedLibrary("NetCDF", `p?netcdff?`),
		sharedLibrary("ADIOS", `adios2?`),
		sharedLibrary(boost, `boost`),
		sharedLibrary("TBB", `tbb`),
		sharedLibrary("CUDA", `cuda(rt)?|cublas(Lt)?|cufft|cudnn`),
		onlyLibrary("zlib", `z`),
		sharedLibrary("bzip2", `bz2`),
		sharedLibrary("liblzma", `lzma`),
		sharedLibrary("Zstandard", `zstd`),
		sharedLibrary("OpenSSL", `crypto|ssl`),
		sharedLibrary("SQLite", `sqlite3`),

		pythonPackage("NumPy", `numpy`),
		pythonPackage("SciPy", `scipy`),
		pythonPackage("pandas", `pandas`),
		pythonPackage("PyTorch", `torch`),
		pythonPackage("scikit-learn", `sklearn`),
		pythonPackage("Matplotlib", `matplotlib`),
		pythonPackage("Numba", `numba|llvmlite`),
		pythonPackage("mpi4py", `mpi4py`),
		pythonPackage("h5py", `h5py`),
	}
})

var interpreter = regexp.MustCompile(`/(lib)?python[\d.]*t?(\.so[^/]*)?$`)

// standardModule matches Python's own library, and code without a file, such as <frozen os> or a dataclass's <string>.
// Packages lie within the same folder, and are looked for first.
var standardModule = regexp.MustCompile(`/lib(64)?/python\d[\d.]*t?/|^<`)

// byHeader goes by the source file, for templates and inline functions that were compiled into the program.
var byHeader = sync.OnceValue(func() []knownLibrary {
	return []knownLibrary{
		{cppLibrary, regexp.MustCompile(`/include/([^/]+/)?c\+\+/`)},
		{rustLibrary, regexp.MustCompile(`^(/rustc/\w+/)?library/(std|core|alloc)/src/`)},
		{"rayon", regexp.MustCompile(`/registry/(.*/)?(rayon(-core)?|crossbeam-\w+)-\d[^/]*/src/`)},
		{"TBB", regexp.MustCompile(`/include/(oneapi/)?tbb/`)},
		{"Taskflow", regexp.MustCompile(`/taskflow/(core|algorithm|utility)/\w+\.hpp$`)},
		{"Eigen", regexp.MustCompile(`/Eigen/src/`)},
		{boost, regexp.MustCompile(`/(include|boost[-_]\d[^/]*)/boost/`)}, // A project may have a folder of that name.
	}
})

// bySymbol goes by a function's qualified name, for what was compiled or linked into the program and has no source file.
var bySymbol = sync.OnceValue(func() []knownLibrary {
	const blasRoutines = `gemm|gemv|symm|hemm|syrk|herk|syr2k|trsm|trmm|trsv|ger[cu]?|axpy|dot[cu]?|scal|nrm2`
	return []knownLibrary{
		{cppLibrary, regexp.MustCompile(`^(std|__gnu_cxx|__cxxabiv1)::`)},
		{"Eigen", regexp.MustCompile(`^Eigen::`)},
		{boost, regexp.MustCompile(`^boost::`)},
		{fortranLibrary, regexp.MustCompile(`^_gfortran`)},
		{"BLAS", regexp.MustCompile(`^(cblas_\w+|[sdcz](` + blasRoutines + `)_(kernel\w*|[a-z]*copy\w*|[nt]{1,2})?)$`)},
		{"MKL", regexp.MustCompile(`^mkl_`)},
		{"FFTW", regexp.MustCompile(`^fftw[flq]?_`)},
	}
})
