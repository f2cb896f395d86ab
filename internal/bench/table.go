package bench

import (
	"github.com/pathtune/pathtune/internal/base/sample"
	"github.com/pathtune/pathtune/optsched"
)

// rounding is the share within which two results count as equal. It is a choice, far above what their sums lose.
const rounding = 1e-9

// Table is the form in which most suites give their results.
type Table struct {
	// Name is fit for a file's name. Title and Note are for people to read.
	Name  string `json:"name"`
	Title string `json:"title"`
	Note  string `json:"note"`
	// Cells go row by row. A row need not have one in every column.
	Cells []Cell `json:"cells"`
	// RowsAre heads the first column.
	RowsAre string `json:"-"`
	// IsRatio is set if the cells are ratios near 1.
	IsRatio bool `json:"-"`
}

// Cell is a mean over some graphs, with half its 95% interval, and the paper's figure where it has one.
type Cell = optsched.Cell

// meanCell sums up the values, of which there must be some.
func meanCell(row, column string, values []float64) Cell {
	cell := Cell{Row: row, Column: column, Count: len(values)}
	cell.Mean, cell.Margin = sample.MeanAndMargin(values)
	return cell
}
