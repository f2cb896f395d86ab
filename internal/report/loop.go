package report

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
)

func reschedulingAlone(loop *advisor.Loop) string {
	if loop.Cores != nil {
		return "Cores and rescheduling alone"
	}
	return "Rescheduling alone"
}

func (a advice) showLoop(d *Document) {
	times := []float64{a.Loop.TuningAlone, a.Loop.ReschedulingAlone, a.Predicted}
	labels := []string{"Tuning alone", reschedulingAlone(a.Loop), "Both"}
	d.show([]string{"Change", "Run time", "Gain"}, 1, len(times), func(i int) []string {
		return []string{labels[i], a.time(times[i]), units.Percent(gainOf(a.Makespan, times[i]))}
	})
	if a.Loop.Cores != nil {
		a.showCores(d)
	}
	if a.Predicted >= a.Loop.TuningAlone && a.Loop.Untuned == a.Makespan {
		d.Say("No new schedule was better, so keep the one in hand.")
	} else {
		d.Say("The shares above refer to the schedule that goes with the plan; %s-o FILE writes it.", d.command)
	}
}

type loopJSON struct {
	TuningAlone       float64     `json:"tuning_alone"`
	ReschedulingAlone float64     `json:"rescheduling_alone"`
	Both              float64     `json:"both"`
	Rounds            int         `json:"rounds"`
	Cores             []coresJSON `json:"cores"`
	OnEngine          *float64    `json:"on_engine"`
}

func (a advice) loopJSON() *loopJSON {
	if a.Loop == nil {
		return nil
	}
	return &loopJSON{a.Loop.TuningAlone, a.Loop.ReschedulingAlone, a.Predicted, a.Loop.Rounds, newCoresJSON(a.Loop.Cores), a.Loop.OnEngine}
}
