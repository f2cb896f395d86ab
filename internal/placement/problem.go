package placement

import (
	"errors"
	"fmt"
	"slices"
)

// maxRanksTimesNodes keeps the genetic algorithm's table by rank and node within 256 MiB. It is a judgement.
const maxRanksTimesNodes = 1 << 26

// Placement has the node of each rank, program after program.
type Placement []int32

// Problem is programs on a cluster.
type Problem struct {
	*Cluster
	Programs []Program
	// Current, if not nil, is where the ranks run now. Moving one stops its program for MigrationCost,
	// and the work counts over the Horizon.
	Current                Placement
	MigrationCost, Horizon float64
	// Exclusive rules out more ranks on a node than it has CPUs.
	Exclusive bool
}

// Ranks returns the number in all programs.
func (p *Problem) Ranks() int {
	count := 0
	for _, program := range p.Programs {
		count += len(program.Loads)
	}
	return count
}

// Split returns a placement's part for each program.
func (p *Problem) Split(placement Placement) []Placement {
	var parts []Placement
	for _, program := range p.Programs {
		ranks := len(program.Loads)
		parts = append(parts, placement[:ranks])
		placement = placement[ranks:]
	}
	return parts
}

// Check reports a problem that has no answer, or is too large.
func (p *Problem) Check() error {
	for _, program := range p.Programs {
		hasWork := len(program.Loads) > 0 && slices.Max(program.Loads) > 0
		if !hasWork {
			return fmt.Errorf("%s: no rank has any work", program.Name)
		}
	}

	cpus := 0
	for _, node := range p.Nodes {
		cpus += node.CPUs
	}
	if p.Exclusive && p.Ranks() > cpus {
		return fmt.Errorf("%d ranks need more than the platform's %d processors, unless they share", p.Ranks(), cpus)
	}
	if p.Ranks() > maxRanksTimesNodes/len(p.Nodes) {
		return errors.New("the ranks times the nodes are over the limit of 67 million")
	}
	return nil
}

// workOf returns a program's priority times its speed, over the time that its migrations leave.
// A speed of 1 is that of its heaviest rank alone on a CPU of speed 1.
func (p *Problem) workOf(program *Program, runsPerSecond float64, migrations int) float64 {
	runningShare := 1.0
	if migrations > 0 && p.MigrationCost > 0 {
		runningShare = max(0, 1-float64(migrations)*p.MigrationCost/p.Horizon)
	}
	return program.Priority * runsPerSecond * slices.Max(program.Loads) * runningShare
}
