package workflow

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// Options are the user's choices that matter to the readers.
type Options struct {
	// DAG is the path of a Nextflow run's DAG, or empty for the one beside the trace.
	DAG string
	// WithCached asks for the whole pipeline after a resume, with the times that its cached tasks took in earlier runs.
	WithCached bool
}

// admit counts an attempt by its status, and reports whether the reader should make a task of it.
// A cached one is admitted only on request, with its old start and length.
func (r *record) admit(s status, hasTime bool) bool {
	if s != cached {
		r.outcomes.count(s)
		return s == completed || hasTime
	}
	if hasTime && r.options.WithCached {
		r.outcomes.restored++
		return true
	}
	r.outcomes.cached++
	if hasTime {
		r.outcomes.restorable++
	}
	return false
}

// spansSeveralRuns reports whether some tasks have the times of earlier runs. The starts then still show what fits side by side,
// but they are no timetable, and no makespan was measured.
func (r *record) spansSeveralRuns() bool { return r.outcomes.restored > 0 }

// warnOfCache says which part of the pipeline the advice is about.
func (r *record) warnOfCache() {
	o := r.outcomes
	offer := ""
	if o.restorable > len(r.tasks)-r.Workflow.Joins {
		offer = "; --with-cached advises on the whole pipeline, with their recorded times"
	}
	r.Warn(warning.CachedTasks, o.cached, "%s had a result from an earlier run, so the advice holds only for what ran this time%s",
		units.Count(o.cached, "task"), offer)
	r.Warn(warning.WholePipeline, o.restored,
		"the times of %s are from earlier runs, so this is a simulated run of the whole pipeline, which was never measured",
		units.Count(o.restored, "cached task"))
}
