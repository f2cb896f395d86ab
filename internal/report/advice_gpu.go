package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/rundata"
)

// gpuLimitWords has a limit's name, the change that its gain is for, and what to do about it.
type gpuLimitWords struct {
	name, change, remedy string
}

var tuned = "took " + units.Percent(diagnose.TunedShare) + " less time"

var wordsOfLimits = map[diagnose.LimitKind]gpuLimitWords{
	diagnose.LimitedByLoader: {
		"the data loader", "it took no time", "More workers (num_workers) can hide it behind the rest of a step.",
	},
	diagnose.LimitedByStraggler: {
		"a straggler", "it were as fast as the rest", "",
	},
	diagnose.LimitedByHost: {
		"the host", "its code and calls " + tuned, "",
	},
	diagnose.LimitedByGPU: {
		"the GPU", "its kernels and copies " + tuned, "",
	},
	diagnose.LimitedByNetwork: {
		"the network", "transfers " + tuned, "",
	},
	diagnose.LimitedByAbsentRanks: {
		"communication with absent ranks", "it " + tuned,
		"Without their files, a slow network cannot be told from a late rank.",
	},
}

// showGPULimits opens the advice on a run on GPUs, or one of PyTorch.
func (a advice) showGPULimits(doc *document.Document) {
	found := hidden.Of(a.plan).GPU
	if found == nil || len(found.Limits) == 0 {
		return
	}
	doc.Say(joinSentences(a.describeLimit(found), a.describeUse(found)))

	isNegligible := func(limit diagnose.Limit) bool { return limit.Gain < reportdata.NegligibleGain }
	limits := slices.DeleteFunc(slices.Clone(found.Limits), isNegligible)
	rows := mapped(limits, func(limit diagnose.Limit) []string {
		words := wordsOfLimits[limit.Kind]
		if limit.Kind == diagnose.LimitedByStraggler {
			return []string{"The straggler " + found.Straggler, words.change, "", units.Percent(limit.Gain)}
		}
		return []string{capitalised(words.name), words.change, percentOf(limit.Critical, a.plan.Makespan), units.Percent(limit.Gain)}
	})
	if found.FreeLaunchesGain >= reportdata.NegligibleGain {
		rows = append(rows, []string{"Launches", "they cost nothing, as with CUDA graphs", "", units.Percent(found.FreeLaunchesGain)})
	}
	if found.HalvedCopiesGain >= reportdata.NegligibleGain {
		rows = append(rows, []string{"Copies", "they took half the time", "", units.Percent(found.HalvedCopiesGain)})
	}
	if len(rows) > 1 {
		columns := document.Columns{Text: []string{"Limit", "If"}, Numbers: []string{"Critical path", "Gain"}}
		doc.AddTable(columns, len(rows), func(i int) []string { return rows[i] })
	}
}

func (a advice) describeLimit(found *diagnose.GPULimits) string {
	first := found.Limits[0]
	words := wordsOfLimits[first.Kind]
	evidence := fmt.Sprintf("which has %s of the critical path", percentOf(first.Critical, a.plan.Makespan))
	if first.Kind == diagnose.LimitedByStraggler {
		evidence = describeStraggler(found)
	}
	return joinSentences(
		a.blindSpot.hedged(fmt.Sprintf("the run is limited by %s, %s.", words.name, evidence)),
		fmt.Sprintf("If %s, the gain would be %s.", words.change, units.Percent(first.Gain)),
		words.remedy)
}

func describeStraggler(found *diagnose.GPULimits) string {
	return fmt.Sprintf("%s, which causes %s of the waiting at collectives", found.Straggler, units.Percent(found.StragglerShare))
}

func (a advice) describeUse(found *diagnose.GPULimits) string {
	var sentences []string
	if found.Busy > 0 {
		busy := percentOf(found.Busy, a.plan.Makespan)
		sentences = append(sentences, fmt.Sprintf("The busiest GPU stream works for %s of the run.", busy))
	}
	if found.InCollectives > 0 {
		waiting := percentOf(found.Waiting, found.InCollectives)
		if rundata.Of(a.run).GPU.AbsentRanks > 0 {
			waiting = "at least " + waiting
		}
		sentences = append(sentences, fmt.Sprintf("Of the %s that the ranks spend in collectives, %s is waiting for the last to come.",
			a.time(found.InCollectives), waiting))
	}
	if found.Straggler != "" && found.Limits[0].Kind != diagnose.LimitedByStraggler {
		sentences = append(sentences, fmt.Sprintf("The straggler is %s.", describeStraggler(found)))
	}
	if found.LateStart >= reportdata.NegligibleGain*a.plan.Makespan && found.Straggler != "" {
		sentences = append(sentences, fmt.Sprintf("The critical path begins on a rank that starts %s after the first, "+
			"for a reason that lies before the recording.", a.time(found.LateStart)))
	}
	return joinSentences(sentences...)
}

type gpuLimitsJSON struct {
	LimitedBy        *diagnose.LimitKind `json:"limited_by"`
	Limits           []limitJSON         `json:"limits"`
	Straggler        *string             `json:"straggler"`
	Busy             float64             `json:"busy_time"`
	InCollectives    float64             `json:"collective_time"`
	Waiting          float64             `json:"collective_waiting_time"`
	FreeLaunchesGain float64             `json:"free_launches_gain"`
	HalvedCopiesGain float64             `json:"halved_copies_gain"`
}

type limitJSON struct {
	Kind     diagnose.LimitKind `json:"kind"`
	Critical float64            `json:"critical_time"`
	Gain     float64            `json:"gain"`
}

// newGPULimitsJSON returns nil for nil.
func newGPULimitsJSON(found *diagnose.GPULimits) *gpuLimitsJSON {
	if found == nil {
		return nil
	}
	out := &gpuLimitsJSON{
		Limits:           mapped(found.Limits, func(limit diagnose.Limit) limitJSON { return limitJSON(limit) }),
		Straggler:        text.OrNull(found.Straggler),
		Busy:             found.Busy,
		InCollectives:    found.InCollectives,
		Waiting:          found.Waiting,
		FreeLaunchesGain: found.FreeLaunchesGain,
		HalvedCopiesGain: found.HalvedCopiesGain,
	}
	if len(found.Limits) > 0 {
		out.LimitedBy = &found.Limits[0].Kind
	}
	return out
}

// steps returns how many the run has, or 0.
func (w wording) steps() int {
	if counted := rundata.Of(w.run).GPU; counted != nil {
		return counted.Steps
	}
	return 0
}

// stepOutcome is empty unless the run has several steps.
func (w wording) stepOutcome(p advisor.Prediction) string {
	steps := float64(w.steps())
	if steps < 2 {
		return ""
	}
	after := w.time(p.Predicted / steps)
	if reportdata.IsWide(p.Range, p.Makespan) {
		after = w.timesOver(&advisor.Range{Shortest: p.Range.Shortest / steps, Longest: p.Range.Longest / steps})
	}
	return fmt.Sprintf("Over its %s, that is %s a step now and %s after.", units.Count(w.steps(), "step"), w.time(p.Makespan/steps), after)
}

type stepsJSON struct {
	Count     int     `json:"count"`
	Time      float64 `json:"time"`
	Predicted float64 `json:"predicted"`
}

// stepsJSON returns nil for a run without any.
func (w wording) stepsJSON(p advisor.Prediction) *stepsJSON {
	steps := float64(w.steps())
	if steps == 0 {
		return nil
	}
	return &stepsJSON{Count: w.steps(), Time: p.Makespan / steps, Predicted: p.Predicted / steps}
}
