package server

import (
	"sort"

	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
)

// Under Open MPI the poll that fetches a message still fails. So a server does one more piece of its own work before it
// serves a request that was there already.

// isLate reports whether the record shows that for most requests that came among the server's own work.
func (s *server) isLate(r round) bool {
	amongOwn, passedOver := 0, 0
	for _, j := range r.jobs {
		earlier := sort.Search(len(r.own), func(i int) bool { return r.own[i].begin > j.begin })
		if earlier == 0 || earlier == len(r.own) {
			continue
		}
		amongOwn++
		if j.sentAt < s.entry(r.own[earlier-1].begin) {
			passedOver++
		}
	}
	return 2*passedOver > amongOwn
}

// delayByOnePiece lets each job give the server up once it has found its message, and queue again among the own work.
// The next piece of that was ready sooner, and the one after it will be later.
func (s *server) delayByOnePiece(r round, crew dealing.PoolID, own dealing.Turn) {
	for _, j := range r.jobs {
		found := j.begin + 1
		if found <= j.receive.Done && found < j.end {
			s.plan.Give(s.rank.Point(found), crew)
			s.plan.Take(s.rank.Point(found), crew, dealing.Turn{Rank: own.Rank, Tie: own.Tie + 1})
		}
	}
}
