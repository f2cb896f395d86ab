package workflow

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// addThreads gives the tasks of the metadata their threads, and the run its cores.
func (r *record) addThreads(log snakemakeLog) {
	byOutput := map[string]int{}
	for _, a := range log.attempts {
		if len(a.outputs) > 0 && !a.hasMessage {
			byOutput[a.outputs[0]] = max(a.threads, 1)
		}
	}
	unknown := 0
	for i := range r.tasks {
		t := &r.tasks[i]
		for _, output := range t.outputs {
			t.cores = max(t.cores, byOutput[r.files.list[output.file].Name])
		}
		if t.cores = cmp.Or(t.cores, log.ruleThreads[t.kind]); t.cores == 0 {
			unknown++
		}
	}
	r.Warn(warning.ThreadsUnknown, unknown, "no log gives the threads of %s, as under --quiet or for a rule with a message; "+
		"each counts as one, and if it had more, its gain is too low", units.Count(unknown, "job"))
	if log.cores > 0 && log.cores <= dispatch.MaxCores {
		r.machines = []dispatch.Pool{{Cores: log.cores}}
	}
}

// addLoggedOnly adds what leaves no metadata: failed attempts, and jobs without output that took time.
func (r *record) addLoggedOnly(log snakemakeLog, written map[string]bool) {
	const longerThanRounding = 2 // seconds
	ends, writerOf, taskOf := []float64{log.began}, map[int]int{}, map[*loggedAttempt]int{}
	for i, t := range r.tasks {
		ends = append(ends, t.end())
		for _, output := range t.outputs {
			writerOf[output.file] = i
		}
	}
	slices.Sort(ends)
	for _, a := range log.attempts {
		if a.status != failed && (a.status != completed || a.outputs != nil || a.hasMessage || a.end-a.start < longerThanRounding) {
			continue
		}
		// Within its second, it will have started when another job ended.
		t := task{id: a.rule, kind: a.rule, start: a.start + 0.5, rounding: 0.5, cores: cmp.Or(a.threads, log.ruleThreads[a.rule])}
		if after, _ := slices.BinarySearch(ends, a.start+1); after > 0 && ends[after-1] >= a.start {
			t.start = ends[after-1]
		}
		t.length = max(0, a.end+0.5-t.start)
		if t.code = t.length; a.status == failed {
			r.outcomes.failed++
			t.id += " (failed)"
			t.fail()
		}
		for _, input := range a.inputs {
			t.inputs = append(t.inputs, r.files.use(asWritten(input, written), 0))
		}
		taskOf[a], r.tasks = len(r.tasks), append(r.tasks, t)
	}
	for _, a := range log.attempts {
		next, isKnown := taskOf[a.retry]
		if a.retry != nil && !isKnown && a.outputs != nil {
			next, isKnown = writerOf[r.files.use(a.outputs[0], 0).file]
		}
		if isKnown {
			r.retry(taskOf[a], next)
		}
	}
}

// unlinkPipes takes out the edges between jobs that started together, since one read the other's output as it came.
func (r *record) unlinkPipes() {
	const together = 1 // second
	all := len(r.edges)
	r.edges = slices.DeleteFunc(r.edges, func(d taskgraph.Dependency) bool {
		from, to := &r.tasks[d.From], &r.tasks[d.To]
		return math.Abs(to.start-from.start) < together && to.start < from.end()-from.rounding-clockStep
	})
	r.Warn(warning.PipedTasks, all-len(r.edges), "%s ran side by side, as through a pipe; each pair gains only if its slower job is tuned",
		units.Count(all-len(r.edges), "pair")+" of writing and reading jobs")
}
