package synth

import (
	"errors"
	"fmt"
)

// MPI describes a coupled simulation. Its ranks form roles, each with functions of its own and some that all share.
// In each step a rank calls three functions, and then exchanges halos within its role or, now and then, meets all
// ranks at a barrier. A last step has no communication. The roles are about equally loaded, so that many paths compete.
type MPI struct {
	Ranks     int
	Roles     int
	Steps     int
	Functions int
	// Barrier is the number of steps from one barrier to the next.
	Barrier int
	// Jitter is the largest share by which one call strays from its function's mean.
	Jitter float64
	Seed   uint64
	// Faster takes a share off the named functions, and changes nothing else: the same run after tuning.
	Faster map[string]float64
}

const (
	callsPerStep = 3
	// Times are in nanoseconds.
	ticksPerSecond = 1e9
	meanCall       = 1e6
	latency        = 2000

	maxTasks     = 500_000_000
	maxFunctions = 1_000_000
	maxRanks     = 1_000_000
)

// Check reports what is out of range.
func (m MPI) Check() error {
	switch {
	case min(m.Ranks, m.Roles, m.Steps, m.Functions, m.Barrier) < 1:
		return errors.New("ranks, roles, steps, functions and the steps between barriers must each be 1 or more")
	case m.Roles > m.Ranks || m.Roles > m.Functions:
		return fmt.Errorf("%d roles need at least as many ranks and functions", m.Roles)
	case m.Ranks > maxRanks || m.Functions > maxFunctions || m.Steps > maxTasks/m.Ranks:
		return errors.New("the limits are a million ranks, a million functions and 500 million tasks")
	}
	return nil
}

// FunctionName returns the name of the function with the given index.
func FunctionName(index int) string { return fmt.Sprintf("kernel_%03d", index) }
