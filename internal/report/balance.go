package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Balance writes how evenly a run spreads its work.
func Balance(out Output, run *trace.Run, balance *advisor.Balance) error {
	w := newModelWording(run, taskgraph.ByFunction)
	shown := *balance
	shown.Warnings = w.blindSpot.addedTo(balance.Warnings, out.Format)
	return Write(out, loadBalance{wording: w, balance: &shown, waits: diagnose.FindWaitStates(run.Graph)}, shown.Warnings)
}

// reasonForLoss says why a gain from balancing can be below zero.
const reasonForLoss = "the work would move to processors that are late for other reasons"

type loadBalance struct {
	wording
	balance *advisor.Balance
	waits   []diagnose.WaitState
}

func (b loadBalance) Document() *document.Document {
	balance := b.balance
	doc := b.newDocument()
	doc.Say(b.verdict())
	doc.Sayf("Its parallel efficiency is %s, the product of %s.",
		units.Percent(reportdata.ParallelEfficiency(balance)), efficiencies(balance))
	b.showFunctions(doc)
	doc.Say(b.dealtRemark())
	if losers := reportdata.BetterUneven(balance); len(losers) > 0 {
		named := losers[:min(len(losers), maxNamesInSentence)]
		name := func(uneven advisor.UnevenFunction) string { return b.nameInSentence(uneven.Function.Name) }
		doc.Sayf("Time would be lost by evening out only %s: %s.", joinWith("or", mapped(named, name)), reasonForLoss)
	}
	if len(balance.Serial) > 0 {
		doc.Sayf("These run on one processor only, so they must be tuned or made parallel: %s.", firstFew(balance.Serial, b.describeSerial))
	}
	if len(balance.Processors) > 0 {
		b.showProcessors(doc)
	}
	doc.Say("Each gain is for that change alone, by replay; whatif --balance NAME combines them. " +
		"Assumed: work moves at no cost, among the processors that run it now.")
	b.showWaits(doc, b.waits)
	return doc
}

func (b loadBalance) verdict() string {
	processors := len(b.run.Graph.Processors())
	if b.balance.DataParallel {
		return fmt.Sprintf("The run is data-parallel: %d of %d processors spend their time in the same %s, "+
			"so its critical paths are near-identical.", b.balance.Alike, processors, b.nouns())
	}
	return fmt.Sprintf("The run is not data-parallel: its %s and its critical path do not share one mix of %s.",
		units.Count(processors, "processor"), b.nouns())
}

// dealtRemark is empty unless some of the functions that are listed balance themselves.
func (b loadBalance) dealtRemark() string {
	functions := b.run.Graph.Calls().Functions
	isDealt := map[string]bool{}
	for function := range replay.VariationsOf(b.run).SelfBalancing() {
		isDealt[functions[function].Name] = true
	}

	var names []string
	for _, uneven := range reportdata.VisiblyUneven(b.balance) {
		if isDealt[uneven.Function.Name] {
			names = append(names, b.nameInSentence(uneven.Function.Name))
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("Whoever is free takes the next job of %s, so the heaviest processor is chance. "+
		"To even that out, make the longest jobs smaller or start them first.", firstFewNames(names))
}

func efficiencies(balance *advisor.Balance) string {
	return fmt.Sprintf("load balance %s, serialisation %s, transfer %s",
		units.Percent(balance.LoadBalance), units.Percent(balance.Serialisation), units.Percent(balance.Transfer))
}

func (b loadBalance) showFunctions(doc *document.Document) {
	functions := reportdata.VisiblyUneven(b.balance)
	if len(functions) == 0 {
		doc.Sayf("Evening out any one shared %s gains next to nothing.", b.noun())
		return
	}
	columns := document.Columns{
		Text:    []string{b.nounHeading(), "Source", "Heaviest"},
		Numbers: []string{"There", "Mean", "On the path", "Gain if even"},
	}
	doc.AddTable(columns, len(functions), func(i int) []string {
		uneven := functions[i]
		return []string{
			b.name(uneven.Function.Name),
			briefSource(uneven.Function),
			uneven.Heaviest,
			b.time(uneven.Most),
			b.time(uneven.Mean),
			b.time(uneven.Critical),
			units.Percent(uneven.Gain),
		}
	})
}

func (b loadBalance) describeSerial(serial advisor.UnevenFunction) string {
	return fmt.Sprintf("%s on %s (%s of the critical path)",
		b.nameInSentence(serial.Function.Name), serial.Heaviest, percentOf(serial.Critical, b.balance.Makespan))
}

func (b loadBalance) showProcessors(doc *document.Document) {
	columns := document.Columns{Text: []string{"Processor"}, Numbers: []string{"Code", "Others wait for it", "Gain if at the mean"}}
	doc.AddTable(columns, len(b.balance.Processors), func(i int) []string {
		late := b.balance.Processors[i]
		gain := units.Percent(late.Gain)
		if late.Gain < 0 {
			gain = "none"
		}
		return []string{late.Name, b.time(late.Code), b.time(late.Waiting), gain}
	})
}

// balanceRemark is for advice, and speaks of the first function.
func (w wording) balanceRemark(balance *advisor.Balance) string {
	uneven := balance.Functions[0]
	return fmt.Sprintf("The run is data-parallel (load balance %s). Even out %s, heaviest on %s; see pathtune balance.",
		units.Percent(balance.LoadBalance), w.nameInSentence(uneven.Function.Name), uneven.Heaviest)
}
