package main

import (
	"os"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/pipeline"
)

func TestANameGetsTheFormatThatItPromises(t *testing.T) {
	enterFolderOfInputs(t)
	const placing = "schedule mpi --platform platform.json"
	for _, c := range []struct {
		command, name string
		begins        string // or empty if it must be refused
		warns         bool
	}{
		{"export nf -o", "x.csv", "", false},
		{"export nf -o", "x.SVG", "", false},
		{"export nf -o", "x.json.gz", "", false},
		{"export nf -o", "x.out", `{"pathtune"`, false},
		{"export nf --to json -o", "x.csv", `{"pathtune"`, true},
		{"export nf --to DOT -o", "x.json", "digraph", true},
		{"export nf --to perfetto -o", "x.json", `{"displayTimeUnit"`, false},
		{"export nf --to pprof -o", "x.gz", "\x1f\x8b", false},
		{"report nf -o", "x.json", "", false},
		{"report nf -o", "x.pdf", "", false},
		{"schedule nf -o", "x.csv", "", false},
		{"schedule nf --format csv -o", "x.csv", "", false},
		{"schedule nf -o", "x.gv", "digraph", false},
		{"schedule nf -o", "x.trace.json", `{"pathtune"`, false},
		{"advise nf --reschedule hlfet -o", "x.md", "", false},
		{placing + " --rankfile", "x.json", "rank 0=", true},
		{placing + " --hostfile", "x.txt", "n\n", false},
		{"generate fft -o", "x.csv", "", false},
		{"generate files -o", "x.dot", "", false},
		{"generate mpi -o", "x.csv", "", false},
		{"bench advice --graphs 1 -o", "x.dot", "", false},
		{"bench advice --graphs 1 -o", "x.trace.json", "{", false},
		{"bench advice --graphs 1 -o", "x.csv", "family,", false},
		{"bench advice --graphs 1 --format json -o", "x.csv", "{", true},
		{"bench optsched graphs --time-limit 1ms --results", "x.csv", "{", true},
	} {
		line := c.command + " " + c.name
		status, notes := runLine(t, line)
		written, err := os.ReadFile(c.name)
		isMentioned := strings.Contains(notes, c.name+": the name promises")
		switch {
		case c.begins == "" && (status != pipeline.StatusWrongCall || !isMentioned || !os.IsNotExist(err)):
			t.Errorf("%s is not refused: status %d: %s", line, status, notes)
		case c.begins != "" && (status != 0 || isMentioned != c.warns || !strings.HasPrefix(string(written), c.begins)):
			t.Errorf("%s writes %.20q: status %d: %s", line, written, status, notes)
		}
		if err := os.RemoveAll(c.name); err != nil {
			t.Fatal(err)
		}
	}
}
