package workflow

import (
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/warning"
)

const (
	// leastMeanGap is how far apart real starts are on average, at the least. WfCommons' writer fills in its own clock
	// for a start that it lacks, and in a published file those lie microseconds apart.
	leastMeanGap = millisecond

	// toleratedSpan is how many times the recorded makespan the tasks may span.
	// It is a choice, which allows for clocks that differ a little between machines.
	toleratedSpan = 1.01
)

// readStarts takes the starts of a WfFormat file, unless they cannot be those of the run.
// Whether they fit the edges shows when the tasks are placed.
func (r *wfReader) readStarts() {
	isGiven := func(start string) bool { return start != "" }
	if len(r.tasks) < 2 || !slices.ContainsFunc(r.starts, isGiven) {
		return
	}
	if err := r.setStarts(); err != nil {
		r.Warn(warning.TimesIgnored, len(r.tasks), "the tasks' start times are not used: %s", err)
		return
	}
	r.hasStarts = true
}

// setStarts returns the reason why the starts are of no use, if there is one.
func (r *wfReader) setStarts() error {
	starts, fault := textfile.Moments(r.starts)
	if fault != nil {
		return fault
	}
	if slices.Contains(r.starts, "") {
		return errors.New("only some tasks have one")
	}

	first := slices.Min(starts)
	lastEnd := 0.0
	for i := range r.tasks {
		r.tasks[i].start = starts[i] - first
		lastEnd = max(lastEnd, r.tasks[i].end())
	}

	if slices.Max(starts)-first < leastMeanGap*float64(len(starts)) {
		return errors.New("they are all but the same, as when a converter fills in its own clock")
	}
	if r.Measured > 0 && lastEnd > toleratedSpan*r.Measured+makespanRounding {
		return errors.New("they span more than the run's makespan")
	}
	return nil
}
