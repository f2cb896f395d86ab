package dealing

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Round is some jobs that the workers of a crew take as they come free, such as the chunks of one loop.
type Round struct {
	Crew PoolID
	// Jobs are in the order in which they are served.
	Jobs []Span
	// Stints has, for each worker, the call in which it first asks for a job, and that after which it goes on with its own code.
	Stints []Span
	// Opens has the calls that must all be entered before any job is there to be taken. It may be empty if each job has a
	// cause of its own.
	Opens []timeline.Point
	// IsFirstComeFirstServed serves the jobs as they become ready, and in their order only where that is at once.
	IsFirstComeFirstServed bool
	// RunsOn is set if the workers go straight on to the crew's next round, so that only the code after that waits for the jobs.
	RunsOn bool
	// Preferred has, for some calls in which a worker asks, the Begin of the job that it takes if nobody has yet.
	// It may be nil, and does not go with IsFirstComeFirstServed.
	Preferred map[timeline.Point]timeline.Point
}

// Span is the tasks of one thread between two of its calls.
type Span struct {
	Begin, End timeline.Point
}

// RoundOf takes for each worker the calls in which it asks for a job, in its own order. All but its last bring one.
// The jobs are served in the order in which they began.
//
// In a faster run another worker may be the first to ask. So the round opens as soon as the jobs of the crew's round before
// have ended, or else with the first call that its first worker has made at all.
func (p *Plan) RoundOf(crew PoolID, asksByWorker [][]timeline.Point) Round {
	round := Round{Crew: crew}
	for _, asks := range asksByWorker {
		if len(asks) == 0 {
			continue
		}
		for i, next := range asks[1:] {
			round.Jobs = append(round.Jobs, Span{Begin: asks[i], End: next})
		}
		round.Stints = append(round.Stints, Span{Begin: asks[0], End: asks[len(asks)-1]})
	}
	if len(round.Stints) == 0 {
		return round
	}

	slices.SortStableFunc(round.Jobs, func(a, b Span) int { return cmp.Compare(p.run.Exit(a.Begin), p.run.Exit(b.Begin)) })
	round.Opens = p.latestJobEnds[crew]
	if round.Opens == nil {
		first := slices.MinFunc(round.Stints, func(a, b Span) int { return cmp.Compare(p.run.Entry(a.Begin), p.run.Entry(b.Begin)) })
		round.Opens = []timeline.Point{{Thread: p.run.Locate(first.Begin).Thread}}
	}
	return round
}

// Ticks returns how long some spans take together, from the return of each one's first call.
func (p *Plan) Ticks(spans []Span) (ticks int64) {
	for _, span := range spans {
		ticks += p.run.Entry(span.End) - p.run.Exit(span.Begin)
	}
	return ticks
}

// AddRound lets the jobs change places. The rounds of one crew must be added in the order in which they take place.
func (p *Plan) AddRound(round Round) {
	if len(round.Jobs) == 0 {
		return
	}
	begins := make([]timeline.Point, len(round.Jobs))
	ends := make([]timeline.Point, len(round.Jobs))
	rankOf := map[timeline.Point]int32{} // by a job's Begin, where any is preferred
	turn := Turn{Rank: p.NextRank()}
	for i, job := range round.Jobs {
		if round.IsFirstComeFirstServed {
			turn.Tie++
		} else {
			turn.Rank = p.NextRank()
		}
		p.Detach(job.Begin)
		p.Take(job.Begin, round.Crew, turn)
		if round.Preferred != nil {
			rankOf[job.Begin] = turn.Rank
		}
		begins[i] = job.Begin
		ends[i] = job.End
	}

	comeFree := func(ask timeline.Point) {
		var rank int32
		if preferred, hasOne := round.Preferred[ask]; hasOne {
			rank = rankOf[preferred]
		}
		p.givePreferring(ask, round.Crew, rank)
	}
	for _, job := range round.Jobs {
		comeFree(job.End)
	}
	for _, stint := range round.Stints {
		comeFree(stint.Begin)
	}
	p.AfterAll(begins, round.Opens, graph.JobEdge)
	p.latestJobEnds[round.Crew] = ends
	p.addStints(round, ends)
}

// addStints lets a worker leave once no job waits. The last that had a job also waits for all jobs, since with more workers
// than the record has there is a free one for it sooner.
func (p *Plan) addStints(round Round, jobEnds []timeline.Point) {
	if len(round.Stints) == 0 {
		return
	}
	byDeparture := func(a, b Span) int { return cmp.Compare(p.run.Entry(a.End), p.run.Entry(b.End)) }
	stints := slices.SortedStableFunc(slices.Values(round.Stints), byDeparture)
	lastBusy := stints[len(stints)-1]
	for _, stint := range stints {
		p.Take(stint.End, round.Crew, Turn{Rank: p.NextRank()})
		p.Detach(stint.End)
		p.After(stint.End, stint.Begin, graph.JobEdge)
		if stint.Begin != stint.End {
			lastBusy = stint
		}
	}

	if earlier := p.unawaited[round.Crew]; len(earlier) > 0 { // The longest of those jobs may outlast this round's.
		jobEnds = append(earlier, jobEnds...)
		lastBusy = stints[len(stints)-1]
	}
	if round.RunsOn {
		p.unawaited[round.Crew] = jobEnds
		return
	}
	delete(p.unawaited, round.Crew)
	p.AfterAll([]timeline.Point{lastBusy.End}, jobEnds, graph.JobEdge)
}
