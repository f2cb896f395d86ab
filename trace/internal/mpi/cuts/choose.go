package cuts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/peers"
)

// candidatesPerProcess is how many a sample keeps at least, if it has them. So stretches can be even to a few percent.
const candidatesPerProcess = 32

// cut is one of the collectives that all ranks leave together. They make those in the same order, so its Number is the same on all.
type cut struct {
	Number int
	Op     otf2.Op
	Comm   uint32
}

// candidate is a cut, with the bytes before it in one rank's file.
type candidate struct {
	Cut    cut
	Offset int64
}

// sample has some of one rank's candidates, in their order.
type sample struct {
	Candidates []candidate
	// Bytes is about the size of its file.
	Bytes int64
}

// sampleFor skims one rank for each process, spread over all. A process that is left without has an empty sample.
func (s skimmer) sampleFor(ctx context.Context, group peers.Group) (found sample, _ error) {
	if err := s.checkKind(); err != nil {
		return found, err
	}
	ranks := len(s.catalog.Ranks)
	if group.Number() >= ranks {
		return found, nil
	}
	rank := group.Number() * max(ranks/group.Size(), 1)

	most := 2 * candidatesPerProcess * group.Size()
	var leastGap int64
	follower := s.newFollower(int32(rank))
	follower.atCut = func(here cut) error {
		if follower.openCollectives == 0 {
			found.Candidates = appendIfApart(found.Candidates, candidate{Cut: here, Offset: follower.entry.Offset}, leastGap)
		}
		if len(found.Candidates) > most {
			leastGap = max(2*leastGap, follower.entry.Offset/int64(most))
			found.Candidates = thinned(found.Candidates, leastGap)
		}
		return nil
	}
	err := s.each(ctx, s.catalog.Ranks[rank], follower.take)
	found.Bytes = follower.entry.Offset
	return found, err
}

func appendIfApart(candidates []candidate, next candidate, leastGap int64) []candidate {
	if len(candidates) > 0 && next.Offset-candidates[len(candidates)-1].Offset < leastGap {
		return candidates
	}
	return append(candidates, next)
}

func thinned(candidates []candidate, leastGap int64) (kept []candidate) {
	for _, next := range candidates {
		kept = appendIfApart(kept, next, leastGap)
	}
	return kept
}

// bytesBefore is right to the gap between two of the sample's candidates.
func (s sample) bytesBefore(here cut) int64 {
	after := sort.Search(len(s.Candidates), func(i int) bool { return s.Candidates[i].Cut.Number > here.Number })
	if after == 0 {
		return 0
	}
	return s.Candidates[after-1].Offset
}

// chooseCuts takes a sample from each process, and returns one cut less than that.
func chooseCuts(samples []sample) ([]cut, error) {
	processes := len(samples)
	candidates := slices.MaxFunc(samples, func(a, b sample) int { return cmp.Compare(len(a.Candidates), len(b.Candidates)) }).Candidates
	if len(candidates) < processes-1 {
		return nil, tooFewCuts(len(candidates), processes)
	}

	before := make([]float64, len(candidates))
	whole := 0.0
	for _, s := range samples {
		whole += float64(s.Bytes)
		for i, c := range candidates {
			before[i] += float64(s.bytesBefore(c.Cut))
		}
	}

	var chosen []cut
	next := 0
	for process := 1; process < processes; process++ {
		wanted := whole * float64(process) / float64(processes)
		last := len(candidates) - (processes - process) // The later cuts need candidates too.
		for next < last && math.Abs(before[next+1]-wanted) <= math.Abs(before[next]-wanted) {
			next++
		}
		chosen = append(chosen, candidates[next].Cut)
		next++
	}
	return chosen, nil
}

func tooFewCuts(found, processes int) error {
	const kinds = "a barrier, all-reduce, all-gather or all-to-all of all ranks"
	if found == 0 {
		return fmt.Errorf("the trace has no collective to cut at, which takes %s; read it in one process", kinds)
	}
	return fmt.Errorf("the trace has only %s to cut at (%s), and %d processes need %d; start at most %d",
		units.Count(found, "collective"), kinds, processes, processes-1, found+1)
}
