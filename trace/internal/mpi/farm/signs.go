package farm

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/server"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// pattern is what the requests to a master look like.
type pattern uint8

const (
	fixedExchange pattern = iota // each worker has work of its own
	changingOrder                // the master answers whoever comes, but nothing shows that it deals jobs
	ownWork                      // it is known to, and the workers have work of their own, which makes it a server
	taskFarm
)

// guess is for an archive that does not know its wildcards.
func guess(run *timeline.Run, master *timeline.Thread, phases []phase) pattern {
	if !takesFirstComers(phases, run.Length()) {
		return fixedExchange
	}
	inAnyPhase := func(sign func(phase) bool) bool { return slices.ContainsFunc(phases, sign) }
	isPrompt := repliesAtOnce(run, master, slices.Concat(phases...))

	dealsJobs := inAnyPhase(phase.leavesRounds) || isPrompt && inAnyPhase(phase.asksForEveryJob)
	switch {
	case dealsJobs && !inAnyPhase(phase.retiresEarly):
		return taskFarm
	case isPrompt && inAnyPhase(phase.changesOrder):
		return changingOrder
	}
	return fixedExchange
}

// takesFirstComers reports whether the master hardly ever waits for one worker while another's request lies there.
func takesFirstComers(phases []phase, runLength int64) bool {
	lists := make([][]server.Arrival, len(phases))
	for i, requests := range phases {
		for _, asked := range requests {
			lists[i] = append(lists[i], server.Arrival{SentAt: asked.sentAt, AwaitedSince: asked.awaitedSince})
		}
	}
	return server.TakesFirstComers(lists, runLength)
}

// repliesAtOnce reports whether the master mostly sends to a worker before it takes the next request.
func repliesAtOnce(run *timeline.Run, master *timeline.Thread, requests []request) bool {
	sendsTo := map[int32]callList{}
	for _, channel := range master.Channels {
		for i := range channel.Sends.Len() {
			sendsTo[channel.Peer] = append(sendsTo[channel.Peer], channel.Sends.At(i).Start)
		}
	}
	for _, sends := range sendsTo {
		slices.Sort(sends)
	}

	answered := 0
	for i := 0; i+1 < len(requests); i++ {
		sends := sendsTo[run.Threads[requests[i].worker].Rank]
		if sends.countBefore(requests[i+1].takenBy+1) > sends.countBefore(requests[i].takenBy+1) {
			answered++
		}
	}
	return isMost(answered, len(requests))
}

func (p phase) countsByWorker() map[int32]int {
	counts := map[int32]int{}
	for _, asked := range p {
		counts[asked.worker]++
	}
	return counts
}

// leavesRounds reports whether some worker is served again before all others were.
func (p phase) leavesRounds() bool {
	workers := len(p.countsByWorker())
	turns := map[int32]int{}
	for i, asked := range p {
		if turns[asked.worker] != i/workers {
			return true
		}
		turns[asked.worker]++
	}
	return false
}

// roundsPerPeriod is after how many rounds a fixed order must repeat. It is a judgement, which lets sweeps up and down
// the ranks pass as fixed: 1 2 3 3 2 1.
const roundsPerPeriod = 2

func (p phase) changesOrder() bool {
	period := roundsPerPeriod * len(p.countsByWorker())
	for i := period; i < len(p); i++ {
		if p[i].worker != p[i-period].worker {
			return true
		}
	}
	return false
}

// briefTimesPerJob says what is too short to have been a job: it fits so often into the mean time before a request.
// It is a judgement, which tells setting up and clearing up from a job.
const briefTimesPerJob = 10

func (p phase) briefTime() int64 {
	var total int64
	for _, asked := range p {
		total += asked.timeBefore
	}
	return total / int64(briefTimesPerJob*len(p))
}

// asksForEveryJob reports whether each worker asks before it does anything, and does nothing after its last reply.
// That shows a farm even where equal jobs keep the workers in rounds: an exchange has work at one end or the other.
func (p phase) asksForEveryJob() bool {
	brief := p.briefTime()
	counts := p.countsByWorker()
	turns := map[int32]int{}
	for _, asked := range p {
		turns[asked.worker]++
		workedBeforeFirst := turns[asked.worker] == 1 && (asked.previousReply != 0 || asked.timeBefore >= brief)
		worksAfterLast := turns[asked.worker] == counts[asked.worker] && asked.timeAfter >= brief
		if workedBeforeFirst || worksAfterLast {
			return false
		}
	}
	return true
}

// lastWords is how many more replies a worker may answer after another has been sent home. It is a judgement: a farm's
// master may tell each worker to stop, and get a last message back.
const lastWords = 1

// retiresEarly reports whether a worker ends while others are sent more to do. Then each has work of its own.
// Even a last word shows that, if it is a job and makes all counts equal.
func (p phase) retiresEarly() bool {
	counts := slices.Collect(maps.Values(p.countsByWorker()))
	areEqual := slices.Min(counts) == slices.Max(counts)
	brief := p.briefTime()

	retired := p.firstToRetire()
	repliesSince := map[int32]int{}
	for _, asked := range p[retired:] {
		if asked.previousReply <= p[retired].takenBy {
			continue
		}
		repliesSince[asked.worker]++
		if repliesSince[asked.worker] > lastWords || areEqual && asked.timeBefore > brief {
			return true
		}
	}
	return false
}

// firstToRetire returns the position of the first request that is its worker's last.
func (p phase) firstToRetire() int {
	left := p.countsByWorker()
	return slices.IndexFunc(p, func(asked request) bool {
		left[asked.worker]--
		return left[asked.worker] == 0
	})
}
