package replay

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// IsCommunication reports whether any of a function's time may shrink on a faster network.
func IsCommunication(f taskgraph.Function) bool {
	return f.Kind == taskgraph.MPI && f.Role == graph.Plain || f.Role == graph.FileTransfer
}

// Transfers tells the time in which data moves from the rest of the time in MPI, which no faster network shortens: local calls,
// failed polls, receives whose sender is unknown, and ranks that had no core. That takes the sizes of the messages. In a
// graph without any, all time of a function that IsCommunication counts.
type Transfers struct {
	arrays *graph.Arrays
	sites  []transferSite
	// onCPU is the share of its time for which each processor had a core, or nil if that is not known.
	onCPU []float64
}

type transferSite struct {
	rule transferRule
	// longest is the most that one call's transfer can take. A call that takes more has stalled, and counts with the usual time.
	longest, usual float64
}

// transferRule says which time of a site is a transfer.
type transferRule uint8

const (
	never transferRule = iota
	always
	ifMatched // the residual of a call that has a partner in the graph
	ifSent    // the residual of any call, since one that sends needs no partner
)

// TransfersOf takes the graph apart from the run, since it may be a changed one.
func TransfersOf(run *trace.Run, g *taskgraph.Graph) *Transfers {
	t := &Transfers{arrays: graph.Of(g), sites: transferSites(g.Calls()), onCPU: sharesOnCPU(run, g)}
	if run.Unit == "s" {
		t.setLimits(g.Calls())
	}
	return t
}

func transferSites(calls taskgraph.CallTree) []transferSite {
	hasSizes := slices.ContainsFunc(calls.Sites, func(site taskgraph.Site) bool { return site.Messages != nil })
	sites := make([]transferSite, len(calls.Sites))
	for i, site := range calls.Sites {
		sites[i].longest = math.Inf(1)
		switch {
		case !IsCommunication(calls.FunctionAt(i)):
		case !hasSizes:
			sites[i].rule = always
		case site.Messages == nil:
		case site.Messages.MostBytes > 0 && len(site.Messages.Receives) == 0:
			sites[i].rule = ifSent
		default:
			sites[i].rule = ifMatched
		}
	}
	return sites
}

func (t *Transfers) setLimits(calls taskgraph.CallTree) {
	runs := float64(t.arrays.Runs()) // a mean of several has shrunk their times
	bySite := make([]*residuals, len(t.sites))
	for i, site := range t.sites {
		if site.rule >= ifMatched {
			bySite[i] = &residuals{}
		}
	}

	work := t.arrays.Work
	for task := int32(graph.Source + 1); task < t.arrays.Edges.Sink(); task++ {
		if entry, end := work.Entries(task); entry < end && t.isResidualOfTransfer(task, entry) {
			bySite[work.Key[entry].Site()].add(work.Time[entry] * runs)
		}
	}
	for i, site := range bySite {
		if site != nil {
			longest, usual := site.limits(calls.Sites[i].Messages.MostBytes)
			t.sites[i].longest = longest / runs
			t.sites[i].usual = usual / runs
		}
	}
}

// stallIn returns the part of a piece of work that is too long for a transfer.
func (t *Transfers) stallIn(task int32, entry uint32) float64 {
	site := &t.sites[t.arrays.Work.Key[entry].Site()]
	if time := t.arrays.Work.Time[entry]; time > site.longest && t.isResidualOfTransfer(task, entry) {
		return time - site.usual
	}
	return 0
}

// sharesOnCPU takes a processor to wait for a core as much in MPI as in its code, where alone the recorder measures that.
func sharesOnCPU(run *trace.Run, g *taskgraph.Graph) []float64 {
	if len(run.CPUTimes) == 0 {
		return nil
	}
	queued := map[string]float64{}
	for _, times := range run.CPUTimes {
		queued[times.Processor] = min(1, numeric.Ratio(times.Queued, times.Code))
	}
	shares := make([]float64, len(g.Processors()))
	for processor, name := range g.Processors() {
		shares[processor] = 1 - queued[name]
	}
	return shares
}

// In returns the part of one of a task's pieces of work that is a transfer.
func (t *Transfers) In(task int32, entry uint32) float64 {
	site := &t.sites[t.arrays.Work.Key[entry].Site()]
	time := t.arrays.Work.Time[entry]
	switch {
	case site.rule == always:
		return time
	case !t.isResidualOfTransfer(task, entry):
		return 0
	case time > site.longest:
		return site.usual
	}
	if processor := t.arrays.Edges.Processor[task]; t.onCPU != nil && processor != graph.NoProcessor {
		return time * t.onCPU[processor]
	}
	return time
}

func (t *Transfers) isResidualOfTransfer(task int32, entry uint32) bool {
	rule := t.sites[t.arrays.Work.Key[entry].Site()].rule
	if rule < ifMatched || entry != t.arrays.Work.End[task-1] {
		return false
	}
	return rule == ifSent || waitsForOthers(t.arrays.Edges, task)
}

// Each visits every piece of work that holds a transfer.
func (t *Transfers) Each(visit func(entry uint32, transfer float64)) {
	work := t.arrays.Work
	for task := int32(graph.Source + 1); task < t.arrays.Edges.Sink(); task++ {
		for entry, end := work.Entries(task); entry < end; entry++ {
			if t.sites[work.Key[entry].Site()].rule != never {
				visit(entry, t.In(task, entry))
			}
		}
	}
}

// Shorten takes a share off all transfers, in a copy of the work's times.
func (t *Transfers) Shorten(share float64, times []float64) {
	t.Each(func(entry uint32, transfer float64) { times[entry] = max(0, times[entry]-share*transfer) })
}
