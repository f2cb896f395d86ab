package report

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
)

var waitNames = [...]string{
	diagnose.LateSender:       "late sender",
	diagnose.LateReceiver:     "late receiver",
	diagnose.WaitAtCollective: "wait at a collective",
	diagnose.WaitAtBarrier:    "wait at a barrier",
	diagnose.WaitForLock:      "wait for a lock",
	diagnose.LatePost:         "late post",
	diagnose.LateComplete:     "late complete",
	diagnose.WaitForProgress:  "wait for a target outside MPI",
	diagnose.WaitForGPU:       "wait for the GPU",
}

// showWaits gives each of the main wait states a paragraph, since a row has no room for two functions and a line.
func (w wording) showWaits(doc *document.Document, waits []diagnose.WaitState) {
	shown := reportdata.MainWaits(waits)
	if len(shown) == 0 {
		return
	}
	doc.Say("The longest waits, summed over all processors, with the functions that they go back to:")
	for _, state := range shown {
		doc.Sayf("%s: %s in %s, on %s%s.", capitalised(w.waitSite(state)), w.time(state.Time), units.Count(state.Count, "call"),
			waitersOf(&state), w.causesOf(state, reportdata.MainCauses(state)))
	}
}

// waitRemark is one sentence on the longest wait state, for advice. It is empty unless that matters.
func (w wording) waitRemark(waits []diagnose.WaitState) string {
	if len(waits) == 0 || waits[0].Share < reportdata.NegligibleGain {
		return ""
	}
	state := waits[0]
	causes := reportdata.MainCauses(state)
	return fmt.Sprintf("The longest waiting (%s of all processor time) is a %s%s.",
		units.Percent(state.Share), w.waitSite(state), w.causesOf(state, causes[:min(len(causes), 1)]))
}

// waitSite reads "late sender, in MPI_Recv from exchange (halo.c:12) with 8 KiB".
func (w wording) waitSite(state diagnose.WaitState) string {
	words := waitNames[state.Kind] + ", in " + w.callSite(state.Site)
	if state.Bytes != nil && *state.Bytes > 0 {
		words += " with " + units.Bytes(*state.Bytes)
	}
	return words
}

// causesOf ends a sentence, and is empty for none.
func (w wording) causesOf(state diagnose.WaitState, causes []diagnose.WaitCause) string {
	if len(causes) == 0 {
		return ""
	}
	return "; caused by " + joinWith("and", mapped(causes, func(cause diagnose.WaitCause) string {
		place := "most on"
		if cause.IsOnlyThere {
			place = "on"
		}
		name := w.nameInSentence(cause.Function.Name)
		return fmt.Sprintf("%s (%s, %s %s)", name, percentOf(cause.Time, state.Time), place, cause.Processor)
	}))
}

type waitJSON struct {
	Kind diagnose.WaitKind `json:"kind"`
	callSiteJSON
	Time        float64           `json:"time"`
	Share       float64           `json:"share"`
	Count       int               `json:"count"`
	Bytes       *float64          `json:"bytes"`
	Waiters     []waiterJSON      `json:"processors"`
	WaiterCount int               `json:"processor_count"`
	Causes      []causeOfWaitJSON `json:"causes"`
}

type waiterJSON struct {
	Processor string  `json:"name"`
	Time      float64 `json:"time"`
}

type causeOfWaitJSON struct {
	typeJSON
	Processor string  `json:"processor"`
	Time      float64 `json:"time"`
}

func (w wording) waitJSON(state diagnose.WaitState) waitJSON {
	return waitJSON{
		Kind:         state.Kind,
		callSiteJSON: newCallSiteJSON(state.Site),
		Time:         state.Time,
		Share:        state.Share,
		Count:        state.Count,
		Bytes:        state.Bytes,
		Waiters:      mapped(state.Waiters, func(waiter diagnose.Waiter) waiterJSON { return waiterJSON(waiter) }),
		WaiterCount:  state.WaiterCount,
		Causes: mapped(state.Causes, func(cause diagnose.WaitCause) causeOfWaitJSON {
			return causeOfWaitJSON{typeJSON: w.typeJSON(cause.Function.Name), Processor: cause.Processor, Time: cause.Time}
		}),
	}
}
