package record

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestPrototypesAreCounted(t *testing.T) {
	const header = `typedef struct { int a, b; } MPI_Status;
typedef int (MPI_Copy_function)(int, void *);
typedef void MPI_User_function(void *, int);
__attribute__((visibility("default"))) int MPI_Finalize(void);
extern double MPI_Wtime();
int MPI_Group_range_incl(MPI_Group, int n,
   int ranges[][3], MPI_Group *) __attribute__((deprecated("use (another); one"), nonnull(1, 2)));
int MPI_Pcontrol(const int level, ...);
MPI_Aint MPI_Aint_add(MPI_Aint, MPI_Aint);
int MPIX_Call(int (*callback)(int, int), void *state);
int MPI_DUP_FN(int);
int PMPI_Finalize(void);`
	want := []mpiFunction{
		{"MPI_Finalize", 0, false}, {"MPI_Wtime", 0, true}, {"MPI_Group_range_incl", 4, false},
		{"MPI_Pcontrol", mostArguments, false}, {"MPI_Aint_add", 2, false}, {"MPIX_Call", 2, false},
	}
	if got := declaredFunctions(header); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// GCC's -aux-info lists what a header declares, with each function's parameters, as the compiler itself has parsed them.
func TestEveryFunctionOfTheHeaderIsCaught(t *testing.T) {
	listed := regexp.MustCompile(`(?m)\*/ extern [\w *]+?\b(MPIX?_\w*[a-z]\w*) \((.*)\);$`)
	for _, name := range []string{"mpicc.openmpi", "mpicc.mpich"} {
		t.Run(name, func(t *testing.T) {
			r := recipe{compiler: testenv.Program(t, name), hasMPI: true}
			listing := filepath.Join(t.TempDir(), "listing")
			compile := exec.CommandContext(t.Context(), r.compiler, "-aux-info", listing, "-fsyntax-only", "-x", "c", "-")
			compile.Stdin = strings.NewReader("#include <mpi.h>\n")
			if out, err := compile.CombinedOutput(); err != nil {
				testenv.Absent(t, "%v: %s", err, out)
			}
			declared := listed.FindAllStringSubmatch(string(must(os.ReadFile(listing))), -1)
			if len(declared) < 400 {
				t.Fatalf("the header has only %d functions", len(declared))
			}
			arguments := map[string]int{}
			for _, f := range declaredFunctions(must(r.preprocessHeader(t.Context()))) {
				arguments[f.name] = f.arguments
			}
			library := must(elf.Open(must(r.library(t.Context(), t.TempDir()))))
			defer library.Close()
			isExported := map[string]bool{}
			for _, symbol := range must(library.DynamicSymbols()) {
				isExported[symbol.Name] = symbol.Section != elf.SHN_UNDEF
			}
			for _, found := range declared {
				function, parameters := found[1], found[2]
				count := len(strings.Split(parameters, ","))
				if !isExported[function] || parameters != "void" && arguments[function] < count {
					t.Errorf("%s(%s) is not caught, or with only %d arguments", function, parameters, arguments[function])
				}
			}
			for _, needed := range must(library.ImportedLibraries()) {
				if !regexp.MustCompile(`^(ld|lib(c|dl|rt|pthread)\.)`).MatchString(needed) {
					t.Errorf("the recorder brings %s into every process", needed)
				}
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
