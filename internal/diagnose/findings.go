package diagnose

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/trace"
)

// functionsBesidePlan is how many uneven functions a plan lists. Each costs a replay.
const functionsBesidePlan = 3

// Findings are what else but tuning could help. Each is nil where it does not apply or does not matter.
type Findings struct {
	// PhaseTime is the part of the critical path within the phase that the run was confined to.
	PhaseTime   *float64
	Bottlenecks *replay.Bottlenecks
	Link        *Link
	Network     *Network
	// Balance is only for a data-parallel run, and has no Processors.
	Balance *Balance

	Waits       []WaitState
	Lock        *LockContention
	ShortRegion *ShortRegion
	MoreWorkers *replay.MoreWorkers
	GPU         *GPULimits
}

// BesideTuning returns the findings that go with a plan. The traits are the run's, or for a mean those of its runs.
func BesideTuning(run *trace.Run, traits replay.Traits) Findings {
	if askerOf(run.Graph) != nil {
		return findingsOfStretches(run.Graph, Question{Waits: true, Network: true})
	}
	// An engine or a master may decide where work goes, and what is sent.
	isDirected := traits.SharesCores || graph.Of(run.Graph).HasMaster()
	waits := make(chan []WaitState, 1)
	if isDirected || graph.Of(run.Graph).Edges.Kind == nil {
		waits <- nil
	} else {
		ofWaits := newAnalysisOfWaits(run.Graph) // first, so that its sweep finds the critical path too
		go func() { waits <- ofWaits.waitStates() }()
	}
	a := newAnalysis(run.Graph)
	loads := make(chan *transform.Loads, 1)
	if !traits.BalancesItself {
		go func() { loads <- a.mainLoads() }()
	}

	findings := Findings{PhaseTime: a.phaseTime(), Bottlenecks: replay.BottlenecksOf(run), Link: a.link(run)}
	if isDirected {
		return findings
	}
	network := a.newNetwork(run)
	variations := replay.VariationsOf(run)
	findings.Network = network.onThePath(leadingShare)
	findings.GPU = a.gpuLimits(run, network)
	findings.Lock = a.lockContention(run)
	findings.ShortRegion = a.shortRegion()
	if more := variations.WithMoreWorkers(); more != nil && more.Gain >= noteworthyGain {
		findings.MoreWorkers = more
	}
	if !traits.BalancesItself {
		findings.Balance = a.balanceBesidePlan(<-loads, network, variations)
	}
	findings.Waits = <-waits
	return findings
}
