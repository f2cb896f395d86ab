package placement

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

func problemOn(t *testing.T, platform string, programs ...Program) *Problem {
	t.Helper()
	read, err := sched.ReadPlatform("platform", strings.NewReader(`{"pathtune": 1, `+platform+`}`))
	if err != nil {
		t.Fatal(err)
	}
	cluster, err := NewCluster(read)
	if err != nil {
		t.Fatal(err)
	}
	return &Problem{Cluster: cluster, Programs: programs}
}

func loads(loads ...float64) Program { return Program{Priority: 1, Loads: loads} }

func (p Program) sending(from, to int, bytes float64, messages int64) Program {
	p.Traffic = append(slices.Clone(p.Traffic), trace.Traffic{From: from, To: to, Bytes: bytes, Messages: messages})
	return p
}

func TestTheFourLimitsByHand(t *testing.T) {
	const (
		twoNodes = `"nodes": [{}, {}]`
		// From a to c, the way through b has less latency, and the narrow line.
		triangle = `"hubs": [{"name": "a", "capacity": 50}, {"name": "b"}, {"name": "c"}], "nodes": [{"hub": "a"}, {"hub": "c"}],
			"lines": [{"from": "a", "to": "b", "capacity": 20, "load": 0.5}, {"from": "b", "to": "c"}, {"from": "a", "to": "c", "latency": 1}]`
	)
	waiting := loads(1, 2).sending(0, 1, 40, 10)
	waiting.Dependency = 0.5
	for name, c := range map[string]struct {
		*Problem
		placement Placement
		want      string
	}{
		"a light rank leaves its share to a heavy one": {problemOn(t, twoNodes, loads(1, 0.5)), Placement{0, 0}, "1.5 cpu 0"},
		"a rank uses one CPU at most":                  {problemOn(t, `"nodes": [{"processors": 4, "speed": 4, "load": 0.5}]`, loads(1, 3)), Placement{0, 0}, "1.5 balance 1"},
		"tasks share evenly, and not programs":         {problemOn(t, twoNodes, loads(1, 1), loads(2)), Placement{0, 0, 0}, "3 cpu 0, 6 cpu 0"},
		"what one cannot use goes to the other":        {problemOn(t, twoNodes, loads(1, 4), loads(3)), Placement{0, 1, 0}, "4 balance 1, 4 cpu 0"},
		"a node's line":                                {problemOn(t, `"nodes": [{}, {"bandwidth": 10}]`, loads(1, 1).sending(0, 1, 30, 1)), Placement{0, 1}, "3 node 1"},
		"nothing within a node":                        {problemOn(t, `"nodes": [{"processors": 2, "bandwidth": 10}]`, loads(1, 1).sending(0, 1, 30, 1)), Placement{0, 0}, "1 balance 0"},
		"a line on the shortest route":                 {problemOn(t, triangle, loads(1, 1).sending(0, 1, 60, 1).sending(1, 0, 40, 1)), Placement{0, 1}, "10 network 0"},
		"a hub on the given route":                     {problemOn(t, triangle+`, "routes": [["c", "a"]]`, loads(1, 1).sending(0, 1, 60, 1).sending(1, 0, 40, 1)), Placement{0, 1}, "2 network 0"},
		// 2 + (10 * 0.3 + 40 / 20) / 2
		"waiting for messages": {problemOn(t, `"latency": 0.1, "nodes": [{"latency": 0.2, "bandwidth": 20}, {}]`, waiting), Placement{0, 1}, "4.5 balance 1"},
		// 2 + 10 * 0.4 / 2
		"task switches": {problemOn(t, twoNodes+`, "switch_delay": 0.4`, waiting), Placement{0, 0}, "4 balance 1"},
	} {
		var got []string
		for _, p := range c.Evaluate(c.placement).Programs {
			got = append(got, fmt.Sprintf("%.6g %s %d", p.Time, p.Limit, p.Rank))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func randomProblem(t *testing.T, random *rand.Rand) *Problem {
	var nodes []string
	for range 2 + random.IntN(2) {
		nodes = append(nodes, fmt.Sprintf(`{"processors": %d, "speed": %d, "load": 0.%d, "bandwidth": %d, "hub": "%c"}`, 1+random.IntN(2), 1+random.IntN(3), random.IntN(6), 2+random.IntN(9), 'a'+random.IntN(2)))
	}
	p := problemOn(t, `"switch_delay": 0.05, "hubs": [{"name": "a", "capacity": 9}, {"name": "b"}], "lines": [{"from": "a", "to": "b", "capacity": 4, "latency": 0.1}], "nodes": [`+strings.Join(nodes, ",")+"]")
	for range 1 + random.IntN(3) {
		program := Program{Priority: float64(1 + random.IntN(3)), Dependency: random.Float64()}
		for rank := range 1 + random.IntN(3-len(p.Programs)/2) {
			if program.Loads = append(program.Loads, 0.2+random.Float64()); rank > 0 {
				program = program.sending(rank, random.IntN(rank), 4*random.Float64(), 1)
			}
		}
		p.Programs = append(p.Programs, program)
	}
	return p
}

// each visits every placement.
func (p *Problem) each(visit func(Placement)) {
	placement := make(Placement, p.Ranks())
	for at := 0; at < len(placement); {
		visit(placement)
		for at = 0; at < len(placement); at++ {
			if placement[at] = (placement[at] + 1) % int32(len(p.Nodes)); placement[at] > 0 {
				break
			}
		}
	}
}

func TestSearchesAgainstBruteForce(t *testing.T) {
	const seeds = 30
	quick, reached := FinalSettings, 0
	quick.Generations = 30
	for seed := range uint64(seeds) {
		p := randomProblem(t, rand.New(rand.NewPCG(seed, 1)))
		e, want := p.newEvaluator(), 0.0
		p.each(func(placement Placement) {
			want = max(want, e.work(placement))
			for resource, capacity := range p.capacity {
				if e.inUse(resource) > capacity*(1+1e-9) {
					t.Fatalf("seed %d: %v uses %v of resource %d, which has %v", seed, placement, e.inUse(resource), resource, capacity)
				}
			}
		})
		for _, algorithm := range Algorithms {
			found := p.Search(t.Context(), quick, seed, algorithm)
			got := e.work(found)
			if got > want || algorithm != "genetic" && got < e.work(p.Baseline()) {
				t.Fatalf("seed %d: %s finds %v, and the optimum is %v", seed, algorithm, got, want)
			}
			if algorithm == "best" && got > want*(1-1e-9) {
				reached++
			}
			if algorithm != "anneal" && p.newMover(t.Context(), found).optPerProgramme() {
				t.Errorf("seed %d: one more move improves on %s", seed, algorithm)
			}
		}
	}
	if reached < seeds-2 {
		t.Errorf("best found the optimum only %d times", reached)
	}
}

// Either serial program gains from the free node c. optPerProgramme gives it to the one of higher priority,
// and lessStupidOpt to the one on the node that is more crowded for its speed. No one move undoes either.
func TestLocalSearchesByHand(t *testing.T) {
	urgent := loads(1)
	urgent.Priority = 1.2
	p := problemOn(t, `"nodes": [{"speed": 1}, {"speed": 1.5}, {"speed": 1.9}]`, loads(1), urgent)
	first := func(move func(*mover)) string {
		m := p.newMover(t.Context(), p.Baseline())
		move(m)
		return fmt.Sprint(m.placement)
	}
	if got := first(func(m *mover) { m.optPerProgramme() }); got != "[1 2]" {
		t.Errorf("optPerProgramme gives %s", got)
	}
	if got := first(func(m *mover) { m.lessStupidOpt(3) }); got != "[2 1]" {
		t.Errorf("lessStupidOpt gives %s", got)
	}
	if got := first((*mover).doubleOpt); got != "[2 1]" {
		t.Errorf("doubleOpt gives %s", got)
	}
	if got := p.Search(t.Context(), FinalSettings, 1, "anneal"); !slices.Equal(got, Placement{1, 2}) {
		t.Errorf("annealing gives %v", got)
	}
	m := p.newMover(t.Context(), p.Baseline())
	if got := []float64{m.elasticity(0), m.elasticity(2)}; !slices.Equal(got, []float64{0.5, 3.8}) {
		t.Errorf("the elasticities are %v", got)
	}
}

func TestGeneticOperatorsByHand(t *testing.T) {
	// The mean is 5 and the deviation 3.
	if got := chances([]float64{2, 8, 2, 8}, Roulette); !slices.Equal(got, []float64{0.5, 1.5, 0.5, 1.5}) {
		t.Errorf("sigma scaling gives %v", got)
	}
	if got := chances([]float64{0, 10, 10, 10, 10, 10, 10, 10, 10, 10}, Roulette); got[0] != 0 {
		t.Errorf("three deviations below the mean give %v", got[0])
	}
	if got := chances([]float64{7, 1, 99}, ByRank); !slices.Equal(got, []float64{1, 0.5, 1.5}) {
		t.Errorf("ranking gives %v", got)
	}
	p := problemOn(t, `"nodes": [{"speed": 1}, {"speed": 3}]`, loads(1, 1, 1, 1))
	b := &breeder{evaluator: p.newEvaluator(), random: rand.New(rand.NewPCG(1, 1)), speeds: []float64{1, 4}, chosen: []int32{2, 0, 1, 1, 0, 2, 0, 2}}
	b.Population, b.CorrelationBias = 4, true
	if got := b.bias(chromosome{genes: Placement{0, 0, 0, 1}}); got != 1-5.0/16 {
		t.Errorf("the bias is %v", got)
	}
	share := func(happens func() bool) (share float64) {
		for range 4000 {
			if happens() {
				share += 1.0 / 4000
			}
		}
		return share
	}
	mutated := func(kind Mutation) Placement {
		c := chromosome{genes: Placement{0, 0, 0, 1}}
		b.Mutation, b.MutationRate = kind, 1
		b.mutate(&c)
		return c.genes
	}
	crossed := func(isUniform bool) Placement {
		x, y := chromosome{genes: Placement{0, 0, 0, 0}}, chromosome{genes: Placement{1, 1, 1, 1}}
		b.UniformCrossover = isUniform
		b.cross(&x, &y)
		return x.genes
	}
	b.CorrelationBias, b.Tournament, b.now = false, 0.9, []chromosome{{fitness: 1}, {fitness: 2}}
	for name, c := range map[string][2]float64{
		"simple":     {share(func() bool { return mutated(Simple)[0] == 1 }), 0.5},
		"scaled":     {share(func() bool { return mutated(Scaled)[0] == 1 }), 0.75},
		"swap":       {share(func() bool { return slices.Equal(slices.Sorted(slices.Values(mutated(Swap))), Placement{0, 0, 0, 1}) }), 1},
		"one-point":  {share(func() bool { genes := crossed(false); return slices.IsSorted(genes) && genes[0] != genes[3] }), 1},
		"uniform":    {share(func() bool { return slices.IsSorted(crossed(true)) }), 5.0 / 16},
		"tournament": {share(func() bool { return b.pick(true) == 1 }), 0.25 + 0.5*0.9},
	} {
		if math.Abs(c[0]-c[1]) > 0.025 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

// The other node is twice as fast, so a move pays if it takes under half the horizon.
func TestAMigrationMustPayWithinTheHorizon(t *testing.T) {
	p := problemOn(t, `"nodes": [{}, {"speed": 2}]`, loads(1))
	p.Current, p.MigrationCost = Placement{0}, 10
	for horizon, want := range map[float64]float64{19: 1, 21: 2 * 11.0 / 21, 100: 1.8} {
		for _, algorithm := range Algorithms {
			if p.Horizon = horizon; math.Abs(p.Evaluate(p.Search(t.Context(), FinalSettings, 1, algorithm)).Work-want) > 1e-12 {
				t.Errorf("%s over %v does not reach %v", algorithm, horizon, want)
			}
		}
	}
}

// Each task sends to the next and to the fourth ahead, and the ranks are shuffled, so that their order gives nothing away.
func TestTheRingIsPaired(t *testing.T) {
	for seed := range uint64(4) {
		rankOf, ring, pairs := rand.New(rand.NewPCG(seed, 2)).Perm(16), loads(slices.Repeat([]float64{1}, 16)...), make(Placement, 16)
		for task, rank := range rankOf {
			ring, pairs[rank] = ring.sending(rank, rankOf[(task+1)%16], 1, 1).sending(rank, rankOf[(task+4)%16], 1, 1), int32(task/2)
		}
		p := problemOn(t, fmt.Sprintf(`"hubs": [{"name": "h", "capacity": %d}], "nodes": [%s{}]`, 9+seed, strings.Repeat("{},", 15)), ring)
		if got, want := p.Evaluate(p.Search(t.Context(), FinalSettings, seed, "best")).Work, p.Evaluate(pairs).Work; got < want*(1-1e-9) {
			t.Errorf("seed %d: got %v, and pairs give %v", seed, got, want)
		}
	}
}
