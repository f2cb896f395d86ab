package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// A quota limits how many tasks of one kind run at once, as Nextflow's maxForks does. So, in effect, do memory
// or threads that were not recorded. No record states it, but it shows: tasks of the kind wait beside idle cores,
// each until another of its kind ends.
//
// A false quota would spoil every prediction, so the evidence must pass three tests. The numbers are judgements.
const (
	// leastQuotaWaits is how many tasks must have waited so. One could be chance.
	leastQuotaWaits = 2
	// leastQuotaShare is how much waiting the quota must explain, as a share of the time of the kind's tasks.
	leastQuotaShare = 0.1
	// mostWaitAfterQuota is how long tasks may go on waiting once the quota lets them start, as a share of what it explains.
	mostWaitAfterQuota = 0.2
)

// quotaEvidence weighs whether one kind of task ran under a quota. The size to try is the most that ran at once.
type quotaEvidence struct {
	kind string
	size int
	time float64   // of all its tasks
	ends []float64 // of its tasks, in order

	started     int     // how many of its tasks have been looked at
	waits       int     // how many of them the quota would have held up
	explained   float64 // for how long in all
	unexplained float64 // how long those waited beyond that
}

// addQuotas adds a pool to the rules for each kind of task that seems to have had a quota. It reports whether there is any.
func (r *record) addQuotas(rules *queueing.Rules, table *queueing.Timetable, queueWaits []float64) bool {
	kinds, kindOf := r.groupByKind(table)
	for _, job := range table.Order {
		kinds[kindOf[job]].addStart(table.Start[job], queueWaits[job])
	}

	var quotas []queueing.Pool
	quotaOf := slices.Repeat([]int32{queueing.None}, len(kinds))
	for kind, evidence := range kinds {
		if evidence.size < rules.Cores() && evidence.isConvincing() {
			quotaOf[kind] = int32(len(quotas))
			quotas = append(quotas, queueing.Pool{Name: evidence.kind, Size: evidence.size, IsQuota: true})
		}
	}
	if quotas == nil {
		return false
	}

	// Quotas come first, so the other pools move up.
	rules.Pools = append(slices.Clip(quotas), rules.Pools...)
	for job, kind := range kindOf {
		claim := &rules.Claims[job]
		for i := range claim.Needs {
			claim.Needs[i].Pool += int32(len(quotas))
		}
		if quotaOf[kind] != queueing.None {
			claim.Needs = slices.Insert(claim.Needs, 0, queueing.Need{Pool: quotaOf[kind], Amount: 1})
		}
	}
	return true
}

// groupByKind returns the evidence of each kind before any start is added, and each job's index into that.
func (r *record) groupByKind(table *queueing.Timetable) (kinds []quotaEvidence, kindOf []int) {
	kindNamed := map[string]int{}
	kindOf = make([]int, len(r.tasks))
	for job := range r.tasks {
		t := &r.tasks[job]
		if _, isKnown := kindNamed[t.kind]; !isKnown {
			kindNamed[t.kind] = len(kinds)
			kinds = append(kinds, quotaEvidence{kind: t.kind})
		}
		kindOf[job] = kindNamed[t.kind]

		evidence := &kinds[kindOf[job]]
		evidence.ends = append(evidence.ends, table.Finish[job])
		evidence.time += t.length
	}

	mostAtOnce := peakUse(table, len(kinds), func(job int32, use func(kind, tasks int)) { use(kindOf[job], 1) })
	for kind := range kinds {
		kinds[kind].size = mostAtOnce[kind]
		slices.Sort(kinds[kind].ends)
	}
	return kinds, kindOf
}

// addStart takes the kind's tasks in the order of their starts.
func (e *quotaEvidence) addStart(start, queueWait float64) {
	// Under a quota of 3, the first three start freely, the fourth after the first end, the fifth after the second.
	awaitedEnd := e.started - e.size
	e.started++
	if awaitedEnd < 0 {
		return
	}

	allowedAt := e.ends[awaitedEnd]
	hadCoresAt := start - queueWait
	if heldUp := allowedAt - hadCoresAt; heldUp > negligible {
		e.waits++
		e.explained += heldUp
		e.unexplained = e.unexplained + start - allowedAt
	}
}

func (e *quotaEvidence) isConvincing() bool {
	return e.kind != "" &&
		e.waits >= leastQuotaWaits &&
		e.explained > leastQuotaShare*e.time &&
		e.unexplained < mostWaitAfterQuota*e.explained
}
