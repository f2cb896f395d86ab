package workflow

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

const (
	// secondsBy2001 is about the seconds from 1970 to 2001. A smaller start counts from the run's own beginning.
	secondsBy2001 = 1e9

	// A spreadsheet keeps a date as the days since 1900. These are its numbers for 1 January 2000 and 2100.
	serialDayOf2000 = 36526
	serialDayOf2100 = 73051

	// atOnceDivisor says when all tasks seem to start at once: within this fraction of the longest task.
	// It is a choice, far enough from 1 for real runs, and from the 86,400 seconds of a day.
	atOnceDivisor = 100

	// endTolerance is the share of a duration by which an end may miss it, beyond a second. It is a choice, for rounded cells.
	endTolerance = 0.01
)

// readStarts reads the columns start and end of a task table. Any two of start, end and duration give the third.
func (r *tableReader) readStarts() error {
	var rows []textfile.Row
	var tasks []*task
	for i := range r.tasks {
		if !r.tasks[i].isJoin {
			rows = append(rows, r.rows[i])
			tasks = append(tasks, &r.tasks[i])
		}
	}
	starts, ends, err := r.readStartsAndEnds(rows)
	if err != nil {
		return err
	}

	contradicted := 0
	for i, t := range tasks {
		span := ends[i] - starts[i]
		switch {
		case r.value(rows[i], "duration") == "":
			t.length = r.outcomes.nonNegative(span)
			if !t.overhead.isWholeTask() {
				t.code = t.length
			}
		case math.Abs(span-t.length) > second+endTolerance*t.length:
			contradicted++
		}
		starts[i] = firstKnown(starts[i], ends[i]-t.length)
	}
	r.Warn(warning.TimesIgnored, contradicted, "the end of %s is not the start plus the duration, and is not used",
		units.Count(contradicted, "task"))
	if err := r.checkNotSerialDays(rows[0], starts); err != nil {
		return err
	}

	rounding := roundingOfStarts(cmp.Or(r.value(rows[0], "start"), r.value(rows[0], "end")), starts)
	missing := 0
	for i, start := range starts {
		tasks[i].start = start
		tasks[i].rounding = rounding
		if !isKnown(start) {
			missing++
		}
	}
	useStartsIfComplete(r.record, missing, len(tasks))
	return nil
}

// readStartsAndEnds takes the unit of either column for both, and otherwise that of the durations.
func (r *tableReader) readStartsAndEnds(rows []textfile.Row) (starts, ends []float64, _ error) {
	unit, err := r.table.Unit("end", r.durationUnit)
	if err != nil {
		return nil, nil, err
	}
	startUnit, err := r.table.Unit("start", unit)
	if err != nil {
		return nil, nil, err
	}
	if r.table.HasUnit("end") && startUnit != unit {
		return nil, nil, r.errorf("the columns start and end must have the same unit")
	}
	moments, err := readMoments(r.table, rows, r.numbers, startUnit, "start", "end")
	if err != nil {
		return nil, nil, err
	}
	return moments[0], moments[1], nil
}

// roundingOfStarts returns how much starts that were read off a clock may have been rounded: by a millisecond,
// or by nearly a second if all are whole. Starts that count from the run's own beginning are taken as they are.
func roundingOfStarts(firstCell string, starts []float64) float64 {
	hasFraction := func(start float64) bool { return start != math.Round(start) }
	switch {
	case !isClockTime(firstCell):
		return 0
	case slices.ContainsFunc(starts, hasFraction):
		return millisecond
	}
	return second - millisecond
}

func isClockTime(cell string) bool {
	if number, err := units.ParseNumber(cell); err == nil {
		return number >= secondsBy2001
	}
	return dateLike.MatchString(cell)
}

// checkNotSerialDays refuses a spreadsheet's own numbers for dates, such as 45365.4166.
// Taken as seconds, they would have every task start at once.
func (r *tableReader) checkNotSerialDays(firstRow textfile.Row, starts []float64) error {
	first, err := units.ParseNumber(r.table.Cell(firstRow, "start"))
	couldBeDays := err == nil && !r.table.HasUnit("start") && first > serialDayOf2000 && first < serialDayOf2100
	if !couldBeDays {
		return nil
	}

	longest := 0.0
	for _, t := range r.tasks {
		longest = max(longest, t.length)
	}
	spread := slices.Max(starts) - slices.Min(starts)
	// Without durations, the lengths are in the same doubtful unit. Then a fraction, the time of day, gives the days away.
	hasTimeOfDay := !r.table.Has("duration") && first != math.Round(first)
	if hasTimeOfDay || spread > 0 && spread < longest/atOnceDivisor {
		return r.table.Errorf(firstRow,
			`the start %v could be seconds or a spreadsheet's days: name the column "start (s)" or "start (days)"`, first)
	}
	return nil
}
