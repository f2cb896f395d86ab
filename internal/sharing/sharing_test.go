package sharing

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// describe gives each worker's tasks in order, as letters, and the makespan.
func describe(p *Problem, s Schedule) string {
	workers, order := make([]string, len(p.Speed)), identity[int](len(p.Work))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Start[a], s.Start[b]) })
	for _, task := range order {
		workers[s.Worker[task]] += string(rune('a' + task))
	}
	return fmt.Sprint(strings.Join(workers, "|"), " ", s.Makespan)
}

func ones(count int) []float64 { return slices.Repeat([]float64{1}, count) }

func TestByHand(t *testing.T) {
	ownFiles := Problem{Work: []float64{4, 1, 3, 2, 9}, Sizes: []float64{1, 6, 2.5, 8, 3}, Inputs: [][]int{{0}, {1}, {2}, {3}, {4}}, Speed: ones(1), Bandwidth: ones(1)}
	twoShare := Problem{Work: []float64{1, 3, 2}, Sizes: []float64{6, 4}, Inputs: [][]int{{0}, {0}, {1}}, Speed: ones(1), Bandwidth: ones(1)}
	twoWorkers := Problem{Work: []float64{4, 5, 6}, Sizes: ones(2), Inputs: [][]int{{0}, {0}, {1}}, Speed: ones(2), Bandwidth: ones(2)}
	noFiles := Problem{Work: []float64{2, 4, 12}, Inputs: make([][]int, 3), Speed: []float64{2, 1}, Bandwidth: ones(2)}
	slowLink := Problem{Work: []float64{10, 1}, Sizes: []float64{2}, Inputs: [][]int{nil, {0}}, Speed: ones(2), Bandwidth: []float64{1, 0.25}}
	// a ends at 10, 20, 20 or 20, and b at 2, 3, 3 or 18. So b loses little at first, and most at its jump, which the clusters hide.
	lateJump := Problem{Work: []float64{10, 1}, Sizes: ones(1), Inputs: [][]int{nil, {0}}, Speed: []float64{1, 0.5, 0.5, 0.5}, Bandwidth: []float64{1, 1, 1, 0.0625}, Cluster: []int{0, 1, 1, 1}}
	for _, c := range []struct {
		Problem
		want map[string]string
	}{
		{ownFiles, map[string]string{
			"computation": "bdcae 32.5", "duration": "acbde 29.5", "communication": "acebd 22.5", "payoff": "aecdb 21.5", "advance": "eacbd 22.5", "johnson": "acedb 21.5",
		}},
		{twoShare, map[string]string{
			"communication": "cab 14", "communication+shared": "abc 12", "computation": "acb 15", "computation+shared": "acb 15", "computation+readiness": "abc 12",
		}},
		{twoWorkers, map[string]string{"computation": "ac|b 11", "computation+locality": "ab|c 10"}},
		{noFiles, map[string]string{"min-min": "abc| 9", "max-min": "c|ba 6", "sufferage": "c|ab 6"}},
		{slowLink, map[string]string{"max-min": "a|b 10", "sufferage": "b|a 10"}},
		{lateJump, map[string]string{"sufferage": "a|b|| 10", "sufferage-ii": "ba||| 12", "sufferage-x": "a|b|| 10"}},
	} {
		p := c.Prepare()
		for name, want := range c.want {
			if got := describe(p, All[slices.IndexFunc(All, func(h Heuristic) bool { return h.Name == name })].Run(t.Context(), p)); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

// randomProblem has times that floats hold exactly, so that ties are true ones. A file has 1, 2 or 4 users.
func randomProblem(random *rand.Rand, tasks, workers int) *Problem {
	p := &Problem{Inputs: make([][]int, tasks), Latency: float64(random.IntN(2))}
	for range tasks {
		p.Work = append(p.Work, float64(1+random.IntN(9)))
	}
	for file := range 1 + random.IntN(tasks) {
		p.Sizes = append(p.Sizes, float64(random.IntN(7)))
		for _, task := range random.Perm(tasks)[:min(1<<random.IntN(3), 1<<int(math.Log2(float64(tasks))))] {
			p.Inputs[task] = append(p.Inputs[task], file)
		}
	}
	for range workers {
		p.Speed, p.Bandwidth = append(p.Speed, float64(int(1)<<random.IntN(3))), append(p.Bandwidth, float64(int(1)<<random.IntN(3)))
	}
	return p.Prepare()
}

// state is the model with nothing kept but what has happened.
type state struct {
	*Problem
	port   float64
	free   []float64
	sent   [][2]int
	placed []int
}

func (p *Problem) newState() state {
	return state{Problem: p, free: make([]float64, len(p.Speed)), placed: slices.Repeat([]int{-1}, len(p.Work))}
}

func (s state) with(task, worker int) state {
	s.free, s.sent, s.placed = slices.Clone(s.free), slices.Clone(s.sent), slices.Clone(s.placed)
	for _, file := range s.Inputs[task] {
		if !slices.Contains(s.sent, [2]int{file, worker}) {
			s.port += s.Latency + s.Sizes[file]/s.Bandwidth[worker]
			s.sent, s.free[worker] = append(s.sent, [2]int{file, worker}), max(s.free[worker], s.port)
		}
	}
	s.free[worker], s.placed[task] = s.free[worker]+s.Work[task]/s.Speed[worker], worker
	return s
}

func (s state) remaining() []int {
	return slices.DeleteFunc(identity[int](len(s.Work)), func(task int) bool { return s.placed[task] >= 0 })
}

// optimum tries every order and worker. Sending files in the order in which they are needed loses nothing.
func (s state) optimum() float64 {
	if len(s.remaining()) == 0 {
		return slices.Max(s.free)
	}
	best := math.Inf(1)
	for _, task := range s.remaining() {
		for worker := range s.Speed {
			best = min(best, s.with(task, worker).optimum())
		}
	}
	return best
}

func TestNoneBeatsBruteForce(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		p := randomProblem(random, 1+random.IntN(5), 1+random.IntN(2))
		want := p.newState().optimum()
		for _, h := range append(All, Heuristic{"best", Best}) {
			if got := h.Run(t.Context(), p).Makespan; got < want || p.LowerBound() > want*(1+1e-12) {
				t.Fatalf("seed %d: %s takes %v, the bound is %v, and the optimum %v", seed, h.Name, got, p.LowerBound(), want)
			}
		}
	}
}

func (s state) keyOf(name string, task, worker int) float64 {
	size := 0.0
	for _, file := range s.Inputs[task] {
		if users := len(s.users.Of(file)); strings.Contains(name, "+shared") {
			size += s.Sizes[file] / float64(users)
		} else {
			size += s.Sizes[file]
		}
	}
	x, y := s.Work[task]/s.Speed[worker], size/s.Bandwidth[worker]
	key, _, _ := strings.Cut(name, "+")
	if key == "johnson" && y > x {
		return 1000 - x
	}
	return map[string]float64{"computation": x, "duration": x + y, "communication": y, "payoff": -s.Work[task] / size, "advance": y - x, "johnson": y}[key]
}

// plainLists follows the definition of a sorted list, looking everything up anew at each step.
func plainLists(p *Problem, name string) state {
	s, skips := p.newState(), slices.Repeat([]bool{strings.Contains(name, "+locality")}, len(p.Speed))
	for len(s.remaining()) > 0 {
		var best *state
		bestWorker := 0
		for worker := range p.Speed {
			list := s.remaining()
			slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(s.keyOf(name, a, worker), s.keyOf(name, b, worker)) })
			at := slices.IndexFunc(list, func(task int) bool {
				return strings.Contains(name, "+readiness") && len(s.with(task, worker).sent) == len(s.sent)
			})
			if at < 0 && skips[worker] {
				at = slices.IndexFunc(list, func(task int) bool {
					return !slices.ContainsFunc(s.sent, func(sent [2]int) bool { return sent[1] != worker && slices.Contains(p.Inputs[task], sent[0]) })
				})
				skips[worker] = at >= 0
			}
			if next := s.with(list[max(at, 0)], worker); best == nil || next.free[worker] < best.free[bestWorker] {
				best, bestWorker = &next, worker
			}
		}
		s = *best
	}
	return s
}

func plainReference(p *Problem, name string) state {
	s := p.newState()
	for len(s.remaining()) > 0 {
		var best state
		most := math.Inf(-1)
		for _, task := range s.remaining() {
			var ends []float64
			for worker := range p.Speed {
				ends = append(ends, s.with(task, worker).free[worker])
			}
			sorted := slices.Sorted(slices.Values(ends))
			urgency := map[string]float64{"min-min": -sorted[0], "max-min": sorted[0], "sufferage": sorted[min(1, len(sorted)-1)] - sorted[0], "sufferage-ii": lossToJump(sorted), "sufferage-x": lossToJump(sorted)}[name]
			if urgency > most {
				best, most = s.with(task, slices.Index(ends, sorted[0])), urgency
			}
		}
		s = best
	}
	return s
}

func TestAgainstPlainDefinitions(t *testing.T) {
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 2))
		p := randomProblem(random, 2+random.IntN(12), 1+random.IntN(5))
		for i, h := range All {
			plain := plainLists
			if i < len(References) {
				plain = plainReference
			}
			if got, want := h.Run(t.Context(), p), plain(p, h.Name); !slices.Equal(got.Worker, want.placed) || got.Makespan != slices.Max(want.free) {
				t.Fatalf("seed %d, %s: got %v in %v, want %v in %v", seed, h.Name, got.Worker, got.Makespan, want.placed, slices.Max(want.free))
			}
		}
	}
	if len(All) != 53 {
		t.Errorf("there are %d heuristics", len(All))
	}
}
