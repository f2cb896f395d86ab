package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Path writes a critical path.
func Path(out Output, run *trace.Run, by taskgraph.By, path *advisor.CriticalPath) error {
	return write(out, criticalPath{wording{run, by}, path}, run.Warnings)
}

type criticalPath struct {
	wording
	*advisor.CriticalPath
}

func (c criticalPath) ids(tasks []taskgraph.Task) []string {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = c.run.Graph.ID(t)
	}
	return ids
}

func (c criticalPath) route() string {
	const shownAtEachEnd = 5
	ids := c.ids(c.Tasks[:min(len(c.Tasks), 2*shownAtEachEnd+1)])
	if len(c.Tasks) > len(ids) {
		ids = slices.Concat(ids[:shownAtEachEnd], []string{"…"}, c.ids(c.Tasks[len(c.Tasks)-shownAtEachEnd:]))
	}
	return strings.Join(ids, " → ")
}

func (c criticalPath) document() *document {
	d := c.begin()
	delays := ""
	if c.Delay > 0 {
		delays = fmt.Sprintf(", %s of it in delays between processors", c.time(c.Delay))
	}
	d.say("The critical path takes %s%s, through %s: %s", c.time(c.Makespan), delays, units.Count(len(c.Tasks), "task"), c.route())
	if len(c.Profile) > 0 {
		d.show([]string{c.heading(), "Source", "On the path", "Share", "Total", "Least slack"}, 2, len(c.Profile), func(i int) []string {
			e := c.Profile[i]
			return []string{e.Type, e.Function.Source(), c.time(e.Critical), percentOf(e.Critical, c.Makespan), c.time(e.Total), c.time(e.Slack)}
		})
	}
	if len(c.Processors) > 0 {
		processors := slices.Clone(c.Processors)
		if len(processors) > longestTable {
			slices.SortStableFunc(processors, func(a, b advisor.ProcessorTime) int { return cmp.Compare(b.Critical, a.Critical) })
		}
		d.show([]string{"Processor", "On the path", "Busy", "Waiting"}, 1, len(processors), func(i int) []string {
			p := processors[i]
			return []string{p.Name, c.time(p.Critical), c.time(p.Busy), c.time(p.Waiting)}
		})
	}
	d.say("Total is over all processors, without waiting. Slack is how much longer a task could take without delaying the end.")
	return d
}

type pathJSON struct {
	Makespan   float64         `json:"makespan"`
	Unit       *string         `json:"unit"`
	Delay      float64         `json:"delay"`
	Profile    []profileJSON   `json:"profile"`
	Processors []processorJSON `json:"processors"`
	Tasks      []string        `json:"tasks"`
	Warnings   []trace.Warning `json:"warnings"`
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

func (c criticalPath) json() pathJSON {
	out := pathJSON{
		Makespan: c.Makespan, Unit: optional(c.run.Unit), Delay: c.Delay, Tasks: c.ids(c.Tasks),
		Profile: []profileJSON{}, Processors: []processorJSON{}, Warnings: listOf(c.run.Warnings),
	}
	for _, e := range c.Profile {
		out.Profile = append(out.Profile, profileJSON{newUsageJSON(e.Usage), e.Slack, optional(e.Function.Source())})
	}
	for _, p := range c.Processors {
		out.Processors = append(out.Processors, processorJSON(p))
	}
	return out
}

func (c criticalPath) csv() [][]string {
	rows := [][]string{{"type", "critical_time", "total_time", "slack", "kind", "source"}}
	for _, e := range c.Profile {
		rows = append(rows, []string{csvText(e.Type), csvNumber(e.Critical), csvNumber(e.Total), csvNumber(e.Slack), e.Function.Kind.String(), csvText(e.Function.Source())})
	}
	return rows
}
