package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Schedules writes a schedule. Of several, on more and more processors, it compares all and shows the last worth having.
// The sizing may be nil.
func Schedules(
	out Output, run *trace.Run, algorithm string, all []reportdata.Scheduled, sizing *reportdata.Sizing, warnings []trace.Warning,
) error {
	workload, _ := run.Workload()
	result := schedules{
		wording:   newWording(run, taskgraph.ByFunction),
		algorithm: algorithm,
		all:       all,
		chosen:    reportdata.Enough(all),
		sizing:    sizing,
		jobs:      workload.Jobs[:len(all[0].Slots)],
		files:     workload.Files,
		warnings:  warnings,
	}
	return Write(out, result, warnings)
}

type schedules struct {
	wording
	algorithm string
	all       []reportdata.Scheduled
	chosen    reportdata.Scheduled
	sizing    *reportdata.Sizing
	jobs      []taskgraph.Job // one for each slot
	files     []taskgraph.File
	warnings  []trace.Warning
}

func processorsOf(schedule reportdata.Scheduled) int { return len(schedule.Platform.Processors) }

func (s schedules) Document() *document.Document {
	doc := s.newDocument()
	if len(s.all) > 1 {
		s.showScaling(doc)
	}
	doc.Say(s.sizingWithCaveat())
	doc.Say(joinSentences(s.summary(), s.proof(), s.comparison()))
	if s.chosen.Makespan > 0 {
		doc.Add(s.textGantt())
	}
	if s.chosen.Transfers != nil {
		s.showTransfers(doc)
	}
	if s.chosen.Layers != nil {
		s.showLayers(doc)
	}
	return doc
}

// tasksTake is the subject and the verb of a sentence on the makespan.
func (s schedules) tasksTake() string {
	tasks := len(s.jobs)
	for _, job := range s.jobs {
		if s.traits.Reconstruction != nil && len(job.Work) == 0 { // a join is nothing that ran
			tasks--
		}
	}
	if tasks == 1 {
		return "1 task takes"
	}
	return units.Count(tasks, "task") + " take"
}

func (s schedules) summary() string {
	return fmt.Sprintf("With %s, %s %s on %s, busy %s of the time.",
		s.algorithm, s.tasksTake(), s.time(s.chosen.Makespan),
		units.Count(processorsOf(s.chosen), "processor"), units.Percent(s.chosen.BusyShare()))
}

// proof says how the schedule compares with all others.
func (s schedules) proof() string {
	claim := "is shorter."
	if !s.chosen.Optimal {
		bound := s.chosen.LowerBound
		claim = fmt.Sprintf("can %s, which is %s less.", s.bound(bound, s.chosen.Makespan), percentGained(s.chosen.Makespan, bound))
	}
	if reportdata.LeavesCoresUnused(s.algorithm, s.jobs) {
		return "With one processor for each task, no schedule " + claim + " These are moldable, and best would give them more."
	}
	if makespan, isRefuted := s.chosen.Refutation(s.run); isRefuted {
		return fmt.Sprintf("No bound is given: the input has the run end after %s, which its tasks' times and cores do not allow.",
			s.time(makespan))
	}
	return "No schedule " + claim
}

// showScaling compares the numbers of processors.
func (s schedules) showScaling(doc *document.Document) {
	columns := document.Columns{Numbers: []string{"Processors", "Makespan", "Lower bound", "Gain", "Busy"}}
	doc.AddWholeTable(columns, len(s.all), func(i int) []string {
		row := s.all[i]
		gain := ""
		if i > 0 {
			gain = percentGained(s.all[i-1].Makespan, row.Makespan)
		}
		return []string{strconv.Itoa(processorsOf(row)), s.time(row.Makespan), s.time(row.LowerBound), gain, units.Percent(row.BusyShare())}
	})
}

func (s schedules) sizingWithCaveat() string {
	if remark := s.sizingRemark(); remark != "" {
		return joinSentences(remark, s.sizingCaveat())
	}
	return ""
}

// sizingRemark says how many processors are worth having, as far as that is known.
func (s schedules) sizingRemark() string {
	worth := units.Percent(reportdata.WorthMoreProcessors)
	switch {
	case s.chosen.GainsByMore(s.sizing):
		remark := fmt.Sprintf("More processors still pay: on %d it takes %s, a gain of %s.",
			s.sizing.Processors, s.time(s.sizing.Makespan), percentGained(s.chosen.Reached(), s.sizing.Makespan))
		if s.sizing.IsEnough {
			remark += fmt.Sprintf(" That many are enough: more gain under %s.", worth)
		}
		return remark
	case s.sizing != nil && s.sizing.IsEnough && s.sizing.Processors <= processorsOf(s.chosen):
		return fmt.Sprintf("The run needs no more than %s: further ones gain under %s.",
			units.Count(s.sizing.Processors, "processor"), worth)
	case s.sizing != nil || s.chosen.Schedule != s.all[len(s.all)-1].Schedule:
		return fmt.Sprintf("Of the numbers tried, more than %s gain under %s.", units.Count(processorsOf(s.chosen), "processor"), worth)
	}
	return ""
}

// sizingCaveat is for a run whose other limits may be why more processors gain no more.
func (s schedules) sizingCaveat() string {
	if len(s.traits.Resources) == 0 {
		return ""
	}
	return fmt.Sprintf("That is with no more %s than now.", joinWith("or", s.resourceNames()))
}

// comparison sets the schedule against the run as it is on the same processors.
func (s schedules) comparison() string {
	if s.chosen.Baseline == nil {
		return ""
	}
	now := *s.chosen.Baseline
	asItIs := "As it is"
	if own := s.run.Graph.Makespan(); s.time(now) != s.time(own) {
		asItIs = fmt.Sprintf("The run takes %s now. On these processors without a new schedule", s.time(own))
	}
	switch {
	case reportdata.Gain(s.chosen.Makespan, now) > reportdata.NegligibleGain:
		return fmt.Sprintf("This is worse than the run as it is: that takes %s, and this %s more.",
			s.time(now), percentOf(s.chosen.Makespan-now, now))
	case reportdata.Gain(now, s.chosen.Makespan) > reportdata.NegligibleGain:
		return fmt.Sprintf("%s, the run takes %s, so this gains %s.", asItIs, s.time(now), percentGained(now, s.chosen.Makespan))
	}
	return fmt.Sprintf("%s, the run takes %s, so this gains next to nothing.", asItIs, s.time(now))
}

// showTransfers is for a schedule in which a master sends the tasks their files.
func (s schedules) showTransfers(doc *document.Document) {
	const maxShown = 8
	transfers := s.chosen.Transfers
	files, busy := s.chosen.LinkUse()
	doc.Sayf("The master sends %s in %s, and is busy %s of the time.",
		units.Count(files, "file"), units.Count(len(transfers), "transfer"), percentOf(busy, s.chosen.Makespan))
	if len(transfers) == 0 {
		return
	}

	columns := document.Columns{Text: []string{"File", "To"}, Numbers: []string{"From", "Until"}}
	doc.AddWholeTable(columns, min(len(transfers), maxShown), func(i int) []string {
		sent := transfers[i]
		return []string{s.files[sent.File].Name, s.chosen.Platform.Processors[sent.Processor].Name, s.time(sent.Start), s.time(sent.Finish)}
	})
	if len(transfers) > maxShown {
		doc.Sayf("%s left out; --format json has them all.", units.Count(len(transfers)-maxShown, "more transfer"))
	}
}

// showLayers is for a schedule that was made layer by layer.
func (s schedules) showLayers(doc *document.Document) {
	columns := document.Columns{Numbers: []string{"Layer", "Tasks", "Could migrate", "Migrated", "Takes", "Times its optimum, at most"}}
	doc.AddTable(columns, len(s.chosen.Layers), func(i int) []string {
		layer := s.chosen.Layers[i]
		bound := ""
		if layer.Bound > 0 {
			bound = units.Number(layer.Bound)
		}
		return []string{
			strconv.Itoa(i + 1),
			strconv.Itoa(len(layer.Jobs)),
			strconv.Itoa(layer.Migratable),
			strconv.Itoa(layer.Migrated),
			s.time(layer.Finish - layer.Start),
			bound,
		}
	})
	doc.Say("A layer has a bound only where the conditions of its proof hold.")
}
