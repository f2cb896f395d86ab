package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/pathtune/pathtune/lp"
)

// requireVariable turns every skip into a failure.
const requireVariable = "PATHTUNE_REQUIRE_TOOLS"

// Absent ends a test that lacks something from outside the project. The message says what is missing.
func Absent(t testing.TB, format string, args ...any) {
	t.Helper()
	message := fmt.Sprintf(format, args...)
	if os.Getenv(requireVariable) != "" {
		t.Fatalf("%s, and %s is set", message, requireVariable)
	}
	t.Skip(message)
}

// Linux ends the test on any other system.
func Linux(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		Absent(t, "this test needs Linux")
	}
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Absent(t, "%s is not installed", name)
	}
	return path
}

// CLP returns that solver.
func CLP(t testing.TB) lp.Solver {
	t.Helper()
	solver, err := lp.CLP()
	if err != nil {
		Absent(t, "%v", err)
	}
	return solver
}

// OnEachSolver runs a test once with gonum, and once with CLP.
func OnEachSolver(t *testing.T, test func(*testing.T, lp.Solver)) {
	t.Run("gonum", func(t *testing.T) { test(t, lp.Gonum()) })
	t.Run("clp", func(t *testing.T) { test(t, CLP(t)) })
}
