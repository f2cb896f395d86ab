package symbols

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

const source = `volatile int sink;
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

func TestNamesOfEveryAddress(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.c", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	build := testenv.Program(t, "gcc") + " -O3 -shared -fPIC s.c -o "
	script := build + "full -g && " + build + "old -gdwarf-4 && " + build + "bare && strip full -o stripped && " +
		"objcopy --only-keep-debug full full.debug && objcopy --add-gnu-debuglink=full.debug stripped linked"
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const described = "hidden s.c:5-7, outer s.c:8-12, outer s.c:8-12 inner s.c:2-3"
	for path, want := range map[string]string{"full": described, "old": described, "linked": described, "bare": "hidden .:0-0, outer .:0-0", "stripped": "outer .:0-0"} {
		file, err := elf.Open(path)
		if err != nil {
			testenv.Absent(t, "the compiler does not write ELF: %v", err)
		}
		table, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		var found []string
		for text, offset := file.Section(".text"), uint64(0); offset < text.Size; offset++ {
			var names []string
			for _, f := range table.At(text.Addr + offset) {
				names = append(names, fmt.Sprintf("%s %s:%d-%d", f.Name, filepath.Base(f.File), f.Line, f.LastLine))
			}
			if names != nil {
				found = append(found, strings.Join(names, " "))
			}
		}
		file.Close()
		if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(found))), ", "); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
}
