package scratch

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// writeIn fills a temporary folder, and keeps it under the name "kept".
func writeIn(folder string, fill func(string) error) error {
	create := func() (string, error) { return os.MkdirTemp(folder, "scratch") }
	keep := func(path string) error { return os.Rename(path, filepath.Join(folder, "kept")) }
	return With(create, fill, keep)
}

func TestOnlyAFinishedResultIsKept(t *testing.T) {
	folder := t.TempDir()
	failure := errors.New("failure")
	err := writeIn(folder, func(string) error { return failure })
	left, _ := os.ReadDir(folder)
	if !errors.Is(err, failure) || len(left) != 0 {
		t.Errorf("a failure gives %v, and leaves %v", err, left)
	}

	err = writeIn(folder, func(string) error { return nil })
	left, _ = os.ReadDir(folder)
	if err != nil || len(left) != 1 || left[0].Name() != "kept" {
		t.Errorf("a success gives %v, and leaves %v", err, left)
	}
}

// The test runs itself again in a child process, which sends itself the signal.
func TestASignalRemovesTheFolderAndEndsTheProgram(t *testing.T) {
	const variable = "SCRATCH_TEST_FOLDER"
	if folder := os.Getenv(variable); folder != "" {
		err := writeIn(folder, func(string) error {
			defer time.Sleep(time.Minute)
			return syscall.Kill(os.Getpid(), syscall.SIGTERM)
		})
		t.Fatalf("the child has outlived the signal: %v", err)
	}

	folder := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), variable+"="+folder)
	err := child.Run()
	left, _ := os.ReadDir(folder)
	if err == nil || err.Error() != "signal: terminated" || len(left) != 0 {
		t.Errorf("the child ends with %v, and leaves %v", err, left)
	}
}
