package textfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The longer units of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	week   = 7 * day
)

var secondsIn = map[string]float64{
	"ns": 1e-9,
	"us": 1e-6, "µs": 1e-6,
	"ms": 1e-3, "milliseconds": 1e-3,
	"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1,
	"m": minute, "min": minute, "mins": minute, "minute": minute, "minutes": minute,
	"h": hour, "hour": hour, "hours": hour,
	"d": day, "day": day, "days": day,
	"week": week, "weeks": week,
}

// HasUnit reports whether a column's header gives a unit.
func (t *Table) HasUnit(column string) bool {
	i := slices.Index(t.Columns, column)
	return i >= 0 && t.Units[i] != ""
}

// Unit returns the seconds in the unit that a column's header gives, or otherwise the fallback.
func (t *Table) Unit(column string, fallback float64) (float64, error) {
	if !t.HasUnit(column) {
		return fallback, nil
	}
	unit := t.Units[slices.Index(t.Columns, column)]
	seconds, isKnown := secondsIn[unit]
	if !isKnown {
		return 0, fmt.Errorf("%s:%d: the column %s is in %q, which is none of ms, s, min, h, days and weeks",
			t.Name, t.headerLine, column, unit)
	}
	return seconds, nil
}

var (
	// numberAndUnit captures the first part of a text such as "1h 2m".
	numberAndUnit = regexp.MustCompile(`^([\d.,]+)\s*(\pL+)\s*`)
	// clockSpan captures the days, hours, minutes and seconds of Slurm's "2-01:02:03" or Python's "2 days, 1:02:03".
	clockSpan    = regexp.MustCompile(`^(?:(\d+)(?:-| days?,? ))?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$`)
	twoPartClock = regexp.MustCompile(`^\d+:\d\d$`)
)

// Span reads a length of time in seconds: a number in the given unit, "1h 2m 3.5s", "01:02:03" or "2-01:02:03".
func (n Numbers) Span(text string, unit float64) (float64, error) {
	if !strings.ContainsFunc(text, isColonOrUnitLetter) {
		value, err := n.Parse(text)
		return value * unit, err
	}
	if parts := clockSpan.FindStringSubmatch(text); parts != nil {
		return secondsOnClock(parts[1:]), nil
	}
	if twoPartClock.MatchString(text) {
		return 0, fmt.Errorf("%q could be hours and minutes, or minutes and seconds: write it like 00:01:30", text)
	}
	return n.spanWithUnits(text)
}

// isColonOrUnitLetter goes by Latin-1, where the colon and all letters up to µ come after the digits.
// A plain number may still have an exponent, and a no-break space between its thousands.
func isColonOrUnitLetter(r rune) bool {
	return r > '9' && r < 'ÿ' && r != 'e' && r != 'E' && r != '\u00a0'
}

// secondsOnClock takes the days, which may be empty, and the hours, minutes and seconds.
func secondsOnClock(parts []string) float64 {
	seconds := 0.0
	for i, unit := range []float64{day, hour, minute, 1} {
		value, _ := Numbers{}.Parse("0" + parts[i]) // The pattern lets only numbers through.
		seconds += value * unit
	}
	return seconds
}

func (n Numbers) spanWithUnits(text string) (float64, error) {
	seconds := 0.0
	for rest := text; rest != ""; {
		part := numberAndUnit.FindStringSubmatch(rest)
		unit := 0.0
		if part != nil {
			unit = secondsIn[strings.ToLower(part[2])]
		}
		if unit == 0 {
			return 0, fmt.Errorf("%q is not a length of time, such as 90, 1m 30s or 00:01:30", text)
		}

		value, err := n.Parse(part[1])
		if err != nil {
			return 0, err
		}
		seconds += value * unit
		rest = rest[len(part[0]):]
	}
	return seconds, nil
}
