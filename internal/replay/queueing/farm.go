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
	turnOf := slices.Repeat([]int32{None}, len(rules.Claims))
	var requests, workers []int32
	for _, jobs := range farms {
		pool := int32(len(rules.Pools))
		rules.Pools = append(rules.Pools, Pool{Name: "idle workers"})
		takes := []Need{{Pool: pool, Use: Takes}}

		for rank, job := range jobs {
			request := taskOf[job]
			claim := &rules.Claims[request]
			claim.Needs = append(slices.Clip(claim.Needs), Need{Pool: pool, Use: Gives})

			turnOf[request] = int32(len(rules.Claims))
			rules.Claims = append(rules.Claims, Claim{Rank: int32(rank), Needs: takes})
			requests = append(requests, int32(request))
			workers = append(workers, int32(g.Processor(request)))
		}
	}

	for i, edge := range edges {
		if turn := turnOf[edge.From]; turn != None {
			edges[i].From = turn
		}
	}

	slices.Sort(workers)
	system := connect(len(rules.Claims), edges)
	system.requestOf = requests
	system.Workers = slices.Clone(slices.Compact(workers))
	return system.Under(rules)
}

// RequestOf returns the task whose place a job has taken if it is a turn, and otherwise None.
func (s *System) RequestOf(job int32) int32 {
	firstTurn := int32(s.jobs - len(s.requestOf))
	if job < firstTurn {
		return None
	}
	return s.requestOf[job-firstTurn]
}

// withFreeThreads lets a worker's threads go along with its jobs. Where a thread is joined and then forked again, its own
// order adds nothing in the record, and would tie the next job to the one that this worker happened to have before.
// So the thread's first task after the fork waits for the fork alone.
func withFreeThreads(g *taskgraph.Graph) *graph.Edges {
	arrays := graph.Of(g)
	if !arrays.HasThreads() {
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
