package requests

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/trace"
)

// testStep is some equal tasks that wait for nothing. Its use is 0 where the record lacks it.
type testStep struct {
	name            string
	tasks, seconds  int
	cores, memory   int
	busyCores, peak float64
}

// runOf puts steps on one host. With a memory of 0 no limit on that is known.
func runOf(t testing.TB, cores, memory int, steps ...testStep) *trace.Run {
	var tasks []string
	for _, s := range steps {
		for i := range s.tasks {
			tasks = append(tasks, fmt.Sprintf(
				`{"id": "%s%d", "type": %q, "duration": %d, "cores": %d, "holds": {"memory": %d}, "used": {"cores": %g, "memory": %g}}`,
				s.name, i, s.name, s.seconds, s.cores, s.memory, s.busyCores, s.peak))
		}
	}
	limit := fmt.Sprintf(`}, "resources": {"memory": %d}`, memory)
	if memory == 0 {
		limit = `, "unlimited": ["memory"]}`
	}
	return testrun.Parse(t, fmt.Sprintf(
		`{"pathtune": 2, "engine": {"edges": "recorded", "order": "simulated", "pools": [{"cores": %d}]%s, "tasks": [%s]}`,
		cores, limit, strings.Join(tasks, ",")))
}

func advise(t testing.TB, run *trace.Run, options Options) *Advice {
	t.Helper()
	advice, err := Advise(t.Context(), run, options)
	if err != nil {
		t.Fatal(err)
	}
	return advice
}

func listOf(requests []Request) string {
	var items []string
	for _, r := range requests {
		items = append(items, fmt.Sprintf("%s:%s=%d", r.Step, r.Resource, r.Units))
	}
	return strings.Join(items, " ")
}

func TestAdviceWorkedOutByHand(t *testing.T) {
	for _, test := range []struct {
		name          string
		cores, memory int
		steps         []testStep
		engine        Engine
		want          string
		predicted     float64
	}{
		{
			name: "two steps make room only together", cores: 2, memory: 1024,
			steps: []testStep{{"a", 1, 10, 1, 1024, 1, 500}, {"b", 1, 10, 1, 1024, 1, 500}},
			want:  "a:memory=512 b:memory=512", predicted: 10,
		},
		{
			name: "a step that holds nobody up is left alone", cores: 3, memory: 1024,
			steps: []testStep{{"a", 2, 10, 1, 896, 1, 256}, {"b", 1, 10, 1, 128, 1, 10}},
			want:  "a:memory=256", predicted: 10,
		},
		{
			name: "a small peak gets the room that is there", cores: 4, memory: 2048,
			steps: []testStep{{"a", 4, 10, 1, 2048, 1, 10}},
			want:  "a:memory=512", predicted: 10,
		},
		{
			name: "without a peak the memory stays", cores: 2, memory: 1024,
			steps: []testStep{{"a", 2, 10, 1, 1024, 1, 0}}, predicted: 20,
		},
		{
			// Each is serial for 8 s and on four cores for 4, which become 8 on two.
			name: "fewer cores slow a task", cores: 4, memory: 1024,
			steps: []testStep{{"a", 2, 12, 4, 1, 2, 0}},
			want:  "a:cores=2", predicted: 16,
		},
		{
			name: "busy cores stay", cores: 4, memory: 1024,
			steps: []testStep{{"a", 2, 12, 4, 1, 3.5, 0}}, predicted: 24,
		},
		{
			name: "no gain counts on memory that the run did not have", cores: 4,
			steps: []testStep{{"a", 4, 10, 4, 1024, 1, 1024}}, predicted: 40,
		},
		{
			name: "fewer cores need less memory too", cores: 4,
			steps: []testStep{{"a", 4, 10, 4, 1024, 1, 256}},
			want:  "a:memory=256 a:cores=1", predicted: 10,
		},
		{
			name: "a namesake keeps its request", cores: 3, memory: 1024, engine: Engine{MatchesBaseNames: true},
			steps: []testStep{{"A", 2, 10, 1, 896, 1, 256}, {"QC:A", 1, 10, 1, 512, 1, 500}},
			want:  "A:memory=256 QC:A:memory=512", predicted: 10,
		},
		{
			name: "a step that the engine cannot name stays", cores: 2, memory: 1024,
			engine: Engine{CanName: func(string) bool { return false }},
			steps:  []testStep{{"a", 2, 10, 1, 1024, 1, 100}}, predicted: 20,
		},
	} {
		advice := advise(t, runOf(t, test.cores, test.memory, test.steps...), Options{Engine: test.engine})
		if got := listOf(advice.Requests); got != test.want || !testrun.Near(advice.Predicted, test.predicted) {
			t.Errorf("%s: got %q and %v, want %q and %v", test.name, got, advice.Predicted, test.want, test.predicted)
		}
	}
}

// Twenty steps have too many combinations to try, and no one of them gains alone.
func TestManyStepsMakeRoomTogether(t *testing.T) {
	var steps []testStep
	for i := range 20 {
		steps = append(steps, testStep{fmt.Sprint("s", i, "_"), 1, 10, 1, 1280, 1, 64})
	}
	if advice := advise(t, runOf(t, 20, 1280, steps...), Options{}); advice.Predicted != 10 {
		t.Errorf("got %v, want 10", advice.Predicted)
	}
}

// The failed attempt asks for what its step does, so it too runs beside the other task. Only a user may cut that memory.
func TestAFailedAttemptBelongsToItsStep(t *testing.T) {
	const record = `task_id|name|status|attempt|cpus|memory|peak_rss|submit|start|complete|duration|realtime
1|A (x)|FAILED|1|1|4294967296|1048576|1700000000000|1700000000000|1700000010000|10000|10000
2|A (x)|COMPLETED|2|1|4294967296|1048576|1700000010000|1700000010000|1700000020000|10000|10000
3|A (y)|COMPLETED|1|1|4294967296|1048576|1700000000000|1700000020000|1700000040000|20000|20000
`
	run := testrun.Read(t, testenv.Save(t, "trace.txt", strings.ReplaceAll(record, "|", "\t")))
	host := []Amount{{Cores, 2}, {Memory, 4096}}
	if advice := advise(t, run, Options{Given: Settings{Host: host}}); advice.Requests != nil {
		t.Errorf("got %s, want no change", listOf(advice.Requests))
	}
	changed, err := Apply(run, Settings{Host: host, Requests: []Request{{"A", Amount{Memory, 2048}}}})
	if err != nil || changed.Graph.Makespan() != 20 {
		t.Errorf("got %v and %v, want 20", changed.Graph.Makespan(), err)
	}
}

// secondBySecond plays steps without the simulator: in each second, every waiting task that fits starts, in their order.
func secondBySecond(cores, memory int, steps []testStep) float64 {
	var waiting, running []testStep
	for _, s := range steps {
		waiting = append(waiting, slices.Repeat([]testStep{s}, s.tasks)...)
	}
	now := 0.0
	for ; len(waiting)+len(running) > 0; now++ {
		waiting = slices.DeleteFunc(waiting, func(s testStep) bool {
			if s.cores > cores || s.memory > memory {
				return false
			}
			cores -= s.cores
			memory -= s.memory
			running = append(running, s)
			return true
		})
		var left []testStep
		for _, s := range running {
			s.seconds--
			if s.seconds > 0 {
				left = append(left, s)
			} else {
				cores += s.cores
				memory += s.memory
			}
		}
		running = left
	}
	return now
}

func TestAdviceIsAsGoodAsBruteForce(t *testing.T) {
	testenv.Check(t, 100, func(r *rapid.T) {
		const cores = 4
		const memory = 1024
		var steps []testStep
		for i := range rapid.IntRange(1, 3).Draw(r, "steps") {
			asked := rapid.IntRange(1, 16).Draw(r, "asked")
			steps = append(steps, testStep{
				name:      fmt.Sprint("s", i, "_"),
				tasks:     rapid.IntRange(1, 4).Draw(r, "tasks"),
				seconds:   rapid.IntRange(1, 9).Draw(r, "seconds"),
				cores:     rapid.IntRange(1, cores).Draw(r, "cores"),
				busyCores: 1,
				memory:    64 * asked,
				peak:      64 * float64(rapid.IntRange(1, asked).Draw(r, "peak")),
			})
		}

		var best func(steps []testStep, from int) float64
		best = func(steps []testStep, from int) float64 {
			if from == len(steps) {
				return secondBySecond(cores, memory, steps)
			}
			shortest := math.Inf(1)
			for fewer := 1; fewer <= steps[from].cores; fewer++ {
				for _, less := range []int{steps[from].memory, int(steps[from].peak)} {
					other := slices.Clone(steps)
					other[from].cores = fewer
					other[from].memory = less
					shortest = min(shortest, best(other, from+1))
				}
			}
			return shortest
		}

		run := runOf(t, cores, memory, steps...)
		advice := advise(t, run, Options{})
		changed, err := Apply(run, advice.Settings)
		if want := best(steps, 0); err != nil || advice.Predicted != want || changed.Graph.Makespan() != want {
			r.Fatalf("%s gives %v (%v), want %v", listOf(advice.Requests), advice.Predicted, err, want)
		}
	})
}

func FuzzParseRequests(f *testing.F) {
	f.Add("A:B:cores=2,memory=7.5GB,gpu=0")
	f.Add("a:mem_mb=1e9")
	f.Fuzz(func(t *testing.T, text string) {
		requests, _ := ParseRequests(text)
		for _, r := range requests {
			if r.Step == "" || r.Resource == "" || r.Units < 0 || r.Units > mostUnits {
				t.Errorf("%q gives %+v", text, r)
			}
		}
	})
}
