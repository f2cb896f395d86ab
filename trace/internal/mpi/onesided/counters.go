package onesided

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// round is the asks of a counter between two collectives of all who use it. A program can reset it only there.
type round struct {
	counter *counter
	stints  []stint
	// It lasts from the first ask to the last, and its jobs take so many ticks together.
	begin, end int64
	ticks      int64
}

// stint is one worker's part in a round.
type stint struct {
	thread *timeline.Thread
	asks   []ask
	// phase is the tasks between the collectives before and after it. The first of those was entered at phaseBegin.
	phase      stretch
	phaseBegin int64
}

func (s stint) last() ask { return s.asks[len(s.asks)-1] }

func (s stint) calls() stretch { return stretch{s.asks[0].call.Call, s.last().call.Call} }

// dealCounters takes the largest rounds first. A variable that is used within their jobs, as for statistics, then deals none.
func (f *finder) dealCounters() {
	var rounds []*round
	var ticks int64
	candidates := f.findCounters()
	for _, c := range candidates {
		for _, r := range f.roundsOf(c) {
			rounds = append(rounds, r)
			ticks += r.ticks
		}
	}
	if !f.plan.IsNoteworthy(ticks) {
		return
	}
	slices.SortStableFunc(rounds, func(a, b *round) int { return cmp.Compare(b.ticks, a.ticks) })

	signs := newSigns(f, candidates)
	var dealt []*round
	doubted := map[string][]*round{}
	for _, r := range rounds {
		if slices.ContainsFunc(r.stints, func(s stint) bool { return f.isDealt(s.thread.Index, s.calls()) }) {
			continue
		}
		if isDealt, doubt := signs.judge(r); isDealt {
			f.markDealt(r)
			dealt = append(dealt, r)
		} else if doubt != "" {
			doubted[doubt] = append(doubted[doubt], r)
		}
	}
	f.addRounds(dealt)
	for _, doubt := range slices.Sorted(maps.Keys(doubted)) {
		f.addDoubt(doubted[doubt], doubt)
	}
}

// roundsOf returns those with more jobs than workers. In any other, nothing shows that a worker comes back for more.
func (f *finder) roundsOf(c *counter) (rounds []*round) {
	threads := slices.Sorted(maps.Keys(c.asks))
	byPhase := map[int]*round{}
	meetsAll := map[*catalog.Communicator]bool{}
	for _, index := range threads {
		thread := f.run.Threads[index]
		cuts := f.collectivesAmong(threads, f.run.Threads[thread.Rank], meetsAll)
		for asks := c.asks[index]; len(asks) > 0; {
			phase, next := f.firstStint(thread, asks, cuts)
			asks = asks[len(next.asks):]
			if byPhase[phase] == nil {
				byPhase[phase] = &round{counter: c, begin: next.asks[0].entry}
			}
			byPhase[phase].add(next)
		}
	}

	for _, phase := range slices.Sorted(maps.Keys(byPhase)) {
		if r := byPhase[phase]; len(r.stints) > 1 && r.jobs() > len(r.stints) {
			rounds = append(rounds, r)
		}
	}
	return rounds
}

// firstStint takes the asks up to the next of some collectives. It also returns how many of those came before.
func (f *finder) firstStint(thread *timeline.Thread, asks []ask, cuts []timeline.Point) (phase int, first stint) {
	phase = sort.Search(len(cuts), func(i int) bool { return f.compareCalls(cuts[i], asks[0].call) > 0 })
	first = stint{thread: thread, asks: asks, phase: stretch{0, thread.Steps() - 1}, phaseBegin: thread.Start}
	if phase > 0 {
		first.phaseBegin = f.run.Entry(cuts[phase-1])
		first.phase.first = f.taskAfter(thread, cuts[phase-1])
	}
	if phase < len(cuts) {
		first.phase.last = max(f.taskAfter(thread, cuts[phase]), 1) - 1
		count := sort.Search(len(asks), func(i int) bool { return f.compareCalls(asks[i].call, cuts[phase]) > 0 })
		first.asks = asks[:max(count, 1)]
	}
	return phase, first
}

// taskAfter returns a thread's first task that ends after a call, which may be another thread's.
func (f *finder) taskAfter(thread *timeline.Thread, call timeline.Point) uint32 {
	return uint32(sort.Search(int(thread.Steps()), func(i int) bool { return f.compareCalls(thread.Point(uint32(i)), call) > 0 }))
}

func (f *finder) compareCalls(a, b timeline.Point) int {
	return cmp.Or(cmp.Compare(f.run.Entry(a), f.run.Entry(b)), cmp.Compare(a.Thread, b.Thread), cmp.Compare(a.Call, b.Call))
}

func (r *round) add(s stint) {
	r.stints = append(r.stints, s)
	r.begin = min(r.begin, s.asks[0].entry)
	r.end = max(r.end, s.last().exit)
	r.ticks += max(0, s.last().entry-s.asks[0].exit)
}

func (r *round) jobs() (jobs int) {
	for _, s := range r.stints {
		jobs += len(s.asks) - 1
	}
	return jobs
}

// collectivesAmong returns the calls in which a rank began the collectives that the ranks of all the threads take part in, in order.
// It keeps in meetsAll which communicators have them all.
func (f *finder) collectivesAmong(threads []int32, rank *timeline.Thread, meetsAll map[*catalog.Communicator]bool) []timeline.Point {
	var calls []timeline.Point
	for comm, parts := range rank.Collectives {
		if _, isKnown := meetsAll[comm]; !isKnown {
			isOutside := func(thread int32) bool { return !comm.Groups[0].Has(f.run.Threads[thread].Rank) }
			meetsAll[comm] = !slices.ContainsFunc(threads, isOutside)
		}
		if !meetsAll[comm] {
			continue
		}
		for _, part := range parts {
			calls = append(calls, f.run.Locate(rank.Point(part.Start)))
		}
	}
	slices.SortFunc(calls, f.compareCalls)
	return calls
}

func (f *finder) markDealt(r *round) {
	for _, s := range r.stints {
		dealt := f.dealt[s.thread.Index]
		calls := s.calls()
		position := sort.Search(len(dealt), func(i int) bool { return dealt[i].first > calls.first })
		f.dealt[s.thread.Index] = slices.Insert(dealt, position, calls)
	}
}

// addRounds gives rounds that overlap in time different crews, since a worker is in only one of them at a time.
func (f *finder) addRounds(rounds []*round) {
	slices.SortStableFunc(rounds, func(a, b *round) int { return cmp.Compare(a.begin, b.begin) })
	var busyUntil []int64 // by crew
	for _, r := range rounds {
		number := slices.IndexFunc(busyUntil, func(end int64) bool { return end <= r.begin })
		if number < 0 {
			number = len(busyUntil)
			busyUntil = append(busyUntil, 0)
		}
		busyUntil[number] = r.end
		name := "the shared counter"
		if number > 0 {
			name = fmt.Sprint("shared counter ", number+1)
		}

		asks := make([][]timeline.Point, len(r.stints))
		for i, s := range r.stints {
			for _, use := range s.asks {
				asks[i] = append(asks[i], use.call)
			}
			f.detachTeams(s)
			s.countBlocks()
		}
		f.addRound(f.plan.RoundOf(f.plan.Crew(queueing.Ranks, name, threadsOf(r)), asks))
	}
}

// addRound keeps a worker that comes before the round has opened from leaving it, as if no job were left.
func (f *finder) addRound(dealt dealing.Round) {
	var lastAsks []timeline.Point
	for _, s := range dealt.Stints {
		lastAsks = append(lastAsks, s.End)
	}
	f.plan.AddRound(dealt)
	f.plan.AfterAll(lastAsks, dealt.Opens, graph.JobEdge)
}

func (s stint) countBlocks() {
	for _, use := range s.asks {
		if use.merged > 0 {
			s.thread.Counts.MergedPieces += 1 + int(min(use.merged, math.MaxInt32))
			s.thread.Counts.Blocks++
		}
	}
}

// detachTeams lets the OpenMP threads of a worker go with its jobs. Each then follows only the fork that wakes it.
func (f *finder) detachTeams(s stint) {
	for _, thread := range s.thread.Further {
		teams := thread.Meetings.Memberships
		wokeAfter := func(time int64) int {
			return sort.Search(len(teams), func(i int) bool { return thread.Exit(teams[i].First) > time })
		}
		for i := wokeAfter(s.asks[0].exit); i < wokeAfter(s.last().entry); i++ {
			f.plan.Detach(thread.Point(teams[i].First))
		}
	}
}

func threadsOf(rounds ...*round) (threads []int32) {
	for _, r := range rounds {
		for _, s := range r.stints {
			threads = append(threads, s.thread.Index)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(threads)))
}

func (f *finder) addDoubt(rounds []*round, reason string) {
	var ticks int64
	for _, r := range rounds {
		ticks += r.ticks
	}
	if f.plan.IsNoteworthy(ticks) {
		f.plan.Unrecognised(threadsOf(rounds...), reason)
	}
}
