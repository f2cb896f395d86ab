package report

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// mostRemediesInText keeps the advice to a screen.
const mostRemediesInText = 4

// remedy is an option in words.
type remedy struct {
	// kind is its stable name in JSON.
	kind string
	// action goes on from "The best remedy is to".
	action string
	// text has the evidence, and what to do.
	text string
}

// leadingRemedy is empty where the plan itself gains most, since the verdict then leads.
func (a advice) leadingRemedy() string {
	options := reportdata.OptionsOnSameHardware(a.plan)
	if len(options) == 0 || options[0].Kind == reportdata.Tune || options[0].Gain < reportdata.NegligibleGain {
		return ""
	}
	best := options[0]
	gain := fmt.Sprintf("for a gain of %s", gainOf(best))
	if best.Kind == reportdata.Mend && !best.IsUpperBound() {
		gain = fmt.Sprintf("which gains %s if it takes %s off that time", gainOf(best), units.Percent(best.Evidence.Saving))
	}
	return a.blindSpot.hedged(fmt.Sprintf("the best remedy is to %s, %s.", a.remedy(best).action, gain))
}

func gainOf(option reportdata.Option) string {
	if option.Range != nil {
		return units.Percent(option.Range[0]) + " to " + units.Percent(option.Range[1])
	}
	if option.IsUpperBound() {
		return "up to " + units.Percent(option.Gain)
	}
	return units.Percent(option.Gain)
}

// showRemedyRanking adds nothing if the plan is the only remedy.
func (a advice) showRemedyRanking(doc *document.Document) {
	options := reportdata.RankedOptions(a.plan)
	if len(options) == 0 || len(options) == 1 && options[0].Kind == reportdata.Tune {
		return
	}
	list := document.ShareList{Title: "Remedies, each with its gain alone:"}
	for i, option := range options {
		if i < mostRemediesInText || option.Kind == reportdata.Tune {
			list.Items = append(list.Items, document.ShareItem{Share: gainOf(option), Text: a.remedy(option).text})
		}
	}
	if left := len(options) - len(list.Items); left > 0 {
		list.Title = fmt.Sprintf("Remedies, each with its gain alone (%s %d more):", doc.Flagged("--format json has", "there are"), left)
	}
	doc.Add(document.ShareLists{list})
}

func (a advice) remedy(option reportdata.Option) remedy {
	plan := a.plan
	switch option.Kind {
	case reportdata.Tune:
		return remedy{kind: "tuning", text: "Follow the plan above."}
	case reportdata.EvenOut:
		uneven := a.nameInSentence(plan.Balance.Functions[0].Function.Name)
		return remedy{kind: "balance", action: "even out " + uneven, text: a.balanceRemark(plan.Balance)}
	case reportdata.FasterNetwork:
		const action = "halve the time of communication"
		return remedy{kind: "network", action: action, text: capitalised(action) + ". " + a.networkRemark(plan.Network)}
	case reportdata.FreeLock:
		lock := hidden.Of(plan).Lock
		action := "end the waiting for a lock in " + a.nameInSentence(lock.Function.Name)
		return remedy{kind: "lock", action: action, text: a.lockRemedy(lock)}
	case reportdata.ForkLess:
		region := hidden.Of(plan).ShortRegion
		action := "fork less often for " + a.nameInSentence(region.Function.Name)
		return remedy{kind: "short_region", action: action, text: a.shortRegionRemedy(region)}
	case reportdata.AddWorkers:
		return remedy{kind: "more_workers", text: moreWorkersRemedy(hidden.Of(plan).MoreWorkers)}
	}
	return a.mending(option.Evidence)
}

// activityWords has the words for the causes that are a part of a function's time.
var activityWords = map[diagnose.Cause]struct{ kind, what, action, how string }{
	diagnose.Allocation: {
		kind: "allocation", what: "allocation", action: "allocate less",
		how: "Reuse buffers, reserve room ahead, or try another allocator.",
	},
	diagnose.PageFaults: {
		kind: "page_faults", what: "page faults", action: "touch less fresh memory",
		how: "Keep buffers instead of freeing them, or use huge pages.",
	},
	diagnose.Copying: {
		kind: "copying", what: "copying or clearing memory", action: "copy less",
		how: "Pass references, swap buffers, or work in place.",
	},
	diagnose.InputOutput: {
		kind: "io", what: "input and output (I/O)", action: "do less I/O",
		how: "Do it less often, in larger blocks, or in binary.",
	},
}

const assumesHalf = "The gain assumes that this halves the time."

func (a advice) mending(evidence diagnose.Evidence) remedy {
	name := a.nameInSentence(evidence.Type)
	share := units.Percent(evidence.Share)
	switch evidence.Cause {
	case diagnose.Unoptimised:
		found := name + " was compiled without optimisation. Build with -O2."
		return remedy{kind: "unoptimised", action: "compile with optimisation", text: joinSentences(found, assumesHalf)}
	case diagnose.Interpreted:
		found := fmt.Sprintf("%s spends %s in the Python interpreter. Give its loops to NumPy, or compile them.", name, share)
		return remedy{kind: "interpreter", action: "vectorise or compile " + name, text: joinSentences(found, assumesHalf)}
	case diagnose.InLibrary:
		return a.libraryRemedy(evidence)
	}

	words := activityWords[evidence.Cause]
	if evidence.Type == "" {
		found := fmt.Sprintf("%s of the critical path is %s, outside the plan too.", share, words.what)
		return remedy{kind: words.kind, action: words.action, text: joinSentences(found, words.how)}
	}
	found := fmt.Sprintf("%s spends %s on %s.", name, share, words.what)
	return remedy{kind: words.kind, action: words.action + " in " + name, text: joinSentences(found, words.how)}
}

// libraryRemedy names the library alone where it gives the gain, which is for all its callers.
func (a advice) libraryRemedy(evidence diagnose.Evidence) remedy {
	library := evidence.Library
	share := units.Percent(evidence.Share)
	found := fmt.Sprintf("%s is %s of the critical path.", library, share)
	if evidence.Type != "" {
		found = fmt.Sprintf("%s, is %s of that %s.", ownership.CalledFrom(library, a.nameInSentence(evidence.Type)), share, a.noun())
	}
	how := fmt.Sprintf("Swap it, or call it less: the gain is for %s off %s in all callers (--own %s looks inside).",
		units.Percent(evidence.Saving), library, printable.Shell(library))
	return remedy{kind: "library", action: "speed up or swap " + library, text: joinSentences(found, how)}
}

func (a advice) profileRemark() string {
	if !reportdata.IsPlanOfProfile(a.plan) {
		return ""
	}
	return "A flat profile would have given the same plan."
}

type remedyJSON struct {
	Kind         string  `json:"kind"`
	Gain         float64 `json:"gain"`
	IsUpperBound bool    `json:"upper_bound"`
	Text         string  `json:"text"`
	*evidenceJSON
	Lock        *lockJSON        `json:"lock,omitempty"`
	ShortRegion *shortRegionJSON `json:"short_region,omitempty"`
	Resized     *resizedJSON     `json:"resized,omitempty"`
}

type evidenceJSON struct {
	Type      *string `json:"type"`
	ShortName *string `json:"short_name"`
	Share     float64 `json:"share"`
	Saving    float64 `json:"saving"`
	Library   string  `json:"library,omitempty"`
	Compiler  string  `json:"compiler,omitempty"`
}

func (a advice) remedyJSON(option reportdata.Option) remedyJSON {
	words := a.remedy(option)
	out := remedyJSON{Kind: words.kind, Gain: option.Gain, IsUpperBound: option.IsUpperBound(), Text: words.text}
	switch evidence := option.Evidence; option.Kind {
	case reportdata.Mend:
		out.evidenceJSON = &evidenceJSON{
			Type:      text.OrNull(evidence.Type),
			ShortName: text.OrNull(a.name(evidence.Type)),
			Share:     evidence.Share,
			Saving:    evidence.Saving,
			Library:   evidence.Library,
			Compiler:  evidence.Compiler,
		}
	case reportdata.FreeLock:
		out.Lock = newLockJSON(hidden.Of(a.plan).Lock)
	case reportdata.ForkLess:
		out.ShortRegion = newShortRegionJSON(hidden.Of(a.plan).ShortRegion)
	case reportdata.AddWorkers:
		out.Resized = newResizedJSON(&hidden.Of(a.plan).MoreWorkers.Summary)
	}
	return out
}
