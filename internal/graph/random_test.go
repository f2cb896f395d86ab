package graph

import (
	"math"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"
)

const testKeys = 6

// plainTask is a task as it was asked for, which the tests sweep in the plainest way.
type plainTask struct {
	after  []int
	delays []float64
	times  [testKeys]float64
}

// testRun is a run both as plain tasks and as arrays.
type testRun struct {
	tasks []plainTask
	edges *Edges
	work  *Work
}

// runShape describes ranks that exchange messages and now and then all meet. Some of the meetings are bypassed.
// Sections need tens of thousands of tasks, too many to draw one by one, so the details come from a seed.
type runShape struct {
	Tasks     int
	Ranks     int
	MeetEvery int
	HasDelays bool
	Seed      uint64
}

func drawRun(t *rapid.T, fewestTasks, mostTasks int) testRun {
	return runShape{
		Tasks:     rapid.IntRange(fewestTasks, mostTasks).Draw(t, "tasks"),
		Ranks:     rapid.IntRange(1, 5).Draw(t, "ranks"),
		MeetEvery: rapid.IntRange(2, 41).Draw(t, "tasks between meetings"),
		HasDelays: rapid.Bool().Draw(t, "delays") && rapid.Bool().Draw(t, "delays after all"),
		Seed:      rapid.Uint64().Draw(t, "seed"),
	}.build()
}

type runBuilder struct {
	testRun
	runShape
	random     *rand.Rand
	lastOnRank []int
}

func (shape runShape) build() testRun {
	b := &runBuilder{runShape: shape, random: rand.New(rand.NewPCG(shape.Seed, 1)), lastOnRank: make([]int, shape.Ranks)}
	b.tasks = []plainTask{Source: {}}
	b.edges = NewEdges(shape.Ranks, shape.Tasks, shape.Tasks)
	b.work = NewWork(testKeys/2, shape.Tasks, shape.Tasks)

	for len(b.tasks) < shape.Tasks {
		switch {
		case b.random.IntN(shape.MeetEvery) == 0:
			b.addMeeting()
		case b.random.IntN(3) == 0:
			rank := b.random.IntN(shape.Ranks)
			sender := max(Source, len(b.tasks)-1-b.random.IntN(50))
			b.add(rank, sender)
		default:
			b.add(b.random.IntN(shape.Ranks))
		}
	}
	b.edges.Finish()
	b.work.EndTask()
	return b.testRun
}

// addMeeting joins all ranks. One time in eight the last rank does not wait for it, and so it is no barrier.
func (b *runBuilder) addMeeting() {
	meeting := b.add(NoProcessor, slices.Clone(b.lastOnRank)...)
	waiting := b.Ranks
	if b.random.IntN(8) == 7 {
		waiting--
	}
	for rank := range waiting {
		b.add(rank, meeting)
	}
}

func (b *runBuilder) add(rank int, after ...int) int {
	var task plainTask
	number := int(b.edges.Begin(int32(rank)))

	if rank != NoProcessor {
		task.after = []int{b.lastOnRank[rank]}
		task.delays = []float64{0}
		b.lastOnRank[rank] = number
		for range b.random.IntN(3) {
			key := b.random.IntN(testKeys)
			time := float64(b.random.IntN(9)) / 7
			task.times[key] += time
			b.work.Spend(Key(key), time)
		}
	}
	b.work.EndTask()

	for _, from := range after {
		if from == Source {
			continue
		}
		delay := 0.0
		if b.HasDelays && int(b.edges.Processor[from]) != rank {
			delay = float64(b.random.IntN(30))
		}
		b.edges.AfterDelay(int32(from), delay)
		task.after = append(task.after, from)
		task.delays = append(task.delays, delay)
	}
	b.tasks = append(b.tasks, task)
	return number
}

// plainFinishes is the oracle. It shares nothing with the sweep.
func (r testRun) plainFinishes(scale []float64) []float64 {
	finish := make([]float64, len(r.tasks))
	for t, task := range r.tasks {
		for i, from := range task.after {
			finish[t] = max(finish[t], finish[from]+task.delays[i])
		}
		finish[t] += scaledSum(task.times[:], scale)
	}
	return finish
}

func scaledSum(times, scale []float64) (sum float64) {
	for key, time := range times {
		sum += time * scale[key]
	}
	return sum
}

func (c *Critical) length(scale []float64) float64 { return c.Delay + scaledSum(c.Times, scale) }

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-10*max(a, b) }
