package dispatch

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
)

// randomCase has whole times, so that ties are common and a clock can tick through it.
func randomCase(random *rand.Rand, isPatient bool) (*taskgraph.Workload, *Rules) {
	w := &taskgraph.Workload{Calls: taskgraph.CallTree{Functions: []taskgraph.Function{{Name: "f"}}, Sites: []taskgraph.Site{{Caller: taskgraph.None}}}}
	rules := &Rules{Pools: []Pool{{"a", 1 + random.IntN(4)}, {"b", 1 + random.IntN(3)}}[:1+random.IntN(2)], Quotas: []Quota{{"f", 1 + random.IntN(2)}}}
	for job := range 1 + random.IntN(14) {
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: strconv.Itoa(job), Cores: random.IntN(3), Work: []taskgraph.Work{{Time: float64(1 + random.IntN(6))}}})
		claim := Claim{Pool: random.Int32N(int32(len(rules.Pools))), Quota: taskgraph.None, Rank: random.Int32N(3)}
		if claim.Pool == 0 && random.IntN(4) == 0 {
			claim.Quota = 0
		}
		if isPatient {
			claim.Patience = float64(random.IntN(4))
		}
		rules.Claims = append(rules.Claims, claim)
		for from := range job {
			if random.IntN(6) == 0 {
				w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: job})
			}
		}
	}
	return w, rules
}

// tick plays an engine one second at a time.
func tick(w *taskgraph.Workload, rules *Rules) []float64 {
	n := len(w.Jobs)
	start, waited, since := slices.Repeat([]float64{math.Inf(1)}, n), make([]float64, n), make([]float64, n)
	coresOf := func(job int) int { return min(max(w.Jobs[job].Cores, 1), rules.Pools[rules.Claims[job].Pool].Cores) }
	for now := 0.0; math.IsInf(slices.Max(start), 1); now++ {
		isReady := func(job int) bool {
			return start[job] > now && !slices.ContainsFunc(w.Dependencies, func(d taskgraph.Dependency) bool {
				return d.To == job && start[d.From]+w.Jobs[d.From].Time() > now
			})
		}
		fits := func(job int) bool {
			claim, cores, alike := rules.Claims[job], coresOf(job), 1
			for other, c := range rules.Claims {
				if start[other] <= now && now < start[other]+w.Jobs[other].Time() && c.Pool == claim.Pool {
					if cores += coresOf(other); c.Quota == claim.Quota {
						alike++
					}
				}
			}
			return cores <= rules.Pools[claim.Pool].Cores && (claim.Quota < 0 || alike <= rules.Quotas[claim.Quota].Jobs)
		}
		var turn []int
		for job := range n {
			if isReady(job) && waited[job] >= rules.Claims[job].Patience {
				turn = append(turn, job)
			} else {
				since[job] = now + 1
			}
		}
		slices.SortStableFunc(turn, func(a, b int) int {
			return 1000*int(rules.Claims[a].Rank-rules.Claims[b].Rank) + int(since[a]-since[b])
		})
		for _, job := range turn {
			if fits(job) {
				start[job] = now
			}
		}
		for job := range n {
			if isReady(job) && fits(job) {
				waited[job]++
			}
		}
	}
	return start
}

func TestAgainstATickingClock(t *testing.T) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, rules := randomCase(random, seed%2 == 0)
		for job := range rules.Claims {
			if seed%2 == 0 { // patience comes only with ranks that all differ
				rules.Claims[job].Rank = rules.Claims[job].Rank*100 + int32(job)
			}
		}
		d := NewEngine(w, rules).NewDispatcher()
		d.Run(make([]float64, len(w.Jobs))) // which must leave nothing behind
		if got, want := d.Run(Durations(w)).Start, tick(w, rules); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the starts are %v, want %v", seed, got, want)
		}
	}
}

func TestASimulationCompilesToItsOwnTimes(t *testing.T) {
	for seed := range uint64(1000) {
		w, rules := randomCase(rand.New(rand.NewPCG(seed, 1)), seed%2 == 0)
		want := NewEngine(w, rules).NewDispatcher().Run(Durations(w)).Finish
		w, placement, rules := Simulate(w, rules)
		g, err := taskgraph.Compile(w, placement)
		if err != nil {
			t.Fatal(err)
		}
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		sweeper.Sweep(nil)
		again := NewEngine(w, rules).NewDispatcher().Run(Durations(w)).Finish
		for task := range g.Tasks() {
			if job := g.Job(task); sweeper.Finish(task) != want[job] || again[job] != want[job] {
				t.Fatalf("seed %d: job %d ends at %v in the graph and %v when dealt again, want %v", seed, job, sweeper.Finish(task), again[job], want[job])
			}
		}
	}
}

func TestAnyTimetableCanBeImitated(t *testing.T) {
	for seed := range uint64(1000) {
		w, rules := randomCase(rand.New(rand.NewPCG(seed, 2)), true)
		want := NewEngine(w, rules).NewDispatcher().Run(Durations(w))
		for _, other := range []*Rules{rules.Greedy(), rules.Merged(rules.Cores())} {
			for i := range w.Jobs {
				w.Jobs[i].Cores = min(w.Jobs[i].Cores, rules.Pools[rules.Claims[i].Pool].Cores)
			}
			e := NewEngine(w, other)
			e.Imitate(want)
			if got := e.NewDispatcher().Run(Durations(w)); !slices.Equal(got.Start, want.Start) {
				t.Fatalf("seed %d: the starts are %v, want %v", seed, got.Start, want.Start)
			}
		}
	}
}
