package placement

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// The work is counted in moves and not in time, so that a seed gives one placement on any machine.
const (
	movesPerChoice = 200         // for each rank and node
	mostSteps      = 100_000_000 // ranks, channels and resources visited
	// Temperatures are shares of one rank's part in the work.
	firstTemperature, lastTemperature = 0.25, 0.02
)

// smoothed evaluates a placement. Only the tightest limit shows in the work, so most moves leave that as it is.
// The guide counts the other limits too, the more the tighter they are, which gives those moves a slope.
func (e *evaluator) smoothed(placement Placement) (work, guide float64) {
	work = e.work(placement)
	strain, rank := 0.0, 0
	add := func(share float64) {
		share *= share
		share *= share
		strain += share * share
	}
	for resource, capacity := range e.capacity {
		add(e.inUse(resource) / capacity)
	}
	for i, program := range e.Programs {
		for range program.Loads {
			add(e.time[rank] * e.paces[i].rate)
			rank++
		}
	}
	return work, work / math.Sqrt(math.Sqrt(math.Sqrt(strain)))
}

// anneal moves and swaps ranks, and takes a worse placement with a chance that falls over time. It returns the best that it met.
func (p *Problem) anneal(ctx context.Context, start Placement, seed uint64) Placement {
	e, random := p.newEvaluator(), rand.New(rand.NewPCG(seed, 13))
	size, partners := len(e.uses)+len(start), p.partners()
	for _, program := range p.Programs {
		size += len(program.Traffic)
	}
	moves := min(movesPerChoice*len(start)*len(p.Nodes), mostSteps/size)
	best := chromosome{slices.Clone(start), e.work(start)}
	// The guide is not quite the work, so a second, shorter cooling goes by that itself.
	for _, isGuided := range []bool{true, false} {
		now := slices.Clone(best.genes)
		value := func() float64 {
			work, guide := e.smoothed(now)
			if work > best.fitness*better {
				best.take(chromosome{now, work})
			}
			if isGuided {
				return guide
			}
			return work
		}
		temperature, cooling, current := firstTemperature/float64(len(now)), math.Pow(lastTemperature/firstTemperature, 1/float64(moves)), value()
		for i := 0; i < moves && (i%16 != 0 || ctx.Err() == nil); i++ {
			rank, other, node := p.propose(now, partners, random)
			from, otherFrom := now[rank], now[other]
			now[other], now[rank] = from, node
			if temperature *= cooling; node == from {
				now[other] = otherFrom
			} else if next := value(); next >= current*(1-temperature*random.ExpFloat64()) {
				current = next
			} else {
				now[other], now[rank] = otherFrom, from
			}
		}
		moves /= 2
	}
	return best.genes
}

// propose picks a rank and a node for it, often that of a partner. The other rank takes its place, unless it is the same.
func (p *Problem) propose(now Placement, partners [][]int32, random *rand.Rand) (rank, other int, node int32) {
	rank, node = random.IntN(len(now)), random.Int32N(int32(len(p.Nodes)))
	if own := partners[rank]; len(own) > 0 && random.IntN(2) == 0 {
		node = now[own[random.IntN(len(own))]]
	} else if p.Current != nil && random.IntN(4) == 0 {
		node = p.Current[rank]
	}
	if random.IntN(2) == 0 {
		for i, first := 0, random.IntN(len(now)); i < len(now); i++ {
			if other = (first + i) % len(now); now[other] == node {
				return rank, other, node
			}
		}
	}
	return rank, rank, node
}

func (p *Problem) partners() (partners [][]int32) {
	for _, program := range p.Programs {
		first := len(partners)
		partners = append(partners, make([][]int32, len(program.Loads))...)
		for _, t := range program.Traffic {
			partners[first+t.From], partners[first+t.To] = append(partners[first+t.From], int32(first+t.To)), append(partners[first+t.To], int32(first+t.From))
		}
	}
	return partners
}
