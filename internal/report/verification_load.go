package report

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// This file words a verification in which the machine was busier on one side than on the other.

var loadEffects = map[reportdata.LoadEffect]string{
	reportdata.LoadHadLittleEffect: "The load on the machine differed, with little effect on the run's length",
	reportdata.LoadIsPart:          "Part of the measured difference is load, not tuning",
	reportdata.LoadIsAll:           "The measured difference is load, not tuning",
}

// loadVerdict opens the text, since the figures after it cannot be taken at face value.
func (v verification) loadVerdict() string {
	load := v.result.Load
	waiting := fmt.Sprintf("running code waited for a core for %s of its time before and %s after",
		units.Percent(load.QueuedBefore), units.Percent(load.QueuedAfter))
	if reportdata.HasOutlier(load) {
		waiting += fmt.Sprintf(" (on %s, %s and %s)",
			load.Processor, units.Percent(load.ProcessorQueuedBefore), units.Percent(load.ProcessorQueuedAfter))
	}
	return fmt.Sprintf("%s: %s. Record both again on a quiet machine, with a core for each rank and thread.",
		loadEffects[reportdata.LoadEffectOf(v.result)], waiting)
}

// partOfLoad splits the measured gain. It is empty if that is all load.
func (v verification) partOfLoad() string {
	if reportdata.IsOnlyLoad(v.result) {
		return ""
	}
	return fmt.Sprintf("Load accounts for about %s of that, which leaves %s.",
		percentagePoints(v.result.Load.Gain), gainOrLoss(reportdata.GainWithoutLoad(v.result)))
}

// hiddenByLoad says what the comparison cannot show. It is empty under equal load.
func (v verification) hiddenByLoad() string {
	if v.result.Load == nil {
		return ""
	}
	return fmt.Sprintf("The load may hide a change of about %s in %s, and any change in communication.",
		units.Percent(v.result.Load.Doubt), v.aNoun())
}
