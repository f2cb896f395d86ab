package bench

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/scratch"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

//go:embed reruns
var reruns embed.FS

// The names in a folder of programs to run again.
const (
	casesFile      = "TRUTH.tsv"
	programsFolder = "programs"
)

// AccuracyRules are the settings of Accuracy.
type AccuracyRules struct {
	// Folder has programs/NAME.c or NAME.cpp, and TRUTH.tsv with the columns program, ranks and faster, and optionally
	// threads, compiler and sampled. If it is empty, our own are taken.
	Folder   string
	Programs []string // or nil for all
	Launcher string
	Repeats  int
	Progress Progress
}

// Rerun is a prediction from a recording, beside the times that the program itself printed in runs without the recorder.
type Rerun struct {
	Setup
	Faster    string  `json:"faster"`
	Unmatched int     `json:"unmatched"`
	Before    float64 `json:"before"`
	After     float64 `json:"after"`
	Predicted float64 `json:"predicted_gain"`
	Measured  float64 `json:"measured_gain"`
}

// Accuracy compiles and records each program, and really runs it again for each row of the table. A row names functions
// and shares, as in "solve=0.3", and the program takes those shares off them when it finds that in the variable FASTER.
func Accuracy(ctx context.Context, rules AccuracyRules) ([]Rerun, error) {
	files := os.DirFS(rules.Folder)
	table := casesFile
	if rules.Folder == "" {
		files, _ = fs.Sub(reruns, "reruns") // The name is valid.
		table = "cases.tsv"
	}
	rows, err := readReruns(files, table, rules.Programs)
	if err != nil {
		return nil, err
	}

	create := func() (string, error) { return os.MkdirTemp("", "pathtune") }
	fill := func(folder string) error {
		runner := &rerunner{rules: rules, folder: folder}
		return runner.measureAll(ctx, files, rows)
	}
	if err := scratch.With(create, fill, nil); err != nil {
		return nil, err
	}
	return rows, nil
}

// WouldChangeReruns reports whether writing a file at output would change what Accuracy reads in a folder.
func WouldChangeReruns(output, folder string) bool {
	return paths.Same(output, filepath.Join(folder, casesFile)) || paths.Within(output, filepath.Join(folder, programsFolder))
}

// readReruns returns the rows of some programs, or of all if wanted is nil, without any results yet.
func readReruns(files fs.FS, name string, wanted []string) ([]Rerun, error) {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	table, err := textfile.ReadTable(name, bytes.NewReader(text), "program", "ranks", "faster")
	if err != nil {
		return nil, err
	}

	var rows []Rerun
	for _, row := range table.Rows {
		setup, err := setupIn(table, row)
		if err != nil {
			return nil, err
		}
		rerun := Rerun{Setup: setup, Faster: table.Cell(row, "faster")}
		if wanted == nil || slices.Contains(wanted, rerun.Program) {
			rows = append(rows, rerun)
		}
	}
	if rows == nil {
		return nil, errors.New(name + " has no row for those programs")
	}
	return rows, nil
}

func setupIn(table *textfile.Table, row textfile.Row) (Setup, error) {
	ranks, err := strconv.Atoi(table.Cell(row, "ranks"))
	if err != nil || ranks < 0 {
		return Setup{}, table.Errorf(row, "the ranks must be a whole number, and 0 for a program without MPI")
	}
	threads, err := strconv.Atoi(cmp.Or(table.Cell(row, "threads"), "0"))
	if err != nil || threads < 0 {
		return Setup{}, table.Errorf(row, "the threads must be a whole number, or empty")
	}
	return Setup{
		Program:   table.Cell(row, "program"),
		Ranks:     ranks,
		Threads:   threads,
		Compiler:  strings.ToLower(table.Cell(row, "compiler")),
		IsSampled: strings.EqualFold(table.Cell(row, "sampled"), "yes"),
	}, nil
}
