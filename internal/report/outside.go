package report

import (
	"fmt"
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
)

func pathCount(paths advisor.PathCount) string {
	if paths.Count < 1e15 {
		return units.Number(paths.Count)
	}
	return fmt.Sprintf("about 10^%.0f", paths.Log10)
}

type pathCountJSON struct {
	Count *float64 `json:"critical_paths"`
	Log10 float64  `json:"critical_paths_log10"`
}

func newPathCountJSON(paths advisor.PathCount) pathCountJSON {
	if math.IsInf(paths.Count, 1) {
		return pathCountJSON{Log10: paths.Log10}
	}
	return pathCountJSON{&paths.Count, paths.Log10}
}

func (name taskNames) ends(edge advisor.OutsideEdge) (from, to string) {
	from, to = "(start)", "(end)"
	if edge.From != 0 {
		from = name(edge.From)
	}
	if edge.To != 0 {
		to = name(edge.To)
	}
	return from, to
}

func (c criticalPath) showOutsideEdges(d *Document) {
	edges := c.Outside.Tightest
	if len(edges) == 0 {
		d.Say("It has no outside edges: no other way joins two of its tasks.")
		return
	}
	atLeast, shown := "", ""
	if !c.Outside.IsTotalExact {
		atLeast = "at least "
	}
	if omitted := c.Outside.Total - int64(len(edges)); omitted > 0 {
		shown = fmt.Sprintf(" The %d tightest are listed, and %s%d left out (see --max-edges).", len(edges), atLeast, omitted)
	}
	d.Say("It has %s%s. Each is the longest way between two of its tasks that avoids the rest; its slack is how much can come off "+
		"the path between them before that way takes over.%s", atLeast, units.Count(int(c.Outside.Total), "outside edge"), shown)
	d.ShowAll([]string{"From", "To", "Weight", "Slack"}, 2, len(edges), func(i int) []string {
		from, to := c.names().ends(edges[i])
		return []string{from, to, c.time(edges[i].Weight), c.time(edges[i].Slack)}
	})
}

type outsideJSON struct {
	Total      int64      `json:"total"`
	Omitted    int64      `json:"omitted"`
	TotalExact bool       `json:"total_exact"`
	Tightest   []edgeJSON `json:"tightest"`
}

type edgeJSON struct {
	From   *string `json:"from"`
	To     *string `json:"to"`
	Weight float64 `json:"weight"`
	Slack  float64 `json:"slack"`
}

func (name taskNames) edgeJSON(edge advisor.OutsideEdge) edgeJSON {
	id := func(t taskgraph.Task) *string {
		if t == 0 {
			return nil
		}
		return new(name(t))
	}
	return edgeJSON{id(edge.From), id(edge.To), edge.Weight, edge.Slack}
}

func (c criticalPath) outsideJSON() *outsideJSON {
	if c.Outside == nil {
		return nil
	}
	out := &outsideJSON{Total: c.Outside.Total, Omitted: c.Outside.Total - int64(len(c.Outside.Tightest)), TotalExact: c.Outside.IsTotalExact, Tightest: []edgeJSON{}}
	for _, edge := range c.Outside.Tightest {
		out.Tightest = append(out.Tightest, c.names().edgeJSON(edge))
	}
	return out
}

func (c criticalPath) outsideCSV() [][]string {
	rows := [][]string{{"from", "to", "weight", "slack"}}
	for _, edge := range c.Outside.Tightest {
		from, to := c.names().ends(edge)
		rows = append(rows, []string{CSVText(from), CSVText(to), CSVNumber(edge.Weight), CSVNumber(edge.Slack)})
	}
	return rows
}
