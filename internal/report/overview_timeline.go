package report

import (
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

func (o overview) showTimeline(doc *document.Document, now reportdata.Course, withPlan *reportdata.Course) {
	if now.Makespan == 0 || len(now.Lanes) == 0 {
		return
	}

	courses := []titledCourse{{"Now", now}}
	if withPlan != nil {
		courses = append(courses, titledCourse{"With the plan", *withPlan})
	}
	maker := timelineMaker{wording: o.wording, colours: o.colours(), nameOf: o.briefName, overhead: o.overheadKey()}
	doc.Add(document.Heading("Timeline"))
	doc.Add(maker.timeline(courses...))
}

func (o overview) colours() palette { return newPalette(o.data.Leaders, o.leaderName) }

// overheadKey allows for a chosen phase, outside which all time is fixed and so is drawn as overhead.
func (o overview) overheadKey() document.Key {
	if o.plan.PhaseTime != nil {
		return document.Key{Name: "Outside the phase, or overhead", Colour: document.Overhead}
	}
	return overheadKey
}
