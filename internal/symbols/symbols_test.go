package symbols

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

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

// build compiles the source in six ways, into a temporary folder that it makes the working one.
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
		"objcopy --strip-debug full.debug mini",
	}, " && ")
	runScript(t, script)
	compress(t, "mini")
	runScript(t, "objcopy --add-section .gnu_debugdata=mini stripped fedora")
}

func runScript(t *testing.T, script string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func compress(t *testing.T, path string) {
	plain, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	writer, err := xz.NewWriter(&packed)
	if err != nil {
		t.Fatal(err)
	}
	_, err = writer.Write(plain)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	testenv.Overwrite(t, path, packed.Bytes())
}

// describeCode lists what the table gives for all the addresses of a file's code, without repeats.
func describeCode(t *testing.T, path string) string {
	var found []string
	for frames := range framesIn(t, path) {
		var names []string
		for _, f := range frames {
			names = append(names, fmt.Sprintf("%s %s:%d-%d", f.Name, filepath.Base(f.File), f.Line, f.LastLine))
		}
		found = append(found, strings.Join(names, " "))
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
		"fedora":   "hidden .:0-0, outer .:0-0",
		"stripped": "outer .:0-0",
	} {
		if got := describeCode(t, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
