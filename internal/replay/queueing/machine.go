package queueing

// Machine times jobs and their messages where that depends on the moment, or on what else goes on: a node under
// a changing load, CPUs that several programs share, or a network. It is called in the order of time.
type Machine interface {
	// Start begins a job, and returns when it will end. If that is not known yet, its owner calls Simulator.End then.
	Start(job int32, now float64) (finish float64, isKnown bool)
	// Send is told that an edge's first job has ended. It returns when the second hears of it, without the edge's delay.
	Send(edge Edge, now float64) (arrival float64)
}

// NewSimulatorOn returns a simulator whose jobs take as long as a machine says.
//
// If the machine knows each end at the start, Run plays it all, and needs no durations. Otherwise the caller holds
// the clock: after Begin, it calls Step or End, whichever is due first, until IsFinished.
func (s *System) NewSimulatorOn(machine Machine) *Simulator {
	simulator := s.NewSimulator()
	simulator.machine = machine
	return simulator
}

// End tells of the end of a job for which the machine gave no time.
func (s *Simulator) End(job int32, now float64) {
	s.now = max(s.now, now)
	s.table.Finish[job] = now
	s.end(job)
}

// IsFinished reports whether every job has ended.
func (s *Simulator) IsFinished() bool { return s.ended == s.system.jobs }

// Timetable returns what has happened so far.
func (s *Simulator) Timetable() *Timetable { return &s.table }
