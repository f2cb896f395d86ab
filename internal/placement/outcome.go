package placement

// Limit is what holds a program back. The thesis knows these four.
type Limit string

// The limits on a program's pace.
const (
	ByCPU     Limit = "cpu"     // the share that it gets of a node's CPUs
	ByNode    Limit = "node"    // of a node's line
	ByNetwork Limit = "network" // of a hub or a line between hubs
	ByBalance Limit = "balance" // a rank's own computing, waiting for messages, and task switches
)

// Outcome is how the programs run in a placement.
type Outcome struct {
	Placement Placement
	Work      float64
	Programs  []ProgramOutcome
	// Excess is how many ranks there are beyond their nodes' CPUs.
	Excess int
}

// ProgramOutcome is how one program runs.
type ProgramOutcome struct {
	// Time is that of one run.
	Time  float64
	Limit Limit
	// Rank is the one that meets the limit.
	Rank       int
	Migrations int
}

// Evaluate applies the measure.
func (p *Problem) Evaluate(placement Placement) Outcome {
	e := p.newEvaluator()
	outcome := Outcome{Placement: placement, Work: e.work(placement)}
	outcome.Excess = e.excess()
	for _, program := range e.states {
		outcome.Programs = append(outcome.Programs, ProgramOutcome{
			Time:       1 / program.rate,
			Limit:      p.limitOf(program.limitingResource),
			Rank:       program.limitingRank,
			Migrations: program.migrations,
		})
	}
	return outcome
}

func (c *Cluster) limitOf(resource int) Limit {
	switch {
	case resource == noResource:
		return ByBalance
	case resource < c.lineOutOf(0):
		return ByCPU
	case resource < c.hub(0):
		return ByNode
	}
	return ByNetwork
}
