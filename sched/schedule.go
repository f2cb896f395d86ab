package sched

import "github.com/pathtune/pathtune/sched/internal/core"

// Schedule says where and when each job of a workload runs.
type Schedule struct {
	// Slots has one for each of the workload's Jobs.
	Slots    []Slot
	Makespan float64
	// LowerBound is a length that no schedule on that platform can beat, and Optimal is set if this one meets it.
	// For a Sequential algorithm other than best, both speak of schedules that give each moldable job one processor.
	LowerBound float64
	Optimal    bool
	// Layers is nil unless the schedule is that of anticipated.
	Layers []Layer
	// Transfers is nil unless a master sends the input files. Then it has all of them, in order.
	Transfers []Transfer
}

// Layer is some jobs that do not depend on each other, and that all end before those of the next layer start.
type Layer struct {
	Jobs []int
	// Migratable is how many of them could leave the first node, and Migrated how many did.
	Migratable, Migrated int
	Start, Finish        float64
	// Bound is how many times its optimum the layer takes at most, or 0 where the conditions for that do not hold.
	Bound float64
}

// Slot is a job's place. The job holds all of its Processors, which index the platform's, and the first handles its edges.
type Slot struct {
	Processors    []int
	Start, Finish float64
}

// Transfer is one of the workload's Files on its way from the master to a processor.
type Transfer struct {
	File, Processor int
	Start, Finish   float64
}

// setBound notes a lower bound. One that the schedule meets apart from rounding is shown as its makespan.
func (s *Schedule) setBound(bound float64) {
	s.LowerBound = bound
	s.Optimal = s.Makespan <= bound*(1+core.Tolerance)
	if s.Optimal {
		s.LowerBound = s.Makespan
	}
}
