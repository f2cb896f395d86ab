package farm

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// polls has the requests that a master took between two jobs of its own.
type polls []polled

// polled is one of them.
type polled struct {
	// jobsBefore counts the master's jobs up to it.
	jobsBefore int
	// missedBy counts the vain polls between when it was sent and when it was taken, up to mostMisses.
	missedBy int
	// leadsToJob is set if no vain poll lies between it and the master's next job.
	leadsToJob bool
}

// mostMisses is one more than a library explains whose poll first looks and then fetches all that has arrived.
const mostMisses = 2

func pollsOf(master *timeline.Thread, phases []phase, own []dealing.Span) (seen polls) {
	var begins, afterVainPoll callList
	for _, job := range own {
		begins = append(begins, job.Begin.Call)
		if _, isVain := slices.BinarySearch(master.Service.VainPolls, job.Begin.Call); isVain {
			afterVainPoll = append(afterVainPoll, job.Begin.Call)
		}
	}

	for _, requests := range phases {
		first := begins.countBefore(requests[0].takenBy)
		last := begins.countBefore(requests[len(requests)-1].takenBy)
		for _, asked := range requests {
			earlier := begins.countBefore(asked.takenBy)
			if earlier <= first || earlier >= last {
				continue
			}
			_, isAfterVainPoll := slices.BinarySearch(afterVainPoll, begins[earlier])
			seen = append(seen, polled{jobsBefore: earlier, missedBy: missesOf(asked, master, afterVainPoll), leadsToJob: !isAfterVainPoll})
		}
	}
	return seen
}

func missesOf(asked request, master *timeline.Thread, vainPolls callList) (misses int) {
	earlier := vainPolls.countBefore(asked.takenBy)
	for misses < min(earlier, mostMisses) && asked.sentAt < master.Entry(vainPolls[earlier-1-misses]) {
		misses++
	}
	return misses
}

func (p polls) count(holds func(polled) bool) (count int) {
	for _, asked := range p {
		if holds(asked) {
			count++
		}
	}
	return count
}

// areLate reports whether a poll has failed after most requests were sent, and the master has done another job.
// It does under Open MPI and MPICH, since the poll that fetches a message still fails.
func (p polls) areLate() bool {
	return isMost(p.count(func(asked polled) bool { return asked.missedBy > 0 }), len(p))
}

// alternate reports whether the master goes from its replies straight to a job, and never takes two requests in a row.
func (p polls) alternate() bool {
	for i := 1; i < len(p); i++ {
		if p[i].jobsBefore == p[i-1].jobsBefore {
			return false
		}
	}
	return isMost(p.count(func(asked polled) bool { return asked.leadsToJob }), len(p))
}

// leastMissedShare is the part of the requests from which it is no chance that two polls have missed them. It is a judgement:
// under Open MPI none are, and under MPICH with UCX about half.
const leastMissedShare = 0.1

// fetchFew reports whether a poll fetches only some of the waiting requests. How many is then up to the library.
func (p polls) fetchFew() bool {
	missed := p.count(func(asked polled) bool { return asked.missedBy == mostMisses })
	return float64(missed) > leastMissedShare*float64(len(p))
}
