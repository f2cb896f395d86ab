package placement

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/trace"
)

// Program is one run's demands. Its ranks move in step, so the slowest sets the pace.
type Program struct {
	Name     string
	Priority float64
	// Loads is each rank's time on a CPU of speed 1.
	Loads   []float64
	Traffic []trace.Traffic
	// Dependency is the share of its messages' time that a rank waits for, and does not overlap.
	Dependency float64
}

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
func (p *Problem) Ranks() (count int) {
	for _, program := range p.Programs {
		count += len(program.Loads)
	}
	return count
}

// Split returns a placement's part for each program.
func (p *Problem) Split(placement Placement) (parts []Placement) {
	for _, program := range p.Programs {
		parts, placement = append(parts, placement[:len(program.Loads)]), placement[len(program.Loads):]
	}
	return parts
}

// Check reports what has no answer.
func (p *Problem) Check() error {
	const mostCells = 1 << 26 // of a table by rank and node
	cpus := 0
	for _, node := range p.Nodes {
		cpus += node.CPUs
	}
	for _, program := range p.Programs {
		if len(program.Loads) == 0 || !(slices.Max(program.Loads) > 0) {
			return fmt.Errorf("%s: no rank has any work", program.Name)
		}
	}
	switch {
	case p.Exclusive && p.Ranks() > cpus:
		return fmt.Errorf("%d ranks need more than the platform's %d processors, unless they share", p.Ranks(), cpus)
	case p.Ranks() > mostCells/len(p.Nodes):
		return errors.New("the ranks times the nodes are over the limit of 67 million")
	}
	return nil
}

// Baseline is the current placement, or else what mpirun does unasked: it fills each node's CPUs in turn.
func (p *Problem) Baseline() Placement {
	if p.Current != nil {
		return slices.Clone(p.Current)
	}
	nodes := make(Placement, len(p.Nodes))
	for i := range nodes {
		nodes[i] = int32(i)
	}
	return p.filled(nodes)
}

func (p *Problem) filled(nodes Placement) (placement Placement) {
	for i, ranks := 0, p.Ranks(); len(placement) < ranks; i = (i + 1) % len(nodes) {
		placement = append(placement, slices.Repeat(nodes[i:i+1], min(p.Nodes[nodes[i]].CPUs, ranks-len(placement)))...)
	}
	return placement
}

// workOf is a program's priority times its speed, where 1 is that of its heaviest rank alone on a CPU of speed 1.
func (p *Problem) workOf(program int, runsASecond float64, migrations int) float64 {
	running := 1.0
	if migrations > 0 && p.MigrationCost > 0 {
		running = max(0, 1-float64(migrations)*p.MigrationCost/p.Horizon)
	}
	return p.Programs[program].Priority * runsASecond * slices.Max(p.Programs[program].Loads) * running
}
