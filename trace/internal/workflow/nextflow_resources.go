package workflow

import (
	"math"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
)

// nextflowSizeUnits are in rising order, each 1024 times the one before.
var nextflowSizeUnits = []string{"B", "KB", "MB", "GB", "TB", "PB"}

// readResources sets what a task asked for and what it used. They only refine the model, so a cell without a number counts as 0.
func (r *nextflowReader) readResources(row textfile.Row, t *task) {
	t.cores = wholeCores(r.readAmount(r.value(row, "cpus")))
	if memory := r.readMebibytes(row, "memory"); memory > 0 {
		t.requests = []amount{{resource: rundata.Memory, units: int(math.Ceil(min(memory, math.MaxInt32)))}}
	}

	percentOfACore := r.readAmount(strings.TrimSuffix(r.value(row, "%cpu"), "%"))
	t.usage = rundata.Usage{PeakMemory: r.readMebibytes(row, "peak_rss"), Cores: percentOfACore / 100}
}

// readMebibytes reads a size such as "3.1 GB". A bare number is in bytes.
func (r *nextflowReader) readMebibytes(row textfile.Row, column string) float64 {
	const mebibyte = 1 << 20
	cell := r.value(row, column)
	number := strings.TrimRight(cell, "BKMGTP")
	bytes := r.readAmount(number)
	for power, unit := range nextflowSizeUnits {
		if cell[len(number):] == unit {
			bytes = math.Ldexp(bytes, 10*power)
		}
	}
	return min(bytes/mebibyte, math.MaxFloat32)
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
	if r.table.Has("cpus") {
		return
	}
	r.Warn(warning.CoresUnknown, len(r.tasks),
		"the tasks' cores are unknown, so each counts as one, and a wait for cores may pass for overhead: "+
			"put this run's execution report beside the trace, or add cpus and memory to trace.fields")
}
