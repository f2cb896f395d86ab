package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file has small phrases that need to know nothing of the run.

// maxNamesInSentence is how many names a sentence lists, before it only counts the rest.
const maxNamesInSentence = 3

func percentOf(part, whole float64) string { return units.Percent(numeric.Ratio(part, whole)) }

func percentGained(makespan, predicted float64) string {
	return units.Percent(reportdata.Gain(makespan, predicted))
}

// optionalPercent leaves a cell empty for a share that was not worked out.
func optionalPercent(share *float64) string {
	if share == nil {
		return ""
	}
	return units.Percent(*share)
}

// percentagePoints words the difference between two shares, without its sign.
func percentagePoints(difference float64) string {
	return fmt.Sprintf("%.1f points", 100*math.Abs(difference))
}

func gainOrLoss(gain float64) string {
	if gain < 0 {
		return "a loss of " + units.Percent(-gain)
	}
	return "a gain of " + units.Percent(gain)
}

func capitalised(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

// joinWith lists parts as in "a, b and c", with the given word before the last.
func joinWith(word string, parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	last := len(parts) - 1
	return strings.Join(parts[:last], ", ") + " " + word + " " + parts[last]
}

// joinSentences leaves out those that are empty.
func joinSentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

// firstFew lists items as in "a, b, c and 4 more". It describes only those that it lists.
func firstFew[T any](items []T, describe func(T) string) string {
	shown := items[:min(len(items), maxNamesInSentence)]
	list := strings.Join(mapped(shown, describe), ", ")
	if len(items) > len(shown) {
		return fmt.Sprintf("%s and %d more", list, len(items)-len(shown))
	}
	return list
}

func firstFewNames(names []string) string {
	return firstFew(names, func(name string) string { return name })
}

func shortNames(names []string) []string { return mapped(names, printable.Short) }

// mapped converts each item. It never returns nil, so JSON writes an empty list as [] and not as null.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// briefSource keeps only the last folder of a long path, so that a table fits the screen.
func briefSource(function taskgraph.Function) string {
	const maxLength = 30
	source := function.Source()
	parts := strings.Split(source, "/")
	if len(source) <= maxLength || len(parts) <= 2 {
		return source
	}
	return "…/" + strings.Join(parts[len(parts)-2:], "/")
}

// textBar draws a gain against the largest one in its table.
func textBar(gain, largest float64) string {
	const fullWidth = 24
	if largest <= 0 {
		return ""
	}
	share := min(max(gain, 0)/largest, 1)
	return strings.Repeat("█", int(math.Round(fullWidth*share)))
}
