package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/optsched"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/trace"
)

// OptSched writes the tables of an evaluation.
func OptSched(out Output, summary optsched.Summary, warnings []trace.Warning) error {
	return write(out, evaluation{summary, listOf(warnings)}, warnings)
}

type evaluation struct {
	optsched.Summary
	Warnings []trace.Warning `json:"warnings"`
}

func (e evaluation) json() evaluation { return e }

func axes(t optsched.Table) (rows, columns []string) {
	for _, cell := range t.Cells {
		if !slices.Contains(rows, cell.Row) {
			rows = append(rows, cell.Row)
		}
		if !slices.Contains(columns, cell.Column) {
			columns = append(columns, cell.Column)
		}
	}
	return rows, columns
}

func (e evaluation) document() *document {
	d := &document{}
	d.say("%s in %s. Of the schedules called optimal, %d were proved so. ± is the 95%% interval of a mean.",
		units.Count(e.Graphs, "graph"), units.Count(e.Cases, "case"), e.Proved)
	for _, t := range e.Tables {
		rows, columns := axes(t)
		header := append([]string{"Scheduler"}, columns...)
		if slices.ContainsFunc(t.Cells, func(c optsched.Cell) bool { return c.Paper != nil }) {
			header = append(header, "Paper")
			header[0] = "Graphs"
		}
		d.say("%s", t.Title)
		d.showAll(header, 1, len(rows), func(i int) []string {
			row := make([]string, len(header))
			row[0] = rows[i]
			for _, cell := range t.Cells {
				if cell.Row != rows[i] {
					continue
				}
				row[1+slices.Index(columns, cell.Column)] = cellText(cell)
				if cell.Paper != nil {
					row[len(row)-1] = fmt.Sprintf("%.2f%%", 100**cell.Paper)
				}
			}
			return row
		})
		if t.Note != "" {
			d.say("%s", t.Note)
		}
	}
	return d
}

func cellText(cell optsched.Cell) string {
	if cell.IsShare {
		return fmt.Sprintf("%.2f%% ± %.2f", 100*cell.Mean, 100*cell.Margin)
	}
	return fmt.Sprintf("%.2f ± %.2f", cell.Mean, cell.Margin)
}

func (e evaluation) csv() [][]string {
	rows := [][]string{{"table", "row", "column", "count", "mean", "margin", "paper"}}
	for _, t := range e.Tables {
		for _, c := range t.Cells {
			rows = append(rows, []string{t.Name, c.Row, c.Column, strconv.Itoa(c.Count), csvNumber(c.Mean), csvNumber(c.Margin), csvOptional(c.Paper)})
		}
	}
	return rows
}
