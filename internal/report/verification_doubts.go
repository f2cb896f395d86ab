package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
)

// This file tells how much of a measured difference is noise, or load on the machine.

// unlikeShares is how far one processor's waiting must lie from that of all, for its own figures to say anything new.
const unlikeShares = 0.05

func points(share float64) string { return fmt.Sprintf("%.1f points", 100*math.Abs(share)) }

// measurement is the sentence on the lengths of the runs.
func (v verification) measurement() string {
	gain := gainOrLoss(v.MeasuredGain())
	if v.Margin == nil {
		return fmt.Sprintf("The run took %s before and %s after: %s.", v.time(v.MeasuredBefore), v.time(v.MeasuredAfter), gain)
	}
	interval := v.interval()
	text := fmt.Sprintf("The run took %s before (%s) and %s after (%s): %s, "+
		"with a 95%% interval for the gain from %s to %s.",
		v.time(v.MeasuredBefore), v.spread(v.LengthsBefore), v.time(v.MeasuredAfter), v.spread(v.LengthsAfter),
		gain, units.Percent(interval.Low), units.Percent(interval.High))
	if interval.IsWithinNoise {
		text += " That is within the noise: these runs show neither a gain nor a loss."
	}
	return text
}

func (v verification) spread(lengths []float64) string {
	if len(lengths) == 1 {
		return "one run, taken to vary as the others do"
	}
	return fmt.Sprintf("the mean of %d runs, from %s to %s",
		len(lengths), v.time(slices.Min(lengths)), v.time(slices.Max(lengths)))
}

// sayLoad opens the text where the load changed.
func (v verification) sayLoad(d *Document) {
	d.Say("%s: %s. Record both again on a quiet machine, with a core for each rank and thread.", v.loadVerdict(), v.waiting())
	text := v.measurement()
	gain := v.MeasuredGain() - v.Load.Gain
	if !v.isOnlyLoad() {
		text += fmt.Sprintf(" Load accounts for about %s of that, which leaves %s.", points(v.Load.Gain), gainOrLoss(gain))
	}
	d.Say("%s For the changes that were really made, the model predicts %s.", text, gainOrLoss(v.PredictedGain()))
}

func (v verification) isOnlyLoad() bool {
	return len(v.Changes)+len(v.Added) == 0 && math.Abs(v.MeasuredGain()-v.Load.Gain) < negligibleGain
}

func (v verification) loadVerdict() string {
	switch {
	case math.Abs(v.Load.Gain) < negligibleGain:
		return "The load on the machine differed, with little effect on the run's length"
	case v.isOnlyLoad():
		return "The measured difference is load, not tuning"
	}
	return "Part of the measured difference is load, not tuning"
}

func (v verification) waiting() string {
	load := v.Load
	text := fmt.Sprintf("running code waited for a core for %s of its time before and %s after",
		units.Percent(load.QueuedBefore), units.Percent(load.QueuedAfter))
	apart := max(math.Abs(load.ProcessorQueuedBefore-load.QueuedBefore), math.Abs(load.ProcessorQueuedAfter-load.QueuedAfter))
	if apart > unlikeShares {
		text += fmt.Sprintf(" (on %s, %s and %s)",
			load.Processor, units.Percent(load.ProcessorQueuedBefore), units.Percent(load.ProcessorQueuedAfter))
	}
	return text
}

// hiddenByLoad says what the comparison cannot show.
func (v verification) hiddenByLoad() string {
	return fmt.Sprintf("The load may hide a change of about %s in a %s, and any change in communication.",
		units.Percent(v.Load.Doubt), v.noun())
}

type intervalJSON struct {
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
	IsWithinNoise bool    `json:"within_noise"`
}

// interval is nil for two single runs.
func (v verification) interval() *intervalJSON {
	if v.Margin == nil {
		return nil
	}
	gain, margin := v.MeasuredGain(), *v.Margin
	high := min(gain+margin, 1) // no run saves more than all of itself
	return &intervalJSON{Low: gain - margin, High: high, IsWithinNoise: math.Abs(gain) <= margin}
}

type loadJSON struct {
	QueuedBefore          float64 `json:"queued_before"`
	QueuedAfter           float64 `json:"queued_after"`
	Processor             string  `json:"processor"`
	ProcessorQueuedBefore float64 `json:"processor_queued_before"`
	ProcessorQueuedAfter  float64 `json:"processor_queued_after"`
	Gain                  float64 `json:"gain"`
	Doubt                 float64 `json:"doubt"`
}
