package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
)

func (c criticalPath) showTree(doc *document.Document) {
	tree := reportdata.FoldTree(c.tree)
	table := document.Table{Header: []string{"Call", "On the path", "Share", "Own", "Total", "Own total"}, TextColumns: 1}
	for _, row := range tree.Rows {
		table.Outline = append(table.Outline, document.OutlineEntry{Depth: row.Depth, Note: noteOnCall(row)})
		table.Rows = append(table.Rows, []string{
			c.names.OfFunction(row.Function),
			c.time(row.Inclusive.Critical),
			percentOf(row.Inclusive.Critical, c.path.Makespan),
			c.time(row.Own.Critical),
			c.time(row.Inclusive.Total),
			c.time(row.Own.Total),
		})
	}
	doc.Add(table)
	doc.Say(c.hiddenCalls(tree))
	doc.Say("Times include the callees, and own times do not; a library's entry owns all within it. " +
		"Total is over all processors, without waiting.")
}

func noteOnCall(row reportdata.TreeRow) string {
	var notes []string
	if row.Skipped > 0 {
		notes = append(notes, fmt.Sprintf("via %d calls", row.Skipped))
	}
	if row.IsRecursive {
		notes = append(notes, "recursive")
	}
	return strings.Join(notes, ", ")
}

func (c criticalPath) hiddenCalls(tree reportdata.FoldedTree) string {
	if tree.HiddenCalls == 0 {
		return ""
	}
	whole := "run"
	if slices.ContainsFunc(c.tree.Callees, (*diagnose.CallNode).IsOutsidePhase) {
		whole = "phase"
	}
	return fmt.Sprintf("Hidden: %s with %s on the path (%s) and %s in total. "+
		"Each has under %s of the %s, or only hands its time on. --format json has them all.",
		units.Count(tree.HiddenCalls, "call"), c.time(tree.Hidden.Critical), percentOf(tree.Hidden.Critical, c.path.Makespan),
		c.time(tree.Hidden.Total), units.Percent(tree.Cutoff), whole)
}

// treeRowJSON is called by the nearest row before it that has less depth.
type treeRowJSON struct {
	Depth int `json:"depth"`
	typeJSON
	Kind        taskgraph.Kind `json:"kind"`
	Source      *string        `json:"source"`
	IsLibrary   bool           `json:"library"`
	IsRecursive bool           `json:"recursive"`
	Critical    float64        `json:"critical_time"`
	Total       float64        `json:"total_time"`
	OwnCritical float64        `json:"own_critical_time"`
	OwnTotal    float64        `json:"own_total_time"`
}

func (c criticalPath) treeJSON() []treeRowJSON {
	if c.tree == nil {
		return nil
	}
	return mapped(reportdata.WholeTree(c.tree), func(row reportdata.TreeRow) treeRowJSON {
		return treeRowJSON{
			Depth:       row.Depth,
			typeJSON:    typeJSON{Type: row.Function.Name, ShortName: c.names.OfFunction(row.Function)},
			Kind:        row.Function.Kind,
			Source:      text.OrNull(row.Function.Source()),
			IsLibrary:   row.IsLibrary,
			IsRecursive: row.IsRecursive,
			Critical:    row.Inclusive.Critical,
			Total:       row.Inclusive.Total,
			OwnCritical: row.Own.Critical,
			OwnTotal:    row.Own.Total,
		}
	})
}

func (c criticalPath) treeCSV() [][]string {
	rows := [][]string{{"depth", "type", "critical_time", "total_time", "own_critical_time", "own_total_time", "kind", "source"}}
	for _, row := range reportdata.WholeTree(c.tree) {
		rows = append(rows, []string{
			strconv.Itoa(row.Depth),
			text.CSVText(row.Function.Name),
			text.CSVNumber(row.Inclusive.Critical),
			text.CSVNumber(row.Inclusive.Total),
			text.CSVNumber(row.Own.Critical),
			text.CSVNumber(row.Own.Total),
			row.Function.Kind.String(),
			text.CSVText(row.Function.Source()),
		})
	}
	return rows
}
