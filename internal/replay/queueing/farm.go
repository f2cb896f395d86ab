package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// withFarms states task farms as queues. The master keeps its program, and each job stays with the reply that began it.
// Only the workers change places: all that followed the k-th request in the record now follows the k-th to arrive.
//
// So each farm is a pool of idle workers, which starts empty. A request Gives a worker. For each request there is a further
// job without work, its turn, which Takes one and inherits the request's successors. The turns rank in the recorded order.
func withFarms(g *taskgraph.Graph, edges []Edge, rules *Rules, farms [][]int) *System {
	taskOf := TasksByJob(g)
	requests := make([][]int32, len(farms))
	for i, jobs := range farms {
		for _, job := range jobs {
			requests[i] = append(requests[i], int32(taskOf[job]))
		}
	}

	b := newFarmBuilder(graph.Of(g).Edges, rules)
	masters := findWorkingMasters(b.edges, rules, requests)
	for _, farm := range requests {
		b.addFarm(masters.turnsOf(farm))
	}
	return b.finish(edges)
}

// farmBuilder adds turns to some rules.
type farmBuilder struct {
	edges *graph.Edges
	rules *Rules
	// heir has, by task, the job that inherits its successors, or None.
	heir     []int32
	requests []int32 // by turn

	// These are for masters that do jobs.
	turnOfOwn    map[int32]int32   // by the first task of such a job
	standInUntil map[int32]int32   // by turn
	polling      map[int32]Polling // by turn
	reaching     []Edge            // from the master to each turn
}

func newFarmBuilder(edges *graph.Edges, rules *Rules) *farmBuilder {
	return &farmBuilder{
		edges:        edges,
		rules:        rules,
		heir:         slices.Repeat([]int32{None}, len(rules.Claims)),
		turnOfOwn:    map[int32]int32{},
		standInUntil: map[int32]int32{},
		polling:      map[int32]Polling{},
	}
}

func (b *farmBuilder) addFarm(turns []turn) {
	pool := int32(len(b.rules.Pools))
	b.rules.Pools = append(b.rules.Pools, Pool{Name: "idle workers"})
	takes := []Need{{Pool: pool, Use: Takes}}
	firstOwn := slices.IndexFunc(turns, func(t turn) bool { return t.isOwn })

	for rank, t := range turns {
		job := int32(len(b.rules.Claims))
		b.rules.Claims = append(b.rules.Claims, Claim{Rank: int32(rank), Needs: takes})
		b.requests = append(b.requests, t.request)
		if t.reached != None {
			b.reaching = append(b.reaching, Edge{From: b.heirOf(t.reached), To: job})
		}
		if t.jobEnd != None {
			b.standInUntil[job] = t.jobEnd
		}
		if firstOwn >= 0 {
			b.polling[job] = turns[firstOwn].polling
		}

		giver := t.request
		if t.isOwn {
			giver = t.jobEnd
			b.releaseOwn(t, job)
		} else {
			b.heir[t.request] = job
		}
		claim := &b.rules.Claims[giver]
		claim.Needs = append(slices.Clip(claim.Needs), Need{Pool: pool, Use: Gives})
	}
}

// releaseOwn takes a job out of the master's program, which then goes on from the task before it.
func (b *farmBuilder) releaseOwn(t turn, job int32) {
	b.turnOfOwn[t.next] = job
	b.heir[t.jobEnd] = b.heirOf(t.reached)
	isMaster := func(need Need) bool { return b.rules.Pools[need.Pool].Kind == Master }
	for _, task := range []int32{t.next, t.jobEnd} {
		claim := &b.rules.Claims[task]
		claim.Needs = slices.DeleteFunc(slices.Clone(claim.Needs), isMaster)
	}
}

func (b *farmBuilder) heirOf(task int32) int32 {
	if heir := b.heir[task]; heir != None {
		return heir
	}
	return task
}

func (b *farmBuilder) finish(edges []Edge) *System {
	for i, edge := range edges {
		edges[i].From = b.heirOf(edge.From)
		if turn, isOwn := b.turnOfOwn[edge.To]; isOwn && followsOnProcessor(b.edges, edge.To, edge.From) {
			edges[i].From = turn
		}
	}
	system := connect(len(b.rules.Claims), append(edges, b.reaching...))
	system.requestOf = b.requests

	for _, request := range b.requests {
		system.Workers = append(system.Workers, b.edges.Processor[request])
	}
	slices.Sort(system.Workers)
	system.Workers = slices.Clone(slices.Compact(system.Workers))

	if len(b.standInUntil) > 0 {
		system.standInUntil = slices.Repeat([]int32{None}, system.jobs)
		system.polling = make([]Polling, system.jobs)
		system.ownTurns = map[int32]bool{}
	}
	for turn, end := range b.standInUntil {
		system.standInUntil[turn] = end
	}
	for turn, polling := range b.polling {
		system.polling[turn] = polling
	}
	for _, turn := range b.turnOfOwn {
		system.ownTurns[turn] = true
	}
	return system.Under(b.rules)
}

// RequestOf returns the task whose place a job has taken if it is a turn, and otherwise None.
func (s *System) RequestOf(job int32) int32 {
	firstTurn := int32(s.jobs - len(s.requestOf))
	if job < firstTurn {
		return None
	}
	return s.requestOf[job-firstTurn]
}

// withFreeThreads lets a worker's threads and streams go along with its jobs. Where a thread is joined and then forked again, its own
// order adds nothing in the record, and would tie the next job to the one that this worker happened to have before.
// So the thread's first task after the fork waits for the fork alone.
func withFreeThreads(g *taskgraph.Graph) *graph.Edges {
	arrays := graph.Of(g)
	if !arrays.HasThreads() && !arrays.HasStreams() {
		return arrays.Edges
	}

	edges := arrays.Edges.Rewirable()
	isOnRankOf := func(task, onThread int32) bool {
		return isParent(arrays.Locations, edges.Processor[task], edges.Processor[onThread])
	}
	joinOf := make([]int32, len(edges.Processor)) // by task of a thread: the first task of its rank that waits for it
	for task := int32(1); task < edges.Sink(); task++ {
		before := edges.From[edges.End[task-1]:edges.End[task]]
		fork := int32(0)
		for _, from := range before {
			if joinOf[from] == 0 && isOnRankOf(task, from) {
				joinOf[from] = task
			} else if isOnRankOf(from, task) {
				fork = max(fork, from)
			}
		}

		for i, from := range before {
			wasJoinedBeforeFork := joinOf[from] != 0 && joinOf[from] <= fork
			if wasJoinedBeforeFork && edges.Processor[from] == edges.Processor[task] {
				before[i] = fork
			}
		}
	}
	return edges
}

// isParent reports whether one processor is the rank that another belongs to.
func isParent(locations []graph.Location, rank, thread int32) bool {
	if rank == graph.NoProcessor || thread == graph.NoProcessor {
		return false
	}
	return locations[thread].HasParent() && locations[thread].Parent == int(rank)
}
