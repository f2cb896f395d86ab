package main

// The run is one sleep. The thread that waits for a signal meanwhile must not hold it to its length.
func (m mpi) listener() {
	folder := m.record("--", m.buildWith("gcc", "listener.c", "-pthread")).folder
	var got struct{ Makespan, Predicted float64 }
	decode(m.T, output(m.T, "whatif", folder, "--improve", "sleeper=100%", "--format", "json"), &got)
	if got.Makespan-got.Predicted < 0.15 {
		m.Errorf("without a sleep of 0.2 s: got %+v", got)
	}
}
