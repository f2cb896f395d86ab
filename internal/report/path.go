package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Path writes a critical path. A call tree, if there is one, takes the place of the profile and the processors in the text.
func Path(out Output, run *trace.Run, by taskgraph.By, path *advisor.CriticalPath, tree *diagnose.CallNode) error {
	shown := *path
	shown.Tasks = reportdata.WithoutJoins(run, path.Tasks)
	w := newModelWording(run, by)
	shown.Warnings = w.blindSpot.addedTo(path.Warnings, out.Format)
	return Write(out, criticalPath{wording: w, path: &shown, waits: diagnose.FindWaitStates(run.Graph), tree: tree}, shown.Warnings)
}

type criticalPath struct {
	wording
	path  *advisor.CriticalPath
	tree  *diagnose.CallNode
	waits []diagnose.WaitState
}

func (c criticalPath) Document() *document.Document {
	path := c.path
	doc := c.newDocument()
	doc.Say(c.summary())
	if path.Paths.Count > 1 {
		doc.Sayf("It is one of %s equally long critical paths.", pathCount(path.Paths))
	}
	if path.Outside != nil {
		c.showOutsideEdges(doc)
	}
	if c.tree != nil {
		c.showTree(doc)
		return doc
	}
	if len(path.Profile) > 0 {
		c.showProfile(doc)
	}
	if path.Network != nil {
		c.showNetwork(doc, path.Network)
	}
	if len(path.Processors) > 0 {
		c.showProcessors(doc)
	}
	c.showWaits(doc, c.waits)
	doc.Say(c.evidence())
	doc.Say("Total is over all processors, without waiting. Slack is how much longer a task could take without delaying the end.")
	return doc
}

func (c criticalPath) summary() string {
	length := c.time(c.path.Makespan)
	if c.path.Delay > 0 {
		length += fmt.Sprintf(", %s of it in %s", c.time(c.path.Delay), c.delays())
	}
	if graph.Of(c.run.Graph).Stretches != nil { // Its tasks are with other processes.
		return fmt.Sprintf("The critical path takes %s.", length)
	}
	tasks := c.path.Tasks
	route := c.briefly(c.taskNames()).route(tasks)
	return fmt.Sprintf("The critical path takes %s, through %s: %s", length, units.Count(len(tasks), "task"), route)
}

func (c criticalPath) showOutsideEdges(doc *document.Document) {
	outside := c.path.Outside
	edges := outside.Tightest
	if len(edges) == 0 {
		doc.Say("It has no outside edges: no other way joins two of its tasks.")
		return
	}

	atLeast := ""
	if !outside.IsTotalExact {
		atLeast = "at least "
	}
	remark := fmt.Sprintf("It has %s%s. Each is the longest way between two of its tasks that avoids the rest; "+
		"its slack is how much can come off the path between them before that way takes over.",
		atLeast, units.Count(int(outside.Total), "outside edge"))
	if omitted := omittedEdges(outside); omitted > 0 {
		remark += fmt.Sprintf(" The %d tightest are listed, and %s%d left out (see --max-edges).", len(edges), atLeast, omitted)
	}
	doc.Say(remark)

	columns := document.Columns{Text: []string{"From", "To"}, Numbers: []string{"Weight", "Slack"}}
	name := c.briefly(c.taskNames())
	doc.AddWholeTable(columns, len(edges), func(i int) []string {
		from, to := name.ends(edges[i])
		return []string{from, to, c.time(edges[i].Weight), c.time(edges[i].Slack)}
	})
}

func omittedEdges(outside *advisor.OutsideEdges) int64 {
	return outside.Total - int64(len(outside.Tightest))
}

func (c criticalPath) showProfile(doc *document.Document) {
	columns := document.Columns{
		Text:    []string{c.nounHeading(), "Source"},
		Numbers: []string{"On the path", "Share", "Total", "Least slack"},
	}
	doc.AddTable(columns, len(c.path.Profile), func(i int) []string {
		entry := c.path.Profile[i]
		return []string{
			c.name(entry.Type),
			briefSource(entry.Function),
			c.time(entry.Critical),
			percentOf(entry.Critical, c.path.Makespan),
			c.time(entry.Total),
			c.time(entry.Slack),
		}
	})
}

// showProcessors keeps their own order if all fit. Otherwise those with most time on the path are the ones to show.
func (c criticalPath) showProcessors(doc *document.Document) {
	processors := slices.Clone(c.path.Processors)
	if len(processors) > document.MaxRows {
		slices.SortStableFunc(processors, func(a, b advisor.ProcessorTime) int { return cmp.Compare(b.Critical, a.Critical) })
	}
	columns := document.Columns{Text: []string{"Processor"}, Numbers: []string{"On the path", "Busy", "Waiting"}}
	doc.AddTable(columns, len(processors), func(i int) []string {
		processor := processors[i]
		return []string{processor.Name, c.time(processor.Critical), c.time(processor.Busy), c.time(processor.Waiting)}
	})
}
