package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
)

var remedyLabels = map[reportdata.RemedyKind]string{
	reportdata.Tuning:                 "Tuning",
	reportdata.TuningAlone:            "Tuning alone",
	reportdata.ReschedulingAlone:      "Rescheduling alone",
	reportdata.MoldingAlone:           "Cores and rescheduling alone",
	reportdata.TuningAndRescheduling:  "Both",
	reportdata.AskingForLess:          "Asking for less alone",
	reportdata.TuningAndAskingForLess: "Tuning and asking for less",
	reportdata.EnoughCores:            "Enough cores alone",
	reportdata.NoLimits:               "Enough cores, and no other limit",
	reportdata.NoOverhead:             "No overhead alone",
}

// showRescheduling compares tuning and a new schedule, apart and together.
func (a advice) showRescheduling(doc *document.Document) {
	a.showRemedyTable(doc, reportdata.RemediesOfLoop(a.plan))
	if a.plan.Loop.Cores != nil {
		a.showCores(doc)
	}

	if fresh := a.plan.Loop.NewSchedule; reportdata.Gain(fresh, a.plan.Makespan) > reportdata.NegligibleGain {
		doc.Sayf("Without tuning, the new schedule is worse than the one in hand: it takes %s, which is %s more.",
			a.time(fresh), percentOf(fresh-a.plan.Makespan, a.plan.Makespan))
	}
	if reportdata.KeepsSchedule(a.plan) {
		doc.Say("No new schedule was better, so keep the one in hand.")
	} else {
		doc.Sayf("The shares above refer to the schedule that goes with the plan%s.", doc.Flagged("; -o FILE writes it", ""))
	}
}

func (a advice) showRemedyTable(doc *document.Document, remedies []reportdata.Remedy) {
	columns := document.Columns{Text: []string{"Change"}, Numbers: []string{"Run time", "Gain"}}
	doc.AddTable(columns, len(remedies), func(i int) []string {
		remedy := remedies[i]
		return []string{remedyLabels[remedy.Kind], a.time(remedy.Makespan), percentGained(a.plan.Makespan, remedy.Makespan)}
	})
}

// showCores says how many cores the moldable tasks of each type get.
func (a advice) showCores(doc *document.Document) {
	loop := a.plan.Loop
	columns := document.Columns{Text: []string{capitalised(a.traits.Noun)}, Numbers: []string{"Tasks", "Cores now", "In the schedule"}}
	if loop.OnEngine != nil {
		columns.Numbers = append(columns.Numbers, "For the engine")
	}

	doc.AddTable(columns, len(loop.Cores), func(i int) []string {
		cores := loop.Cores[i]
		scheduled := strconv.Itoa(cores.Median)
		if cores.Least < cores.Most {
			scheduled += fmt.Sprintf(" (%d to %d)", cores.Least, cores.Most)
		}
		row := []string{a.name(cores.Type), strconv.Itoa(cores.Tasks), strconv.Itoa(cores.Now), scheduled}
		if loop.OnEngine != nil {
			row = append(row, strconv.Itoa(cores.ForEngine))
		}
		return row
	})
	if loop.OnEngine != nil {
		doc.Sayf("An engine takes no schedule. "+
			"With the tuning and the last column's cores for every task of a %s, it takes %s, a gain of %s.",
			a.traits.Noun, a.time(*loop.OnEngine), percentGained(a.plan.Makespan, *loop.OnEngine))
	}
}

type reschedulingJSON struct {
	TuningAlone       float64     `json:"tuning_alone"`
	ReschedulingAlone float64     `json:"rescheduling_alone"`
	Both              float64     `json:"both"`
	NewSchedule       float64     `json:"new_schedule"`
	Rounds            int         `json:"rounds"`
	Cores             []coresJSON `json:"cores"`
	OnEngine          *float64    `json:"on_engine"`
}

func (a advice) reschedulingJSON() *reschedulingJSON {
	loop := a.plan.Loop
	if loop == nil {
		return nil
	}
	return &reschedulingJSON{
		TuningAlone:       loop.TuningAlone,
		ReschedulingAlone: loop.ReschedulingAlone,
		NewSchedule:       loop.NewSchedule,
		Both:              a.plan.Predicted,
		Rounds:            loop.Rounds,
		Cores:             mapped(loop.Cores, a.coresJSON),
		OnEngine:          loop.OnEngine,
	}
}

type coresJSON struct {
	typeJSON
	Tasks     int  `json:"tasks"`
	Now       int  `json:"now"`
	Least     int  `json:"least"`
	Median    int  `json:"median"`
	Most      int  `json:"most"`
	ForEngine *int `json:"for_engine"`
}

func (a advice) coresJSON(cores advisor.TypeCores) coresJSON {
	return coresJSON{
		typeJSON:  a.typeJSON(cores.Type),
		Tasks:     cores.Tasks,
		Now:       cores.Now,
		Least:     cores.Least,
		Median:    cores.Median,
		Most:      cores.Most,
		ForEngine: text.OrNull(cores.ForEngine),
	}
}
