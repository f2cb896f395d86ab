package advisor

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

// leaderCount is how many of the largest types a plan shows beside its own, for those who would have gone by a profile.
const leaderCount = 5

// addCandidates fills in a plan's Recommendations and Leaders. It returns the types of the first few recommendations.
func (s *search) addCandidates(ctx context.Context, plan *Plan, changes optimize.Changes) (firstTypes []int) {
	mostAlone := diagnose.MostGainsAlone
	if ctx.Err() != nil {
		mostAlone = min(mostAlone, 1+replay.Affordable(s.model, replay.HastyBudget))
	}
	order := s.orderOf(changes)
	var first []optimize.Change
	for _, i := range order[:min(len(order), mostAlone)] {
		first = append(first, changes[i])
		firstTypes = append(firstTypes, changes[i].Type)
	}
	var leaders []optimize.Change
	leaders, plan.CodeTime = s.leaders()
	plan.Leaders = convert(leaders, s.candidate)

	// A plan by task can have a million changes. They are listed while the gains are replayed, which changes nothing that they read.
	var listing sync.WaitGroup
	listing.Go(func() { plan.Recommendations = s.inOrder(changes, order) })
	gains := s.GainsAlone(slices.Concat(first, leaders))
	listing.Wait()

	s.addGainsAlone(plan.Recommendations, first, gains)
	s.addGainsAlone(plan.Leaders, leaders, gains[len(first):])
	return firstTypes
}

func (s *search) candidate(change optimize.Change) Candidate {
	return Candidate{
		Usage:       Usage(diagnose.UsageOf(s.Types(), change.Type, s.CriticalTime(change.Type))),
		Improvement: change.Share,
		Limit:       s.Limits()[change.Type],
		Effort:      s.Effort(change),
	}
}

// orderOf returns the indices of changes by the time that they take off the critical path, and then as diagnose.ByCriticalTime has it.
func (s *search) orderOf(changes optimize.Changes) []int {
	type ranking struct {
		index                   int
		saving, critical, total float64
	}
	list := make([]ranking, len(changes))
	for i, change := range changes {
		critical := s.CriticalTime(change.Type)
		list[i] = ranking{index: i, saving: critical * change.Share, critical: critical, total: s.Types().Total(change.Type)}
	}
	names := make([]string, len(changes)) // made only for ties, since that is slow
	nameOf := func(r ranking) string {
		if names[r.index] == "" {
			names[r.index] = s.Types().Name(changes[r.index].Type)
		}
		return names[r.index]
	}

	slices.SortFunc(list, func(a, b ranking) int {
		switch {
		case a.saving != b.saving:
			return cmp.Compare(b.saving, a.saving)
		case a.critical != b.critical:
			return cmp.Compare(b.critical, a.critical)
		case a.total != b.total:
			return cmp.Compare(b.total, a.total)
		}
		return cmp.Compare(nameOf(a), nameOf(b))
	})
	return convert(list, func(r ranking) int { return r.index })
}

// inOrder returns the changes as candidates. It goes through them by type, which is several times faster than in the given order.
func (s *search) inOrder(changes optimize.Changes, order []int) []Candidate {
	if len(changes) == 0 {
		return nil
	}
	places := make([]int, len(order))
	for place, i := range order {
		places[i] = place
	}
	candidates := make([]Candidate, len(changes))
	for i, change := range changes {
		candidates[places[i]] = s.candidate(change)
		if s.IsOffPath(change.Type) {
			candidates[places[i]].GainAlone = new(0.0)
		}
	}
	return candidates
}

// addGainsAlone fills in the first candidates, which are those of the changes.
func (s *search) addGainsAlone(candidates []Candidate, changes []optimize.Change, gains []float64) {
	for i, change := range changes {
		candidates[i].GainAlone = new(gains[i])
		candidates[i].RangeAlone = s.rangeAt(change)
	}
}

// leaders returns the types of code with most time, each at its limit, and the time of all code.
// There may be millions of types, so they are not all sorted.
func (s *search) leaders() (atLimits []optimize.Change, codeTime float64) {
	types := s.Types()
	var largest []int
	for k := range types.Len() {
		total := types.Total(k)
		if total <= 0 || types.Function(k).Kind != taskgraph.Code {
			continue
		}
		codeTime += total

		place := len(largest)
		for place > 0 && types.Total(largest[place-1]) < total {
			place--
		}
		if place < leaderCount {
			largest = slices.Insert(largest, place, k)
			largest = largest[:min(len(largest), leaderCount)]
		}
	}

	return convert(largest, func(k int) optimize.Change { return optimize.Change{Type: k, Share: s.Limits()[k]} }), codeTime
}
