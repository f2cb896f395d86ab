package symbols

import (
	"debug/elf"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

const program = `volatile int sink;
static inline __attribute__((always_inline)) void inner(void) {
  sink = 1;
}
static __attribute__((noinline)) void hidden(int n) {
  while (n--) sink = n;
}
void outer(void) {
  inner();
  hidden(100);
  sink = 2;
}
`

// build compiles the source in five ways, into a temporary folder that it makes the working one.
func build(t *testing.T) {
	testenv.Linux(t)
	t.Chdir(filepath.Dir(testenv.Save(t, "s.c", program)))
	compile := testenv.Program(t, "gcc") + " -O3 -shared -fPIC s.c -o "
	script := strings.Join([]string{
		compile + "full -g",
		compile + "old -gdwarf-4",
		compile + "bare",
		"strip full -o stripped",
		"objcopy --only-keep-debug full full.debug",
		"objcopy --add-gnu-debuglink=full.debug stripped linked",
	}, " && ")
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

// describeCode lists what the table gives for all the addresses of a file's code, without repeats.
func describeCode(t *testing.T, path string) string {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	table, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}

	var found []string
	text := file.Section(".text")
	for offset := range text.Size {
		var names []string
		for _, f := range table.At(table.AddressOf(text.Offset + offset)) {
			names = append(names, fmt.Sprintf("%s %s:%d-%d", f.Name, filepath.Base(f.File), f.Line, f.LastLine))
		}
		if names != nil {
			found = append(found, strings.Join(names, " "))
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), ", ")
}

func TestNamesOfEveryAddress(t *testing.T) {
	build(t)
	const described = "hidden s.c:5-7, outer s.c:8-12, outer s.c:8-12 inner s.c:2-3"
	for path, want := range map[string]string{
		"full":     described,
		"old":      described,
		"linked":   described,
		"bare":     "hidden .:0-0, outer .:0-0",
		"stripped": "outer .:0-0",
	} {
		if got := describeCode(t, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
