package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/taskgraph"
)

const onlyIfCritical = "Ending a wait shortens the run only if it holds up the critical path."

// showWhoWaits sums up the waiting by its causes, as far as the run shows those. A workflow has showQueueWaits in its place.
func (o overview) showWhoWaits(doc *document.Document, now reportdata.Course) {
	if o.traits.SharesCores {
		return
	}
	if causes := reportdata.LargestCauses(hidden.Of(o.plan).Waits); len(causes) > 0 {
		o.showCausesOfWaits(doc, causes)
		return
	}
	o.showIdleTimes(doc, now)
}

func addProseTable(doc *document.Document, title string, columns document.Columns, rows [][]string) {
	doc.Add(document.Heading(title))
	table := document.NewTable(columns, rows)
	table.IsProse = true
	doc.Add(table)
}

func (o overview) nameInTable(fullName string) string { return printable.Short(o.briefName(fullName)) }

// showCausesOfWaits is for a program. It has the same causes as the plan's sentence on the longest waiting.
func (o overview) showCausesOfWaits(doc *document.Document, causes []reportdata.CauseOfState) {
	rows := mapped(causes, func(cause reportdata.CauseOfState) []string {
		function := "Other causes"
		place := ""
		if cause.Processor != "" {
			function = o.nameInTable(cause.Function.Name)
			place = printable.Short(cause.Processor)
		}
		if cause.Processor != "" && !cause.IsOnlyThere {
			place = "several, most " + place
		}
		state := cause.State
		return []string{function, place, waitersOf(state), o.callSite(state.Site), o.time(cause.Time), percentOf(cause.Time, state.Time)}
	})
	columns := document.Columns{
		Text:    []string{"Function", "Runs on", "Makes wait", "In"},
		Numbers: []string{"Time", "Of the waiting there"},
	}
	addProseTable(doc, "Who makes whom wait", columns, rows)
	doc.Asidef("The timeline says what each wait is for at the time. This table goes further back, to the functions in which the late "+
		"one fell behind since the two last met. Times are summed over all that wait, and idle threads and streams do not count. %s",
		onlyIfCritical)
}

// waitersOf names those that wait longest.
func waitersOf(state *diagnose.WaitState) string {
	named := state.Waiters[:min(len(state.Waiters), maxNamesInSentence)]
	waiters := mapped(named, func(waiter diagnose.Waiter) string { return waiter.Processor })
	if others := state.WaiterCount - len(waiters); others > 0 {
		waiters = append(waiters, fmt.Sprintf("%d more", others))
	}
	return joinWith("and", waiters)
}

func (o overview) showQueueWaits(doc *document.Document, now *replay.Timetable) {
	waits := requests.QueueWaitsOf(o.run, now)
	if len(waits) == 0 {
		return
	}
	whole := 0.0
	for _, wait := range waits {
		whole += wait.Time
	}
	rows := mapped(waits[:min(len(waits), reportdata.MostRowsOfWaits)], func(wait requests.QueueWait) []string {
		step := o.nameInTable(wait.Step)
		return []string{step, o.lackInWords(wait.Lack), strconv.Itoa(wait.Tasks), o.time(wait.Time), percentOf(wait.Time, whole)}
	})
	columns := document.Columns{Text: []string{capitalised(o.traits.Noun), "Waits for"}, Numbers: []string{"Tasks", "Time", "Share"}}
	addProseTable(doc, "What tasks wait for", columns, rows)
	doc.Asidef("This is the time from when a task has its inputs until it starts, summed over the tasks: %s in all. %s",
		o.time(whole), onlyIfCritical)
}

func (o overview) lackInWords(lack requests.Lack) string {
	var words []string
	if lack.Cores {
		words = append(words, "cores")
	}
	if lack.Resource != "" {
		words = append(words, printable.Short(lack.Resource))
	}
	if lack.IsQuota {
		words = append(words, "its limit on tasks at once")
	}
	if words == nil {
		return "the engine, or a queue that the record does not show"
	}
	return joinWith("and", words)
}

// showIdleTimes is for a run without calls that wait. It sums up the gaps of the timeline.
func (o overview) showIdleTimes(doc *document.Document, now reportdata.Course) {
	times := now.IdleTimes()
	if len(times) == 0 || o.plan.PhaseTime != nil {
		return
	}
	whole := now.WaitingTime()
	functions := now.Types.Graph().Calls().Functions
	nameOf := func(function int32) string {
		if function == taskgraph.None {
			return ""
		}
		return o.nameInTable(functions[function].Name)
	}
	rows := mapped(times, func(idle reportdata.IdleTime) []string {
		cause := nameOf(idle.Cause)
		switch {
		case cause == "":
			cause = "A delay"
		case idle.IsDelay:
			cause = "The delay after " + cause
		}
		return []string{cause, nameOf(idle.Waiter), strconv.Itoa(idle.Count), o.time(idle.Time), percentOf(idle.Time, whole)}
	})
	columns := document.Columns{Text: []string{"Cause", "Holds up"}, Numbers: []string{"Waits", "Time", "Share"}}
	addProseTable(doc, "Who makes whom wait", columns, rows)
	doc.Asidef("These are the gaps of the timeline, summed over its rows: %s in all. %s", o.time(whole), onlyIfCritical)
}
