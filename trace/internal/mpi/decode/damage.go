package decode

import (
	"cmp"
	"context"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// leastShareToCutAt is how much of the run a damaged file must cover for all ranks to be cut at its fault. With less, the
// others go on without it. It is a judgement: a shorter start of a run is mostly set-up, and says little of the rest.
const leastShareToCutAt = 0.1

// SoundPart decodes what is left of a trace whose event files may be damaged, and notes the loss in the run.
// It fails for damage only if the source is Strict, or if nothing is left.
func SoundPart(ctx context.Context, source Source) (*timeline.Run, error) {
	run, err := Uncut(ctx, source)
	if err != nil {
		return nil, err
	}
	run.Loss = assessLoss(run)
	if run.Loss.Fault != nil && (source.Strict || run.Length() == 0) {
		return nil, run.Loss.Fault
	}
	if !run.Loss.IsCut() {
		return run, nil
	}
	source.Progress = nil
	return decodeWith(ctx, source, run.Loss)
}

func assessLoss(run *timeline.Run) timeline.Loss {
	loss := timeline.Loss{Cut: timeline.NoCut}
	note := func(fault error) {
		if fault != nil {
			loss.Files++
			loss.Fault = cmp.Or(loss.Fault, fault)
		}
	}

	for _, thread := range run.Threads {
		ending := thread.Ending
		note(ending.Fault)
		isTooShort := float64(ending.SoundUntil-run.Start) < leastShareToCutAt*float64(run.Length())
		switch {
		case ending.Fault == nil || ending.CoversRun:
			if thread.Index == thread.Rank && thread.Counts.Events > 0 {
				loss.WholeLength = run.Length()
			}
		case !thread.HasRecord() || isTooShort:
			loss.Absent++
		default:
			loss.Cut = min(loss.Cut, ending.SoundUntil)
		}
	}

	for _, rank := range run.Ranks() {
		for _, stream := range rank.GPU.Streams {
			note(stream.Fault)
		}
	}
	for _, ignored := range run.Ignored {
		note(ignored.Fault)
		if ignored.Fault != nil && ignored.Type == otf2.LocationThread {
			loss.Absent++
		}
	}
	return loss
}
