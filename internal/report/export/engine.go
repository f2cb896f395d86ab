package export

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// This file has the comments that the engines' settings share.

// writeHeading opens an engine's settings with what they are predicted to do. The mark begins a comment.
func writeHeading(out *bufio.Writer, mark, usage string, run *trace.Run, advice *requests.Advice) {
	time := func(value float64) string { return units.Time(value, run.Unit) }
	lines := []string{
		"Written by pathtune. " + usage,
		fmt.Sprintf("Predicted time: %s with this file, against %s without: %s. No code is tuned for that.",
			time(advice.Predicted), time(advice.Makespan), describeGain(advice)),
		"Assumed: the same input, " + describeHost(advice) + ".",
	}
	if unmodelled := replay.UnmodelledOf(run); unmodelled.IsLarge() {
		lines = append(lines, fmt.Sprintf("The model does not explain %s of this run, so that may be far off; pathtune advise says why.",
			units.Percent(unmodelled.Share)))
	} else if warning.Has(run.Warnings, warning.Unreliable) {
		lines = append(lines, "The record is unreliable, so that may be far off; pathtune advise says why.")
	}
	if warning.Has(slices.Concat(run.Warnings, advice.Warnings), warning.AssumedScaling) {
		lines = append(lines, "What other cores do to a task's time is a guess; pathtune fit measures it.")
	}
	if reportdata.HangsOnOrder(advice) {
		lines = append(lines, fmt.Sprintf("If the engine starts waiting tasks in another order, it may take %s.", time(advice.Slowest)))
	}
	if advice.KnowsUse() {
		lines = append(lines, fmt.Sprintf("Advised memory is at least the highest peak plus %s.", units.Percent(advice.Margin)))
	} else {
		lines = append(lines, "The record does not show both what tasks asked for and what they used, so no request is cut to its use.")
	}
	for _, line := range lines {
		writeComment(out, mark, line)
	}
}

// writeComment keeps text from the input within its line. Groovy takes \u000a for a line's end even in a comment, so no
// backslash stays.
func writeComment(out *bufio.Writer, mark, text string) {
	fmt.Fprintf(out, "%s %s\n", mark, strings.ReplaceAll(printable.Text(text), `\`, "/"))
}

func describeGain(advice *requests.Advice) string {
	gain := reportdata.Gain(advice.Makespan, advice.Predicted)
	switch {
	case units.Number(advice.Predicted) == units.Number(advice.Makespan):
		return "no gain"
	case gain < 0:
		return "a loss of " + units.Percent(-gain)
	}
	return "a gain of " + units.Percent(gain)
}

func describeHost(advice *requests.Advice) string {
	if len(advice.Limits) == 0 {
		return "and no limit on cores"
	}
	var limits []string
	for _, limit := range advice.Limits {
		limits = append(limits, limit.String())
	}
	if advice.Hosts > 1 {
		return fmt.Sprintf("on %d hosts with up to %s", advice.Hosts, strings.Join(limits, ", "))
	}
	return "on " + strings.Join(limits, ", ")
}

// reasons has for each request of cores or memory what the step asked for and used.
type reasons map[requests.Request]string

func reasonsOf(advice *requests.Advice) reasons {
	all := reasons{}
	for _, step := range advice.Steps {
		add := func(resource string, use requests.Use, format func(float64) string) {
			if use.Asked == 0 {
				return
			}
			reason := "asked for " + format(float64(use.Asked))
			if use.Used > 0 {
				reason += ", used " + format(use.Used)
			}
			all[requests.Request{Step: step.Name, Amount: requests.Amount{Resource: resource, Units: use.Advised}}] = reason
		}
		add(requests.Cores, step.Cores, units.Number)
		add(requests.Memory, step.Memory, units.Memory)
	}
	return all
}

// comment returns what goes at the end of a request's line, which may be nothing.
func (r reasons) comment(mark string, request requests.Request) string {
	if r[request] == "" {
		return ""
	}
	return "  " + mark + " " + r[request]
}
