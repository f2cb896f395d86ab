package textfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

var secondsIn = map[string]float64{
	"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "milliseconds": 1e-3, "s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1,
	"m": 60, "min": 60, "mins": 60, "minute": 60, "minutes": 60, "h": 3600, "hour": 3600, "hours": 3600, "d": 86400, "day": 86400, "days": 86400,
}

// HasUnit reports whether a column's header gives one.
func (t *Table) HasUnit(column string) bool {
	i := slices.Index(t.Columns, column)
	return i >= 0 && t.Units[i] != ""
}

// Unit returns the seconds in the unit that a column's header gives, or otherwise the fallback.
func (t *Table) Unit(column string, fallback float64) (float64, error) {
	if !t.HasUnit(column) {
		return fallback, nil
	}
	i := slices.Index(t.Columns, column)
	if seconds, known := secondsIn[t.Units[i]]; known {
		return seconds, nil
	}
	return 0, fmt.Errorf("%s:%d: the column %s is in %q, which is none of ms, s, min and h", t.Name, t.headerLine, column, t.Units[i])
}

var (
	spanPart     = regexp.MustCompile(`^([\d.,]+)\s*(\pL+)\s*`)
	clockSpan    = regexp.MustCompile(`^(?:(\d+)(?:-| days?,? ))?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$`)
	twoPartClock = regexp.MustCompile(`^\d+:\d\d$`)
)

// Span reads a length of time in seconds: a number in the given unit, "1h 2m 3.5s", "01:02:03" or "2-01:02:03".
func (n Numbers) Span(text string, unit float64) (float64, error) {
	if !strings.ContainsAny(text, ":") && strings.IndexFunc(text, func(r rune) bool { return r > '9' && r != 'e' && r != 'E' && r < 'ÿ' && r != '\u00a0' }) < 0 {
		value, err := n.Parse(text)
		return value * unit, err
	}
	seconds := 0.0
	if parts := clockSpan.FindStringSubmatch(text); parts != nil {
		for i, size := range []float64{86400, 3600, 60, 1} {
			value, _ := Numbers{}.Parse("0" + parts[i+1]) // the pattern lets only numbers through
			seconds += value * size
		}
		return seconds, nil
	}
	if twoPartClock.MatchString(text) {
		return 0, fmt.Errorf("%q could be hours and minutes, or minutes and seconds: write it like 00:01:30", text)
	}
	for rest := text; rest != ""; {
		part := spanPart.FindStringSubmatch(rest)
		if part == nil || secondsIn[strings.ToLower(part[2])] == 0 {
			return 0, fmt.Errorf("%q is not a length of time, such as 90, 1m 30s or 00:01:30", text)
		}
		value, err := n.Parse(part[1])
		if err != nil {
			return 0, err
		}
		seconds, rest = seconds+value*secondsIn[strings.ToLower(part[2])], rest[len(part[0]):]
	}
	return seconds, nil
}

// Each of these reads a date in one way. A table must keep to one.
var dateOrders = [][]string{
	{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "Jan 2 2006", "2 January 2006", "January 2, 2006", "2.1.2006", "2.1.06"},
	{"2/1/2006", "2/1/06", "2-1-2006"},
	{"1/2/2006", "1/2/06", "1-2-2006", "1-2-06"},
}

var dateAndClock = regexp.MustCompile(`^(?:(.*?\d),?[T ]+)?(\d\d?:\d\d:\d\d(?:[.,]\d+)?|\d{6}(?:\.\d+)?) ?([APap][Mm])? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?(?: UTC)?$`)

// calendar reads moments whose dates are in one order. It remembers the last, since most of a run's dates are the same.
type calendar struct {
	layouts  []string
	lastDate string
	lastDay  time.Time
}

func (c *calendar) read(text string) (moment time.Time, ok bool) {
	parts := dateAndClock.FindStringSubmatch(text)
	if parts == nil {
		return moment, false
	}
	if parts[1] == "" {
		c.lastDate, c.lastDay = "", time.Time{}
	} else if parts[1] != c.lastDate {
		if c.lastDay, ok = parseAny(c.layouts, parts[1]); !ok {
			return moment, false
		}
		c.lastDate = parts[1]
	}
	zone := strings.Replace(parts[4], "UTC", "Z", 1)
	clock, ok := parseAny([]string{"15:04:05", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "3:04:05PM", "150405Z0700", "150405"}, parts[2]+strings.ToUpper(parts[3])+zone)
	return c.lastDay.Add(clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))), ok
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// MomentError is a fault of the text at Index.
type MomentError struct {
	Index  int
	reason string
}

func (e *MomentError) Error() string { return e.reason }

// Moments reads dates with times of day, as seconds from the first one. An empty text gives 0.
// Whether 01/02/2024 is in January must show from the others, unless it changes nothing.
func Moments(texts []string) (seconds []float64, fault *MomentError) {
	furthest := &MomentError{}
	for _, layouts := range dateOrders {
		read, failedAt := readMoments(texts, &calendar{layouts: layouts})
		switch {
		case read == nil:
			furthest.Index = max(furthest.Index, failedAt)
		case seconds == nil:
			seconds = read
		case !slices.Equal(seconds, read):
			i := 0
			for seconds[i] == read[i] {
				i++
			}
			return nil, &MomentError{i, fmt.Sprintf("in %q the day could come first or the month: write dates like 2024-02-01", texts[i])}
		}
	}
	if seconds == nil {
		furthest.reason = fmt.Sprintf("%q is not a time to the second like the others, such as 2024-02-01 13:45:30", texts[furthest.Index])
		return nil, furthest
	}
	const halfADay = 12 * 3600
	if first := slices.IndexFunc(texts, func(text string) bool { return text != "" }); first >= 0 && dateAndClock.FindStringSubmatch(texts[first])[1] == "" {
		if i := slices.IndexFunc(seconds, func(s float64) bool { return math.Abs(s) > halfADay }); i >= 0 {
			return nil, &MomentError{i, fmt.Sprintf("%q could be on the same day as %q or on another: add the dates", texts[i], texts[first])}
		}
	}
	return seconds, nil
}

func readMoments(texts []string, c *calendar) (seconds []float64, failedAt int) {
	const longestRun = 100 * 365 * 24 * time.Hour // beyond it, some cell lacks its date
	seconds = make([]float64, len(texts))
	var origin *time.Time
	for i, text := range texts {
		if text == "" {
			continue
		}
		moment, ok := c.read(text)
		if origin == nil {
			origin = &moment
		}
		if !ok || moment.Sub(*origin).Abs() > longestRun {
			return nil, i
		}
		seconds[i] = moment.Sub(*origin).Seconds()
	}
	return seconds, 0
}
