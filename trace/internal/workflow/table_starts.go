package workflow

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/base/units"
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
)

// readStarts reads the column start of a task table, if there is one.
func (r *tableReader) readStarts() error {
	unit, err := r.table.Unit("start", r.durationUnit)
	if err != nil {
		return err
	}
	var rows []textfile.Row
	var tasks []*task
	for i := range r.tasks {
		if !r.tasks[i].isJoin {
			rows = append(rows, r.rows[i])
			tasks = append(tasks, &r.tasks[i])
		}
	}

	moments, err := readMoments(r.table, rows, r.numbers, unit, "start")
	if err != nil {
		return err
	}
	starts := moments[0]
	if err := r.checkNotSerialDays(rows[0], starts); err != nil {
		return err
	}

	rounding := roundingOfStarts(r.table.Cell(rows[0], "start"), starts)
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
	if spread := slices.Max(starts) - slices.Min(starts); spread > 0 && spread < longest/atOnceDivisor {
		return r.table.Errorf(firstRow,
			`the start %v could be seconds or a spreadsheet's days: name the column "start (s)" or "start (days)"`, first)
	}
	return nil
}
