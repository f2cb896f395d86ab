package bench

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/scratch"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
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
	// threads, compiler, sampled, new_ranks, new_threads and mean_of. If it is empty, our own are taken.
	Folder   string
	Programs []string // or nil for all
	Launcher string
	Repeats  int
	Progress Progress
}

// Rerun is a prediction from a recording, beside the times that the program itself printed in runs without the recorder.
type Rerun struct {
	Setup
	Faster string `json:"faster"`
	// NewRanks and NewThreads are 0 unless the changed program runs with other numbers.
	NewRanks   int `json:"new_ranks,omitempty"`
	NewThreads int `json:"new_threads,omitempty"`

	Unmatched int     `json:"unmatched"`
	Before    float64 `json:"before"`
	After     float64 `json:"after"`
	Predicted float64 `json:"predicted_gain"`
	Measured  float64 `json:"measured_gain"`
	// IsOrderSensitive is set if the prediction warns that its gain hangs on chance.
	IsOrderSensitive bool `json:"order_sensitive,omitempty"`
}

// Change says in the table's terms what differs from the recorded run.
func (r Rerun) Change() string {
	parts := strings.Fields(r.Faster)
	if r.NewRanks > 0 {
		parts = append(parts, fmt.Sprintf("%d to %s", r.Ranks, units.Count(r.NewRanks, "rank")))
	}
	if r.NewThreads > 0 {
		parts = append(parts, fmt.Sprintf("%d to %s", r.Threads, units.Count(r.NewThreads, "thread")))
	}
	return strings.Join(parts, ", ")
}

// changedSetup is that of the runs after the change.
func (r Rerun) changedSetup() Setup {
	setup := r.Setup
	setup.Ranks = cmp.Or(r.NewRanks, r.Ranks)
	setup.Threads = cmp.Or(r.NewThreads, r.Threads)
	return setup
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
		rerun, err := rerunIn(table, row)
		if err != nil {
			return nil, err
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

func rerunIn(table *textfile.Table, row textfile.Row) (Rerun, error) {
	rerun := Rerun{Faster: table.Cell(row, "faster")}
	rerun.Program = table.Cell(row, "program")
	rerun.Compiler = strings.ToLower(table.Cell(row, "compiler"))
	rerun.IsSampled = strings.EqualFold(table.Cell(row, "sampled"), "yes")

	var err error
	rerun.Ranks, err = strconv.Atoi(table.Cell(row, "ranks"))
	if err != nil || rerun.Ranks < 0 {
		return rerun, table.Errorf(row, "the ranks must be a whole number, and 0 for a program without MPI")
	}
	for _, optional := range []struct {
		column string
		count  *int
	}{{"threads", &rerun.Threads}, {"new_ranks", &rerun.NewRanks}, {"new_threads", &rerun.NewThreads}, {"mean_of", &rerun.MeanOf}} {
		*optional.count, err = strconv.Atoi(cmp.Or(table.Cell(row, optional.column), "0"))
		if err != nil || *optional.count < 0 {
			return rerun, table.Errorf(row, "the %s must be a whole number, or empty", optional.column)
		}
	}
	return rerun, nil
}
