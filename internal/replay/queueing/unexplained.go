package queueing

import "math"

// Calibrate sets the rules' Unexplained so that jobs of the given durations take as long as a run really did.
func (s *System) Calibrate(durations []float64, makespan float64) {
	s.Unexplained = 0
	difference := makespan - s.Makespan(durations)
	if math.Abs(difference) > sameInstant*makespan {
		s.Unexplained = difference
	}
}

// addUnexplained ends a Run. If that time is below 0, it stops at what no order can beat.
func (s *Simulator) addUnexplained() {
	s.table.Makespan += s.system.Unexplained
	if s.system.Unexplained < 0 {
		s.table.Makespan = max(s.table.Makespan, s.Floor(s.durations))
	}
}

// Floor returns the longest chain of jobs, or the work on the busiest stock if that takes longer. It needs a Run before it,
// of any durations, whose order it follows.
func (s *Simulator) Floor(durations []float64) float64 {
	floor := 0.0
	work := make([]float64, len(s.system.Stocks))
	chains := Timetable{Finish: make([]float64, s.system.jobs)}
	for _, job := range s.table.Order {
		held := s.system.heldTime(durations, job)
		chains.Finish[job] = s.system.ReadyTime(&chains, job) + held
		floor = max(floor, chains.Finish[job])
		for _, need := range s.system.NeedsOf(job) {
			if need.Use == Holds {
				work[need.Pool] += held * float64(need.Amount)
				floor = max(floor, work[need.Pool]/float64(s.system.Stocks[need.Pool]))
			}
		}
	}
	return floor
}
