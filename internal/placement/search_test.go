package placement

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

// drawProblem has up to three nodes on two hubs, and so few ranks that every placement can be tried.
func drawProblem(t *rapid.T) *Problem {
	node := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(`{"processors": %d, "speed": %d, "load": 0.%d, "bandwidth": %d, "hub": %q}`,
			rapid.IntRange(1, 2).Draw(t, "processors"),
			rapid.IntRange(1, 3).Draw(t, "speed"),
			rapid.IntRange(0, 5).Draw(t, "load"),
			rapid.IntRange(2, 10).Draw(t, "bandwidth"),
			rapid.SampledFrom([]string{"a", "b"}).Draw(t, "hub"))
	})
	nodes := strings.Join(rapid.SliceOfN(node, 2, 3).Draw(t, "nodes"), ",")
	p := problemOn(t, `"switch_delay": 0.05, "hubs": [{"name": "a", "capacity": 9}, {"name": "b"}],
		"lines": [{"from": "a", "to": "b", "capacity": 4, "latency": 0.1}], "nodes": [`+nodes+"]")

	for i := range rapid.IntRange(1, 3).Draw(t, "programs") {
		program := Program{
			Priority:   float64(rapid.IntRange(1, 3).Draw(t, "priority")),
			Dependency: rapid.Float64Range(0, 1).Draw(t, "dependency"),
			Loads:      rapid.SliceOfN(rapid.Float64Range(0.2, 1.2), 1, 3-i/2).Draw(t, "loads"),
		}
		for rank := 1; rank < len(program.Loads); rank++ {
			program = program.sending(rank, rapid.IntRange(0, rank-1).Draw(t, "to"), rapid.Float64Range(0, 4).Draw(t, "bytes"), 1)
		}
		p.Programs = append(p.Programs, program)
	}
	return p
}

// allPlacements counts through them like an odometer.
func (p *Problem) allPlacements(yield func(Placement) bool) {
	placement := make(Placement, p.Ranks())
	for yield(placement) {
		rank := slices.IndexFunc(placement, func(node int32) bool { return int(node) < len(p.Nodes)-1 })
		if rank < 0 {
			return
		}
		placement[rank]++
		clear(placement[:rank])
	}
}

func TestNoResourceIsOverused(t *testing.T) {
	testenv.Check(t, 30, func(t *rapid.T) {
		p := drawProblem(t)
		e := p.newEvaluator()
		for placement := range p.allPlacements {
			e.work(placement)
			for resource, capacity := range p.capacity {
				if e.inUse(resource) > capacity*(1+1e-9) {
					t.Fatalf("%v uses %v of resource %d, which has %v", placement, e.inUse(resource), resource, capacity)
				}
			}
		}
	})
}

func TestSearchesAgainstBruteForce(t *testing.T) {
	quick := FinalSettings
	quick.Generations = 30
	cases, misses := 0, 0
	testenv.Check(t, 30, func(t *rapid.T) {
		p := drawProblem(t)
		seed := rapid.Uint64().Draw(t, "seed")
		e := p.newEvaluator()
		optimum := 0.0
		for placement := range p.allPlacements {
			optimum = max(optimum, e.work(placement))
		}

		cases++
		for _, algorithm := range Algorithms {
			found := p.Search(t.Context(), quick, seed, algorithm)
			got := e.work(found)
			if got > optimum || algorithm != geneticName && got < e.work(p.Baseline()) {
				t.Fatalf("%s finds %v, and the optimum is %v", algorithm, got, optimum)
			}
			if algorithm == bestName && got <= optimum*(1-1e-9) {
				misses++
			}
			if algorithm != annealName && !slices.Equal(p.optPerProgramme(t.Context(), found), found) {
				t.Fatalf("one more move improves on %s", algorithm)
			}
		}
	})
	if 15*misses > cases {
		t.Errorf("best missed the optimum in %d of %d cases", misses, cases)
	}
}

// Either serial program gains from the free, fastest node. opt-per-programme gives it to the one of higher priority,
// and less-stupid-opt to the one on the node that is more crowded for its speed. No one move undoes either.
func TestLocalSearchesByHand(t *testing.T) {
	urgent := loads(1)
	urgent.Priority = 1.2
	p := problemOn(t, `"nodes": [{"speed": 1}, {"speed": 1.5}, {"speed": 1.9}]`, loads(1), urgent)
	wanted := map[string]Placement{optPerProgrammeName: {1, 2}, lessStupidOptName: {2, 1}, doubleOptName: {2, 1}, annealName: {1, 2}}
	for algorithm, want := range wanted {
		if got := p.Search(t.Context(), FinalSettings, 1, algorithm); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", algorithm, got, want)
		}
	}

	e := p.newEvaluator()
	e.work(p.Baseline())
	if got := []float64{e.elasticity(0), e.elasticity(2)}; !slices.Equal(got, []float64{0.5, 3.8}) {
		t.Errorf("the elasticities are %v", got)
	}
}

// The other node is twice as fast, so a move pays if it takes under half the horizon.
func TestAMigrationMustPayWithinTheHorizon(t *testing.T) {
	p := problemOn(t, `"nodes": [{}, {"speed": 2}]`, loads(1))
	p.Current = Placement{0}
	p.MigrationCost = 10
	for horizon, want := range map[float64]float64{19: 1, 21: 2 * 11.0 / 21, 100: 1.8} {
		p.Horizon = horizon
		for _, algorithm := range Algorithms {
			if got := p.Evaluate(p.Search(t.Context(), FinalSettings, 1, algorithm)).Work; math.Abs(got-want) > 1e-12 {
				t.Errorf("%s over %v reaches %v, want %v", algorithm, horizon, got, want)
			}
		}
	}
}

// Each task sends to the next and to the fourth ahead, and the ranks are shuffled, so that their order gives nothing away.
func TestTheRingIsPaired(t *testing.T) {
	const tasks = 16
	testenv.Check(t, 4, func(t *rapid.T) {
		rankOf := rapid.Permutation(indices(tasks)).Draw(t, "ranks")
		ring := loads(slices.Repeat([]float64{1}, tasks)...)
		pairs := make(Placement, tasks)
		for task, rank := range rankOf {
			ring = ring.sending(int(rank), int(rankOf[(task+1)%tasks]), 1, 1)
			ring = ring.sending(int(rank), int(rankOf[(task+4)%tasks]), 1, 1)
			pairs[rank] = int32(task / 2)
		}
		capacity := rapid.IntRange(9, 12).Draw(t, "capacity")
		nodes := strings.Repeat("{},", tasks-1) + "{}"
		p := problemOn(t, fmt.Sprintf(`"hubs": [{"name": "h", "capacity": %d}], "nodes": [%s]`, capacity, nodes), ring)

		found := p.Search(t.Context(), FinalSettings, rapid.Uint64().Draw(t, "seed"), bestName)
		got, want := p.Evaluate(found).Work, p.Evaluate(pairs).Work
		if got < want*(1-1e-9) {
			t.Fatalf("got %v, and pairs give %v", got, want)
		}
	})
}

func TestAnnealingOnEqualTermsScoresAsManyPlacements(t *testing.T) {
	testenv.Check(t, 30, func(t *rapid.T) {
		p := drawProblem(t)
		settings := FinalSettings
		settings.Generations = rapid.IntRange(1, 30).Draw(t, "generations")
		seed := rapid.Uint64().Draw(t, "seed")

		genetic := p.newPopulation(settings, seed)
		genetic.evolve(t.Context())
		want := genetic.evaluator.evaluations
		if want < settings.Population || want > settings.Population*(settings.Generations+1) {
			t.Fatalf("%d generations take %d evaluations", settings.Generations, want)
		}
		if got := p.annealOnEqualTerms(t.Context(), settings, seed).evaluations; got != want {
			t.Fatalf("annealing takes %d evaluations, and the genetic algorithm %d", got, want)
		}
	})
}
