package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Path writes a critical path.
func Path(out Output, run *trace.Run, by taskgraph.By, path *advisor.CriticalPath) error {
	shown := *path
	traits := replay.TraitsOf(run)
	shown.Tasks = slices.DeleteFunc(slices.Clone(path.Tasks), func(t taskgraph.Task) bool { return traits.IsJoin(run.Graph, t) })
	return Write(out, criticalPath{wordingOf(run, by), &shown}, path.Warnings)
}

type criticalPath struct {
	wording
	*advisor.CriticalPath
}

func (c criticalPath) Document() *Document {
	d := c.begin()
	delays := ""
	if c.Delay > 0 {
		delays = fmt.Sprintf(", %s of it in delays between processors", c.time(c.Delay))
	}
	d.Say("The critical path takes %s%s, through %s: %s",
		c.time(c.Makespan), delays, units.Count(len(c.Tasks), "task"), c.names().route(c.Tasks))
	if c.Paths.Count > 1 {
		d.Say("It is one of %s equally long critical paths.", pathCount(c.Paths))
	}
	if c.Outside != nil {
		c.showOutsideEdges(d)
	}
	if len(c.Profile) > 0 {
		d.show([]string{c.heading(), "Source", "On the path", "Share", "Total", "Least slack"}, 2, len(c.Profile), func(i int) []string {
			e := c.Profile[i]
			return []string{e.Type, briefSource(e.Function), c.time(e.Critical), percentOf(e.Critical, c.Makespan), c.time(e.Total), c.time(e.Slack)}
		})
	}
	if c.Network != nil {
		c.showNetwork(d, c.Network)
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
	c.sayEvidence(d)
	d.Say("Total is over all processors, without waiting. Slack is how much longer a task could take without delaying the end.")
	return d
}

type pathJSON struct {
	Makespan float64 `json:"makespan"`
	Unit     *string `json:"unit"`
	Delay    float64 `json:"delay"`
	pathCountJSON
	unmodelledJSON
	Outside    *outsideJSON    `json:"outside_edges"`
	Network    *networkJSON    `json:"network"`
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

func (c criticalPath) JSON() pathJSON {
	out := pathJSON{
		Makespan: c.Makespan, Unit: optional(c.run.Unit), Delay: c.Delay, Tasks: c.names().ids(c.Tasks),
		pathCountJSON: newPathCountJSON(c.Paths), Outside: c.outsideJSON(), Network: newNetworkJSON(c.Network),
		unmodelledJSON: c.blindSpot.asJSON(),
		Profile:        []profileJSON{}, Processors: []processorJSON{}, Warnings: ListOf(c.Warnings),
	}
	for _, e := range c.Profile {
		out.Profile = append(out.Profile, profileJSON{newUsageJSON(e.Usage), e.Slack, optional(e.Function.Source())})
	}
	for _, p := range c.Processors {
		out.Processors = append(out.Processors, processorJSON(p))
	}
	return out
}

func (c criticalPath) CSV() [][]string {
	if c.Outside != nil {
		return c.outsideCSV()
	}
	rows := [][]string{{"type", "critical_time", "total_time", "slack", "kind", "source"}}
	for _, e := range c.Profile {
		rows = append(rows, []string{CSVText(e.Type), CSVNumber(e.Critical), CSVNumber(e.Total), CSVNumber(e.Slack), e.Function.Kind.String(), CSVText(e.Function.Source())})
	}
	return rows
}
