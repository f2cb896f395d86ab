package placement

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// These are judgements. docs/benchmarks.md has what annealing finds with them.
const (
	// movesPerChoice is how many moves are tried for each pair of a rank and a node.
	movesPerChoice = 200
	// maxAnnealingSteps cuts that down for large problems, to some seconds. A step visits one rank, channel or resource.
	maxAnnealingSteps = 100_000_000
	// firstTemperature is the loss that a move may bring on average at the start, as a share of one rank's part in the work.
	firstTemperature = 0.25
	// lastTemperature is the same at the end.
	lastTemperature = 0.02
)

// movesBetweenChecks is how often annealing looks whether its time is up.
const movesBetweenChecks = 16

// annealingStream sets its random numbers apart from those of the genetic algorithm.
const annealingStream = 13

// annealer moves and swaps ranks at random, and accepts a worse placement with a chance that falls over time.
type annealer struct {
	*evaluator
	random   *rand.Rand
	partners [][]int // by rank: those that it sends to or hears from
	best     candidate
}

// move takes a rank to a node. The other rank, unless it is the same, comes from there and takes its place.
type move struct {
	rank, other int
	node        int32
}

func (p *Problem) newAnnealer(start Placement, seed uint64) *annealer {
	a := &annealer{evaluator: p.newEvaluator(), random: rand.New(rand.NewPCG(seed, annealingStream)), partners: p.partners()}
	a.best = a.newCandidate(start)
	return a
}

// anneal returns the best placement that it meets.
func (p *Problem) anneal(ctx context.Context, start Placement, seed uint64) Placement {
	a := p.newAnnealer(start, seed)
	stepsPerMove := len(a.uses) + len(start)
	for _, program := range p.Programs {
		stepsPerMove += len(program.Traffic)
	}
	moves := min(movesPerChoice*len(start)*len(p.Nodes), maxAnnealingSteps/stepsPerMove)

	// The smoothed score is not quite the score, so a second, shorter cooling goes by that itself.
	a.cool(ctx, moves, a.propose, a.visitSmoothed)
	a.cool(ctx, moves/2, a.propose, a.visit)
	return a.best.placement
}

// cool tries so many moves, starting from the best placement so far.
func (a *annealer) cool(ctx context.Context, moves int, propose func(Placement) move, valueOf func(Placement) float64) {
	placement := slices.Clone(a.best.placement)
	value := valueOf(placement)
	temperature := firstTemperature / float64(len(placement))
	cooling := math.Pow(lastTemperature/firstTemperature, 1/float64(moves))

	for i := range moves {
		if i%movesBetweenChecks == 0 && ctx.Err() != nil {
			return
		}
		temperature *= cooling
		m := propose(placement)
		source := placement[m.rank]
		if m.node == source {
			continue
		}

		placement[m.other] = source
		placement[m.rank] = m.node
		next := valueOf(placement)
		if next >= value*(1-temperature*a.random.ExpFloat64()) {
			value = next
		} else {
			placement[m.other] = m.node
			placement[m.rank] = source
		}
	}
}

// propose picks a rank at random. Half the time it sends it to a partner's node, and otherwise now and then back to where
// it runs now, since those moves gain most often. Half of all moves are swaps, which full nodes need.
func (a *annealer) propose(placement Placement) move {
	rank := a.random.IntN(len(placement))
	node := a.random.Int32N(int32(len(a.Nodes)))
	if partners := a.partners[rank]; len(partners) > 0 && a.random.IntN(2) == 0 {
		node = placement[partners[a.random.IntN(len(partners))]]
	} else if a.Current != nil && a.random.IntN(4) == 0 {
		node = a.Current[rank]
	}

	if a.random.IntN(2) == 0 {
		first := a.random.IntN(len(placement))
		for i := range placement {
			if other := (first + i) % len(placement); placement[other] == node {
				return move{rank: rank, other: other, node: node}
			}
		}
	}
	return move{rank: rank, other: rank, node: node}
}

// visit returns a placement's score, and keeps it if it is the best so far.
func (a *annealer) visit(placement Placement) float64 {
	score := a.score(placement)
	if isBetter(score, a.best.score) {
		a.best.copyFrom(candidate{placement: placement, score: score})
	}
	return score
}

// visitSmoothed is visit with a value that has a slope. Only the tightest limit shows in the score, so most moves leave
// that as it is. Here it is divided by the 8-norm of how busy all resources and ranks are, so the other limits count too,
// the more the tighter they are.
func (a *annealer) visitSmoothed(placement Placement) float64 {
	score := a.visit(placement)

	sum := 0.0
	for resource, capacity := range a.capacity {
		sum += eighthPower(a.inUse(resource) / capacity)
	}
	for i := range a.states {
		program := &a.states[i]
		for _, time := range program.times {
			sum += eighthPower(time * program.rate)
		}
	}
	return score / math.Sqrt(math.Sqrt(math.Sqrt(sum)))
}

func eighthPower(x float64) float64 {
	square := x * x
	fourth := square * square
	return fourth * fourth
}

// partners numbers the ranks as a Placement does.
func (p *Problem) partners() [][]int {
	partners := make([][]int, p.Ranks())
	firstRank := 0
	for _, program := range p.Programs {
		for _, traffic := range program.Traffic {
			from := firstRank + traffic.From
			to := firstRank + traffic.To
			partners[from] = append(partners[from], to)
			partners[to] = append(partners[to], from)
		}
		firstRank += len(program.Loads)
	}
	return partners
}
