package graph

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

const testKeys = 6

// plainTask is a task as it was asked for, which the tests sweep in the plainest way.
type plainTask struct {
	after  []int
	delays []float64
	times  [testKeys]float64
}

// randomRun has ranks that exchange messages and now and then all meet. Some of the meetings are passed by.
func randomRun(seed uint64, size int, hasDelays bool) ([]plainTask, *Edges, *Work) {
	random := rand.New(rand.NewPCG(seed, 1))
	ranks, meetEvery := 1+random.IntN(5), 2+random.IntN(40)
	tasks, last := []plainTask{{}}, make([]int, ranks)
	edges, work := NewEdges(ranks, size, size), NewWork(testKeys/2, size, size)
	add := func(rank int, after ...int) int {
		var task plainTask
		edges.Begin(int32(rank))
		if rank != NoProcessor {
			task.after, task.delays, last[rank] = []int{last[rank]}, []float64{0}, len(tasks)
			for range random.IntN(3) {
				key, time := random.IntN(testKeys), float64(random.IntN(9))/7
				task.times[key] += time
				work.Spend(Key(key), time)
			}
		}
		for _, from := range after {
			if delay := 0.0; from != 0 {
				if hasDelays && int(edges.Processor[from]) != rank {
					delay = float64(random.IntN(30))
				}
				edges.AfterDelay(int32(from), delay)
				task.after, task.delays = append(task.after, from), append(task.delays, delay)
			}
		}
		work.EndTask()
		tasks = append(tasks, task)
		return len(tasks) - 1
	}
	for len(tasks) < size {
		switch {
		case random.IntN(meetEvery) == 0:
			meeting := add(NoProcessor, slices.Clone(last)...)
			for rank := range ranks - random.IntN(8)/7 {
				add(rank, meeting)
			}
		case random.IntN(3) == 0:
			add(random.IntN(ranks), max(0, len(tasks)-1-random.IntN(50)))
		default:
			add(random.IntN(ranks))
		}
	}
	edges.Finish()
	work.EndTask()
	return tasks, edges, work
}

func plainFinishes(tasks []plainTask, scale []float64) []float64 {
	finish := make([]float64, len(tasks))
	for t, task := range tasks {
		for i, from := range task.after {
			finish[t] = max(finish[t], finish[from]+task.delays[i])
		}
		for key, time := range task.times {
			finish[t] += time * scale[key]
		}
	}
	return finish
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(a, b) }

func (c *Critical) length(scale []float64) float64 {
	length := c.Delay
	for key, time := range c.Times {
		length += time * scale[key]
	}
	return length
}

func TestSectionsAgreeWithAPlainSweep(t *testing.T) {
	scale, split := []float64{1, 0.5, 0, 0.25, 1, 0.9}, 0
	for seed := range uint64(12) {
		tasks, edges, work := randomRun(seed, 5*sectionTasks, seed%4 == 3)
		split += min(len(edges.sections())-1, 1)
		want, finish := plainFinishes(tasks, scale), make([]float64, len(edges.End))
		makespan, longest, walked := Sweep(edges, work, scale, finish), Longest(edges, work, scale), 0.0
		if !slices.EqualFunc(finish[:len(want)], want, isClose) {
			t.Errorf("seed %d: the finishes differ", seed)
		}
		delay := WalkBack(edges, work, scale, finish, func(task int32) {
			walked += (&Critical{Times: tasks[task].times[:]}).length(scale)
		})
		for _, got := range []float64{makespan, Makespan(edges, work, scale), longest.Makespan, longest.length(scale), walked + delay} {
			if !isClose(got, slices.Max(want)) {
				t.Errorf("seed %d: got %v, want %v", seed, got, slices.Max(want))
			}
		}
	}
	if split < 6 {
		t.Errorf("only %d graphs were split at barriers", split)
	}
}

func TestCoresChangeNoBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, edges, work := randomRun(1, parallelTasks+1, false)
	scale := []float64{1, 0.3, 0.7, 0.1, 1, 0.9}
	want := Longest(edges, work, scale)
	runtime.GOMAXPROCS(5)
	if got := Longest(edges, work, scale); !reflect.DeepEqual(got, want) {
		t.Errorf("five cores give %v, and one gives %v", got, want)
	}
}

func TestMergedChainsKeepTheMakespan(t *testing.T) {
	newKey, before, after := []int32{0, 0, 1, 2, 2, 1}, 0, 0
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 2))
		tasks, edges, work := randomRun(seed, 1+random.IntN(200), seed%3 == 0)
		merged, mergedWork := Merge(edges, work, newKey, 3)
		before, after = before+len(edges.End), after+len(merged.End)
		x := []float64{random.Float64(), random.Float64(), random.Float64()}
		want := slices.Max(plainFinishes(tasks, []float64{x[0], x[0], x[1], x[2], x[2], x[1]}))
		if got := Longest(merged, mergedWork, x); !isClose(got.Makespan, want) || !isClose(got.length(x), want) {
			t.Errorf("seed %d: makespan %v and path %v, want %v", seed, got.Makespan, got.length(x), want)
		}
	}
	if after > before*3/4 {
		t.Errorf("%d of %d tasks remain", after, before)
	}
}
