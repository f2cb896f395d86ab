package placement

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

// pool is a replay.WorkerPool, summed up as loads.
type pool struct {
	workers []int
	master  int // or graph.NoProcessor
	// load is that of all jobs, and recordedLoads has by rank the part of it that each had in the record.
	load          float64
	recordedLoads []float64
	// servingLoad is the master's load between the requests and their replies.
	servingLoad float64
	// leastShare is what even the slowest worker gets of the jobs: one in each phase, since all ask at its start.
	leastShare float64
}

func newPool(g *taskgraph.Graph, workers replay.WorkerPool) pool {
	p := pool{
		master:        int(workers.Master),
		recordedLoads: make([]float64, len(g.Processors())),
		leastShare:    min(float64(workers.Phases)/float64(workers.Jobs), 1/float64(len(workers.Workers))),
	}
	for _, worker := range workers.Workers {
		p.workers = append(p.workers, int(worker))
	}
	for _, task := range workers.Dealt {
		load := loadOf(g, task)
		p.load += load
		p.recordedLoads[g.Processor(task)] += load
	}
	for _, task := range workers.Serving {
		p.servingLoad += loadOf(g, task)
	}
	return p
}

func (p *pool) hasMaster() bool { return p.master != graph.NoProcessor }

func (p *pool) hasWorker(rank int) bool {
	_, isFound := slices.BinarySearch(p.workers, rank)
	return isFound
}
