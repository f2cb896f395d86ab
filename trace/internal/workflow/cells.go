package workflow

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/warning"
)

// The units of time, in seconds.
const (
	second      = 1.0
	millisecond = 1e-3
)

// secondsBy2100 is about the seconds from 1970 to 2100. A larger number must be in a smaller unit.
const secondsBy2100 = 4.1e9

var (
	// dateLike matches what begins like a date or has a time of day, and so is no plain number.
	dateLike = regexp.MustCompile(`^\d+([-/]\d+[-/]\d|\.\d+\.\d+[ T])|^\d{8}T|\d:\d\d|\pL{3}.*\d{4}`)
	// roundedEpoch matches a time since 1970 that a spreadsheet saved as 1.66957E+12. Its last digits are gone.
	roundedEpoch = regexp.MustCompile(`^\d[.,]\d{1,8}[eE]\+(09|1\d)$`)
)

// valueOf returns a cell's text, or nothing if that is one of the ways to write "no value".
func valueOf(cell string) string {
	switch cell {
	case "-", "NA", "N/A", "n/a", "null", "NULL", "None":
		return ""
	}
	return cell
}

// isKnown tells a time from NaN, which stands for one that the table does not give.
// Any sum or difference with an unknown time is then unknown by itself.
func isKnown(time float64) bool { return !math.IsNaN(time) }

// firstKnown returns NaN if none is known.
func firstKnown(times ...float64) float64 {
	if i := slices.IndexFunc(times, isKnown); i >= 0 {
		return times[i]
	}
	return math.NaN()
}

// useStartsIfComplete takes the starts only if every task has one. It warns if just some do.
func useStartsIfComplete(r *record, missing, tasks int) {
	r.hasStarts = missing == 0
	if missing < tasks {
		r.Warn(warning.TimesIgnored, missing, "the start times are not used: %d of the %d tasks have none", missing, tasks)
	}
}

// momentCells are the cells of some columns that hold points in time, one column after the other.
// They are read together, since only all of them show whether 01/02/2024 is in January.
type momentCells struct {
	table   *textfile.Table
	rows    []textfile.Row
	columns []string
	texts   []string
}

// readMoments returns the cells of each column in seconds from a common origin, and NaN for those that are not given.
// They are all dates, or all numbers in the given unit. There must be a row.
func readMoments(
	table *textfile.Table, rows []textfile.Row, numbers textfile.Numbers, unit float64, columns ...string,
) ([][]float64, error) {
	cells := momentCells{table: table, rows: rows, columns: columns}
	cells.texts = make([]string, 0, len(rows)*len(columns))
	for _, column := range columns {
		for _, row := range rows {
			cells.texts = append(cells.texts, valueOf(table.Cell(row, column)))
		}
	}

	var seconds []float64
	var err error
	first := slices.IndexFunc(cells.texts, func(text string) bool { return text != "" })
	switch {
	case first < 0:
		seconds = slices.Repeat([]float64{math.NaN()}, len(cells.texts))
	case dateLike.MatchString(cells.texts[first]):
		seconds, err = cells.asDates()
	default:
		seconds, err = cells.asNumbers(numbers, unit, first)
	}
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(seconds, len(rows))), nil
}

// errorf words a fault of a cell, with its line and column.
func (c momentCells) errorf(cell int, format string, args ...any) error {
	row := c.rows[cell%len(c.rows)]
	column := c.columns[cell/len(c.rows)]
	return c.table.Errorf(row, "%s: %w", column, fmt.Errorf(format, args...))
}

func (c momentCells) asDates() ([]float64, error) {
	seconds, fault := textfile.Moments(c.texts)
	if fault != nil {
		return nil, c.errorf(fault.Index, "%w", fault)
	}
	for i, text := range c.texts {
		if text == "" {
			seconds[i] = math.NaN()
		}
	}
	return seconds, nil
}

// asNumbers counts from the cell first, which is the first with a value.
func (c momentCells) asNumbers(numbers textfile.Numbers, unit float64, first int) ([]float64, error) {
	seconds := make([]float64, len(c.texts))
	for i, text := range c.texts {
		if text == "" {
			seconds[i] = math.NaN()
			continue
		}
		// Looking for the plus sign first spares nearly every cell the slower pattern.
		if strings.Contains(text, "+") && roundedEpoch.MatchString(text) {
			return nil, c.errorf(i, "a spreadsheet has rounded the time to %s; use the file as it was written", text)
		}
		moment, err := numbers.Span(text, unit)
		if err != nil {
			return nil, c.errorf(i, "%w", err)
		}
		seconds[i] = moment
	}

	origin := seconds[first]
	if origin > secondsBy2100 && !c.table.HasUnit(c.columns[0]) {
		return nil, c.errorf(first,
			`%s is too late for seconds since 1970; give the unit in the header, as in "start (ms)"`, c.texts[first])
	}
	for i, moment := range seconds {
		seconds[i] = sinceOrigin(moment, origin)
	}
	return seconds, nil
}
