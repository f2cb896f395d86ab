package farm_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// withWildcards gives the master of some scripts MPI_ANY_SOURCE.
func withWildcards(ranks []string) []string {
	master := regexp.MustCompile(`(MPI_Recv \S+) `).ReplaceAllString(ranks[0], "$1 any ")
	return append([]string{master}, ranks[1:]...)
}

func TestARecordingHasAFarmOnlyWithWildcards(t *testing.T) {
	testenv.Check(t, 4, func(draw *rapid.T) {
		p := drawProgram(draw)
		p.probes = false
		named, _ := p.play(nil)
		if run := mpitest.Read(t, mpitest.Recording(t, named...), trace.Options{}); run.Farms != nil || run.Warnings != nil {
			draw.Fatalf("with named ranks, the farms are %v and the warnings %v", run.Farms, run.Warnings)
		}
		checkPredictions(t, draw, p, mpitest.Read(t, mpitest.Recording(t, withWildcards(named)...), trace.Options{}))
	})
}

// Rank 1 asks every 2 s and rank 2 every 3 s, and both end at 18 s. So no worker is seen to retire early.
func TestFarmOrServer(t *testing.T) {
	period := serve(2, 1) + serve(1, 2) + serve(1, 1) + serve(2, 1) + serve(0, 2)
	master := strings.Repeat(period, 3)
	firstAsks := serve(0, 1) + serve(0, 2)
	repeat := func(function string, length int) string {
		return strings.Repeat(fmt.Sprintf("%s %d;", function, length)+ask, 18/length)
	}

	for name, c := range map[string]struct {
		ranks  []string
		isFarm bool
	}{
		"each works before it asks":             {ranks: []string{master, repeat("step", 2), repeat("step", 3)}},
		"each asks, and then runs its own code": {ranks: []string{firstAsks + master, ask + repeat("ocean", 2), ask + repeat("air", 3)}},
		"each asks, and one is slower": {ranks: []string{firstAsks + master, ask + repeat("job", 2), ask + repeat("job", 3)},
			isFarm: true},
	} {
		anchor := mpitest.Recording(t, withWildcards(c.ranks)...)
		run := mpitest.Read(t, anchor, trace.Options{})
		if isServer := rundata.Of(run).Queues != nil; c.isFarm != (run.Farms != nil) || c.isFarm == isServer || run.Warnings != nil {
			t.Errorf("%s: got the farms %v, and the warnings %v", name, run.Farms, run.Warnings)
		}
		if forced := mpitest.Read(t, anchor, trace.Options{Farm: new(true)}); forced.Farms == nil {
			t.Errorf("%s: no farm is forced", name)
		}
		kept := mpitest.Read(t, anchor, trace.Options{Farm: new(false)})
		if c.isFarm && (kept.Farms != nil || rundata.Of(kept).Queues != nil) {
			t.Errorf("%s: the order is not kept", name)
		}
	}
}

// playWorking runs a farm whose master takes the next job whenever nobody asks. Its workers begin with some set-up.
// A late master sees only the requests that were there at its last vain poll.
func playWorking(jobs []job, workers int, polling queueing.Polling, off mpitest.Times) (scripts []string, end float64) {
	scripts = make([]string, workers+1)
	asksAt := []float64{math.Inf(1)}
	for worker := 1; worker <= workers; worker++ {
		asksAt = append(asksAt, float64(worker)/1000)
		scripts[worker] = fmt.Sprintf("set_up %v; MPI_Send 0 send,p0;", asksAt[worker])
	}
	now := 0.01
	fetchedAt := now
	owesJob := false
	scripts[0] = "set_up 0.01;"

	for next := 0; !math.IsInf(slices.Min(asksAt), 1); next++ {
		worker := slices.Index(asksAt, slices.Min(asksAt))
		var work string
		length := math.Inf(1)
		if next < len(jobs) {
			length = jobs[next].length * (1 - off[jobs[next].function])
			work = fmt.Sprintf("%s %v;", jobs[next].function, length)
		}
		if work != "" && owesJob {
			owesJob = false
			scripts[0] += work
			now += length
			continue
		}
		if work != "" && (asksAt[worker] > now || polling.IsLate && asksAt[worker] > fetchedAt) {
			fetchedAt = now
			scripts[0] += "MPI_Iprobe 0;" + work
			now += length
			continue
		}

		wait := max(0, asksAt[worker]-now)
		now += wait
		scripts[0] += fmt.Sprintf("MPI_Iprobe %v; MPI_Iprobe 0 any; MPI_Recv 0 recv,p%d; MPI_Send 0 send,p%[2]d;", wait, worker)
		scripts[worker] += fmt.Sprintf("MPI_Recv %v recv,p0;", now-asksAt[worker])
		if work != "" {
			scripts[worker] += work + "MPI_Send 0 send,p0;"
		}
		asksAt[worker] = now + length
		owesJob = polling.Alternates
	}
	return scripts, now
}

// A prediction for such a farm is a mean of disturbed replays. So it is one plain replay that must equal the second run.
func TestAWorkingMasterAgainstASecondRun(t *testing.T) {
	testenv.Check(t, 8, func(draw *rapid.T) {
		jobs := drawProgram(draw).jobs
		workers := rapid.IntRange(1, 4).Draw(draw, "workers beside the master")
		scripts, _ := playWorking(jobs, workers, queueing.Polling{}, nil)
		run := mpitest.Read(t, mpitest.Recording(t, scripts...), trace.Options{})
		system := queueing.OfGraph(run.Graph, rundata.Of(run).Queues, run.Farms)

		for _, name := range []string{"short", "long"} {
			_, want := playWorking(jobs, workers, queueing.Polling{}, mpitest.Times{name: 0.5})
			if got := system.Makespan(withHalfOf(run, system, name)); math.Abs(got-want) > 1e-3 {
				draw.Fatalf("%s: got %v, want %v; the warnings are %v", name, got, want, run.Warnings)
			}
		}
	})
}

func TestEachWayOfPollingAgainstASecondRun(t *testing.T) {
	var jobs []job
	for i := range 60 {
		jobs = append(jobs, []job{{"short", 1}, {"long", 5}, {"short", 2}}[i%3])
		jobs[i].length += math.Mod(float64(i)*math.Phi, 1)
	}
	for _, polling := range []queueing.Polling{{IsLate: true}, {Alternates: true}, {IsLate: true, Alternates: true}} {
		scripts, _ := playWorking(jobs, 3, polling, nil)
		run := mpitest.Read(t, mpitest.Recording(t, scripts...), trace.Options{})
		if strings.Contains(mpitest.Codes(run), "work_between_polls") {
			t.Errorf("%+v: got the warnings %v", polling, run.Warnings)
		}
		system := queueing.OfGraph(run.Graph, rundata.Of(run).Queues, run.Farms)
		for _, name := range []string{"short", "long"} {
			_, want := playWorking(jobs, 3, polling, mpitest.Times{name: 0.5})
			if got := system.Makespan(withHalfOf(run, system, name)); math.Abs(got-want) > 1e-3 {
				t.Errorf("%+v, %s: got %v, want %v", polling, name, got, want)
			}
		}
	}
}

// Each worker gets two jobs at first, and a further one for each result. Those of rank 1 take 2 s, and those of rank 2 take 3 s.
func TestJobsThatAreSentAheadGetAWarning(t *testing.T) {
	master := strings.Repeat("MPI_Send 0 send,p1; MPI_Send 0 send,p2;", 2)
	for _, result := range []struct{ wait, worker int }{{2, 1}, {1, 2}, {1, 1}, {2, 1}, {0, 2}, {2, 1}, {1, 2}} {
		master += fmt.Sprintf("MPI_Recv %d any recv,p%d; MPI_Send 0 send,p%[2]d;", result.wait, result.worker)
	}
	worker := func(jobs, seconds int) string {
		return strings.Repeat(fmt.Sprintf("MPI_Recv 0 recv,p0; job %d; MPI_Send 0 send,p0;", seconds), jobs) +
			strings.Repeat("MPI_Recv 0 recv,p0;", 2)
	}
	run := mpitest.Read(t, mpitest.Recording(t, master, worker(4, 2), worker(3, 3)), trace.Options{})
	if run.Farms == nil || mpitest.Codes(run) != "jobs_ahead" {
		t.Errorf("got the farms %v, and the warnings %v", run.Farms, run.Warnings)
	}
}

// Each request is sent 1 s into a job of the master's, and two polls fail before it is found.
func TestRequestsThatTwoPollsMissGetAWarning(t *testing.T) {
	const reply = "MPI_Iprobe 0 any; MPI_Recv 0 recv,p1; MPI_Send 0 send,p1;"
	master := reply + strings.Repeat(strings.Repeat("MPI_Iprobe 0; job 2;", 3)+reply, 4)
	worker := ask + strings.Repeat("job 1; MPI_Send 0 send,p0; MPI_Recv 5 recv,p0;", 4)
	run := mpitest.Read(t, mpitest.Recording(t, master, worker), trace.Options{})
	if run.Farms == nil || len(run.Warnings) != 1 || !strings.Contains(run.Warnings[0].Message, "only some of the waiting requests") {
		t.Errorf("got the farms %v, and the warnings %v", run.Farms, run.Warnings)
	}
}

// withHalfOf returns the durations of a system's jobs, with one function twice as fast.
func withHalfOf(run *trace.Run, system *queueing.System, function string) []float64 {
	durations := make([]float64, system.Len())
	for task := range run.Graph.Tasks() {
		for work := range run.Graph.Work(task) {
			if run.Graph.Calls().FunctionAt(work.Site).Name == function {
				work.Time /= 2
			}
			durations[task] += work.Time
		}
	}
	return durations
}

// The master's job takes 4 s, and the worker's two take 1 s and 6 s. The worker asks at 1 s, and waits until 4 s.
// With half off "long" the master runs it until 2 s, and the worker then has 3 s of it.
func TestRequestsWaitWhileTheMasterComputes(t *testing.T) {
	scripts, end := playWorking([]job{{"short", 1}, {"long", 4}, {"long", 6}}, 1, queueing.Polling{}, nil)
	run := mpitest.Read(t, mpitest.Recording(t, scripts...), trace.Options{})
	got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: "long", Share: 0.5}}})
	mpitest.Must(t, err)
	if math.Abs(end-10.01) > 1e-9 || math.Abs(got.Predicted-5.01) > 0.01 {
		t.Errorf("the run takes %v, and the prediction is %v", end, got.Predicted)
	}
}

// The jobs take 6, 2, 2 and 2 s. Without the first, two workers need 4 s for the rest, and one alone 6 s.
func TestAThreadOfTheMasterMayBeAWorker(t *testing.T) {
	const start = ". 0 create,s1;"
	const join = "+pthread_join; . 0; . 0 joined,s1; -pthread_join"
	const askItself = "MPI_Send 0 send,p0; MPI_Recv 0 recv,p0,t1;"
	const serveItself = "MPI_Recv 0 recv,p0; MPI_Send 0 send,p0,t1;"
	deal := withWildcards([]string{serveItself + serve(0, 1) + strings.Repeat(serve(2, 1), 3) + serveItself})[0]
	work := askItself + "long 6;" + askItself
	other := ask + strings.Repeat("short 2;"+ask, 3)
	for name, master := range map[string]string{
		"the first thread works": start + work + join + "| . 0 begin,s1;" + deal + ". 0 end,s1",
		"the first thread deals": start + deal + join + "| . 0 begin,s1;" + work + ". 0 end,s1",
	} {
		run := mpitest.Read(t, mpitest.Recording(t, master, other), trace.Options{})
		got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: "long", Share: 1}}})
		mpitest.Must(t, err)
		if math.Abs(got.Predicted-4) > 1e-6 || run.Warnings != nil {
			t.Errorf("%s: got %v, and the warnings %v", name, got.Predicted, run.Warnings)
		}
	}
}
