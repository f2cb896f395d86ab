package replay

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/rundata"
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
	arrays   *graph.Arrays
	sites    []transferSite
	hasSizes bool
	// onCPU is the share of its time for which each processor had a core, or nil if that is not known.
	onCPU []float64
}

type transferSite struct {
	rule transferRule
	graph.TransferLimit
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
	t := transfersWithoutLimits(run, g)
	limits := rundata.Of(run).TransferLimits
	if limits == nil && t.hasSizes && run.Unit == "s" {
		limits = t.arrays.TransferLimits(func() []graph.TransferLimit { return t.findLimits(g) })
	}
	for site, limit := range limits {
		t.sites[site].TransferLimit = limit
	}
	return t
}

func (t *Transfers) findLimits(g *taskgraph.Graph) []graph.TransferLimit {
	isAnySiteSlow := t.setLimits(g, t.residualsBySite())
	if isAnySiteSlow {
		t.allowFor(t.signsOfNetwork(g))
	}
	return t.limits()
}

func (t *Transfers) limits() (limits []graph.TransferLimit) {
	for _, site := range t.sites {
		limits = append(limits, site.TransferLimit)
	}
	return limits
}

func transfersWithoutLimits(run *trace.Run, g *taskgraph.Graph) *Transfers {
	t := &Transfers{arrays: graph.Of(g), onCPU: sharesOnCPU(run, g)}
	t.hasSizes = slices.ContainsFunc(g.Calls().Sites, func(site taskgraph.Site) bool { return site.Messages != nil })
	t.sites = transferSites(g.Calls(), t.hasSizes)
	return t
}

func transferSites(calls taskgraph.CallTree, hasSizes bool) []transferSite {
	sites := make([]transferSite, len(calls.Sites))
	for i, site := range calls.Sites {
		sites[i].Longest = math.Inf(1)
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

// residualsBySite has nil for a site without transfers.
func (t *Transfers) residualsBySite() []*residuals {
	runs := float64(t.arrays.Runs()) // a mean of several has shrunk their times
	bySite := make([]*residuals, len(t.sites))
	for i, site := range t.sites {
		if site.rule >= ifMatched {
			bySite[i] = &residuals{}
		}
	}

	for r := range t.countedResiduals {
		if r.time > 0 { // A step that only stands for a wait has moved nothing.
			bySite[r.site].add(r.time * runs)
		}
	}
	return bySite
}

// residual is the first piece of a task's work.
type residual struct {
	task int32
	site int
	time float64
}

// countedResiduals yields those that are of a transfer. It passes over all tasks for every advice, so it keeps its arrays at hand.
func (t *Transfers) countedResiduals(yield func(residual) bool) {
	edges := t.arrays.Edges
	keys := t.arrays.Work.Key
	times := t.arrays.Work.Time[:len(keys)]
	sites := t.sites
	var first uint32
	for task, end := range t.arrays.Work.End[:edges.Sink()] {
		if first < end {
			site := keys[first].Site()
			if sites[site].counts(edges, int32(task)) && !yield(residual{task: int32(task), site: site, time: times[first]}) {
				return
			}
		}
		first = end
	}
}

func (t *Transfers) setLimits(g *taskgraph.Graph, bySite []*residuals) (isAnySiteSlow bool) {
	runs := float64(t.arrays.Runs())
	for i, site := range bySite {
		if site != nil {
			longest, usual := site.limits(g.Calls().Sites[i].Messages.MostBytes)
			t.sites[i].Longest = longest / runs
			t.sites[i].Usual = usual / runs
			isAnySiteSlow = isAnySiteSlow || site.hasMostAbove(longest)
		}
	}
	return isAnySiteSlow
}

// networkSigns is about the calls that waited for a partner. Others prove nothing, since a send may only fill a buffer,
// and a receive only empty one.
type networkSigns struct{ HasQuickCall, HasSlowCall bool }

// allowFor lifts the limits if all those calls seem to have stalled. Ranks that share cores get some of their messages at once,
// so it is then the network that takes so long.
func (t *Transfers) allowFor(signs networkSigns) {
	if signs.HasSlowCall && !signs.HasQuickCall {
		for i := range t.sites {
			t.sites[i].Longest = math.Inf(1)
		}
	}
}

func (t *Transfers) signsOfNetwork(g *taskgraph.Graph) networkSigns {
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	work := t.arrays.Work
	hasSlowCall := false
	for task := range g.Tasks() {
		entry, end := work.Entries(int32(task))
		if entry == end || work.Time[entry] == 0 {
			continue
		}
		site := &t.sites[work.Key[entry].Site()]
		if site.rule < ifMatched || !hasWaited(t.arrays.Edges, sweeper, task) {
			continue
		}
		if work.Time[entry] <= site.Longest {
			return networkSigns{HasQuickCall: true}
		}
		hasData := g.Calls().Sites[work.Key[entry].Site()].Messages.MostBytes > 0
		hasSlowCall = hasSlowCall || hasData || work.Time[entry]*float64(t.arrays.Runs()) > longestSetUp
	}
	return networkSigns{HasSlowCall: hasSlowCall}
}

// hasWaited reports whether a partner was ready no earlier than the task's own processor, whose edge is the first.
func hasWaited(edges *graph.Edges, sweeper *taskgraph.Sweeper, task taskgraph.Task) bool {
	from := edges.From[edges.End[task-1]:edges.End[task]]
	ready := sweeper.Finish(taskgraph.Task(from[0]))
	return slices.ContainsFunc(from[1:], func(partner int32) bool { return sweeper.Finish(taskgraph.Task(partner)) >= ready })
}

// stallIn returns the part of a piece of work that is too long for a transfer.
func (t *Transfers) stallIn(task int32, entry uint32) float64 {
	site := &t.sites[t.arrays.Work.Key[entry].Site()]
	time := t.arrays.Work.Time[entry]
	if time > site.Longest && entry == t.arrays.Work.End[task-1] && site.counts(t.arrays.Edges, task) {
		return time - site.Usual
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
	r := residual{task: task, site: t.arrays.Work.Key[entry].Site(), time: t.arrays.Work.Time[entry]}
	switch {
	case t.sites[r.site].rule == always:
		return r.time
	case entry != t.arrays.Work.End[task-1] || !t.sites[r.site].counts(t.arrays.Edges, task):
		return 0
	}
	return t.inResidual(r)
}

func (t *Transfers) inResidual(r residual) float64 {
	if site := &t.sites[r.site]; r.time > site.Longest {
		return site.Usual
	}
	if t.onCPU != nil && t.arrays.Edges.Processor[r.task] != graph.NoProcessor {
		return r.time * t.onCPU[t.arrays.Edges.Processor[r.task]]
	}
	return r.time
}

// counts reports whether the residual that begins a task is that of a transfer. A task of a trace has one edge from
// its own processor, and any other from a partner.
func (s *transferSite) counts(edges *graph.Edges, task int32) bool {
	return s.rule == ifSent || s.rule == ifMatched && edges.End[task]-edges.End[task-1] > 1
}

// ByTask returns each task's transfers together, and adds them up by site too.
func (t *Transfers) ByTask(bySite []float64) []float64 {
	byTask := graph.Large[float64](len(t.arrays.Edges.Processor))
	if t.hasSizes { // then only a residual can hold one
		for r := range t.countedResiduals {
			transfer := t.inResidual(r)
			byTask[r.task] = transfer
			bySite[r.site] += transfer
		}
		return byTask
	}

	work := t.arrays.Work
	for task := int32(graph.Source + 1); task < t.arrays.Edges.Sink(); task++ {
		for entry, end := work.Entries(task); entry < end; entry++ {
			transfer := t.In(task, entry)
			byTask[task] += transfer
			bySite[work.Key[entry].Site()] += transfer
		}
	}
	return byTask
}

// Shorten takes a share off all transfers, in a copy of the work's times.
func (t *Transfers) Shorten(share float64, times []float64) {
	for task := int32(graph.Source + 1); task < t.arrays.Edges.Sink(); task++ {
		for entry, end := t.arrays.Work.Entries(task); entry < end; entry++ {
			times[entry] = max(0, times[entry]-share*t.In(task, entry))
		}
	}
}
