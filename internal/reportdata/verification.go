package reportdata

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// All three are judgements.
const (
	// toleratedMiss is how far the predicted gain may lie from the measured one, without any need to explain it.
	toleratedMiss = 0.02
	// mainCause is the part of a miss that one cause must account for, to be named as the main one.
	mainCause = 0.5
	// unlikeShares is how far one processor's waiting must lie from that of all, for its own figures to say anything new.
	unlikeShares = 0.05
)

// Agreement says how a predicted gain relates to the measured one, and why they differ.
type Agreement int

// The kinds of agreement, in the order in which they are tried.
const (
	Agrees            Agreement = iota // they are within toleratedMiss
	MissIsNoise                        // the spread of the repeated runs covers the miss
	MissIsByProcessor                  // the changes differ from one processor to the next
	MissIsFixedTime                    // communication and overhead did not stay as the model keeps them
	MissIsUnexplained                  // none of those
)

// Miss returns by how much the predicted gain lies above the measured one.
func Miss(v *advisor.Verification) float64 { return v.PredictedGain() - v.MeasuredGain() }

// AgreementOf returns the first explanation that fits.
func AgreementOf(v *advisor.Verification) Agreement {
	miss := math.Abs(Miss(v))
	switch {
	case miss <= toleratedMiss:
		return Agrees
	case v.Margin != nil && miss <= *v.Margin:
		return MissIsNoise
	case v.ByProcessor != nil && math.Abs(GainByProcessor(v)-v.MeasuredGain()) < (1-mainCause)*miss:
		return MissIsByProcessor
	case v.FixedGrowth/(Miss(v)*v.MeasuredBefore) >= mainCause:
		return MissIsFixedTime
	}
	return MissIsUnexplained
}

// GainByProcessor returns the gain that is predicted if each processor has its own changes. ByProcessor must not be nil.
func GainByProcessor(v *advisor.Verification) float64 {
	return (v.Makespan - *v.ByProcessor) / v.MeasuredBefore
}

// SmallChangesAddUp reports whether the types that changed too little to be listed matter together.
func SmallChangesAddUp(v *advisor.Verification) bool {
	return math.Abs(v.OtherSaving) >= NegligibleGain*v.Makespan
}

// IsDoneTuning reports whether the next plan gains too little to be worth it.
func IsDoneTuning(v *advisor.Verification) bool {
	return Gain(v.Next.Makespan, Shortest(v.Next.Predicted, v.Next.Range)) < NegligibleGain
}

// Interval is the 95% interval of a measured gain.
type Interval struct {
	Low, High float64
	// IsWithinNoise is set if it holds 0, so that the runs show neither a gain nor a loss.
	IsWithinNoise bool
}

// IntervalOf returns nil for two single runs, which cannot show their noise.
func IntervalOf(v *advisor.Verification) *Interval {
	if v.Margin == nil {
		return nil
	}
	gain := v.MeasuredGain()
	return &Interval{
		Low:           gain - *v.Margin,
		High:          min(gain+*v.Margin, 1), // no run saves more than all of itself
		IsWithinNoise: math.Abs(gain) <= *v.Margin,
	}
}

// LoadEffect says what a change in the machine's load did to the measured difference.
type LoadEffect int

// The effects of load.
const (
	LoadHadLittleEffect LoadEffect = iota
	LoadIsPart
	LoadIsAll
)

// LoadEffectOf needs a verification that has a Load, as the two functions below do.
func LoadEffectOf(v *advisor.Verification) LoadEffect {
	switch {
	case math.Abs(v.Load.Gain) < NegligibleGain:
		return LoadHadLittleEffect
	case IsOnlyLoad(v):
		return LoadIsAll
	}
	return LoadIsPart
}

// GainWithoutLoad returns the measured gain, less the part that is put down to load.
func GainWithoutLoad(v *advisor.Verification) float64 { return v.MeasuredGain() - v.Load.Gain }

// IsOnlyLoad reports whether no type changed, and load leaves nothing of the measured difference.
func IsOnlyLoad(v *advisor.Verification) bool {
	return len(v.Changes)+len(v.Added) == 0 && math.Abs(GainWithoutLoad(v)) < NegligibleGain
}

// HasOutlier reports whether the processor that load hit hardest waited much more, or much less, than all did.
func HasOutlier(load *advisor.LoadChange) bool {
	before := math.Abs(load.ProcessorQueuedBefore - load.QueuedBefore)
	after := math.Abs(load.ProcessorQueuedAfter - load.QueuedAfter)
	return max(before, after) > unlikeShares
}

// MiddleRun returns the one of median length, or of two such the longer.
func MiddleRun(runs []*trace.Run) *trace.Run {
	byLength := func(a, b *trace.Run) int { return cmp.Compare(a.Graph.Makespan(), b.Graph.Makespan()) }
	return slices.SortedFunc(slices.Values(runs), byLength)[len(runs)/2]
}

// TypesToColour names those that changed, those that are new, and then the others of the run before by their time.
func TypesToColour(v *advisor.Verification, before *taskgraph.Types) []string {
	var names []string
	for _, change := range v.Changes {
		names = append(names, change.Type)
	}
	for _, added := range v.Added {
		names = append(names, added.Type)
	}
	for _, k := range CodeByTime(before) {
		if len(names) < usualLeaders && !slices.Contains(names, before.Name(k)) {
			names = append(names, before.Name(k))
		}
	}
	return names
}
