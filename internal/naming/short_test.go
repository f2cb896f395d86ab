package naming_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// programOf returns a run in which each function calls the next, and has time of its own.
func programOf(t testing.TB, functions ...taskgraph.Function) *trace.Run {
	t.Helper()
	workload := taskgraph.Workload{Jobs: []taskgraph.Job{{ID: "only"}}, Calls: taskgraph.CallTree{Functions: functions}}
	for i := range functions {
		workload.Calls.Sites = append(workload.Calls.Sites, taskgraph.Site{Function: i, Caller: i - 1})
		workload.Jobs[0].Work = append(workload.Jobs[0].Work, taskgraph.Work{Site: i, Time: 1})
	}
	g, err := taskgraph.Compile(&workload, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	return &trace.Run{Graph: g, Pinned: true}
}

func named(names ...string) []taskgraph.Function {
	functions := make([]taskgraph.Function, len(names))
	for i, name := range names {
		functions[i].Name = name
	}
	return functions
}

func at(name, file string, line int) taskgraph.Function {
	return taskgraph.Function{Name: name, File: "/src/" + file, Line: line}
}

var shortForms = map[string]string{
	"miniFE::TypeTraits<V<double, int>::S>::magnitude_type miniFE::dot<V<double, int> >(V<double, int> const&)": "miniFE::dot",

	"std::thread::_State_impl<std::thread::_Invoker<std::tuple<run(int, int)::{lambda(int)#1}, int> > >::_M_run()": "run::{lambda#1}",

	"std::_Function_handler<void (int, int), main::$_2>::_M_invoke(std::_Any_data const&, int&&, int&&)": "main::{lambda#2}",

	"(anonymous namespace)::Grid::Grid(int)":                       "Grid::Grid",
	"__memmove_avx_unaligned_erms":                                 "memmove",
	"__ieee754_exp_fma":                                            "exp",
	"__GI___libc_malloc":                                           "malloc",
	"Grid<3>::~Grid()":                                             "Grid::~Grid",
	"Grid::name[abi:cxx11]() const &":                              "Grid::name",
	"std::ostream& operator<< <int>(std::ostream&, V<int> const&)": "operator<<",
	"V::operator()(int) const":                                     "V::operator()",
	"V::operator->()":                                              "V::operator->",
	"operator new[](unsigned long)":                                "operator new[]",
	"V::operator std::vector<int, A<int> >() const":                "V::operator std::vector",
	"V::operator void (*)()()":                                     "V::operator void (*)()",
	"decltype (({parm#1}.size)()) size<V>(V const&)":               "size",
	"std::enable_if<(3)<(4), void>::type step<3>()":                "step",
	"void apply<&(V::operator<(V const&))>()":                      "apply",
	"void (*handler<int>(int))(char)":                              "handler",
	"void (V::*member<int>(int))(char)":                            "member",
	"int const (&row<3>())[3]":                                     "row",
	"solve(int)::{lambda(double)#2}::operator()(double) const":     "solve::{lambda#2}",
	"main::$_0::operator()() const":                                "main::{lambda#0}",
	"double dot(const V&) [with V = Vector<double>]":               "dot",
	"virtual void {anonymous}::Grid::fill(int*)":                   "Grid::fill",
	"fill(int) [clone .constprop.0] [clone .cold]":                 "fill",
	"fill(int) [clone ._omp_fn.3]":                                 "fill (parallel loop)",
	"main.omp_outlined_debug__.2":                                  "main (parallel loop)",
	"fill.part.0.isra.0":                                           "fill",
	"init (mesh.c:12)":                                             "init",
	"__pdv_module_MOD_pdv":                                         "pdv",
	"inner.0":                                                      "inner",
	"dgemm_":                                                       "dgemm",
	"MAIN__":                                                       "MAIN",
	"pdv_module_mp_pdv_":                                           "pdv",
	"_QMpdv_modulePpdv":                                            "pdv",
	"!$omp for @/src/jacobi.c:40":                                  "(parallel loop, jacobi.c:40)",
	"(code in pw.x)":                                               "(code in pw.x)",
	"FFTW, called from execute(int)":                               "FFTW, called from execute(int)",
	"solve (coarse)":                                               "solve (coarse)",
	"<module>":                                                     "<module>",
	"Grid.fill":                                                    "Grid.fill",

	"a_very_long_outer_namespace::and_a_long_inner_namespace::Solver::run()": "and_a_long_inner_namespace::Solver::run",
	strings.Repeat("a", 40) + strings.Repeat("b", 40):                        strings.Repeat("a", 28) + "..." + strings.Repeat("b", 29),
}

func TestAShortNameIsWhatTheProgrammerWrote(t *testing.T) {
	for full, want := range shortForms {
		if got := naming.Short(taskgraph.Function{Name: full}); got != want {
			t.Errorf("%s: got %s, want %s", full, got, want)
		}
	}
	for function, want := range map[taskgraph.Function]string{
		at("__pdv_kernel_module_MOD_pdv_kernel._omp_fn.0", "PdV_kernel.f90", 67): "pdv_kernel (parallel loop, PdV_kernel.f90:67)",

		at("flush_", "io.c", 3):       "flush_",
		at("flush_", "io.F90", 3):     "flush",
		at("Water.cold", "sea.py", 3): "Water.cold",
	} {
		if got := naming.Short(function); got != want {
			t.Errorf("%s: got %s, want %s", function.Name, got, want)
		}
	}
}

func TestNamesOfARunAddTheLeastThatTellsThemApart(t *testing.T) {
	long := strings.Repeat("Policy, ", 9)
	for _, c := range []struct {
		functions []taskgraph.Function
		want      string
	}{
		{named("f(int)", "f(std::vector<int> const&)", "g(int)"), "f(int); f(vector const&); g"},
		{named("f(V<int>)", "f(V<float>)"), "f(V<int>); f(V<float>)"},
		{named("f(std::vector<int, std::allocator<int> >)", "f(std::vector<a::B>)"), "f(vector<int>); f(vector<B>)"},
		{named("f(a::V)", "f(b::V)"), "f(a::V); f(b::V)"},
		{
			[]taskgraph.Function{
				{Name: "void f<1>()", File: "a.c", Line: 3, LastLine: 20}, at(".omp_outlined.", "a.c", 9),
				{Name: "void f<2>()", File: "a.c", Line: 3, LastLine: 20}, at(".omp_outlined..1", "a.c", 9),
			},
			"f<1>; f<1> (parallel loop, a.c:9); f<2>; f<2> (parallel loop, a.c:9)",
		},
		{named("void P::eval<1, 0>()", "void P::eval<0, 0>()"), "P::eval<1, 0>; P::eval<0, 0>"},
		{named("void f<1>(int)", "void f<2>(int)", "void f<1>(char)"), "f<1>(int); f<2>; f(char)"},
		{named("V::at(int)", "V::at(int) const"), "V::at(int); V::at(int) const"},
		{named("__a_MOD_init", "__b_MOD_init", "init_", "init"), "a::init; b::init; init_; init"},
		{named("f(int)", "f(int) [clone .cold]"), "f; f.cold"},
		{named("f._omp_fn.0", "f._omp_fn.1"), "f._omp_fn.0 (parallel loop); f._omp_fn.1 (parallel loop)"},
		{named("init (a.c:1)", "init (b.c:2)"), "init (a.c:1); init (b.c:2)"},
		{named("For<"+long+"Force>::run()", "For<"+long+"Energy>::run()"), "For::run [Force]; For::run [Energy]"},
		{named("solve(int)", "__kmp_fork_call", ".omp_outlined..3"), "solve; __kmp_fork_call; solve (parallel loop)"},
		{
			[]taskgraph.Function{at("relax", "a.c", 3), {Name: "!$omp parallel @a.c:9"}, {Name: "!$omp for @a.c:9"}},
			"relax; relax (parallel region, a.c:9); relax (parallel loop, a.c:9)",
		},
		{
			[]taskgraph.Function{at("main", "b.c", 1), at(".omp_outlined.", "a.c", 9), {Name: "relax", File: "a.c", Line: 3, LastLine: 20}},
			"main; relax (parallel loop, a.c:9); relax",
		},
	} {
		names := naming.Of(programOf(t, c.functions...))
		var got []string
		for _, f := range c.functions {
			got = append(got, names.Short(f.Name))
		}
		if !slices.Equal(got, strings.Split(c.want, "; ")) {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

func TestAPatternFitsEverySpellingOfOneFunction(t *testing.T) {
	dot := taskgraph.Function{Name: "double miniFE::dot<V>(V const&) [clone ._omp_fn.0]"}
	for text, want := range map[string]bool{
		dot.Name: true, "miniFE::dot (parallel loop)": true, "miniFE::dot": true, "dot": true, "miniFE::*": true, "*<V>*": true,
		"do": false, "FE::dot": false, "miniFE": false, "std::*": false, "": false,
	} {
		if got := naming.NewPattern(text).Fits(dot); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestAStepKeepsOnlyTheScopesThatSetItApart(t *testing.T) {
	run := programOf(t, named("QC:INDEX", "MAIN:ALIGN:INDEX", "ALIGN:STAR", "chunk:12", "f(int)")...)
	run.Workflow = &trace.Workflow{}
	for full, want := range map[string]string{
		"QC:INDEX": "QC:INDEX", "MAIN:ALIGN:INDEX": "ALIGN:INDEX", "ALIGN:STAR": "STAR", "chunk:12": "chunk:12", "f(int)": "f(int)",
	} {
		if got := naming.Briefest(run).Short(full); got != want || naming.Of(run).Short(full) != full {
			t.Errorf("%s: got %s in a figure and %s in a table", full, got, naming.Of(run).Short(full))
		}
	}
}
