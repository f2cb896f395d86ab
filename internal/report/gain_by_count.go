package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// GainByCount writes the best gain for each number of types.
func GainByCount(out Output, run *trace.Run, by taskgraph.By, l *advisor.Ladder) error {
	return Write(out, ladder{wordingOf(run, by), l}, l.Warnings)
}

type ladder struct {
	wording
	*advisor.Ladder
}

// difference words how one choice differs from the one before, which need not be part of it.
func difference(before, after []string) string {
	var parts []string
	for _, name := range after {
		if !slices.Contains(before, name) {
			parts = append(parts, "+"+name)
		}
	}
	for _, name := range before {
		if !slices.Contains(after, name) {
			parts = append(parts, "−"+name)
		}
	}
	return strings.Join(parts, " ")
}

func (l ladder) Document() *Document {
	d, most := l.begin(), gainOf(l.Makespan, l.Floor)
	if len(l.Rungs) == 0 {
		d.Say("No %s shortens the run within its limit.", l.noun())
		return d
	}
	d.Say("The run takes %s. With every %s at its limit it gains %s.", l.time(l.Makespan), l.noun(), units.Percent(most))
	d.show([]string{l.heading() + "s", "Best gain", "Adds", "Run time", "Choice", ""}, 6, len(l.Rungs), func(i int) []string {
		before := advisor.Rung{Predicted: l.Makespan}
		if i > 0 {
			before = l.Rungs[i-1]
		}
		rung := l.Rungs[i]
		gain := gainOf(l.Makespan, rung.Predicted)
		return []string{
			strconv.Itoa(i + 1), units.Percent(gain), percentOf(before.Predicted-rung.Predicted, l.Makespan), l.time(rung.Predicted),
			difference(before.Types, rung.Types), bar(gain, most),
		}
	})
	if l.Model == advisor.Redispatched && slices.ContainsFunc(l.Rungs, func(r advisor.Rung) bool { return !r.Optimal }) {
		d.Say("Each row is the run dispatched again, with the best choice that was found. Not all are proved best.")
	}
	return d
}

type ladderJSON struct {
	runJSON
	Model    advisor.Model   `json:"model"`
	Floor    float64         `json:"floor"`
	Rungs    []rungJSON      `json:"rungs"`
	Warnings []trace.Warning `json:"warnings"`
}

type rungJSON struct {
	Top       int      `json:"top"`
	Predicted float64  `json:"predicted"`
	Gain      float64  `json:"gain"`
	Optimal   bool     `json:"optimal"`
	Types     []string `json:"types"`
}

func (l ladder) JSON() ladderJSON {
	out := ladderJSON{runJSON{l.Makespan, optional(l.run.Unit)}, l.Model, l.Floor, []rungJSON{}, ListOf(l.Warnings)}
	for i, rung := range l.Rungs {
		out.Rungs = append(out.Rungs, rungJSON{i + 1, rung.Predicted, gainOf(l.Makespan, rung.Predicted), rung.Optimal, rung.Types})
	}
	return out
}

func (l ladder) CSV() [][]string {
	rows := [][]string{{"top", "predicted", "gain", "optimal", "types"}}
	for _, r := range l.JSON().Rungs {
		rows = append(rows, []string{strconv.Itoa(r.Top), CSVNumber(r.Predicted), CSVNumber(r.Gain), strconv.FormatBool(r.Optimal), CSVText(strings.Join(r.Types, "; "))})
	}
	return rows
}
