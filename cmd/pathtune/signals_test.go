package main

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pathtune/pathtune/internal/pipeline/outfile"
)

// writerVariable makes the test binary a writer that takes long enough to be signalled.
const writerVariable = "PATHTUNE_TEST_WRITER"

func TestASignalLeavesNoPartFile(t *testing.T) {
	if line := os.Getenv(writerVariable); line != "" {
		writeUntilSignalled(t, line)
		return
	}
	for line, part := range map[string]string{
		"file":                               ".kept*",
		"generate optsched -o out":           "out/.unfinished*/*",
		"generate mpi --tasks 20000000 -o .": ".unfinished*/traces/*",
	} {
		for _, ending := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			if signal.Ignored(ending) { // as in a background job, and then the writer would ignore it too
				continue
			}
			kept := save(t, "kept", "as it was")
			folder := filepath.Dir(kept)
			status := signalWriter(t, folder, line, part, ending)
			hidden, _ := filepath.Glob(filepath.Join(folder, ".*"))
			inOutput, _ := os.ReadDir(filepath.Join(folder, "out"))
			if status.Signal() != ending || len(hidden)+len(inOutput) > 0 || contentOf(t, kept) != "as it was" {
				t.Errorf("%s, after %v: status %#x, and it leaves %v and %v", line, ending, status, hidden, inOutput)
			}
		}
	}
}

func writeUntilSignalled(t *testing.T, line string) {
	if line != "file" {
		output(t, strings.Fields(line)...)
		return
	}
	// As in report, a search is catching Ctrl-C meanwhile.
	_, stop := signal.NotifyContext(t.Context(), os.Interrupt)
	defer stop()
	err := outfile.Write("kept", func(io.Writer) error {
		time.Sleep(time.Minute)
		return nil
	})
	t.Fatalf("no signal ended the write: %v", err)
}

// signalWriter sends the signal as soon as a file matches the pattern.
func signalWriter(t *testing.T, folder, line, pattern string, ending syscall.Signal) syscall.WaitStatus {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	writer := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	writer.Dir = folder
	writer.Env = append(os.Environ(), writerVariable+"="+line)
	if err := writer.Start(); err != nil {
		t.Fatal(err)
	}
	deadline := time.Now().Add(time.Minute)
	for found := []string(nil); found == nil; time.Sleep(time.Millisecond) {
		found, _ = filepath.Glob(filepath.Join(folder, pattern))
		if time.Now().After(deadline) {
			t.Fatalf("%s never writes %s", line, pattern)
		}
	}
	if err := writer.Process.Signal(ending); err != nil {
		t.Fatal(err)
	}
	_ = writer.Wait() // the caller looks at how it ended
	return writer.ProcessState.Sys().(syscall.WaitStatus)
}
