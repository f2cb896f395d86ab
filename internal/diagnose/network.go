package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
)

// leadingShare is the share of a critical path from which communication is worth a breakdown. It is a judgement.
const leadingShare = 1.0 / 3

const half = 0.5

// Network is the communication on the critical path.
type Network struct {
	Critical, Of float64
	IsPhase      bool
	Calls        []Call
	IdealGain    float64
	HalvedGain   *float64
}

// Call is an MPI function as called from one function.
type Call struct {
	Name, Caller    string
	Critical, Total float64
}

// network returns nil unless communication leads the critical path.
func (a *analysis) network() *Network {
	phase := a.phaseTime()
	n := &Network{Critical: a.criticalDelay, Of: *cmp.Or(phase, &a.makespan), IsPhase: phase != nil}
	indexOf := map[Call]int{}
	for site, critical := range a.criticalTime {
		if !transform.IsCommunication(a.graph.Calls().FunctionAt(site)) {
			continue
		}
		call := callAt(a.graph.Calls(), site)
		if _, isKnown := indexOf[call]; !isKnown {
			indexOf[call] = len(n.Calls)
			n.Calls = append(n.Calls, call)
		}
		n.Calls[indexOf[call]].Critical += critical
		n.Calls[indexOf[call]].Total += a.work.SiteTotal(site)
		n.Critical += critical
	}
	if n.Critical == 0 || n.Critical < leadingShare*n.Of {
		return nil
	}

	n.Calls = slices.DeleteFunc(n.Calls, func(c Call) bool { return c.Critical == 0 })
	slices.SortStableFunc(n.Calls, func(a, b Call) int { return cmp.Compare(b.Critical, a.Critical) })
	n.IdealGain = a.gainAt(a.onIdealNetwork())
	n.HalvedGain = new(a.gainAt(a.onFasterNetwork(half)))
	return n
}

// callAt returns a call without its times.
func callAt(calls taskgraph.CallTree, site int) Call {
	call := Call{Name: calls.FunctionAt(site).Name}
	if caller := calls.Sites[site].Caller; caller != taskgraph.None {
		call.Caller = calls.FunctionAt(caller).Name
	}
	return call
}

// onFasterNetwork returns the makespan with a share taken off all communication.
func (a *analysis) onFasterNetwork(share float64) float64 {
	edges, scale := transform.FasterNetwork(a.graph, share)
	return graph.Makespan(edges, a.work, scale)
}

func (a *analysis) onIdealNetwork() float64 {
	if a.idealNetwork == nil {
		a.idealNetwork = new(a.onFasterNetwork(1))
	}
	return *a.idealNetwork
}

// Link is the part of a master that sends the tasks their files.
type Link struct {
	Busy                   float64
	HalvedLink, HalvedCode float64
}

// FindLink returns nil unless the graph has such a master.
func FindLink(g *taskgraph.Graph) *Link { return newAnalysis(g).link() }

func (a *analysis) link() *Link {
	if !graph.Of(a.graph).HasMaster() {
		return nil
	}

	isCode := func(f taskgraph.Function) bool { return f.Kind == taskgraph.Code }
	link := &Link{
		HalvedLink: a.gainAt(a.onFasterNetwork(half)),
		HalvedCode: a.gainAt(graph.Makespan(a.edges, a.work, transform.ScaleByKey(a.graph, isCode, half))),
	}
	calls := a.graph.Calls()
	for site := range calls.Sites {
		if transform.IsCommunication(calls.FunctionAt(site)) {
			link.Busy += a.work.SiteTotal(site)
		}
	}
	return link
}
