package placement

import "slices"

// The jobs of a pool go to whichever worker asks first. So all workers stay busy to the end, and each does a share of the
// jobs in proportion to its rate, which is 1 / the time that it would take for all of them. That time has its computing,
// its wait for the messages both ways, and its wait for the master.
//
// The jobs' load and messages then go to the workers by those shares, and the rest of the measure treats them like any other.

// dealingRounds is how often the jobs are dealt where ranks share CPUs. What a worker gets of them depends on how fast
// the other ranks run, and that on the dealing. The number is a judgement.
const dealingRounds = 4

// dealing divides the jobs of one program's pools.
type dealing struct {
	// ownLoads and ownChannels are those that stay with their ranks.
	ownLoads    []float64
	ownChannels []channel
	pools       []poolState
}

// poolState is a pool in the latest placement.
type poolState struct {
	*pool
	// requests and replies are all that goes between the workers and the master.
	requests, replies volume
	states            []workerState // in the order of pool.workers
	// waitForMaster is how long one worker would wait over all jobs.
	waitForMaster float64
}

type workerState struct {
	// timeForAll is how long it would take for all jobs, if it shared nothing and the master replied at once.
	timeForAll float64
	// maxRate is what its node's CPUs and line allow it.
	maxRate float64
	share   float64
}

func newDealing(program *Program, channels []channel) *dealing {
	d := &dealing{ownLoads: slices.Clone(program.Loads), ownChannels: slices.Clone(channels)}
	for i := range program.pools {
		pool := poolState{pool: &program.pools[i], states: make([]workerState, len(program.pools[i].workers))}
		for rank, load := range pool.recordedLoads {
			d.ownLoads[rank] = max(0, d.ownLoads[rank]-load)
		}
		d.ownChannels = pool.takeChannels(d.ownChannels)
		d.pools = append(d.pools, pool)
	}
	return d
}

// takeChannels adds up the channels between the master and its workers, and returns the others.
func (p *poolState) takeChannels(channels []channel) (others []channel) {
	for _, c := range channels {
		switch {
		case c.to == p.master && p.hasWorker(c.from):
			p.requests.add(c.volume)
		case c.from == p.master && p.hasWorker(c.to):
			p.replies.add(c.volume)
		default:
			others = append(others, c)
		}
	}
	return others
}

// rounds returns how often the measure must be worked out for the latest placement.
func (e *evaluator) rounds() int {
	for i := range e.states {
		if e.states[i].dealing != nil && e.excess() > 0 {
			return dealingRounds
		}
	}
	return 1
}

// dealJobs sets the loads and channels of each program that has pools. A later round builds on the one before.
func (e *evaluator) dealJobs(placement Placement, round int) {
	for i := range e.states {
		program := &e.states[i]
		if program.dealing == nil {
			continue
		}

		nodes := program.partOf(placement)
		for j := range program.dealing.pools {
			pool := &program.dealing.pools[j]
			e.rateWorkers(program, pool, nodes, round)
			e.findWaitForMaster(pool, nodes)
			pool.divideJobs()
		}
		program.takeShares()
	}
}

// rateWorkers finds what each worker could do on its node.
func (e *evaluator) rateWorkers(program *programState, pool *poolState, nodes Placement, round int) {
	for _, rank := range pool.workers {
		e.poolOn[nodes[rank]] = poolOnNode{}
	}
	for _, rank := range pool.workers {
		e.poolOn[nodes[rank]].workers++
		e.poolOn[nodes[rank]].load += program.loads[rank]
	}

	for i, rank := range pool.workers {
		node := nodes[rank]
		here := e.poolOn[node]
		worker := &pool.states[i]
		worker.timeForAll = pool.load / e.Nodes[node].Speed

		// A worker is always busy, so it gets an even share of the CPUs, or else all that the other ranks leave.
		cpus := e.capacity[e.cpusOf(node)]
		cpuShare := cpus / float64(e.ranksOn[node])
		if round > 0 {
			usedByOthers := e.inUse(e.cpusOf(node)) - float64(here.load*program.rate)
			cpuShare = max(cpuShare, (cpus-usedByOthers)/here.workers)
		}
		worker.maxRate = cpuShare / pool.load
		if !pool.hasMaster() {
			continue
		}

		// The master serves others while a message is on its way, so the worker waits for both.
		there, route := e.waitFor(pool.requests, node, nodes[pool.master])
		back, _ := e.waitFor(pool.replies, nodes[pool.master], node)
		worker.timeForAll += float64(program.Dependency * (there + back))
		if route != nil {
			lineRate := min(e.capacity[e.lineOutOf(node)]/pool.requests.bytes, e.capacity[e.lineInto(node)]/pool.replies.bytes)
			worker.maxRate = min(worker.maxRate, lineRate/here.workers)
		}
	}
}

// poolOnNode is the workers of one pool on one node, with their load in the round before.
type poolOnNode struct {
	workers, load float64
}

func (w *workerState) rate(waitForMaster float64) float64 {
	return min(1/(w.timeForAll+waitForMaster), w.maxRate)
}

func (p *poolState) totalRate(waitForMaster float64) float64 {
	sum := 0.0
	for i := range p.states {
		sum += p.states[i].rate(waitForMaster)
	}
	return sum
}

// findWaitForMaster treats the master as a server at which the workers queue, and applies mean value analysis: a worker
// that arrives finds the queue that there would be on average without it. The request being served is half done.
func (e *evaluator) findWaitForMaster(pool *poolState, nodes Placement) {
	if !pool.hasMaster() {
		return
	}
	node := nodes[pool.master]
	serving := pool.servingLoad / e.Nodes[node].speedOfEach(e.ranksOn[node])
	timeAway := float64(len(pool.workers)) / pool.totalRate(0)

	var queueLength, busyShare float64
	for workers := 1; workers <= len(pool.workers); workers++ {
		pool.waitForMaster = float64(serving * (1 + queueLength - busyShare/2))
		rate := float64(workers) / (timeAway + pool.waitForMaster)
		queueLength = float64(rate * pool.waitForMaster)
		busyShare = float64(rate * serving)
	}
}

func (p *poolState) divideJobs() {
	total := p.totalRate(p.waitForMaster)
	for i := range p.states {
		worker := &p.states[i]
		worker.share = max(worker.rate(p.waitForMaster)/total, p.leastShare)
	}
}

// takeShares gives each worker its share of the jobs' load and messages.
func (s *programState) takeShares() {
	copy(s.loads, s.dealing.ownLoads)
	s.channels = append(s.channels[:0], s.dealing.ownChannels...)
	for _, pool := range s.dealing.pools {
		for i, rank := range pool.workers {
			share := pool.states[i].share
			s.loads[rank] += float64(share * pool.load)
			if pool.hasMaster() {
				requests := channel{from: rank, to: pool.master, waiter: rank, volume: pool.requests.times(share)}
				replies := channel{from: pool.master, to: rank, waiter: rank, volume: pool.replies.times(share)}
				s.channels = append(s.channels, requests, replies)
			}
		}
	}
}

// addWaitsForMasters adds to the times of a program's ranks, and returns the longest.
func (d *dealing) addWaitsForMasters(times []float64) float64 {
	for _, pool := range d.pools {
		for i, rank := range pool.workers {
			times[rank] += float64(pool.states[i].share * pool.waitForMaster)
		}
	}
	return slices.Max(times)
}
