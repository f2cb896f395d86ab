package requests

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Load is how much of one resource a workflow's tasks have over time, on all hosts together.
type Load struct {
	Resource string
	// Limit is 0 if none is known.
	Limit           int
	IsLimitInferred bool
	// Held is what the running tasks asked for. Used is empty unless the record has their busy cores or their peak memory.
	Held, Used Levels
}

// Levels is an amount over time. It is 0 before the first, and each holds until the next.
type Levels []Level

// Level is an amount from some time on.
type Level struct{ Time, Amount float64 }

// Peak returns the largest amount.
func (l Levels) Peak() (peak float64) {
	for _, level := range l {
		peak = max(peak, level.Amount)
	}
	return peak
}

// Means returns the mean amount between each of some rising times and the next.
func (l Levels) Means(times []float64) []float64 {
	means := make([]float64, len(times)-1)
	amount := 0.0
	for i := range means {
		since := times[i]
		for ; len(l) > 0 && l[0].Time < times[i+1]; l = l[1:] {
			until := max(since, l[0].Time)
			means[i] += amount * (until - since)
			since = until
			amount = l[0].Amount
		}
		means[i] = numeric.Ratio(means[i]+amount*(times[i+1]-since), times[i+1]-times[i])
	}
	return means
}

// LoadsOf returns that of the cores, then of memory if anything is known of it, and then of the other resources with a limit.
// It takes a timetable of the run as it is, and returns nil unless that is a workflow's.
func LoadsOf(run *trace.Run, table *replay.Timetable) []Load {
	w, err := newWorkflow(run)
	if err != nil {
		return nil
	}

	loads := []Load{{Resource: Cores, Limit: w.rules.Cores()}, {Resource: Memory}}
	for _, pool := range w.rules.Resources() {
		load := Load{Resource: pool.Name, Limit: pool.Size, IsLimitInferred: pool.Limit == queueing.Inferred}
		if pool.Name == Memory {
			loads[1] = load
		} else {
			loads = append(loads, load)
		}
	}

	stays := staysOf(table)
	for i := range loads {
		var held, used []Level
		for _, s := range stays {
			held = s.addTo(held, float64(w.heldBy(s.job, loads[i].Resource)))
			used = s.addTo(used, w.usedBy(s.job, loads[i].Resource))
		}
		loads[i].Held = levelsAfter(held)
		loads[i].Used = levelsAfter(used)
	}
	return slices.DeleteFunc(loads, func(load Load) bool { return len(load.Held)+len(load.Used) == 0 })
}

// heldBy is askedBy, but a job has no more cores than its host.
func (w *workflow) heldBy(job int, resource string) int {
	asked := w.askedBy(job, resource)
	if host := w.rules.Hosts[w.rules.Claims[job].Host]; resource == Cores && host.Cores > 0 {
		return min(asked, host.Cores)
	}
	return asked
}

// stay is the time in which a job has what it asked for.
type stay struct {
	job           int
	start, finish float64
}

func staysOf(table *replay.Timetable) []stay {
	g := table.Types.Graph()
	rounding := numeric.TimeTolerance * table.Makespan // a job that follows another must not seem to overlap it
	stays := make([]stay, 0, g.Len())
	for task := range g.Tasks() {
		stays = append(stays, stay{job: g.Job(task), start: startAfterQueueing(table, task), finish: table.Finish(task) - rounding})
	}
	return stays
}

// startAfterQueueing returns when a task is known to have held what it asked for.
func startAfterQueueing(table *replay.Timetable, task taskgraph.Task) float64 {
	for piece := range table.Pieces(task) {
		if table.Types.Function(piece.Type).Role != graph.Queueing {
			return piece.Start
		}
	}
	return table.Finish(task)
}

// addTo appends the changes by which the job takes an amount, and gives it back.
func (s stay) addTo(changes []Level, amount float64) []Level {
	if amount == 0 || s.finish <= s.start {
		return changes
	}
	return append(changes, Level{s.start, amount}, Level{s.finish, -amount})
}

// levelsAfter sums up changes, in their place.
func levelsAfter(changes []Level) Levels {
	slices.SortFunc(changes, func(a, b Level) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Amount, b.Amount)) })
	for i := 1; i < len(changes); i++ {
		changes[i].Amount = max(0, changes[i].Amount+changes[i-1].Amount)
	}
	return changes
}
