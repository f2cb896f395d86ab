package textfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The layouts of dates, grouped by the order of day and month. A table must keep to one group.
var (
	unambiguousDates = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"2 Jan 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "Jan 2 2006", "2 January 2006", "January 2, 2006",
		"2.1.2006", "2.1.06",
	}
	dayFirstDates   = []string{"2/1/2006", "2/1/06", "2-1-2006"}
	monthFirstDates = []string{"1/2/2006", "1/2/06", "1-2-2006", "1-2-06"}
)

var timeOfDayLayouts = []string{"15:04:05", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "3:04:05PM", "150405Z0700", "150405"}

var momentPattern = regexp.MustCompile(`^` +
	`(?:(.*?\d),?[T ]+)?` + // the date
	`(\d\d?:\d\d:\d\d(?:[.,]\d+)?|\d{6}(?:\.\d+)?) ?` + // the time of day
	`([APap][Mm])? ?` +
	`(Z|UTC|[+-]\d\d(?::?\d\d)?)?(?: UTC)?$`, // the zone
)

// MomentError is a fault of the text at Index.
type MomentError struct {
	Index  int
	reason string
}

func (e *MomentError) Error() string { return e.reason }

func momentErrorf(index int, format string, args ...any) *MomentError {
	return &MomentError{Index: index, reason: fmt.Sprintf(format, args...)}
}

// Moments reads dates with times of day, as seconds from the first one. An empty text gives 0.
// Whether 01/02/2024 is in January must show from the others, unless it changes nothing.
func Moments(texts []string) ([]float64, *MomentError) {
	var seconds []float64
	furthest := 0 // The order that reads most texts is likely the intended one, so its failure is reported.
	for _, layouts := range [][]string{unambiguousDates, dayFirstDates, monthFirstDates} {
		read, failedAt := readMoments(texts, &momentParser{dateLayouts: layouts})
		switch {
		case read == nil:
			furthest = max(furthest, failedAt)
		case seconds == nil:
			seconds = read
		case !slices.Equal(seconds, read):
			i := firstDifference(seconds, read)
			return nil, momentErrorf(i, "in %q the day could come first or the month: write dates like 2024-02-01", texts[i])
		}
	}

	if seconds == nil {
		return nil, momentErrorf(furthest, "%q is not a time to the second like the others, such as 2024-02-01 13:45:30", texts[furthest])
	}
	if err := checkSameDay(texts, seconds); err != nil {
		return nil, err
	}
	return seconds, nil
}

func firstDifference(a, b []float64) int {
	i := 0
	for a[i] == b[i] {
		i++
	}
	return i
}

// checkSameDay refuses times without dates that lie over half a day apart, since the run may have passed midnight.
func checkSameDay(texts []string, seconds []float64) *MomentError {
	first := slices.IndexFunc(texts, func(text string) bool { return text != "" })
	if first < 0 {
		return nil
	}
	if date, _, _ := splitMoment(texts[first]); date != "" {
		return nil
	}

	for i, since := range seconds {
		if math.Abs(since) > day/2 {
			return momentErrorf(i, "%q could be on the same day as %q or on another: add the dates", texts[i], texts[first])
		}
	}
	return nil
}

// readMoments returns nil and the index of the first text that the parser cannot read, if there is one.
func readMoments(texts []string, parser *momentParser) (seconds []float64, failedAt int) {
	const longestRun = 100 * 365 * 24 * time.Hour // Beyond it, some cell lacks its date.
	seconds = make([]float64, len(texts))
	var origin time.Time
	hasOrigin := false
	for i, text := range texts {
		if text == "" {
			continue
		}
		moment, ok := parser.parse(text)
		if !hasOrigin {
			origin = moment
			hasOrigin = true
		}

		since := moment.Sub(origin)
		if !ok || since.Abs() > longestRun {
			return nil, i
		}
		seconds[i] = since.Seconds()
	}
	return seconds, 0
}

// splitMoment returns the date, which may be empty, and the time of day with its zone as package time wants it.
func splitMoment(text string) (date, timeOfDay string, ok bool) {
	parts := momentPattern.FindStringSubmatch(text)
	if parts == nil {
		return "", "", false
	}
	halfOfDay := strings.ToUpper(parts[3])
	zone := strings.Replace(parts[4], "UTC", "Z", 1)
	return parts[1], parts[2] + halfOfDay + zone, true
}

// momentParser reads moments whose dates are in one order. Most of a run's dates are the same, so it remembers the last.
type momentParser struct {
	dateLayouts []string
	lastDate    string
	lastDay     time.Time
}

func (p *momentParser) parse(text string) (time.Time, bool) {
	date, timeOfDay, ok := splitMoment(text)
	if !ok {
		return time.Time{}, false
	}
	if date != p.lastDate {
		parsed, isDate := parseAny(p.dateLayouts, date)
		if !isDate && date != "" {
			return time.Time{}, false
		}
		p.lastDate = date
		p.lastDay = parsed
	}

	// Package time puts a time without a date on the first day of the year 0.
	midnight := time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
	onFirstDay, ok := parseAny(timeOfDayLayouts, timeOfDay)
	return p.lastDay.Add(onFirstDay.Sub(midnight)), ok
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}
