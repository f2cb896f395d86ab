package diagnose

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Where several processes share a run, its graph is only an outline. Each process then looks at its own stretch of time,
// with LookAtStretch, and the functions here add up what they find.

// Asker is what the graph.Stretches of such an outline must be.
type Asker interface {
	// Look returns an answer from each stretch, in their order.
	Look(Question) []Answer
}

// Question says what to look at.
type Question struct {
	// Calls is the outline's call tree, which may charge code otherwise than the stretch's own does.
	Calls                  taskgraph.CallTree
	Waits, Network, Layout bool
}

// Answer has what was asked for.
type Answer struct {
	Makespan float64
	Waits    StretchWaits
	Network  *Network

	// The layout is the rest. Closing has the time from each processor's last task to the end of the stretch.
	SlackBySite []float64
	Processors  []ProcessorTime
	Closing     []float64
	Paths       linegraph.PathCount
}

// LookAtStretch answers for one stretch. The run must have the question's Calls.
func LookAtStretch(run *trace.Run, question Question) Answer {
	a := newAnalysis(run.Graph)
	answer := Answer{Makespan: a.makespan}
	if question.Waits {
		answer.Waits = a.stretchWaits()
	}
	if question.Network {
		answer.Network = a.newNetwork(run).onThePath(0)
	}
	if question.Layout {
		answer.layOut(run.Graph)
	}
	return answer
}

func (answer *Answer) layOut(g *taskgraph.Graph) {
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	makespan := sweeper.Sweep(nil)
	slack := sweeper.Slack()
	answer.Paths = linegraph.CountPaths(g, sweeper, slack, numeric.TieTolerance*makespan)
	answer.Processors = processorTimes(g, sweeper, sweeper.CriticalTasks())
	for _, processor := range answer.Processors {
		answer.Closing = append(answer.Closing, max(0, makespan-processor.Busy-processor.Waiting))
	}

	answer.SlackBySite = slices.Repeat([]float64{math.Inf(1)}, len(g.Calls().Sites))
	for task := range g.Tasks() {
		for work := range g.Work(task) {
			if work.Time > 0 {
				answer.SlackBySite[work.Site] = min(answer.SlackBySite[work.Site], slack[task])
			}
		}
	}
}

// askerOf returns nil unless the graph is an outline.
func askerOf(g *taskgraph.Graph) Asker {
	asker, _ := graph.Of(g).Stretches.(Asker)
	return asker
}

// findingsOfStretches leaves out all that needs the whole run in one place, such as its balance.
func findingsOfStretches(g *taskgraph.Graph, question Question) Findings {
	a := newAnalysis(g)
	inCalls := 0.0
	for site, time := range a.criticalTime {
		if !isCode(a.functionAt(site)) {
			inCalls += time
		}
	}
	question.Calls = a.calls
	question.Network = question.Network && inCalls >= leadingShare*a.makespan
	answers := askerOf(g).Look(question)
	return Findings{Waits: a.joinWaitStates(answers), Network: a.joinNetworks(answers)}
}

func (a *analysis) joinNetworks(answers []Answer) *Network {
	withoutTimes := func(call Call) Call { return Call{Name: call.Name, Caller: call.Caller} }
	whole := &Network{Of: a.makespan, HalvedGain: new(0.0)}
	for _, answer := range answers {
		part := answer.Network
		if part == nil {
			continue
		}
		whole.Critical += part.Critical
		whole.IdealGain += part.IdealGain * answer.Makespan / a.makespan
		if part.HalvedGain != nil {
			*whole.HalvedGain += *part.HalvedGain * answer.Makespan / a.makespan
		}
		for _, call := range part.Calls {
			sum := entryFor(&whole.Calls, withoutTimes(call), withoutTimes)
			sum.Critical += call.Critical
			sum.Total += call.Total
		}
	}
	if whole.Critical == 0 || whole.Critical < leadingShare*whole.Of {
		return nil
	}
	slices.SortStableFunc(whole.Calls, func(x, y Call) int { return cmp.Compare(y.Critical, x.Critical) })
	return whole
}

// entryFor returns the one of a short list that has the key of a blank entry, which it adds if need be.
func entryFor[T any, Key comparable](list *[]T, blank T, keyOf func(T) Key) *T {
	index := slices.IndexFunc(*list, func(entry T) bool { return keyOf(entry) == keyOf(blank) })
	if index < 0 {
		index = len(*list)
		*list = append(*list, blank)
	}
	return &(*list)[index]
}

// criticalPathOfStretches lacks the path's tasks, of which there may be billions.
func criticalPathOfStretches(types *taskgraph.Types) *CriticalPath {
	g := types.Graph()
	answers := askerOf(g).Look(Question{Calls: g.Calls(), Layout: true})
	path := types.CriticalPath()
	c := &CriticalPath{Makespan: g.Makespan(), Paths: linegraph.PathCount{Count: 1}}

	indexOf := map[string]int{}
	for i, name := range g.Processors() {
		indexOf[name] = i
		c.Processors = append(c.Processors, ProcessorTime{Name: name})
	}
	slack := slices.Repeat([]float64{c.Makespan}, types.Len())
	for stretch, answer := range answers {
		ways := 1.0
		if stretch > 0 { // All ranks begin at once, and so each seems to lead into the collective at the cut.
			ways = min(answer.Paths.Count, float64(len(graph.Of(g).Ranks())))
		}
		c.Paths.Count *= answer.Paths.Count / ways
		c.Paths.Log10 += answer.Paths.Log10 - math.Log10(ways)
		for i, part := range answer.Processors {
			sum := &c.Processors[indexOf[part.Name]]
			sum.Busy += part.Busy
			sum.Critical += part.Critical
			sum.Waiting += part.Waiting
			if stretch < len(answers)-1 { // It waits in the collective at the cut.
				sum.Waiting += answer.Closing[i]
			}
		}
		for task := range g.Tasks() {
			for k, work := range types.Work(task) {
				slack[k] = min(slack[k], answer.SlackBySite[work.Site])
			}
		}
	}
	c.Profile = profile(types, path, slack)
	return c
}
