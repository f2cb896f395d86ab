package workflow

import (
	"cmp"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

// A folder such as nf-core's pipeline_info gathers the trace, report and DAG of every run. This file finds those of one.

var (
	// The number at the end is from older versions of Nextflow, which renamed an earlier run's dag.dot to dag.dot.1.
	drawingName = regexp.MustCompile(`(?i)\.(dot|gv|mmd|mermaid|html?)(\.\d+)?(\.gz)?$`)
	pageName    = regexp.MustCompile(`(?i)\.html?(\.\d+)?(\.gz)?$`)

	// wordsOfKind say what a file is, and not which run it is from.
	wordsOfKind = regexp.MustCompile(`execution|pipeline|trace|report|dag|flowchart|\.(txt|tsv|csv|dot|gv|mmd|mermaid|html?|gz)\b`)
	punctuation = regexp.MustCompile(`[^\pL\d]+`)
)

// runMark returns what a file's name says of its run: "20241017135211" for execution_trace_2024-10-17_13-52-11.txt.
func runMark(path string) string {
	name := strings.ToLower(filepath.Base(path))
	return punctuation.ReplaceAllString(wordsOfKind.ReplaceAllString(name, ""), "")
}

// namesOtherRun reports whether two files both have a time or number in their names, but not the same.
func namesOtherRun(a, b string) bool {
	hasNumber := func(path string) bool { return strings.ContainsAny(runMark(path), "0123456789") }
	return hasNumber(a) && hasNumber(b) && runMark(a) != runMark(b)
}

// kinship counts the bytes that the marks of two files begin with alike, which is more for runs that are near in time.
// For equal marks it is greater than any other.
func kinship(a, b string) int {
	a = runMark(a)
	b = runMark(b)
	if a == b {
		return sameRun
	}
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// sameRun is the kinship of files with equal marks.
const sameRun = math.MaxInt

// filesBeside returns the files with a fitting name in the folder of a trace, the closest kin first.
func filesBeside(tracePath string, name *regexp.Regexp) []string {
	folder := filepath.Dir(tracePath)
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed shows no DAG, and a warning says so.

	var found []string
	for _, entry := range entries {
		if !entry.IsDir() && name.MatchString(entry.Name()) {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(kinship(b, tracePath), kinship(a, tracePath)) })
	return found
}

// IsOfNextflow reports whether a path leads to one of the DAGs and reports among which those of a trace are chosen.
func IsOfNextflow(path, tracePath string) bool {
	isPath := func(file string) bool { return paths.Same(path, file) }
	candidates := filesBeside(tracePath, drawingName)
	at := slices.IndexFunc(candidates, isPath)
	if at < 0 {
		return false
	}
	_, err := readDAG(path, nil)
	return err == nil || IsNextflowReportFile(candidates[at])
}

// IsNextflowReportFile reads only the beginning of a file, and only if that is named like a page.
func IsNextflowReportFile(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !pageName.MatchString(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()

	content, err := textfile.Unzipped(path, file)
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(textfile.Decode(content), textfile.HeadBytes)) // What could be read is enough to tell.
	return isNextflowReport(head)
}

// reportBeside returns a trace's rows as the report of the same run has them, or nil if no such report lies beside it.
// The content decides, since a name can mislead: a run that is killed leaves a new trace beside the old report.
func reportBeside(trace *textfile.Table) *textfile.Table {
	const reportLimit = 1 << 30 // bytes, as for a trace
	for _, path := range filesBeside(trace.Name, pageName) {
		if !IsNextflowReportFile(path) {
			continue
		}
		text, err := textfile.ReadFile(path, reportLimit)
		if err != nil {
			continue
		}
		report, err := readNextflowReport(path, text)
		if err == nil && keepRowsOf(trace, report) {
			return report
		}
	}
	return nil
}

// identityColumns are written alike in a trace and its report.
var identityColumns = []string{"task_id", "hash", "native_id", "name", "process", "status"}

// keepRowsOf leaves a report with the rows of a trace, in that order. It reports false if it lacks any of them.
func keepRowsOf(trace, report *textfile.Table) bool {
	identity := func(table *textfile.Table, row textfile.Row) string {
		var cells []string
		for _, column := range identityColumns {
			if trace.Has(column) {
				cells = append(cells, valueOf(table.Cell(row, column)))
			}
		}
		return strings.Join(cells, "\t")
	}
	unmatched := map[string][]textfile.Row{}
	for _, row := range report.Rows {
		key := identity(report, row)
		unmatched[key] = append(unmatched[key], row)
	}

	numbers := trace.Numbers("duration", "realtime")
	tookAsLong := func(row, twin textfile.Row, column string) bool {
		written, err := numbers.Span(trace.Cell(row, column), millisecond)
		if err != nil {
			return true // The trace does not say.
		}
		exact, err := numbers.Span(report.Cell(twin, column), millisecond)
		// Twice the rounding allows for digits that are cut off.
		return err == nil && math.Abs(written-exact) <= 2*roundingOfDuration(trace.Cell(row, column))
	}

	var kept []textfile.Row
	for _, row := range trace.Rows {
		key := identity(trace, row)
		twins := unmatched[key]
		if len(twins) == 0 || !tookAsLong(row, twins[0], "duration") || !tookAsLong(row, twins[0], "realtime") {
			return false
		}
		kept = append(kept, twins[0])
		unmatched[key] = twins[1:]
	}
	report.Rows = kept
	return len(kept) > 0
}
