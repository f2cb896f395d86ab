package replay_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The master m takes 1 to reply to each of two requests at first, and then no time. The workers x and y ask at the
// start and after each of four jobs, which take 8. At the end x has 4 of its own work.
const smallFarm = `{"pathtune": 1, "pinned": true, "processors": ["m", "x", "y"],
	"tasks": [
		{"id": "x0", "processor": "x", "duration": 0}, {"id": "y0", "processor": "y", "duration": 0},
		{"id": "m1", "processor": "m", "duration": 1}, {"id": "job1", "processor": "x", "duration": 8},
		{"id": "m2", "processor": "m", "duration": 1}, {"id": "job2", "processor": "y", "duration": 8},
		{"id": "m3", "processor": "m", "duration": 0}, {"id": "job3", "processor": "x", "duration": 8},
		{"id": "m4", "processor": "m", "duration": 0}, {"id": "job4", "processor": "y", "duration": 8},
		{"id": "m5", "processor": "m", "duration": 0}, {"id": "own", "processor": "x", "duration": 4},
		{"id": "m6", "processor": "m", "duration": 0}],
	"edges": [
		{"from": "x0", "to": "m1"}, {"from": "m1", "to": "job1"}, {"from": "y0", "to": "m2"}, {"from": "m2", "to": "job2"},
		{"from": "job1", "to": "m3"}, {"from": "m3", "to": "job3"}, {"from": "job2", "to": "m4"}, {"from": "m4", "to": "job4"},
		{"from": "job3", "to": "m5"}, {"from": "m5", "to": "own"}, {"from": "job4", "to": "m6"}, {"from": "x0", "to": "job3"}],
	"farms": [["x0", "y0", "job1", "job2", "job3", "job4"]]}`

// testHardware has processors of some speeds, and one latency between any two.
type testHardware struct {
	graph   *taskgraph.Graph
	speeds  []float64
	latency float64
	ends    map[taskgraph.Task]float64
	ranOn   map[string]int32
}

func (h *testHardware) Start(task taskgraph.Task, processor int32, now float64) bool {
	if processor == graph.NoProcessor {
		return false
	}
	h.ranOn[h.graph.ID(task)] = processor
	h.ends[task] = now
	for work := range h.graph.Work(task) {
		h.ends[task] += work.Time / h.speeds[processor]
	}
	return true
}

func (h *testHardware) Send(from, to replay.Endpoint, now float64) float64 {
	if from.Recorded == to.Recorded {
		return now
	}
	return now + h.latency
}

// play holds the clock until nothing more happens.
func (h *testHardware) play(model replay.Model) *replay.Playback {
	h.graph = model.Types().Graph()
	h.ends = map[taskgraph.Task]float64{}
	h.ranOn = map[string]int32{}
	playback := replay.NewPlayback(model, h)
	playback.Begin(0)
	for playback.HasSteps() || len(h.ends) > 0 {
		first, end := taskgraph.Task(0), math.Inf(1)
		for task, time := range h.ends {
			if time < end || time == end && task < first {
				first, end = task, time
			}
		}
		if playback.HasSteps() && playback.NextTime() < end {
			playback.Step()
		} else {
			delete(h.ends, first)
			playback.End(first, end)
		}
	}
	return playback
}

func readModel(t *testing.T, path string) (*trace.Run, replay.Model) {
	t.Helper()
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run, replay.ModelOf(run, run.Graph.Types(taskgraph.ByFunction))
}

func TestAPlaybackByHand(t *testing.T) {
	run, dealing := readModel(t, testenv.Save(t, "farm.json", smallFarm))
	for name, c := range map[string]struct {
		model    replay.Model
		hardware testHardware
		makespan float64
		ranOn    string // the four jobs, and x's own work
	}{
		// x works from 1 to 17, and then on its own.
		"as recorded": {dealing, testHardware{speeds: []float64{1, 1, 1}}, 21, "xyxyx"},
		// y does three jobs from 2 to 5, while x has one from 1 to 9. The request before x's own work is y's, at 5.
		"a fast worker": {dealing, testHardware{speeds: []float64{1, 1, 8}}, 9, "xyyyx"},
		"a fixed order": {replay.InFixedOrder(run, dealing.Types()), testHardware{speeds: []float64{1, 1, 8}}, 21, "xyxyx"},
		// x waits for three requests and three replies.
		"latency": {dealing, testHardware{speeds: []float64{1, 1, 1}, latency: 0.5}, 24, "xyxyx"},
	} {
		playback := c.hardware.play(c.model)
		ranOn := ""
		for _, id := range []string{"job1", "job2", "job3", "job4", "own"} {
			ranOn += run.Graph.Processors()[c.hardware.ranOn[id]]
		}
		if !playback.IsFinished() || playback.IsDeadlocked() || playback.Makespan() != c.makespan || ranOn != c.ranOn {
			t.Errorf("%s: got %v on %s, want %v on %s", name, playback.Makespan(), ranOn, c.makespan, c.ranOn)
		}
	}
}

func TestOnTheRecordedHardwareAPlaybackIsTheRun(t *testing.T) {
	for _, name := range []string{"climate", "threads", "farm-v1.json", "pipeline-placed.json"} {
		run, model := readModel(t, testenv.Data(name))
		hardware := testHardware{speeds: slices.Repeat([]float64{1}, len(run.Graph.Processors()))}
		got, want := hardware.play(model).Makespan(), run.Graph.Makespan()
		if math.Abs(got-want) > 1e-9*want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestTheWorkerPoolOfAFarm(t *testing.T) {
	run, model := readModel(t, testenv.Save(t, "farm.json", smallFarm))
	idsOf := func(tasks []taskgraph.Task) (ids []string) {
		for _, task := range tasks {
			ids = append(ids, run.Graph.ID(task))
		}
		return ids
	}

	pools := replay.WorkerPoolsOf(model)
	if len(pools) != 1 {
		t.Fatalf("got %+v", pools)
	}
	pool := pools[0]
	got := fmt.Sprint(pool.Master, pool.Workers, pool.Jobs, pool.Phases, idsOf(pool.Dealt), idsOf(pool.Serving))
	if want := "0 [1 2] 4 1 [job1 job2 job3 job4] [m1 m2 m3 m4]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if pools := replay.WorkerPoolsOf(replay.InFixedOrder(run, model.Types())); pools != nil {
		t.Errorf("in a fixed order there are %+v", pools)
	}
}
