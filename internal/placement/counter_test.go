package placement

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// Two ranks take 400 jobs of 1 from a counter, and then the first writes for 10.
func TestAFasterRankTakesMoreJobsFromACounter(t *testing.T) {
	const takes = `"takes": ["counter"], "claim": {"dealt": true, "rank": %d}`
	tasks := []string{
		`{"id": "open", "work": {}, "processor": 0}`,
		`{"id": "ask0", "work": {}, "processor": 0, "gives": ["counter"]}`,
		`{"id": "ask1", "work": {}, "processor": 1, "gives": ["counter"]}`,
	}
	edges := []string{`{"from": "ask0", "to": "write"}`}
	for job := range 400 {
		tasks = append(tasks, fmt.Sprintf(`{"id": %d, "duration": 1, "processor": %d, "gives": ["counter"], `+takes+"}", job, job%2, job))
		edges = append(edges, fmt.Sprintf(`{"from": "open", "to": %d}`, job))
	}
	tasks = append(tasks, fmt.Sprintf(`{"id": "write", "duration": 10, "processor": 0, `+takes+"}", 400))
	file := fmt.Sprintf(`{"pathtune": 2, "pinned": true, "resources": {"counter": 0}, "traffic": [],
		"queues": [{"resource": "counter", "kind": "ranks", "workers": [0, 1]}], "tasks": [%s], "edges": [%s]}`,
		strings.Join(tasks, ","), strings.Join(edges, ","))
	run, err := trace.Read(t.Context(), testenv.Save(t, "run.json", file), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}

	p := problemOf(t, `"nodes": [{"processors": 1}, {"speed": 3, "processors": 1}]`, run)
	const want = 400/(1+3) + 10
	placement := Placement{0, 1}
	measured := p.Evaluate(placement).Programs[0].Time
	replayed := p.replayedTimes(t.Context(), []*trace.Run{run}, placement)[0]
	if math.Abs(measured-want) > 1 || math.Abs(replayed-want) > 1 { // Jobs come whole.
		t.Errorf("the measure has %v and the replay %v, want %v", measured, replayed, want)
	}
}
