package workflow

import (
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
)

// readResources sets what a task asked for and what it used. They only refine the model, so a cell without a number counts as 0.
func (r *nextflowReader) readResources(row textfile.Row, t *task) {
	t.cores = wholeCores(r.readAmount(r.value(row, "cpus")))
	t.requestMemory(r.readMebibytes(row, "memory"))

	percentOfACore := r.readAmount(strings.TrimSuffix(r.value(row, "%cpu"), "%"))
	t.usage = rundata.Usage{PeakMemory: r.readMebibytes(row, "peak_rss"), Cores: percentOfACore / 100}
}

// readMebibytes takes a bare number for bytes, as a raw trace has them.
func (r *nextflowReader) readMebibytes(row textfile.Row, column string) float64 {
	mebibytes, err := parseMemory(r.numbers, r.value(row, column), "b")
	if err != nil {
		return 0
	}
	return mebibytes
}

func (r *nextflowReader) readAmount(text string) float64 {
	if text == "" {
		return 0
	}
	value, err := r.numbers.Parse(strings.TrimSpace(text))
	if err != nil {
		return 0
	}
	return max(value, 0)
}

// warnOfUnknownCores matters since Nextflow's default columns lack the requests. A wide task that waited for room then looks
// like a narrow one that waited beside idle cores.
func (r *nextflowReader) warnOfUnknownCores() {
	unknown := 0
	for i := range r.tasks {
		if r.tasks[i].cores == 0 {
			unknown++
		}
	}
	r.Warn(warning.CoresUnknown, unknown,
		"the cores of %s are unknown, so each counts as one, and a wait for cores may pass for overhead: "+
			"put this run's execution report beside the trace, or add cpus and memory to trace.fields", units.Count(unknown, "task"))
}
