// Package units writes times, shares and counts for people, and reads shares as they type them.
// Every report goes through it, so a number is rounded in the same way wherever it appears.
package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Seconds turn into minutes where they have four whole digits, and into hours from one hour on.
const (
	mostPlainSeconds = 999.95 // the most that does not round to 1000
	sixty            = 60     // seconds in a minute, and minutes in an hour
)

// Time writes a time with four significant digits. Seconds, the unit "s", turn into ms and µs where that is shorter,
// and long times into minutes and seconds, or hours and minutes.
func Time(value float64, unit string) string {
	size := math.Abs(value)
	if unit == "s" && size > 0 {
		switch {
		case size < 1e-3:
			return Number(value*1e6) + " µs"
		case size < 0.01:
			return Number(value*1e3) + " ms"
		case size < mostPlainSeconds || math.IsInf(size, 0):
		case math.Round(size) < sixty*sixty:
			return inSixtieths(value, "min", "s")
		default:
			return inSixtieths(value/sixty, "h", "min")
		}
	}
	return strings.TrimSpace(Number(value) + " " + unit)
}

// inSixtieths writes a number of small units, of which sixty make a large one.
func inSixtieths(value float64, large, small string) string {
	rounded := math.Round(value)
	text := Number(math.Trunc(rounded/sixty)) + " " + large
	if rest := math.Abs(math.Mod(rounded, sixty)); rest > 0 {
		text += " " + Number(rest) + " " + small
	}
	return text
}

// Number writes a number with four significant digits, or all its whole ones, and no trailing zeros.
func Number(value float64) string {
	if size := math.Abs(value); size >= 1e4 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value+0, 'g', 4, 64)
}

// Memory writes so many mebibytes as workflow engines do, whose GB has 1024 MB.
func Memory(mebibytes float64) string {
	const inAGibibyte = 1024
	if mebibytes < inAGibibyte {
		return Number(mebibytes) + " MB"
	}
	return Number(mebibytes/inAGibibyte) + " GB"
}

// Bytes writes the size of a message, in the binary units that MPI's limits are given in.
func Bytes(bytes float64) string {
	const step = 1024
	for _, unit := range []string{"B", "KiB", "MiB"} {
		if bytes < step {
			return Number(bytes) + " " + unit
		}
		bytes /= step
	}
	return Number(bytes) + " GiB"
}

// Percent writes a share with one decimal. A share too small for that is not passed off as zero.
func Percent(share float64) string {
	if IsTinyShare(share) {
		return "<0.1%"
	}
	if IsTinyShare(-share) {
		return ">-0.1%"
	}
	return strings.TrimSuffix(strconv.FormatFloat(100*share, 'f', 1, 64), ".0") + "%"
}

// IsTinyShare reports whether a share is above 0, and too small for Percent to show.
func IsTinyShare(share float64) bool { return share > 0 && share < 0.0005 }

// Count writes a number and a noun with a regular plural.
func Count(count int, noun string) string {
	if count != 1 {
		noun = Plural(noun)
	}
	return strconv.Itoa(count) + " " + noun
}

// Plural returns the regular plural of a noun.
func Plural(noun string) string {
	if strings.HasSuffix(noun, "ss") {
		return noun + "es"
	}
	return noun + "s"
}

var decimal = regexp.MustCompile(`^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$`)

// ParseNumber reads a finite decimal number, with a point or a comma.
func ParseNumber(text string) (float64, error) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !decimal.MatchString(text) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return value, nil
}

// ParseShare reads "30%" or "0.3". A bare 30 could mean either, and is refused.
func ParseShare(text string) (float64, error) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := ParseNumber(number)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%q is not a share: write it like 30%% or 0.3", text)
	case !isPercent && value > 1 && value <= 100:
		return 0, fmt.Errorf("%q is not a share: write %v%% or %.10g", text, value, value/100)
	case isPercent:
		value /= 100
	}
	if value < 0 || value > 1 {
		return 0, fmt.Errorf("%q is not a share: it must be from 0%% to 100%%, or 0 to 1", text)
	}
	return math.Abs(value), nil
}
