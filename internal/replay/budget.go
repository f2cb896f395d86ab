package replay

// Both are judgements.
const (
	// sweepsPerSimulation is about how many sweeps a replay through queues costs.
	sweepsPerSimulation = 120
	// HastyBudget is for remarks on a plan once the time is up. So many tasks are swept in a fraction of a second.
	HastyBudget = 50_000_000
)

// Affordable returns how many replays fit into a budget of swept tasks.
func Affordable(model Model, budget int) int {
	cost := max(model.Types().Graph().Len(), 1)
	if !model.Traits().KeepsOrder {
		cost *= sweepsPerSimulation * model.Plays()
	}
	return budget / cost
}
