package bench

import (
	"bytes"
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
	"github.com/pathtune/pathtune/internal/record"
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
	// Folder has programs/NAME.c, and TRUTH.tsv with the columns program, ranks and faster. If it is empty, our own are taken.
	Folder   string
	Programs []string // or nil for all
	Launcher string
	Repeats  int
	Progress Progress
}

// Rerun is a prediction from a recording, beside the times that the program itself printed in runs without the recorder.
type Rerun struct {
	Program   string  `json:"program"`
	Ranks     int     `json:"ranks"`
	Faster    string  `json:"faster"`
	IsSampled bool    `json:"sampled"`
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
	compiler, err := record.FindCompiler("", rules.Launcher)
	if err != nil {
		return nil, err
	}

	create := func() (string, error) { return os.MkdirTemp("", "pathtune") }
	fill := func(folder string) error {
		runner := &rerunner{rules: rules, compiler: compiler, folder: folder}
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
		ranks, err := strconv.Atoi(table.Cell(row, "ranks"))
		if err != nil || ranks < 1 {
			return nil, table.Errorf(row, "the ranks must be a whole number from 1")
		}
		rerun := Rerun{
			Program:   table.Cell(row, "program"),
			Ranks:     ranks,
			Faster:    table.Cell(row, "faster"),
			IsSampled: strings.EqualFold(table.Cell(row, "sampled"), "yes"),
		}
		if wanted == nil || slices.Contains(wanted, rerun.Program) {
			rows = append(rows, rerun)
		}
	}
	if rows == nil {
		return nil, errors.New(name + " has no row for those programs")
	}
	return rows, nil
}
