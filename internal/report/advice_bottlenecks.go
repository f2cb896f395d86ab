package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// bottlenecks has a paragraph for each thing that holds the run back more than its code does, the worst first.
func (a advice) bottlenecks() []string {
	if a.plan.Bottlenecks == nil {
		return nil
	}
	var paragraphs []string
	opening := "The run is limited by"
	for _, obstacle := range a.plan.Bottlenecks.LimitedBy {
		if obstacle == advisor.Unexplained {
			paragraphs = append(paragraphs, a.describeUnexplained())
			continue
		}
		paragraphs = append(paragraphs, opening+" "+a.describeBottleneck(obstacle))
		opening = "It is also limited by"
	}
	return paragraphs
}

func (a advice) describeUnexplained() string {
	unexplained := a.plan.Bottlenecks.Unexplained
	return fmt.Sprintf("Look at overhead first: %s of the recorded %s (%s) is unexplained by the tasks. "+
		"The file does not say where it went; queueing, staging and the engine are the usual causes.",
		a.time(unexplained), a.time(a.run.Measured), percentOf(unexplained, a.run.Measured))
}

// describeBottleneck goes on from "limited by".
func (a advice) describeBottleneck(obstacle advisor.Obstacle) string {
	reach := a.plan.Bottlenecks
	switch obstacle {
	case advisor.Overhead:
		return fmt.Sprintf("overhead, which is no code to tune: without %s it would take %s, a gain of %s.",
			a.overheads(), a.time(reach.WithoutOverhead), percentGained(a.plan.Makespan, reach.WithoutOverhead))
	case advisor.Quota:
		if len(a.traits.Resources) > 0 {
			return fmt.Sprintf("its resources: tasks wait for %s. "+
				"Without any such limit, and with enough cores, it would take %s, a gain of %s.",
				joinWith("or", a.resourceNames()), a.time(reach.WithoutQuotas), percentGained(a.plan.Makespan, reach.WithoutQuotas))
		}
		return fmt.Sprintf("how many tasks of one %s run at once, as with a cap on forks or memory, "+
			"or threads that were not recorded. Without that, and with enough cores, it would take %s.",
			a.traits.Noun, a.time(reach.WithoutQuotas))
	case advisor.Capacity:
		return fmt.Sprintf("capacity: tasks wait for room on its %s. "+
			"With enough cores it would take %s, a gain of %s%s.",
			a.cores(), a.time(reach.UnlimitedCores), percentGained(a.plan.Makespan, reach.UnlimitedCores), a.enoughCores(reach))
	}
	return ""
}

// enoughCores is a further clause on how many those are, or nothing.
func (a advice) enoughCores(reach *advisor.Bottlenecks) string {
	worth := units.Percent(reportdata.WorthMoreProcessors)
	switch {
	case reach.EnoughCores == 0 && a.sparesFlags:
		return ""
	case reach.EnoughCores == 0:
		return "; --processors N tries a number"
	case len(a.traits.Hosts) > 1 && reach.EnoughCores <= a.traits.Cores:
		return fmt.Sprintf("; its own come within %s of that if any task may run on any host", worth)
	case a.sparesFlags:
		return fmt.Sprintf("; %d cores come within %s of that", reach.EnoughCores, worth)
	}
	return fmt.Sprintf("; --processors %d comes within %s of that", reach.EnoughCores, worth)
}

// overheadWords are for the roles of an engine's overhead. Any other fixed time goes by its function's name.
var overheadWords = map[graph.Role][]string{
	graph.Queueing:          {"queueing"},
	graph.Staging:           {"staging"},
	graph.QueueingOrStaging: {"queueing", "staging"},
	graph.Bookkeeping:       {"bookkeeping"},
	graph.FailedAttempts:    {"failed attempts"},
}

// inPlainWords is nameInSentence, but an engine's overhead is not set in brackets as its name is.
func (w wording) inPlainWords(name string, function taskgraph.Function) string {
	if words, isOverhead := overheadWords[function.Role]; isOverhead {
		return joinWith("or", words)
	}
	return w.nameInSentence(name)
}

// overheads lists the kinds of the run's fixed time as one phrase, with each word once.
func (a advice) overheads() string {
	var words []string
	for _, function := range reportdata.Overheads(a.run) {
		own, hasWords := overheadWords[function.Role]
		if !hasWords {
			own = []string{printable.Short(function.Name)}
		}
		words = append(words, own...)
	}
	slices.Sort(words)
	return joinWith("and", slices.Compact(words))
}

// warningsBesideText leaves out the warnings about bottlenecks, since the text opens with those.
func (a advice) warningsBesideText() []trace.Warning {
	if a.plan.Bottlenecks == nil {
		return a.plan.Warnings
	}
	said := mapped(a.plan.Bottlenecks.LimitedBy, func(obstacle advisor.Obstacle) warning.Code { return warning.Code(obstacle.Code()) })
	return withoutCodes(a.plan.Warnings, said...)
}

// linkRemark is empty unless a master sends the tasks their files.
func (a advice) linkRemark() string {
	link := a.plan.Link
	if link == nil {
		return ""
	}
	verdict := "Code limits the run more than the master's link does."
	if reportdata.IsLimitedByLink(link) {
		verdict = "The master's link limits the run more than code does."
	}
	return fmt.Sprintf("%s The link is busy %s of the time. "+
		"In this schedule, halving the time of all transfers would gain %s, and that of all code %s.",
		verdict, percentOf(link.Busy, a.plan.Makespan), units.Percent(link.HalvedLink), units.Percent(link.HalvedCode))
}
