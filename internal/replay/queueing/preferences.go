package queueing

import "math"

// A job that is preferred gets a second entry in its line, ahead of all ranks. Whichever entry is left over is dropped once it
// comes to the front.

// preferredRank goes before any that a claim has.
const preferredRank = math.MinInt32

// gatherPreferred returns, by job, the one that it prefers or None. It returns nil if no job prefers any.
func (s *System) gatherPreferred() []int32 {
	jobOfRank := map[int32]int32{}
	for job := range s.Claims {
		if rank := s.Claims[job].Prefers; rank != 0 {
			jobOfRank[rank] = None
		}
	}
	if len(jobOfRank) == 0 {
		return nil
	}
	for job := range s.Claims {
		if rank := s.Claims[job].Rank; jobOfRank[rank] == None {
			jobOfRank[rank] = int32(job)
		}
	}

	preferred := make([]int32, len(s.Claims))
	for job := range s.Claims {
		preferred[job] = None
		if rank := s.Claims[job].Prefers; rank != 0 {
			preferred[job] = jobOfRank[rank]
		}
	}
	return preferred
}

// prefer moves to the front the job that one which has ended prefers, if that is waiting.
func (s *Simulator) prefer(ended int32) {
	job := s.system.preferred[ended]
	if job == None || s.missing[job] != inLine {
		return
	}
	l := s.lineOf(job)
	s.touch(l.Queue)
	l.waiting.Add(waitingJob{timedJob: timedJob{s.now, job}, rank: preferredRank})
	l.updateTree()
}

// dropStarted takes the job that is just leaving a line.
func (s *Simulator) dropStarted(l *line, leaving int32) {
	for l.waiting.Len() > 0 && (l.waiting.First().job == leaving || s.missing[l.waiting.First().job] == started) {
		l.waiting.Next()
	}
}
