package dispatch

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/taskgraph"
)

// room keeps count of what is free.
type room struct {
	lineOf    []*line // by job; nil if it needs no room
	pools     []poolState
	quotaLeft []int
}

type poolState struct {
	free      int
	lines     []*line
	since     float64 // when its lines' clocks were last set
	isChanged bool
}

// line holds the waiting jobs that have the same needs, so that only its first must be looked at.
type line struct {
	needs
	// clock runs while there is room for such a job. A patient one joins the rest when it shows that job's time.
	clock   float64
	patient *priority.Queue[timedJob]
	waiting *priority.Queue[waitingJob]
}

type needs struct{ pool, cores, quota int32 }

type timedJob struct {
	time float64
	job  int32
}

func byTime(a, b timedJob) int {
	switch {
	case a.time < b.time:
		return -1
	case a.time > b.time:
		return 1
	}
	return int(a.job - b.job)
}

type waitingJob struct {
	ready     float64
	rank, job int32
}

func byTurn(a, b waitingJob) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	return byTime(timedJob{a.ready, a.job}, timedJob{b.ready, b.job})
}

func (e *Engine) newRoom() room {
	r := room{lineOf: make([]*line, len(e.Held)), pools: make([]poolState, len(e.Pools))}
	lines := map[needs]*line{}
	for job, claim := range e.Claims {
		if key := (needs{claim.Pool, e.Held[job], claim.Quota}); key.cores > 0 {
			if lines[key] == nil {
				lines[key] = &line{needs: key, patient: priority.NewQueue(byTime), waiting: priority.NewQueue(byTurn)}
				r.pools[key.pool].lines = append(r.pools[key.pool].lines, lines[key])
			}
			r.lineOf[job] = lines[key]
		}
	}
	for p, pool := range e.Pools {
		r.pools[p].free = pool.Cores
	}
	for _, quota := range e.Quotas {
		r.quotaLeft = append(r.quotaLeft, quota.Jobs)
	}
	return r
}

func (r *room) fits(l *line) bool {
	return int(l.cores) <= r.pools[l.pool].free && (l.quota == taskgraph.None || r.quotaLeft[l.quota] > 0)
}

// advance sets the clocks of a pool's lines. It must come before any change there.
func (r *room) advance(pool *poolState, now float64) {
	if now > pool.since {
		for _, l := range pool.lines {
			if r.fits(l) {
				l.clock += now - pool.since
			}
		}
		pool.since = now
	}
}

// book takes the room for so many jobs of a line, or gives it back.
func (r *room) book(l *line, jobs int) {
	if r.pools[l.pool].free -= jobs * int(l.cores); l.quota != taskgraph.None {
		r.quotaLeft[l.quota] -= jobs
	}
}
