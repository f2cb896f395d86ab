package report

import (
	"fmt"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/report/text"
)

// lockRemedy leaves the gain to its caller, as shortRegionRemedy does.
func (w wording) lockRemedy(lock *diagnose.LockContention) string {
	holder := ""
	if lock.Holder.Name != "" {
		holder = fmt.Sprintf(", while %s holds it", w.nameInSentence(lock.Holder.Name))
	}
	who, each := "Threads", "thread"
	if lock.IsOfWindow {
		who, each = "Ranks", "rank"
	}
	return fmt.Sprintf("%s wait %s for a lock in %s%s: do less under it, or give each %s its own data.",
		who, w.time(lock.Waiting), w.callSite(lock.Site), holder, each)
}

func (w wording) shortRegionRemedy(region *diagnose.ShortRegion) string {
	remedy := "run it on one thread"
	if region.ShouldMerge {
		remedy = "merge it with the parallel region before it"
	}
	return fmt.Sprintf("%s forks %s, at %s each for %s of work: %s.",
		w.nameInSentence(region.Function.Name), units.Count(region.Count, "time"), w.time(region.ForkCost), w.time(region.Work), remedy)
}

// callSite reads "MPI_Recv from exchange (halo.c:12)", or as much of that as is known.
func (w wording) callSite(site diagnose.CallSite) string {
	words := site.Call
	if site.Caller.Name != "" {
		words += " from " + w.nameInSentence(site.Caller.Name)
	}
	if site.Line.IsKnown() && !strings.HasSuffix(words, " "+site.Line.Brief()+")") { // A parallel loop has its line in its name.
		words += " (" + site.Line.Brief() + ")"
	}
	return words
}

type callSiteJSON struct {
	Call   string  `json:"call"`
	Caller *string `json:"caller"`
	Source *string `json:"source"`
}

func newCallSiteJSON(site diagnose.CallSite) callSiteJSON {
	out := callSiteJSON{Call: site.Call, Caller: text.OrNull(site.Caller.Name)}
	if site.Line.IsKnown() {
		out.Source = new(site.Line.String())
	}
	return out
}

type lockJSON struct {
	callSiteJSON
	Holder  *string `json:"holder"`
	Count   int     `json:"count"`
	Waiting float64 `json:"waiting_time"`
}

func newLockJSON(lock *diagnose.LockContention) *lockJSON {
	if lock == nil {
		return nil
	}
	return &lockJSON{
		callSiteJSON: newCallSiteJSON(lock.Site),
		Holder:       text.OrNull(lock.Holder.Name),
		Count:        lock.Count,
		Waiting:      lock.Waiting,
	}
}

type shortRegionJSON struct {
	Count       int     `json:"count"`
	Work        float64 `json:"mean_work"`
	ForkCost    float64 `json:"mean_fork_cost"`
	ShouldMerge bool    `json:"merge"`
}

func newShortRegionJSON(region *diagnose.ShortRegion) *shortRegionJSON {
	if region == nil {
		return nil
	}
	return &shortRegionJSON{Count: region.Count, Work: region.Work, ForkCost: region.ForkCost, ShouldMerge: region.ShouldMerge}
}
