package trace_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// playedFarm plays a master and its workers step by step, and returns their scripts and when the run ends.
type playedFarm struct {
	workers, jobs int
	seed          uint64
	// dealsFirst has the master begin with a job for each. probes has it probe, and send a header before each job.
	dealsFirst, probes bool
	// inTurn has it take the workers in a fixed order, and quota gives each that many jobs of its own.
	inTurn bool
	quota  int
}

func (f playedFarm) play(off times) (scripts []string, end float64) {
	scripts = make([]string, f.workers+1)
	asks, served, now, next := make([]float64, f.workers+1), make([]int, f.workers+1), 0.0, 0
	random := rand.New(rand.NewPCG(f.seed, 1))
	deal := func(w int) {
		name, length, isOver := []string{"short", "short", "long"}[random.IntN(3)], 1+math.Round(100*random.Float64())/50, next >= f.jobs
		if f.quota > 0 {
			name, isOver = []string{"short", "long"}[w%2], served[w] == f.quota
		}
		if name == "long" {
			length *= 4
		}
		if !isOver {
			scripts[0], now = scripts[0]+fmt.Sprintf("prepare %v;", 0.25*(1-off["prepare"])), now+0.25*(1-off["prepare"])
		}
		scripts[0] += strings.Repeat(fmt.Sprintf("MPI_Send 0 send,p%d;", w), 1+btoi(f.probes))
		scripts[w] += fmt.Sprintf("MPI_Recv %v recv,p0;", now-asks[w]) + strings.Repeat("MPI_Recv 0 recv,p0;", btoi(f.probes))
		if next, served[w], asks[w] = next+1, served[w]+1, math.Inf(1); !isOver {
			scripts[w], asks[w] = scripts[w]+fmt.Sprintf("%s %v; MPI_Send 0 send,p0;", name, length*(1-off[name])), now+length*(1-off[name])
		}
	}
	for w := 1; w <= f.workers; w++ {
		if f.dealsFirst {
			deal(w)
		} else {
			scripts[w] = "MPI_Send 0 send,p0;"
		}
	}
	for turn := 0; !math.IsInf(slices.Min(asks[1:]), 1); turn++ {
		w := 1 + slices.Index(asks[1:], slices.Min(asks[1:]))
		if f.inTurn {
			w = 1 + turn%f.workers
		}
		wait := max(0, asks[w]-now)
		if now += wait; f.probes {
			scripts[0], wait = scripts[0]+fmt.Sprintf("MPI_Probe %v;", wait), 0
		}
		scripts[0] += fmt.Sprintf("MPI_Recv %v recv,p%d;", wait, w)
		deal(w)
	}
	return scripts, now
}

func btoi(b bool) int { return map[bool]int{true: 1}[b] }

func TestFarmsAgainstASecondRun(t *testing.T) {
	for seed := range uint64(24) {
		f := playedFarm{workers: 2 + int(seed%5), jobs: 60, seed: seed, dealsFirst: seed&1 != 0, probes: seed&2 != 0, inTurn: seed%6 == 4}
		if seed%6 == 5 {
			f.quota = 10
		}
		scripts, _ := f.play(nil)
		run := read(t, script(t, scripts...), trace.Options{})
		if isFarm := !f.inTurn && f.quota == 0; isFarm != (run.Farms != nil) {
			t.Errorf("%+v: the farms are %v", f, run.Farms)
		} else if isFarm {
			checkFarm(t, f, run)
		}
	}
}

func checkFarm(t *testing.T, f playedFarm, run *trace.Run) {
	t.Helper()
	var exported bytes.Buffer
	path := filepath.Join(t.TempDir(), "g.json")
	check(t, run.WriteJSON(&exported))
	check(t, os.WriteFile(path, exported.Bytes(), 0o600))
	for _, run := range []*trace.Run{run, read(t, path, trace.Options{})} {
		plan, err := advisor.Advise(t.Context(), run, advisor.Options{Top: 1, MaxImprovement: 0.5})
		check(t, err)
		best := math.Inf(1)
		for _, name := range []string{"short", "long", "prepare"} {
			p, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: name, Share: 0.5}}})
			check(t, err)
			_, want := f.play(times{name: 0.5})
			if best = min(best, want); math.Abs(p.Predicted-want) > 1e-3 || p.Model != advisor.Redispatched {
				t.Errorf("%+v, %s: got %v, want %v", f, name, p.Predicted, want)
			}
		}
		if plan.Predicted > best+1e-3 || *plan.Bound > best+1e-3 {
			t.Errorf("%+v: the plan gives %v with a bound of %v, and the best %v", f, plan.Predicted, *plan.Bound, best)
		}
	}
}

func TestTheOrderOfAMaster(t *testing.T) {
	serve := func(order string, isFarm *bool) string {
		ranks := make([]string, 4)
		for _, worker := range order {
			ranks[0] += fmt.Sprintf("MPI_Recv 0 recv,p%c; MPI_Send 0 send,p%c;", worker, worker)
			ranks[worker-'0'] += "MPI_Send 0 send,p0; MPI_Recv 0 recv,p0;"
		}
		run := read(t, script(t, ranks...), trace.Options{Farm: isFarm})
		return fmt.Sprint(len(run.Farms), codes(run))
	}
	for _, c := range []struct {
		order  string
		isFarm *bool
		want   string
	}{
		{"112131221321123", nil, "1"}, {"112131221321123", new(false), "0dynamic_work"}, {"123213312132231", nil, "0dynamic_work"},
		{"123123123123123", nil, "0"}, {"123123123123123", new(true), "1"}, {"123321123321123321", nil, "0"}, {"1111", new(true), "0no_farm"},
	} {
		if got := serve(c.order, c.isFarm); got != c.want {
			t.Errorf("%s: got %q, want %q", c.order, got, c.want)
		}
	}
}

// storedFarm is the run in farm-v1.json.
var storedFarm = playedFarm{workers: 2, jobs: 6, seed: 1}

func TestFarmOfVersion1(t *testing.T) {
	checkFarm(t, storedFarm, read(t, testenv.Data("farm-v1.json"), trace.Options{}))
}

func TestFarmsThatLookLikeExchanges(t *testing.T) {
	const ask, serve = "MPI_Send 0 send,p0; MPI_Recv 0 recv,p0;", "MPI_Recv %v recv,p%d; MPI_Send 0 send,p%[2]d;"
	inRounds := fmt.Sprintf(serve, 0, 1) + fmt.Sprintf(serve, 0, 2)
	nextRounds := strings.Repeat(fmt.Sprintf(serve, 1, 1)+fmt.Sprintf(serve, 0, 2), 3)
	// Rank 1 asks at 2, 4, 6 and 8, and rank 2 at 3, 6, 9 and 12.
	server := ""
	for _, turn := range [][2]int{{2, 1}, {1, 2}, {1, 1}, {2, 1}, {0, 2}, {2, 1}, {1, 2}, {3, 2}} {
		server += fmt.Sprintf(serve, turn[0], turn[1])
	}
	equalJobs, stepsFirst := ask+strings.Repeat("job 1;"+ask, 3), strings.Repeat("step 1;"+ask, 3)
	for name, c := range map[string]struct {
		ranks  []string
		isFarm bool
	}{
		"equal jobs, each asked for":      {[]string{inRounds + nextRounds, equalJobs, equalJobs}, true},
		"a step before the first request": {[]string{nextRounds, stepsFirst, stepsFirst}, false},
		"a step after the last reply":     {[]string{inRounds + nextRounds, equalJobs + "job 1;", equalJobs + "job 1;"}, false},
		"four steps each at its own pace": {[]string{server, strings.Repeat("fast 2;"+ask, 4), strings.Repeat("slow 3;"+ask, 4)}, false},
	} {
		if run := read(t, script(t, c.ranks...), trace.Options{}); c.isFarm != (run.Farms != nil) {
			t.Errorf("%s: the farms are %v", name, run.Farms)
		}
	}
}

// With half off "other", rank 2 asks at 6 and runs the last job beside the first, so that both end at 10.
func TestAWorkersThreadsGoWithTheJob(t *testing.T) {
	path := filepath.Join(t.TempDir(), "g.json")
	check(t, os.WriteFile(path, []byte(`{"pathtune": 1, "pinned": true, "tasks": [
		{"id": "ask1", "duration": 0, "processor": "rank1"}, {"id": "fork1", "duration": 0, "processor": "rank1"}, {"id": "join1", "duration": 0, "processor": "rank1"},
		{"id": "fork2", "duration": 0, "processor": "rank1"}, {"id": "join2", "duration": 0, "processor": "rank1"},
		{"id": "first", "duration": 10, "processor": "rank1:1"}, {"id": "last", "duration": 4, "processor": "rank1:1"},
		{"id": "ask2", "duration": 0, "processor": "rank2"}, {"id": "other", "duration": 12, "processor": "rank2"}],
		"edges": [{"from": "fork1", "to": "first"}, {"from": "first", "to": "join1"}, {"from": "fork2", "to": "last"}, {"from": "last", "to": "join2"}],
		"farms": [["ask1", "ask2", "join1", "other", "join2"]]}`), 0o600))
	p, err := advisor.WhatIf(read(t, path, trace.Options{}), advisor.Scenario{Improvements: []advisor.Improvement{{Type: "other", Share: 0.5}}})
	if check(t, err); p.Makespan != 14 || p.Predicted != 10 {
		t.Errorf("got %+v", p)
	}
}
