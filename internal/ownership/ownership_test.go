package ownership

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

func in(object string) taskgraph.Function {
	return taskgraph.Function{Name: "f", Build: source.Build{Object: object}}
}

func program(object string) taskgraph.Function {
	return taskgraph.Function{Name: "main", Build: source.Build{Object: object, IsProgram: true}}
}

func TestObjectsAreToldApart(t *testing.T) {
	const (
		system = "/usr/lib/x86_64-linux-gnu/"
		venv   = "/home/user/venv/lib/python3.12/site-packages/"
	)
	for _, c := range []struct{ program, object, want string }{
		{"/home/user/app", system + "libc.so.6", "libc"},
		{"/home/user/app", system + "libm-2.17.so", "libm"},
		{"/home/user/app", system + "ld-linux-x86-64.so.2", "libc"},
		{"/home/user/app", system + "blas/libblas.so.3.11.0", "BLAS"},
		{"/home/user/app", system + "openblas-pthread/libblas.so.3", "OpenBLAS"},
		{"/home/user/app", "/home/user/deps/libfftw3f_omp.so.3", "FFTW"},
		{"/home/user/app", system + "liblammps.so.0", "liblammps"},
		{"/home/user/app", "/home/user/miniforge3/envs/a/lib/libproj.so.25", "libproj"},
		{"/home/user/app", "/home/user/libmesh.so", ""},
		{"/home/user/app", "/home/user/libm_utils.so", ""},
		{"/home/user/app", "/home/user/libc-solver.so", ""},
		{"/usr/bin/lmp", system + "liblammps.so.0", ""},
		{"/usr/bin/pigz", system + "libz.so.1.2.13", "zlib"},
		{"/opt/app/bin/app", "/opt/app/lib64/libcore.so", ""},
		{"/opt/app/bin/app", "/opt/other/lib/libcore.so", "libcore"},

		{"/home/user/run.py", "/home/user/model/grid.py", ""},
		{"/home/user/run.py", "/usr/bin/python3.11", "Python"},
		{"/home/user/run.py", "/usr/lib/python3.11/json/decoder.py", "the Python library"},
		{"/home/user/run.py", "/home/user/venv/bin/python", "Python"},
		{"/home/user/run.py", "<string>", "the Python library"},
		{"/home/user/run.py", "<frozen importlib._bootstrap>", "the Python library"},
		{"/home/user/run.py", "/usr/lib/python3/dist-packages/numpy/core/_multiarray_umath.so", "NumPy"},
		{"/home/user/run.py", venv + "numpy.libs/libscipy_openblas64_-ff651d7f.so", "OpenBLAS"},
		{"/home/user/run.py", venv + "xarray/core/dataset.py", "xarray"},
		{"/home/user/venv/bin/tool", venv + "tool/cli.py", ""},
		{venv + "tool/__main__.py", venv + "tool/cli.py", ""},
		{venv + "tool/__main__.py", venv + "yaml/reader.py", "yaml"},
	} {
		if got := LibrariesOf([]taskgraph.Function{program(c.program)}).Of(in(c.object)); got != c.want {
			t.Errorf("%s under %s: got %q, want %q", c.object, c.program, got, c.want)
		}
	}

	underShell := LibrariesOf([]taskgraph.Function{program("/usr/bin/bash"), program("/home/user/app")})
	if got := underShell.Of(in(system + "libproj.so.25")); got != "libproj" {
		t.Errorf("a shell makes a library %q", got)
	}
}

func TestAnInstalledLibraryIsOwnIfItsSourceIsAtHand(t *testing.T) {
	for _, c := range []struct{ object, file, want string }{
		{"/usr/local/lib/libmesh.so", "/home/user/mesh.c", ""},
		{"/usr/local/lib/libmesh.so", "/usr/local/include/mesh.h", "libmesh"},
		{"/usr/local/lib/libfftw3.so", "/home/user/fftw/plan.c", "FFTW"},
	} {
		withSource := in(c.object)
		withSource.File = c.file
		withSource.Build.SourceChecksum = 1
		if got := LibrariesOf([]taskgraph.Function{program("/home/user/app"), withSource}).Of(in(c.object)); got != c.want {
			t.Errorf("%s from %s: got %q, want %q", c.object, c.file, got, c.want)
		}
	}
}

func TestLibrariesWithinTheProgramAreFound(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"void std::__introsort_loop<int*, long>(int*, int*, long)", "", "the C++ library"},
		{"std::vector<int, std::allocator<int> >::operator[](unsigned long)", "", "the C++ library"},
		{"std::vector<int, std::allocator<int> > mesh::cells<int>(int)", "", ""},
		{"std::ostream& operator<<(std::ostream&, Mesh const&)", "", ""},
		{"push_back", "/usr/include/c++/12/bits/stl_vector.h", "the C++ library"},
		{"std::hash<Cell>::operator()(Cell const&) const", "/home/user/cell.h", ""},
		{"void std::__adjust_heap<int*, main::{lambda(int, int)#1}>(int*) [clone .isra.0]", "", "the C++ library"},
		{"std::thread::_State_impl<std::thread::_Invoker<std::tuple<main::{lambda()#1}> > >::_M_run()", "", ""},
		{"std::thread::_State_impl<std::thread::_Invoker<std::tuple<void (*)(int), int> > >::_M_run()", "", "the C++ library"},
		{"dgemm_", "", "BLAS"},
		{"dgemm_", "/home/user/dgemm.f", ""},
		{"ddot_product", "", ""},
		{"lorentz", "/home/user/boost/frames.h", ""},
		{"boost::math::erf(double)", "/home/user/vendor/boost/math/erf.hpp", "Boost"},
		{"erf", "/home/user/boost_1_83_0/boost/math/erf.hpp", "Boost"},
	} {
		function := program("/home/user/app")
		function.Name = c.name
		function.File = c.file
		if got := (Libraries{}).Of(function); got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.name, c.file, got, c.want)
		}
	}
}

// chain is one call path. A name in capitals is a library's.
func chain(path string) (calls taskgraph.CallTree) {
	for i, name := range strings.Split(path, " > ") {
		function := taskgraph.Function{Name: name}
		if name == "(barrier)" {
			function.Kind = taskgraph.Overhead
		}
		calls.Functions = append(calls.Functions, function)
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: i, Caller: i - 1})
	}
	return calls
}

func capitals(f taskgraph.Function) string {
	if f.Name == strings.ToUpper(f.Name) {
		return f.Name
	}
	return ""
}

func TestLibrariesAreChargedToTheNearestOwnFunction(t *testing.T) {
	for path, want := range map[string]string{
		"main > f > A > B":             "[main f f f]",
		"main > QSORT > compare > CMP": "[main main compare compare]",
		"main > (barrier) > A":         "[main (barrier) main]",
		"main > (unknown callers) > A": "[main (unknown callers) main]",
		"(unknown callers) > A > f":    "[(unknown callers) A, caller unknown f]",
		"ALONE":                        "[ALONE]",
	} {
		original := chain(path)
		calls, _ := Charge(original, capitals)
		var names []string
		for site := range calls.Sites {
			names = append(names, calls.FunctionAt(site).Name)
		}
		if got := fmt.Sprint(names); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}

		undone, _ := Charge(calls, func(taskgraph.Function) string { return "" })
		if !reflect.DeepEqual(undone, original) {
			t.Errorf("%s: undone, it is %+v", path, undone)
		}
	}
}
