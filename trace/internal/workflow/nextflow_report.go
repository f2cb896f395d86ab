package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// Nextflow's execution report is a page with megabytes of scripts. The last of those has the raw trace with all its columns,
// whichever the user chose for the trace file:
//
//	window.data = { "trace":[
//	{"task_id":"1","name":"TRIM (liver)","cpus":"6","submit":"1729165951685", ...}, ...], "summary": ... };
var (
	reportTitle = regexp.MustCompile(`(?i)<title>[^<]*Nextflow Workflow Report\s*</title>`)
	reportData  = regexp.MustCompile(`window\.data\s*=\s*\{\s*"trace"\s*:\s*`)

	// scriptToJSON takes out the one escape that Nextflow writes and JSON lacks. An escaped backslash must not begin one.
	scriptToJSON = strings.NewReplacer(`\\`, `\\`, `\'`, `'`)
)

// reportColumns are those that the reader looks at.
var reportColumns = slices.Concat(nextflowMoments, []string{
	"task_id", "hash", "native_id", "name", "process", "tag", "status", "attempt", "hostname",
	"duration", "realtime", "cpus", "memory", "%cpu", "peak_rss",
})

// mostReportTasks bounds the memory that a report takes. It is a hundred times Nextflow's own default limit.
const mostReportTasks = 1_000_000

// isNextflowReport goes by the title, since the data come far down the page.
func isNextflowReport(text []byte) bool {
	head := bytes.TrimSpace(text[:min(len(text), textfile.HeadBytes)])
	return bytes.HasPrefix(head, []byte("<")) && (reportTitle.Match(head) || reportData.Match(head))
}

// readNextflowReport returns a report's tasks as the rows of a trace.
func readNextflowReport(path string, text []byte) (*textfile.Table, error) {
	found := reportData.FindIndex(text)
	if found == nil {
		return nil, fmt.Errorf("%s: the report has no window.data, so it is cut short or lost its scripts; use the trace", path)
	}
	line := 1 + bytes.Count(text[:found[1]], []byte("\n"))

	rows, err := decodeReportTasks(scriptToJSON.Replace(string(text[found[1]:])), line)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the report is cut short within its tasks; use the trace")
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	units := make([]string, len(reportColumns))
	return &textfile.Table{Name: path, Columns: reportColumns, Units: units, Separator: '\t', Rows: rows}, nil
}

// decodeReportTasks reads the array that a script begins with. Nextflow writes all of it on one line.
func decodeReportTasks(script string, line int) ([]textfile.Row, error) {
	decoder := json.NewDecoder(strings.NewReader(script))
	opening, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	if opening != json.Delim('[') {
		return nil, errors.New("the report lists no tasks, as when a run exceeds report.maxTasks; use the trace, or raise that")
	}

	var rows []textfile.Row
	for decoder.More() {
		if len(rows) == mostReportTasks {
			return nil, errors.New("the report is over the limit of a million tasks; use the trace")
		}
		var byColumn map[string]textfile.Name
		if err := decoder.Decode(&byColumn); err != nil {
			return nil, fmt.Errorf("task %d of the report: %w", len(rows)+1, err)
		}
		rows = append(rows, textfile.Row{Line: line, Cells: reportCells(byColumn)})
	}
	_, err = decoder.Token() // Without the closing bracket, tasks may be missing.
	return rows, err
}

func reportCells(byColumn map[string]textfile.Name) []string {
	cells := make([]string, len(reportColumns))
	for i, column := range reportColumns {
		cell := strings.TrimSpace(string(byColumn[column]))
		// A moment that a task never reached is 0.
		if cell != "0" || !slices.Contains(nextflowMoments, column) {
			cells[i] = cell
		}
	}
	return cells
}
