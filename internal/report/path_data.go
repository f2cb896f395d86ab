package report

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/trace"
)

type pathJSON struct {
	runJSON
	Delay float64 `json:"delay"`
	pathCountJSON
	unmodelledJSON
	Outside    *outsideJSON    `json:"outside_edges"`
	Network    *networkJSON    `json:"network"`
	Waits      []waitJSON      `json:"waits"`
	Profile    []profileJSON   `json:"profile"`
	Tree       []treeRowJSON   `json:"tree"`
	Processors []processorJSON `json:"processors"`
	Tasks      []string        `json:"tasks"`
	Warnings   []trace.Warning `json:"warnings"`
}

type outsideJSON struct {
	Total      int64      `json:"total"`
	Omitted    int64      `json:"omitted"`
	TotalExact bool       `json:"total_exact"`
	Tightest   []edgeJSON `json:"tightest"`
}

type profileJSON struct {
	usageJSON
	Slack  float64 `json:"slack"`
	Source *string `json:"source"`
}

type processorJSON struct {
	Name     string  `json:"name"`
	Busy     float64 `json:"busy_time"`
	Waiting  float64 `json:"waiting_time"`
	Critical float64 `json:"critical_time"`
}

func (c criticalPath) JSON() pathJSON {
	path := c.path
	return pathJSON{
		runJSON:        c.runJSON(path.Makespan),
		Delay:          path.Delay,
		pathCountJSON:  newPathCountJSON(path.Paths),
		unmodelledJSON: c.blindSpot.asJSON(),
		Outside:        c.outsideJSON(),
		Network:        newNetworkJSON(path.Network),
		Waits:          mapped(c.waits, c.waitJSON),
		Profile:        mapped(path.Profile, c.profileJSON),
		Tree:           c.treeJSON(),
		Processors:     mapped(path.Processors, func(time advisor.ProcessorTime) processorJSON { return processorJSON(time) }),
		Tasks:          mapped(path.Tasks, c.taskNames()),
		Warnings:       text.OrEmpty(path.Warnings),
	}
}

func (c criticalPath) outsideJSON() *outsideJSON {
	outside := c.path.Outside
	if outside == nil {
		return nil
	}
	return &outsideJSON{
		Total:      outside.Total,
		Omitted:    omittedEdges(outside),
		TotalExact: outside.IsTotalExact,
		Tightest:   mapped(outside.Tightest, c.taskNames().edgeJSON),
	}
}

func (c criticalPath) profileJSON(entry advisor.ProfileEntry) profileJSON {
	return profileJSON{usageJSON: c.usageJSON(entry.Usage), Slack: entry.Slack, Source: text.OrNull(entry.Function.Source())}
}

// CSV has room for one table: the outside edges or the tree if they were asked for, and else the profile.
func (c criticalPath) CSV() [][]string {
	if c.path.Outside != nil {
		return c.outsideCSV()
	}
	if c.tree != nil {
		return c.treeCSV()
	}
	rows := [][]string{{"type", "critical_time", "total_time", "slack", "kind", "source"}}
	for _, entry := range c.path.Profile {
		rows = append(rows, []string{
			text.CSVText(entry.Type),
			text.CSVNumber(entry.Critical),
			text.CSVNumber(entry.Total),
			text.CSVNumber(entry.Slack),
			entry.Function.Kind.String(),
			text.CSVText(entry.Function.Source()),
		})
	}
	return rows
}

func (c criticalPath) outsideCSV() [][]string {
	rows := [][]string{{"from", "to", "weight", "slack"}}
	for _, edge := range c.path.Outside.Tightest {
		from, to := c.taskNames().ends(edge)
		rows = append(rows, []string{text.CSVText(from), text.CSVText(to), text.CSVNumber(edge.Weight), text.CSVNumber(edge.Slack)})
	}
	return rows
}
