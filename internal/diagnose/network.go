package diagnose

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// leadingShare is the share of a critical path from which communication is worth a breakdown. It is a judgement.
const leadingShare = 1.0 / 3

// negligibleDoubt is the share of the run by which a gain may be off: a tenth of the last digit that is shown.
const negligibleDoubt = 1e-4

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

// FindNetwork returns nil unless communication leads the critical path.
func FindNetwork(run *trace.Run) *Network {
	if askerOf(run.Graph) != nil {
		return findingsOfStretches(run.Graph, Question{Network: true}).Network
	}
	return newAnalysis(run.Graph).newNetwork(run).onThePath(leadingShare)
}

// network looks at what a faster network would do to a run.
type network struct {
	*analysis
	transfers *replay.Transfers
	// total has the transfers of each site, and doubt the most by which scaling whole sites could be off.
	total  []float64
	doubt  float64
	byTask []float64
	// ideal is the makespan if transfers took no time, once it is known.
	ideal *float64
}

func (a *analysis) newNetwork(run *trace.Run) *network {
	n := &network{analysis: a, transfers: replay.TransfersOf(run, a.graph), total: make([]float64, len(a.calls.Sites))}
	n.byTask = n.transfers.ByTask(n.total)
	for site, transfer := range n.total {
		n.doubt += min(transfer, a.work.SiteTotal(site)-transfer)
	}
	return n
}

// onThePath returns nil if that has less than a share of communication.
func (n *network) onThePath(leastShare float64) *Network {
	found := &Network{Critical: n.criticalDelay, Of: n.phaseOrRun(), IsPhase: n.phaseTime() != nil}
	if n.criticalDelay+floats.Sum(n.total) < leastShare*found.Of { // which spares most runs a look at the path
		return nil
	}

	indexOf := map[Call]int{}
	for site, critical := range n.criticalTransfers() {
		if n.total[site] == 0 {
			continue
		}
		call := callAt(n.calls, site)
		if _, isKnown := indexOf[call]; !isKnown {
			indexOf[call] = len(found.Calls)
			found.Calls = append(found.Calls, call)
		}
		found.Calls[indexOf[call]].Critical += critical
		found.Calls[indexOf[call]].Total += n.total[site]
		found.Critical += critical
	}
	if found.Critical == 0 || found.Critical < leastShare*found.Of {
		return nil
	}

	found.Calls = slices.DeleteFunc(found.Calls, func(c Call) bool { return c.Critical == 0 })
	slices.SortStableFunc(found.Calls, func(a, b Call) int { return cmp.Compare(b.Critical, a.Critical) })
	found.IdealGain = n.gainAt(n.idealMakespan())
	found.HalvedGain = new(n.gainAt(n.makespanIfFaster(half)))
	return found
}

// criticalTransfers returns those on the critical path, by site.
func (n *network) criticalTransfers() []float64 {
	bySite := make([]float64, len(n.total))
	for task := range graph.Of(n.graph).Critical().TasksWithWorkOf(0) {
		for entry, end := n.work.Entries(task); entry < end; entry++ {
			bySite[n.work.Key[entry].Site()] += n.transfers.In(task, entry)
		}
	}
	return bySite
}

// callAt returns a call without its times.
func callAt(calls taskgraph.CallTree, site int) Call {
	call := Call{Name: calls.FunctionAt(site).Name}
	if caller := calls.Sites[site].Caller; caller != taskgraph.None {
		call.Caller = calls.FunctionAt(caller).Name
	}
	return call
}

// makespanIfFaster takes a share off all communication. Where it can, it scales whole sites, which is quicker.
func (n *network) makespanIfFaster(share float64) float64 {
	edges := transform.ShorterDelays(n.graph, share)
	if n.doubt > negligibleDoubt*n.makespan {
		return graph.MakespanLess(edges, n.work, n.work.Unscaled(), n.byTask, share)
	}

	scale := n.work.Unscaled()
	for key := range scale {
		site := graph.Key(key).Site()
		scale[key] -= share * min(1, numeric.Ratio(n.total[site], n.work.SiteTotal(site)))
	}
	return graph.Makespan(edges, n.work, scale)
}

func (n *network) idealMakespan() float64 {
	if n.ideal == nil {
		n.ideal = new(n.makespanIfFaster(1))
	}
	return *n.ideal
}

// Link is the part of a master that sends the tasks their files.
type Link struct {
	Busy                   float64
	HalvedLink, HalvedCode float64
}

// FindLink returns nil unless the graph has such a master.
func FindLink(run *trace.Run) *Link { return newAnalysis(run.Graph).link(run) }

func (a *analysis) link(run *trace.Run) *Link {
	if !graph.Of(a.graph).HasMaster() {
		return nil
	}

	n := a.newNetwork(run)
	isCode := func(f taskgraph.Function) bool { return f.Kind == taskgraph.Code }
	return &Link{
		Busy:       floats.Sum(n.total),
		HalvedLink: a.gainAt(n.makespanIfFaster(half)),
		HalvedCode: a.gainAt(graph.Makespan(a.edges, a.work, transform.ScaleByKey(a.graph, isCode, half))),
	}
}
