package requests

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace"
)

// probesPerWait is at how many evenly spread moments a wait is looked at. It is a judgement, which finds its parts to an eighth.
const probesPerWait = 8

// QueueWait is the time in which the tasks of one step had their inputs, and lacked one thing.
type QueueWait struct {
	Step string
	Lack
	// Tasks counts those that waited for it, and Time is summed over them.
	Tasks int
	Time  float64
}

// Lack is what there was too little of. It is the zero value if the record shows room for the task.
type Lack struct {
	// Resource is empty if only the cores are short, or the step's limit on tasks at once.
	Resource       string
	Cores, IsQuota bool
}

// QueueWaitsOf takes a timetable of the run as it is. It returns the longest first, and nil unless the run is a workflow's.
func QueueWaitsOf(run *trace.Run, table *replay.Timetable) []QueueWait {
	w, err := newWorkflow(run)
	if err != nil {
		return nil
	}
	stays := staysOf(table)
	slices.SortFunc(stays, func(a, b stay) int { return a.job - b.job })
	use := w.useOver(stays)
	ready := w.readyTimes(stays, table)

	var waits []QueueWait
	for _, s := range w.steps {
		timeOf := map[Lack]*QueueWait{}
		var lacks []Lack // in the order in which they are met
		for _, job := range s.jobs {
			for lack, time := range use.lacksOf(job, ready[job], stays[job].start) {
				if timeOf[lack] == nil {
					timeOf[lack] = &QueueWait{Step: s.name, Lack: lack}
					lacks = append(lacks, lack)
				}
				timeOf[lack].Tasks++
				timeOf[lack].Time += time
			}
		}
		for _, lack := range lacks {
			waits = append(waits, *timeOf[lack])
		}
	}
	slices.SortStableFunc(waits, func(a, b QueueWait) int { return cmp.Compare(b.Time, a.Time) })
	return waits
}

// readyTimes returns when each job had its inputs, or its start if that is next to no later. The stays are by job.
func (w *workflow) readyTimes(stays []stay, table *replay.Timetable) []float64 {
	ready := make([]float64, len(stays))
	for _, edge := range w.workload.Dependencies {
		ready[edge.To] = max(ready[edge.To], stays[edge.From].finish)
	}
	const roundings = 4 // a stay ends early by one
	for job, s := range stays {
		if s.start-ready[job] <= roundings*numeric.TimeTolerance*table.Makespan {
			ready[job] = s.start
		}
	}
	return ready
}

// stockUse has how much of each stock is held over time.
type stockUse struct {
	*workflow
	byHost, byPool []Levels
}

func (w *workflow) useOver(stays []stay) stockUse {
	use := stockUse{workflow: w, byHost: make([]Levels, len(w.rules.Hosts)), byPool: make([]Levels, len(w.rules.Pools))}
	for _, s := range stays {
		claim := w.rules.Claims[s.job]
		use.byHost[claim.Host] = s.addTo(use.byHost[claim.Host], float64(w.heldBy(s.job, Cores)))
		for _, need := range claim.Needs {
			use.byPool[need.Pool] = s.addTo(use.byPool[need.Pool], float64(need.Amount))
		}
	}
	for _, changes := range slices.Concat(use.byHost, use.byPool) {
		levelsAfter(changes)
	}
	return use
}

// lacksOf yields each thing that a job lacked between two times, with the time for which it did.
func (u stockUse) lacksOf(job int, from, until float64) iter.Seq2[Lack, float64] {
	return func(yield func(Lack, float64) bool) {
		if until <= from {
			return
		}
		part := (until - from) / probesPerWait
		var found [probesPerWait]Lack
		for probe := range found {
			found[probe] = u.lackAt(job, from+(float64(probe)+0.5)*part)
		}
		for probe, lack := range found {
			if !slices.Contains(found[:probe], lack) && !yield(lack, part*float64(countOf(found[:], lack))) {
				return
			}
		}
	}
}

func countOf(lacks []Lack, wanted Lack) (count int) {
	for _, lack := range lacks {
		if lack == wanted {
			count++
		}
	}
	return count
}

func (u stockUse) lackAt(job int, time float64) (lack Lack) {
	claim := u.rules.Claims[job]
	cores := u.rules.Hosts[claim.Host].Cores
	lack.Cores = cores > 0 && u.byHost[claim.Host].at(time)+float64(u.heldBy(job, Cores)) > float64(cores)
	for _, need := range claim.Needs {
		pool := u.rules.Pools[need.Pool]
		isShort := need.Use == queueing.Holds && u.byPool[need.Pool].at(time)+float64(need.Amount) > float64(pool.Size)
		switch {
		case isShort && pool.IsQuota:
			lack.IsQuota = true
		case isShort:
			lack.Resource = cmp.Or(lack.Resource, pool.Name)
		}
	}
	return lack
}

func (l Levels) at(time float64) float64 {
	if after := sort.Search(len(l), func(i int) bool { return l[i].Time > time }); after > 0 {
		return l[after-1].Amount
	}
	return 0
}
