package advisor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// Communication leads a critical path when it is this share of it.
const leadingShare = 1.0 / 3

// Network is the communication on the critical path: the time of MPI calls that is not waiting, and the delays of edges.
type Network struct {
	// Critical is that time, and Of the length of the path, or of its part within the phase.
	Critical, Of float64
	IsPhase      bool
	// Calls has the MPI time on the path, the longest first.
	Calls []Call
	// IdealGain is the gain if communication took no time. HalvedGain is that for half, or nil if it was not worked out.
	IdealGain  float64
	HalvedGain *float64
}

// Call is an MPI function as called from one function. Caller is empty if there is none.
type Call struct {
	Name, Caller    string
	Critical, Total float64
}

// isNetwork leaves out the calls that a faster network would hardly change.
func isNetwork(f taskgraph.Function) bool {
	name := strings.ToLower(f.Name)
	return f.Kind == taskgraph.Overhead && f.Name == sched.Transfers || f.Kind == taskgraph.MPI && !strings.HasPrefix(name, "mpi_init") && !strings.HasPrefix(name, "mpi_finalize") && !strings.HasPrefix(name, "mpi_file_")
}

// fasterNetwork returns the edges, and the scale of each key, with a share taken off all communication.
func fasterNetwork(g *taskgraph.Graph, share float64) (*graph.Edges, []float64) {
	original, work := graph.Of(g).Edges, graph.Of(g).Work
	edges := *original
	edges.Delay = slices.Clone(edges.Delay)
	for i := range edges.Delay {
		edges.Delay[i] *= 1 - share
	}
	scale := slices.Repeat([]float64{1}, len(work.Total))
	for key := range scale {
		if isNetwork(g.Calls().FunctionAt(graph.Key(key).Site())) {
			scale[key] = 1 - share
		}
	}
	return &edges, scale
}

func (a *analysis) withFasterNetwork(share float64) float64 {
	edges, scale := fasterNetwork(a.g, share)
	return a.replay(edges, a.work.Time, scale)
}

func (a *analysis) idealMakespan() float64 {
	if a.ideal == nil {
		a.ideal = new(a.withFasterNetwork(1))
	}
	return *a.ideal
}

// network returns nil unless communication leads the critical path.
func (a *analysis) network(withHalved bool) *Network {
	calls := a.g.Calls()
	n := &Network{Critical: a.delay, Of: *cmp.Or(a.phaseTime(), &a.makespan), IsPhase: a.phaseTime() != nil}
	index := map[Call]int{}
	for site, critical := range a.critical {
		if !isNetwork(calls.FunctionAt(site)) {
			continue
		}
		call := Call{Name: calls.FunctionAt(site).Name}
		if caller := calls.Sites[site].Caller; caller != taskgraph.None {
			call.Caller = calls.FunctionAt(caller).Name
		}
		if _, known := index[call]; !known {
			index[call], n.Calls = len(n.Calls), append(n.Calls, call)
		}
		n.Calls[index[call]].Critical += critical
		n.Calls[index[call]].Total += a.work.SiteTotal(site)
		n.Critical += critical
	}
	if n.Critical == 0 || n.Critical < leadingShare*n.Of {
		return nil
	}
	n.Calls = slices.DeleteFunc(n.Calls, func(c Call) bool { return c.Critical == 0 })
	slices.SortStableFunc(n.Calls, func(a, b Call) int { return cmp.Compare(b.Critical, a.Critical) })
	if n.IdealGain = a.gainAt(a.idealMakespan()); withHalved {
		n.HalvedGain = new(a.gainAt(a.withFasterNetwork(0.5)))
	}
	return n
}
