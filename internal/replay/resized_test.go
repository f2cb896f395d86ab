package replay_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func resize(run *trace.Run, counts crews.Counts) (replay.Model, *crews.Summary, error) {
	return replay.Resized(run, run.Graph.Types(taskgraph.ByFunction), counts, nil)
}

func drawLoops(r *rapid.T) (loopsProgram, map[string]float64) {
	seconds := rapid.Map(rapid.IntRange(1, 9), func(n int) float64 { return float64(n) })
	share := rapid.Map(rapid.IntRange(0, 9), func(n int) float64 { return float64(n) / 10 })
	program := loopsProgram{
		threads: rapid.IntRange(1, 4).Draw(r, "threads"),
		serial:  seconds.Draw(r, "serial"),
		loops:   rapid.SliceOfN(rapid.SliceOfN(seconds, 2, 12), 1, 4).Draw(r, "loops"),
	}
	return program, map[string]float64{"serial": share.Draw(r, "serial"), "even": share.Draw(r, "even"), "odd": share.Draw(r, "odd")}
}

func TestACrewOfAnotherSizeTakesAsLongAsThatProgram(t *testing.T) {
	testenv.Check(t, 60, func(r *rapid.T) {
		program, shares := drawLoops(r)
		run := readText(t, "loops.json", program.file())
		program.threads = rapid.IntRange(1, 8).Draw(r, "new threads")
		counts := rapid.SampledFrom([]crews.Counts{{Threads: program.threads}, {Workers: program.threads}}).Draw(r, "counts")
		model, _, err := resize(run, counts)
		if err != nil {
			r.Fatal(err)
		}

		x := sharesOf(model, shares)
		want := program.length(shares)
		if got := model.Makespan(x); !isClose(got, want) {
			r.Fatalf("the makespan is %v, want %v", got, want)
		}
		if got := sweep(model.Freeze(x), x); !isClose(got, want) {
			r.Fatalf("the frozen order takes %v, want %v", got, want)
		}
	})
}

// teamFile has 2 of serial code, and then one parallel region. In each stretch of that, up to a barrier, each thread does some work.
func teamFile(stretches ...[]string) string {
	tasks := []string{`{"id": "begin0", "type": "serial", "duration": 2, "processor": "t0"}`}
	var edges []string
	edge := func(from, to, kind string) {
		edges = append(edges, fmt.Sprintf(`{"from": %q, "to": %q, "kind": %q}`, from, to, kind))
	}
	for i, stretch := range stretches {
		next := fmt.Sprint("begin", i+1)
		isLast := i == len(stretches)-1
		for thread, work := range stretch {
			id := fmt.Sprint("work", i, "_", thread)
			tasks = append(tasks, fmt.Sprintf(`{"id": %q, "work": {%s}, "processor": "t%d"}`, id, work, thread))
			if i > 0 {
				edge(fmt.Sprint("begin", i), id, "thread")
			} else if thread > 0 {
				edge("begin0", id, "fork")
			}
			if !isLast {
				edge(id, next, "thread")
			} else if thread > 0 {
				edge(id, "join", "join")
			}
		}
		if !isLast {
			tasks = append(tasks, fmt.Sprintf(`{"id": %q, "work": {}}`, next))
		}
	}
	tasks = append(tasks, `{"id": "join", "work": {}, "processor": "t0"}`)
	return fmt.Sprintf(`{"pathtune": 2, "tasks": [%s], "edges": [%s]}`, strings.Join(tasks, ","), strings.Join(edges, ","))
}

func TestStaticLoopsAreSplitAnew(t *testing.T) {
	even := []string{`"loop": 6`, `"loop": 6`, `"loop": 6`, `"loop": 6`}
	triangle := []string{`"rows": 1`, `"rows": 3`, `"rows": 5`, `"rows": 7`}
	peak := []string{`"rows": 1`, `"rows": 7`, `"rows": 1`, `"rows": 1`}
	single := []string{"", `"alone": 5`, "", ""}
	byThread := []string{`"read": 4`, `"parse": 4`, `"check": 4`, `"write": 4`}
	for name, c := range map[string]struct {
		other []string
		want  map[int]float64 // by the number of threads: the time of the other stretch
	}{
		"another even loop":         {even, map[int]float64{1: 24, 3: 8, 4: 6, 6: 4, 12: 2}},
		"a triangular loop":         {triangle, map[int]float64{1: 16, 2: 12, 3: 80.0 / 9, 4: 7, 8: 3.75}},
		"one long iteration":        {peak, map[int]float64{1: 10, 2: 8, 4: 7, 8: 7}},
		"one thread's code":         {single, map[int]float64{1: 5, 3: 5, 8: 5}},
		"other code on each thread": {byThread, map[int]float64{1: 16, 2: 8, 3: 8, 8: 4}},
	} {
		run := readText(t, "team.json", teamFile(even, c.other))
		for threads, other := range c.want {
			model, _, err := resize(run, crews.Counts{Threads: threads})
			if err != nil {
				t.Fatal(err)
			}
			want := 2 + 24/float64(threads) + other
			if got := model.Makespan(nil); !isClose(got, want) {
				t.Errorf("%s on %d threads: got %v, want %v", name, threads, got, want)
			}
		}
	}

	_, summary, err := resize(readText(t, "team.json", teamFile(even, byThread)), crews.Counts{Threads: 8})
	if err != nil || summary.DealtShare != 0 || !isClose(summary.SplitShare, 24.0/42) {
		t.Errorf("got %+v and %v, want 24 of 42 to be split", summary, err)
	}
}

func TestAnUnevenLoopThatIsCutAnewComesWithADoubt(t *testing.T) {
	ramp := []string{`"rows": 1`, `"rows": 3`, `"rows": 5`, `"rows": 7`}
	bump := []string{`"rows": 6`, `"rows": 8`, `"rows": 6`, `"rows": 6`}
	for _, c := range []struct {
		loop    []string
		threads int
		want    bool
	}{{ramp, 3, false}, {ramp, 8, false}, {bump, 2, false}, {bump, 3, true}, {bump, 8, true}} {
		model, _, err := resize(readText(t, "team.json", teamFile(c.loop)), crews.Counts{Threads: c.threads})
		if err != nil {
			t.Fatal(err)
		}
		if got := model.Doubts(nil); warning.Has(got, warning.UnevenLoops) != c.want {
			t.Errorf("%v on %d threads: the doubts are %v", c.loop, c.threads, got)
		}
	}
}

func TestARunThatDealsNothingGetsNoPrediction(t *testing.T) {
	for name, c := range map[string]struct {
		file   string
		counts crews.Counts
	}{
		"no threads":            {`{"pathtune": 2, "tasks": [{"id": "a", "duration": 1, "processor": "p"}]}`, crews.Counts{Threads: 2}},
		"no workers":            {teamFile([]string{`"loop": 6`, `"loop": 6`}), crews.Counts{Workers: 4}},
		"threads with own code": {teamFile([]string{`"read": 6`, `"write": 6`}), crews.Counts{Threads: 4}},
		"next to no loop":       {teamFile([]string{`"a": 6`, `"b": 6`}, []string{`"c": 0.01`, `"c": 0.01`}), crews.Counts{Threads: 4}},
		"only an uneven loop":   {teamFile([]string{`"rows": 1`, `"rows": 3`}), crews.Counts{Threads: 4}},
	} {
		if _, _, err := resize(readText(t, "run.json", c.file), c.counts); !errors.Is(err, crews.ErrNothingDealt) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Two threads encode four items in 4 each, and one writes each in 1. So the run takes 4 + 4 + 1 + 1.
const twoStages = `{"pathtune": 2, "resources": {"encoders": 0, "writer": 0},
 "queues": [{"resource": "encoders", "kind": "threads", "workers": ["a", "b"]},
  {"resource": "writer", "kind": "threads", "workers": ["w"]}],
 "tasks": [
  {"id": "fill", "duration": 0, "processor": "main"},
  {"id": "a", "duration": 0, "processor": "a", "gives": ["encoders"]}, {"id": "b", "duration": 0, "processor": "b", "gives": ["encoders"]},
  {"id": "w", "duration": 0, "processor": "w", "gives": ["writer"]},
  {"id": "e1", "processor": "a", ENCODE}, {"id": "e2", "processor": "b", ENCODE},
  {"id": "e3", "processor": "a", ENCODE}, {"id": "e4", "processor": "b", ENCODE},
  {"id": "w1", WRITE}, {"id": "w2", WRITE}, {"id": "w3", WRITE}, {"id": "w4", WRITE}],
 "edges": [{"from": "fill", "to": "e1"}, {"from": "fill", "to": "e2"}, {"from": "fill", "to": "e3"}, {"from": "fill", "to": "e4"},
  {"from": "e1", "to": "w1"}, {"from": "e2", "to": "w2"}, {"from": "e3", "to": "w3"}, {"from": "e4", "to": "w4"}]}`

func TestOnlyTheLargestStageOfAPipelineChanges(t *testing.T) {
	const job = `"type": %q, "duration": %d, "takes": [%[3]q], "gives": [%[3]q], "claim": {"dealt": true}`
	jobs := strings.NewReplacer(
		"ENCODE", fmt.Sprintf(job, "encode", 4, "encoders"), "WRITE", `"processor": "w", `+fmt.Sprintf(job, "write", 1, "writer"))
	run := readText(t, "stages.json", jobs.Replace(twoStages))
	for threads, want := range map[int]float64{1: 17, 2: 10, 3: 9, 4: 8} {
		model, summary, err := resize(run, crews.Counts{Threads: threads})
		if err != nil {
			t.Fatal(err)
		}
		if got := model.Makespan(nil); !isClose(got, want) {
			t.Errorf("%d threads: got %v, want %v", threads, got, want)
		}
		if len(summary.Changes) != 1 || summary.Unchanged[0].Name != "writer" || !isClose(summary.DealtShare, 0.8) {
			t.Errorf("%d threads: got %+v", threads, summary)
		}
	}
	if more := replay.VariationsOf(run).WithMoreWorkers(); !isClose(more.Gain, 0.2) {
		t.Errorf("twice the workers gain %v, want 0.2", more.Gain)
	}
}

// One thread gets a guided loop whole, and four would share it.
func TestAGuidedLoopMayBeCutToFitItsTeam(t *testing.T) {
	run := readText(t, "loops.json", loopsProgram{threads: 1, serial: 1, loops: [][]float64{{12}}}.file())
	model, _, err := resize(run, crews.Counts{Threads: 4})
	if err != nil {
		t.Fatal(err)
	}
	if _, isDivided := replay.WithDividedJobs(model, nil); isDivided {
		t.Error("a dynamic loop's chunk is divided")
	}
	run.Warnings = append(run.Warnings, warning.GuidedChunks.New(1, "a guided loop"))
	divided, _ := replay.WithDividedJobs(model, nil)
	if kept := model.Makespan(nil); !isClose(kept, 1+12) || !isClose(divided, 1+3) {
		t.Errorf("got %v with its chunk and %v divided, want 13 and 4", kept, divided)
	}
}

func TestMoreThreadsThanOneComeWithADoubt(t *testing.T) {
	for recorded, want := range map[int]bool{1: true, 2: false} {
		run := readText(t, "loops.json", loopsProgram{threads: recorded, serial: 1, loops: [][]float64{{4, 4, 4, 4}}}.file())
		model, _, err := resize(run, crews.Counts{Threads: 4})
		if err != nil {
			t.Fatal(err)
		}
		if got := model.Doubts(nil); warning.Has(got, warning.OneThread) != want {
			t.Errorf("from %d threads, the doubts are %v", recorded, got)
		}
	}
}

func TestThreadsThatNeverAllHaveAJobComeWithADoubt(t *testing.T) {
	batch := []float64{4, 4, 4}
	run := readText(t, "loops.json", loopsProgram{threads: 2, serial: 1, loops: [][]float64{batch, batch, batch, batch}}.file())
	for threads, want := range map[int]bool{1: false, 3: false, 5: true} {
		model, _, err := resize(run, crews.Counts{Threads: threads})
		if err != nil {
			t.Fatal(err)
		}
		if got := model.Doubts(nil); warning.Has(got, warning.StarvedThreads) != want {
			t.Errorf("on %d threads, the doubts are %v", threads, got)
		}
	}
}

// The first two were built with clang, and the others with GCC.
func TestLongJobsUnderLLVMMayComeInAnotherOrder(t *testing.T) {
	for name, want := range map[string]bool{"loop_pairs": true, "quicksort_llvm": true, "quicksort": false, "pool_index": false} {
		run, err := trace.Read(t.Context(), testenv.Data("dealt/"+name+".json.gz"), trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		model, _, err := resize(run, crews.Counts{Threads: 7})
		if err != nil || warning.Has(model.Doubts(nil), warning.ReorderedJobs) != want {
			t.Errorf("%s: got %v and %v", name, err, model.Doubts(nil))
		}
	}
}

// More writers would gain nothing, and the thread that makes their jobs is what a user's setting is about.
func TestASingleWorkerIsNotResizedBesideABusierThread(t *testing.T) {
	file := loopsProgram{threads: 1, serial: 1, loops: [][]float64{{4, 4}}}.file()
	file = strings.Replace(file, `"tasks": [`, `"tasks": [{"id": "other", "type": "filter", "duration": 20, "processor": "busy"},`, 1)
	if _, _, err := resize(readText(t, "loops.json", file), crews.Counts{Threads: 4}); !errors.Is(err, crews.ErrNothingDealt) {
		t.Errorf("got %v", err)
	}
}

func TestThreadsInAnUnknownPatternAreNotResized(t *testing.T) {
	const doubt = `{"unrecognised": [{"processors": ["t0", "t1"], "reason": "they take jobs from a counter"}], `
	file := doubt + strings.TrimPrefix(teamFile([]string{`"loop": 6`, `"loop": 6`}), "{")
	_, _, err := resize(readText(t, "team.json", file), crews.Counts{Threads: 4})
	if !errors.Is(err, crews.ErrNothingDealt) || !strings.Contains(err.Error(), "not recognised") {
		t.Errorf("got %v", err)
	}
}

// The jobs are there from the fork on, but each thread first prepares for 5, in both rounds.
func TestFurtherWorkersComeNoSoonerThanTheRecordedOnes(t *testing.T) {
	program := loopsProgram{threads: 2, serial: 1, loops: [][]float64{{4, 4, 4, 4}, {4, 4, 4, 4}}}
	file := strings.ReplaceAll(program.file(), `"duration": 0, "gives"`, `"duration": 5, "gives"`)
	model, _, err := resize(readText(t, "loops.json", file), crews.Counts{Threads: 4})
	if err != nil {
		t.Fatal(err)
	}
	if got := model.Makespan(nil); !isClose(got, 2*(1+5+4)) {
		t.Errorf("got %v, want 20", got)
	}
}
