package sharing

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

// drawProblem has times that floats hold exactly, so that ties are true ones. A file has 1, 2 or 4 readers.
func drawProblem(t *rapid.T, mostTasks, mostWorkers int) *Problem {
	// rapid favours small numbers, and most problems should be large.
	tasks := mostTasks - rapid.IntRange(0, mostTasks-1).Draw(t, "fewer tasks")
	workers := mostWorkers - rapid.IntRange(0, mostWorkers-1).Draw(t, "fewer workers")
	powerOfTwo := rapid.SampledFrom([]float64{1, 2, 4})

	p := &Problem{
		Inputs:    make([][]int, tasks),
		Speed:     rapid.SliceOfN(powerOfTwo, workers, workers).Draw(t, "speeds"),
		Bandwidth: rapid.SliceOfN(powerOfTwo, workers, workers).Draw(t, "bandwidths"),
		Latency:   float64(rapid.IntRange(0, 1).Draw(t, "latency")),
	}
	for range tasks {
		p.Work = append(p.Work, float64(rapid.IntRange(1, 9).Draw(t, "work")))
	}
	for file := range tasks - rapid.IntRange(0, tasks-1).Draw(t, "fewer files") {
		p.Sizes = append(p.Sizes, float64(rapid.IntRange(0, 6).Draw(t, "size")))
		readers := int(powerOfTwo.Draw(t, "readers"))
		for readers > tasks {
			readers /= 2
		}
		for _, task := range rapid.Permutation(sequence[int](tasks)).Draw(t, "order")[:readers] {
			p.Inputs[task] = append(p.Inputs[task], file)
		}
	}
	return p.Prepare()
}

type sentFile struct{ file, worker int }

// state is the model with nothing kept but what has happened.
type state struct {
	*Problem
	masterFree float64
	free       []float64
	sent       []sentFile
	placed     []int
}

func newState(p *Problem) state {
	return state{Problem: p, free: make([]float64, len(p.Speed)), placed: slices.Repeat([]int{-1}, len(p.Work))}
}

func (s state) with(task, worker int) state {
	s.free, s.sent, s.placed = slices.Clone(s.free), slices.Clone(s.sent), slices.Clone(s.placed)
	for _, file := range s.Inputs[task] {
		if needed := (sentFile{file: file, worker: worker}); !slices.Contains(s.sent, needed) {
			s.masterFree += s.Latency + s.Sizes[file]/s.Bandwidth[worker]
			s.sent = append(s.sent, needed)
			s.free[worker] = max(s.free[worker], s.masterFree)
		}
	}
	s.free[worker] += s.Work[task] / s.Speed[worker]
	s.placed[task] = worker
	return s
}

func (s state) remaining() []int {
	return slices.DeleteFunc(sequence[int](len(s.Work)), func(task int) bool { return s.placed[task] >= 0 })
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
	testenv.Check(t, 60, func(t *rapid.T) {
		p := drawProblem(t, 5, 2)
		want := newState(p).optimum()
		if bound := p.LowerBound(); bound > want*(1+1e-12) {
			t.Fatalf("the bound is %v, and the optimum %v", bound, want)
		}
		for _, h := range append(slices.Clip(All), Heuristic{Name: "best", Run: Best}) {
			if got := h.Run(t.Context(), p).Makespan; got < want {
				t.Fatalf("%s takes %v, and the optimum is %v", h.Name, got, want)
			}
		}
	})
}

// keyOf goes by the heuristic's name, as docs/clusters.md defines it, so that a wrong name is found too.
func (s state) keyOf(name string, task, worker int) float64 {
	size := 0.0
	for _, file := range s.Inputs[task] {
		if strings.Contains(name, "+shared") {
			size += s.Sizes[file] / float64(len(s.readers.Of(file)))
		} else {
			size += s.Sizes[file]
		}
	}

	x, y := s.Work[task]/s.Speed[worker], size/s.Bandwidth[worker]
	key, _, _ := strings.Cut(name, "+")
	if key == "johnson" && y > x {
		return 1000 - x
	}
	return map[string]float64{
		"computation": x, "duration": x + y, "communication": y, "payoff": -s.Work[task] / size, "advance": y - x, "johnson": y,
	}[key]
}

// offerOf sorts a worker's list anew, and returns its head. It ends the worker's locality if no task is local.
func (s state) offerOf(name string, worker int, keepsLocality *bool) int {
	list := s.remaining()
	slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(s.keyOf(name, a, worker), s.keyOf(name, b, worker)) })

	isReady := func(task int) bool { return len(s.with(task, worker).sent) == len(s.sent) }
	if at := slices.IndexFunc(list, isReady); at >= 0 && strings.Contains(name, "+readiness") {
		return list[at]
	}

	isLocal := func(task int) bool {
		isElsewhere := func(sent sentFile) bool { return sent.worker != worker && slices.Contains(s.Inputs[task], sent.file) }
		return !slices.ContainsFunc(s.sent, isElsewhere)
	}
	if at := slices.IndexFunc(list, isLocal); at >= 0 && *keepsLocality {
		return list[at]
	}
	*keepsLocality = false
	return list[0]
}

func plainLists(p *Problem, name string) state {
	s := newState(p)
	keepsLocality := slices.Repeat([]bool{strings.Contains(name, "+locality")}, len(p.Speed))
	for len(s.remaining()) > 0 {
		var best state
		earliest := math.Inf(1)
		for worker := range p.Speed {
			if next := s.with(s.offerOf(name, worker, &keepsLocality[worker]), worker); next.free[worker] < earliest {
				best, earliest = next, next.free[worker]
			}
		}
		s = best
	}
	return s
}

func plainUrgency(name string, sortedEnds []float64) float64 {
	switch name {
	case "min-min":
		return -sortedEnds[0]
	case "max-min":
		return sortedEnds[0]
	case "sufferage":
		return sortedEnds[min(1, len(sortedEnds)-1)] - sortedEnds[0]
	}
	return lossToJump(sortedEnds)
}

func plainReference(p *Problem, name string) state {
	s := newState(p)
	for len(s.remaining()) > 0 {
		var best state
		most := math.Inf(-1)
		for _, task := range s.remaining() {
			var ends []float64
			for worker := range p.Speed {
				ends = append(ends, s.with(task, worker).free[worker])
			}
			sorted := slices.Sorted(slices.Values(ends))
			if urgency := plainUrgency(name, sorted); urgency > most {
				best, most = s.with(task, slices.Index(ends, sorted[0])), urgency
			}
		}
		s = best
	}
	return s
}

func TestAgainstPlainDefinitions(t *testing.T) {
	testenv.Check(t, 25, func(t *rapid.T) {
		p := drawProblem(t, 13, 5)
		for i, h := range All {
			plain := plainLists
			if i < len(References) {
				plain = plainReference
			}
			got, want := h.Run(t.Context(), p), plain(p, h.Name)
			if !slices.Equal(got.Worker, want.placed) || got.Makespan != slices.Max(want.free) {
				t.Fatalf("%s: got %v in %v, want %v in %v", h.Name, got.Worker, got.Makespan, want.placed, slices.Max(want.free))
			}
		}
	})
}
