//go:build standardabi

package main

import (
	"path/filepath"
	"testing"
)

// This needs MPICH 5, which Debian lacks. bench/mpich.sh sets the tag for an installation that has the standard ABI.
func TestRecordingWithTheStandardABI(t *testing.T) {
	m := findMPI(t)
	prefix := filepath.Dir(filepath.Dir(m.compiler))
	program := m.buildWith(filepath.Join(prefix, "bin", "mpicc_abi"), "ending.c", "-Wl,-rpath,"+filepath.Join(prefix, "lib"))
	r := m.record(m.launcher, "-np", "2", program, "10", "0")
	m.expectStayingOut(r, "standard MPI ABI")
	m.compiler = "" // It is then found by the program's library.
	m.check(m.record(m.launcher, "-np", "2", program, "10", "0"), 20, "")
}
