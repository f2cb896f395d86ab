package server

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Found is what a run's servers leave in doubt. Each list has ranks.
type Found struct {
	// Entangled take their messages as they come, but what they do with them keeps most in the recorded order.
	Entangled []int32
	// Filling work between their polls until their last request and no longer, as if that only filled the time.
	Filling []int32
}

// Role is what a farm has made of its master.
type Role uint8

// The roles.
const (
	NoMaster Role = iota
	// Master gets its requests in the order of the farm. It is a server only for the sake of work of its own.
	Master
	// NoServer is a master that takes its own jobs from the farm too, or whose order the user wants kept.
	NoServer
)

// Find adds the servers to the plan. The roles are by rank. It changes the calls' times, so it comes after all that reads those.
func (r *Requests) Find(plan *dealing.Plan, roles map[int32]Role) Found {
	var found Found
	for _, number := range slices.Sorted(maps.Keys(r.byRank)) {
		s := server{run: r.run, rank: r.run.Threads[number], plan: plan, role: roles[number]}
		s.add(r.byRank[number], &found)
		timeLeadIns(r.run, s.rank, r.byRank[number])
	}
	return found
}

type server struct {
	run   *timeline.Run
	rank  *timeline.Thread
	plan  *dealing.Plan
	role  Role
	calls []call
}

func (s *server) add(requests []request, found *Found) {
	if s.role == NoServer || s.role == Master && s.rank.Service.VainPolls == nil {
		return
	}
	helpers := s.findHelpers(requests)
	s.calls = callsOf(s.rank, helpers)
	changesThread := func(asked request) bool { return s.threadOf(asked.Call) != s.threadOf(asked.receive.Done) }
	rounds := roundsOf(s.calls, slices.DeleteFunc(slices.Clone(requests), changesThread))
	if s.role == NoMaster && s.isEntangled(requests) {
		found.Entangled = append(found.Entangled, s.rank.Rank)
		if s.servesItsLike(requests) {
			return
		}
	}

	rounds = slices.DeleteFunc(rounds, func(r round) bool { return !s.canChangeOrder(r) })
	var atStake, filling int64
	for _, r := range rounds {
		atStake += s.atStake(r)
		filling += s.filling(r)
	}
	if len(rounds) == 0 || !s.plan.IsNoteworthy(atStake) {
		return
	}
	if s.isWorthDoubt(filling) {
		found.Filling = append(found.Filling, s.rank.Rank)
	}

	for _, r := range rounds {
		s.addRound(r, s.plan.Crew(queueing.Server, fmt.Sprintf("rank%d", s.rank.Rank), []int32{s.threadOf(r.begin)}))
	}
	for _, helper := range helpers {
		s.passInOrderSent(s.rank, s.run.Threads[helper])
		s.passInOrderSent(s.run.Threads[helper], s.rank)
	}
}

// entry takes a call by the rank's number, as threadOf does.
func (s *server) entry(call uint32) int64 { return s.run.Entry(s.rank.Point(call)) }

func (s *server) threadOf(call uint32) int32 { return s.run.Locate(s.rank.Point(call)).Thread }

// canChangeOrder believes a wildcard. A choice among requests may not have had them all, so the times must bear it out.
func (s *server) canChangeOrder(r round) bool {
	hasOtherClient := slices.ContainsFunc(r.jobs, func(j job) bool { return j.Peer != r.jobs[0].Peer })
	if r.own == nil && (!hasOtherClient || s.role == Master) {
		return false
	}
	if !slices.ContainsFunc(r.jobs, func(j job) bool { return !j.IsWildcard }) {
		return true
	}
	arrivals := make([]Arrival, len(r.jobs))
	for i, j := range r.jobs {
		arrivals[i] = Arrival{SentAt: j.sentAt, AwaitedSince: s.entry(j.Call)}
	}
	return TakesFirstComers([][]Arrival{arrivals}, s.run.Length())
}

// atStake is the most time that another order could change. Where no client waits for its turn, that is the server's code,
// less one job, which follows the last message in any order.
func (s *server) atStake(r round) (ticks int64) {
	shortest := int64(math.MaxInt64)
	for _, j := range r.jobs {
		isReply := func(made call) bool { return made.turnsTo != nobody }
		waitsForPosting := j.send.Mode == timeline.Rendezvous && j.receive.Posted >= r.begin
		if waitsForPosting || slices.ContainsFunc(s.calls[j.begin+1:j.end+1], isReply) {
			return s.entry(r.end) - s.entry(r.begin)
		}
		code := s.codeIn(j.span)
		ticks += code
		shortest = min(shortest, code)
	}
	return ticks - shortest + s.lengthOf(r.own)
}

// codeIn leaves out the time in calls, where a rank may have waited or lost its core.
func (s *server) codeIn(calls span) (ticks int64) {
	for at := calls.begin; at < calls.end; at++ {
		ticks += s.entry(at+1) - s.run.Exit(s.rank.Point(at))
	}
	return ticks
}

func (s *server) lengthOf(spans []span) (ticks int64) {
	for _, piece := range spans {
		ticks += s.entry(piece.end) - s.entry(piece.begin)
	}
	return ticks
}

func (s *server) between(calls span) dealing.Span {
	return dealing.Span{Begin: s.rank.Point(calls.begin), End: s.rank.Point(calls.end)}
}

func (s *server) addRound(r round, crew dealing.PoolID) {
	stint := s.between(r.span)
	dealt := dealing.Round{Crew: crew, Stints: []dealing.Span{stint}, Opens: []timeline.Point{stint.Begin}, IsFirstComeFirstServed: true}
	for _, j := range r.jobs {
		dealt.Jobs = append(dealt.Jobs, s.between(j.span))
		s.freeSender(j, r)
	}
	s.plan.AddRound(dealt)

	// The server's own work keeps its order, and goes on whenever no request waits.
	afterRequests := dealing.Turn{Rank: s.plan.NextRank(), Tie: 1}
	previous := stint.Begin
	for _, calls := range r.own {
		piece := s.between(calls)
		s.plan.Detach(piece.Begin)
		s.plan.After(piece.Begin, previous, graph.JobEdge)
		s.plan.Take(piece.Begin, crew, afterRequests)
		s.plan.Give(piece.End, crew)
		previous = piece.End
	}
	if r.own != nil {
		s.plan.After(stint.End, previous, graph.JobEdge)
	}
	if s.isLate(r) {
		s.delayByOnePiece(r, crew, afterRequests)
	}
}

// freeSender keeps a send from waiting for another client's job, just because that happened to post or complete its receive.
// It waits for its own job instead, or if that has no call to show its beginning, for nothing.
func (s *server) freeSender(j job, r round) {
	if j.send.Done == timeline.NoCall {
		return
	}
	if j.IsWildcard && r.begin < j.receive.Posted && j.receive.Posted < j.begin {
		s.noteRecordedWait(j, j.receive.Posted)
		j.receive.Posted = j.receive.Done
	}
	if j.receive.Done == j.begin {
		s.noteRecordedWait(j, j.completedIn)
		j.send.Mode = timeline.Buffered
	}
}

// noteRecordedWait keeps a send's wait for one of the server's calls out of its residual, by an edge that a replay drops.
func (s *server) noteRecordedWait(j job, cause uint32) {
	completion := timeline.Point{Thread: j.Peer, Call: j.send.Done}
	if s.entry(cause) > s.run.Entry(completion) {
		s.plan.After(completion, s.rank.Point(cause), graph.QueueEdge)
	}
}
