package placement

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// farm describes a run in which rank 0 deals jobs to the other ranks.
type farm struct {
	workers int
	jobs    []float64
	// serving is the master's time for each job, and bytes the size of the reply that brings it.
	serving, bytes float64
	// afterwards is what rank 1 does when the jobs are done.
	afterwards float64
}

func ones(count int) []float64 { return slices.Repeat([]float64{1}, count) }

// simulate is the independent check: the worker that asks first gets the next job. It returns who got each, and the end.
func (f farm) simulate(speeds []float64, latency float64) (takers []int, end float64) {
	asksAt := make([]float64, f.workers)
	masterFreeAt := 0.0
	for _, job := range f.jobs {
		worker := slices.Index(asksAt, slices.Min(asksAt))
		masterFreeAt = max(masterFreeAt, asksAt[worker]+latency) + f.serving/speeds[0]
		asksAt[worker] = masterFreeAt + latency + job/speeds[1+worker]
		takers = append(takers, worker)
	}
	return takers, slices.Max(asksAt)
}

// record writes the farm's run at speed 1 as a graph file, and reads that.
func (f farm) record(t *testing.T) *trace.Run {
	var tasks, edges, requests []string
	add := func(rank int, time float64) string {
		id := fmt.Sprintf(`"t%d"`, len(tasks))
		tasks = append(tasks, fmt.Sprintf(`{"id": %s, "processor": %d, "duration": %v}`, id, rank, time))
		return id
	}
	send := func(from, to string, bytes float64) {
		edges = append(edges, fmt.Sprintf(`{"from": %s, "to": %s, "bytes": %v}`, from, to, bytes))
	}

	add(0, 0)
	latest := make([]string, f.workers)
	for worker := range latest {
		latest[worker] = add(1+worker, 0)
	}
	takers, _ := f.simulate(ones(1+f.workers), 0)
	for job, worker := range takers {
		reply := add(0, f.serving)
		requests = append(requests, latest[worker])
		send(latest[worker], reply, 0)
		latest[worker] = add(1+worker, f.jobs[job])
		send(reply, latest[worker], f.bytes)
	}
	requests = append(requests, latest...)
	if f.afterwards > 0 {
		add(1, f.afterwards)
	}

	return readGraph(t, fmt.Sprintf(`"tasks": [%s], "edges": [%s], "farms": [[%s]]`,
		strings.Join(tasks, ","), strings.Join(edges, ","), strings.Join(requests, ",")))
}

// readGraph takes the keys of a graph file.
func readGraph(t *testing.T, keys string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), testenv.Save(t, "run.json", `{"pathtune": 1, "pinned": true, `+keys+`}`), trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func problemOf(t *testing.T, platform string, runs ...*trace.Run) *Problem {
	t.Helper()
	p := problemOn(t, platform)
	for _, run := range runs {
		program, err := ProgramOf("run", run)
		if err != nil {
			t.Fatal(err)
		}
		p.Programs = append(p.Programs, program)
	}
	return p
}

func TestDealingByHand(t *testing.T) {
	const fastAndSlow = `"nodes": [{"speed": 4, "processors": 3}, {"processors": 2}]`
	plain := farm{workers: 4, jobs: ones(520)}
	withTail, withBusyMaster, withLightMaster, withData := plain, plain, plain, plain
	withTail.afterwards = 40
	withBusyMaster.serving = 0.5
	withLightMaster.serving = 0.025
	withData.bytes = 1

	check := func(name string, f farm, platform string, placement Placement, time float64, limit Limit, ranks ...int) {
		run := f.record(t)
		p := problemOf(t, platform, run)
		got := p.Evaluate(placement).Programs[0]
		tolerance := 1e-9
		if f.serving > 0 {
			tolerance = 0.025 * time // The hand calculation leaves out the wait for the master.
		}
		if math.Abs(got.Time-time) > tolerance {
			t.Errorf("%s: the measure has %v, want %v", name, got.Time, time)
		}
		if got.Limit != limit || !slices.Contains(ranks, got.Rank) {
			t.Errorf("%s: the limit is %s of rank %d, want %s of one of %v", name, got.Limit, got.Rank, limit, ranks)
		}
		// Jobs come whole, so the replay may end a little later.
		if replayed := p.replayedTimes(t.Context(), []*trace.Run{run}, placement)[0]; math.Abs(replayed-time) > 0.05*time {
			t.Errorf("%s: the replay has %v, want %v", name, replayed, time)
		}
	}
	check("two fast workers", plain, fastAndSlow, Placement{0, 0, 0, 1, 1}, 520/(4+4+1+1.0), ByBalance, 1, 2, 3, 4)
	check("three fast workers", plain, fastAndSlow, Placement{1, 0, 0, 0, 1}, 520/(4+4+4+1.0), ByBalance, 1, 2, 3, 4)
	check("a worker's own work stays with it", withTail, fastAndSlow, Placement{1, 1, 0, 0, 0}, 520/13.0+40, ByBalance, 1)
	check("a slow master", withBusyMaster, fastAndSlow, Placement{1, 0, 0, 0, 1}, 520*0.5, ByBalance, 0)
	check("an idle master leaves its CPU", plain, fastAndSlow, Placement{0, 0, 0, 0, 1}, 520/13.0, ByBalance, 1, 2, 3, 4)
	check("a light master leaves most of it", withLightMaster, fastAndSlow, Placement{0, 0, 0, 0, 1}, 533/13.0, ByBalance, 1, 2, 3, 4)
	check("three workers share a CPU", plain, `"nodes": [{"processors": 2}, {"speed": 3}]`, Placement{0, 0, 1, 1, 1}, 520/4.0, ByBalance, 1)
	check("the slowest worker gets a job too", plain, `"nodes": [{"processors": 4}, {"speed": 0.001}]`,
		Placement{0, 0, 0, 0, 1}, 1000, ByBalance, 4)
	// The worker behind the thin line takes 1 + 3 for each job.
	check("a thin line", withData, `"nodes": [{"processors": 4}, {"bandwidth": 0.3333333333333333}]`,
		Placement{0, 0, 0, 0, 1}, 520/3.25, ByBalance, 1, 2, 3, 4)
}

// The worker that shares its CPU with a serial program gets half of it, and so a third of the jobs.
func TestDealingBesideAnotherProgram(t *testing.T) {
	runs := []*trace.Run{
		farm{workers: 2, jobs: ones(300)}.record(t),
		readGraph(t, `"tasks": [{"id": "a", "duration": 10, "processor": 0}]`),
	}
	p := problemOf(t, `"nodes": [{"processors": 2}, {}]`, runs...)
	placement := Placement{0, 0, 1, 1}
	measured := p.Evaluate(placement).Programs
	replayed := p.replayedTimes(t.Context(), runs, placement)
	for i, want := range []float64{200, 20} {
		if math.Abs(measured[i].Time-want) > 1e-9 || math.Abs(replayed[i]-want) > 0.01*want {
			t.Errorf("program %d: the measure has %v and the replay %v, want %v", i, measured[i].Time, replayed[i], want)
		}
	}
}

func TestDealingAgainstASimulation(t *testing.T) {
	testenv.Check(t, 40, func(r *rapid.T) {
		f := farm{
			workers: rapid.IntRange(2, 6).Draw(r, "workers"),
			serving: rapid.SampledFrom([]float64{0, 0.02, 0.1, 0.5}).Draw(r, "serving"),
		}
		// No two jobs are alike, so no tie decides who is served first.
		sizes := rapid.SliceOfN(rapid.Float64Range(0.5, 1.5), 5, 20).Draw(r, "sizes")
		for job := range 400 {
			f.jobs = append(f.jobs, sizes[job%len(sizes)]+math.Sqrt(float64(job+2))/100)
		}
		speeds := rapid.SliceOfN(rapid.Float64Range(1, 4), 1+f.workers, 1+f.workers).Draw(r, "speeds")
		latency := rapid.SampledFrom([]float64{0, 0.01, 0.2}).Draw(r, "latency")
		var nodes []string
		for _, speed := range speeds {
			nodes = append(nodes, fmt.Sprintf(`{"speed": %v}`, speed))
		}

		run := f.record(t)
		p := problemOf(t, fmt.Sprintf(`"latency": %v, "nodes": [%s]`, latency, strings.Join(nodes, ",")), run)
		placement := Placement(indices(len(speeds)))
		_, want := f.simulate(speeds, latency)
		if got := p.replayedTimes(t.Context(), []*trace.Run{run}, placement)[0]; math.Abs(got-want) > 1e-9*want {
			r.Fatalf("the replay has %v, want %v", got, want)
		}
		if got := p.Evaluate(placement).Programs[0].Time; math.Abs(got-want) > maxDisagreement*want {
			r.Fatalf("the measure has %v, want about %v", got, want)
		}
	})
}

// With little to do the master belongs on the slow node, and with much on the fast one.
func TestTheSearchFindsTheMastersPlace(t *testing.T) {
	for serving, want := range map[float64]int32{0.01: 0, 0.2: 1} {
		runs := []*trace.Run{farm{workers: 4, jobs: ones(400), serving: serving}.record(t)}
		p := problemOf(t, `"nodes": [{"processors": 2}, {"speed": 4, "processors": 3}]`, runs...)
		p.Exclusive = true
		advice := p.Advise(t.Context(), runs, p.Search(t.Context(), FinalSettings, 1, bestName))
		if advice.After.Placement[0] != want || len(advice.Warnings) > 0 {
			t.Errorf("serving in %v: got %v with %v, want the master on node %d", serving, advice.After.Placement, advice.Warnings, want)
		}
	}
}
