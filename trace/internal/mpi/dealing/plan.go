package dealing

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Plan says what is dealt anew in one run. Its methods take a call by its rank's number or by its own thread's, and its
// lists have the latter.
type Plan struct {
	Pools    []queueing.Pool
	Uses     []Use
	Detached []timeline.Point
	Links    []Link
	Hubs     []Hub
	Doubts   []Doubt
	// Stages has the threads that get all their work from a queue of their own, and so share none.
	Stages []int32
	// NeverFull names the bounded queues whose bound the record does not show.
	NeverFull []string
	// SleptTicks is the time of the loops of sleeps that are not known to wait for anything.
	SleptTicks int64
	// QuickLocks matter to the run, and yet have no pool.
	QuickLocks []QuickLock

	run       *timeline.Run
	lastRank  int32
	namesakes map[string]int // how many pools were given each name
	crews     map[crewKey]PoolID
	unawaited map[PoolID][]timeline.Point // the ends of the jobs of rounds that run on
	// latestJobEnds has those of each crew's latest round.
	latestJobEnds map[PoolID][]timeline.Point
}

// PoolID is an index into a plan's Pools.
type PoolID int32

// Turn orders the tasks that wait for a pool: by rank, then by when they became ready, and then by Tie, which counts from 1.
// The zero value is first come, first served.
type Turn struct {
	Rank, Tie int32
}

// Use is a unit that the task after a call takes, or that the task before it gives.
type Use struct {
	Call timeline.Point
	Pool PoolID
	Use  queueing.Use
	Turn Turn
	// Amount is as in queueing.Need.
	Amount int32
	// Prefers is 0, or the rank of the task that a given unit goes to if that is waiting.
	Prefers int32
	// Nesting is set in a crew whose tasks nest.
	Nesting queueing.Nesting
}

// Link makes the task after a call wait until another call is entered.
type Link struct {
	Call, Cause timeline.Point
	Kind        graph.EdgeKind
}

// Hub makes the task after each of some calls wait until all of some others are entered.
type Hub struct {
	Calls, Causes []timeline.Point
	Kind          graph.EdgeKind
}

// Doubt is some threads that seem to deal their work in a way that the record does not show.
type Doubt struct {
	Threads []int32
	// Reason is the sign of that, as the end of a sentence.
	Reason string
}

// QuickLock is one of whose turns the recorder has only counted most. Ticks estimates how long it was held in all.
type QuickLock struct {
	Name         string
	Turns, Ticks int64
}

// NewPlan returns one in which all keeps its order.
func NewPlan(run *timeline.Run) *Plan {
	return &Plan{
		run:           run,
		namesakes:     map[string]int{},
		crews:         map[crewKey]PoolID{},
		unawaited:     map[PoolID][]timeline.Point{},
		latestJobEnds: map[PoolID][]timeline.Point{},
	}
}

// noteworthyShare is the part of the run that a pattern must hold to be dealt anew. A replay through queues is slower than
// a sweep and proves less. It is a judgement: less than this cannot move a gain by more than half a point.
const noteworthyShare = 0.005

// IsNoteworthy reports whether jobs or critical sections of so many ticks in all are worth a pool.
func (p *Plan) IsNoteworthy(ticks int64) bool {
	return ticks > 0 && float64(ticks) >= noteworthyShare*float64(p.run.Length())
}

// AddPool numbers a name that is taken, since a graph file knows a pool by its name.
func (p *Plan) AddPool(pool queueing.Pool) PoolID {
	p.namesakes[pool.Name]++
	if count := p.namesakes[pool.Name]; count > 1 {
		pool.Name = fmt.Sprintf("%s (%d)", pool.Name, count)
	}
	p.Pools = append(p.Pools, pool)
	return PoolID(len(p.Pools) - 1)
}

// crewKey has the workers as text, since a list cannot be the key of a map.
type crewKey struct {
	kind    queueing.PoolKind
	name    string
	workers string
}

// Crew returns the pool of those threads that are free to take a job. The same kind, name and threads give the same pool.
func (p *Plan) Crew(kind queueing.PoolKind, name string, threads []int32) PoolID {
	workers := slices.Compact(slices.Sorted(slices.Values(threads)))
	key := crewKey{kind: kind, name: name, workers: fmt.Sprint(workers)}
	crew, isKnown := p.crews[key]
	if !isKnown {
		crew = p.AddPool(queueing.Pool{Name: name, Kind: kind, Workers: workers})
		p.crews[key] = crew
	}
	return crew
}

// NextRank returns one that is served after all that it has returned so far.
func (p *Plan) NextRank() int32 {
	p.lastRank++
	return p.lastRank
}

// Take makes the task after a call wait for a unit. If it takes from several pools, its latest turn counts.
func (p *Plan) Take(call timeline.Point, pool PoolID, turn Turn) {
	p.Uses = append(p.Uses, Use{Call: p.run.Locate(call), Pool: pool, Use: queueing.Takes, Turn: turn})
}

// Give makes the task before a call add a unit, at the moment when the call is entered.
func (p *Plan) Give(call timeline.Point, pool PoolID) { p.givePreferring(call, pool, 0) }

func (p *Plan) givePreferring(call timeline.Point, pool PoolID, rank int32) {
	p.Uses = append(p.Uses, Use{Call: p.run.Locate(call), Pool: pool, Use: queueing.Gives, Prefers: rank})
}

// Hold makes the tasks of a span hold some units. Its calls go by their own thread's numbers.
func (p *Plan) Hold(span Span, pool PoolID, units int, turn Turn) {
	amount := int32(0)
	if units > 1 {
		amount = int32(units)
	}
	p.Uses = append(p.Uses,
		Use{Call: span.Begin, Pool: pool, Use: queueing.Takes, Turn: turn, Amount: amount},
		Use{Call: span.End, Pool: pool, Use: queueing.Gives, Amount: amount})
}

// TakeNested is Take in a crew whose tasks nest.
func (p *Plan) TakeNested(call timeline.Point, crew PoolID, turn Turn, nesting queueing.Nesting) {
	p.Uses = append(p.Uses, Use{Call: p.run.Locate(call), Pool: crew, Use: queueing.Takes, Turn: turn, Nesting: nesting})
}

// GiveNested is Give in such a crew.
func (p *Plan) GiveNested(call timeline.Point, crew PoolID, nesting queueing.Nesting) {
	p.Uses = append(p.Uses, Use{Call: p.run.Locate(call), Pool: crew, Use: queueing.Gives, Nesting: nesting})
}

// Detach frees the task after a call from the task before it. That holds only if some link or hub leads to the call.
func (p *Plan) Detach(call timeline.Point) {
	p.Detached = append(p.Detached, p.run.Locate(call))
}

// After makes the task after a call wait until the cause is entered, which may be an earlier call of the same thread.
// It has no effect if the call had returned by then in the record. The waiting comes off the call's residual.
func (p *Plan) After(call, cause timeline.Point, kind graph.EdgeKind) {
	p.Links = append(p.Links, Link{Call: p.run.Locate(call), Cause: p.run.Locate(cause), Kind: kind})
}

// AfterAll is After for each of some calls and each of some causes, at the cost of their sum. It keeps both lists.
func (p *Plan) AfterAll(calls, causes []timeline.Point, kind graph.EdgeKind) {
	if len(calls) > 1 && len(causes) > 1 {
		p.Hubs = append(p.Hubs, Hub{Calls: calls, Causes: causes, Kind: kind})
		return
	}
	for _, call := range calls {
		for _, cause := range causes {
			p.After(call, cause, kind)
		}
	}
}

// Unrecognised notes a Doubt.
func (p *Plan) Unrecognised(threads []int32, reason string) {
	p.Doubts = append(p.Doubts, Doubt{Threads: threads, Reason: reason})
}
