package replay_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// lastEnd plays independent tasks that hold units of one pool. Whenever one ends, all that fit start, in the file's order.
func lastEnd(size int, times []float64, units []int) float64 {
	ends := make([]float64, len(times)) // 0 before the start
	for now := 0.0; slices.Contains(ends, 0); now++ {
		for task := range times {
			held := units[task]
			for other, end := range ends {
				if end > now {
					held += units[other]
				}
			}
			if ends[task] == 0 && held <= size {
				ends[task] = now + times[task]
			}
		}
	}
	return slices.Max(ends)
}

func TestTasksThatAreReadyTogetherGoInTheFilesOrder(outer *testing.T) {
	testenv.Check(outer, 200, func(t *rapid.T) {
		const size = 4
		units := rapid.SliceOfN(rapid.IntRange(1, size), 1, 6).Draw(t, "units")
		var tasks []string
		var tuned []float64
		shares := map[string]float64{}
		for task, held := range units {
			time := 2 * rapid.IntRange(1, 5).Draw(t, "time")
			share := rapid.SampledFrom([]float64{0, 0.5}).Draw(t, "share")
			tasks = append(tasks, fmt.Sprintf(`{"id": "t%d", "duration": %d, "holds": {"m": %d}}`, task, time, held))
			shares[fmt.Sprint("t", task)] = share
			tuned = append(tuned, float64(time)*(1-share))
		}

		model := modelOf(readText(outer, "m.json", `{"pathtune": 2, "resources": {"m": 4}, "tasks": [`+strings.Join(tasks, ",")+`]}`))
		got, want := model.Makespan(sharesOf(model, shares)), lastEnd(size, tuned, units)
		if got != want {
			t.Fatalf("the run takes %v, want %v", got, want)
		}
	})
}

// Three tasks of 4 take turns at one licence, whatever the file says of their order.
func TestAGivenOrderThatBreaksTheRulesIsSimulatedAgain(t *testing.T) {
	const tasks = `{"pathtune": 2, "resources": {"L": 1}, "tasks": [{"id": "a", "duration": 4, "holds": {"L": 1}},
		{"id": "b", "duration": 4, "holds": {"L": 1}}, {"id": "c", "duration": 4, "holds": {"L": 1}}]`
	for order, isWrong := range map[string]bool{
		`}`:                                      false,
		`, "waits": [{"from": "a", "to": "b"}]}`: true,
		`, "edges": [{"from": "a", "to": "b", "kind": "queue"}]}`:          true,
		`, "waits": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]}`: false,
	} {
		run := readText(t, "w.json", tasks+order)
		if run.Graph.Makespan() != 12 || warning.Has(run.Warnings, warning.TimesIgnored) != isWrong {
			t.Errorf("%s: the run takes %v, want 12, with the warnings %v", order, run.Graph.Makespan(), run.Warnings)
		}
	}
}

// y keeps the only unit. That works while x is first, since g gives it back after x.
const oneToken = `{"pathtune": 2, "resources": {"q": 1}, "tasks": [{"id": "a", "duration": 4}, {"id": "b", "duration": %d},
	{"id": "x", "duration": 1, "takes": ["q"]}, {"id": "y", "duration": 10, "takes": ["q"]}, {"id": "g", "duration": 1, "gives": ["q"]}],
	"edges": [{"from": "a", "to": "x"}, {"from": "b", "to": "y"}, {"from": "x", "to": "g"}]}`

func TestADeadlockIsRefusedInTheInputAndWarnedOfInAPrediction(t *testing.T) {
	_, err := trace.Read(t.Context(), testenv.Save(t, "stuck.json", fmt.Sprintf(oneToken, 3)), trace.Options{})
	if !errors.Is(err, queueing.ErrDeadlock) || !strings.Contains(err.Error(), `task "x" waits for ever for a unit of "q"`) {
		t.Errorf("got %v, want a deadlock that names x and q", err)
	}

	model := modelOf(readText(t, "sound.json", fmt.Sprintf(oneToken, 5)))
	x := sharesOf(model, map[string]float64{"b": 0.4})
	if model.Makespan(x) != 16 || !warning.Has(model.Doubts(x), warning.Deadlock) {
		t.Errorf("got %v with %v, want 16 and a deadlock", model.Makespan(x), model.Doubts(x))
	}
}

func TestANewScheduleThatIgnoresResourcesIsUnreliable(t *testing.T) {
	run := read(t, testenv.Data("resources-v2.json"))
	placed, err := run.WithWorkload(run.Workload())
	if err != nil || !warning.Has(placed.Warnings, warning.Unreliable) || len(replay.TraitsOf(run).Resources) != 1 {
		t.Errorf("got %v and %v", placed.Warnings, err)
	}
}
