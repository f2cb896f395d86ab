package farm_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

type job struct {
	function string
	length   float64
}

// program is a master with its workers.
type program struct {
	workers int
	jobs    []job
	// dealsFirst has the master begin with a job for each. probes has it probe, and send a header before each job.
	dealsFirst, probes bool
	// inTurn has it take the workers in a fixed order, and quota gives each that many jobs of its own.
	inTurn bool
	quota  int
}

// player runs a program step by step, with no graph, so its end is an independent answer. Rank 0 is the master.
type player struct {
	program
	off     mpitest.Times // the share that is taken off each function
	scripts []string
	asksAt  []float64 // infinite for the master, and for a worker that has been sent home
	served  []int
	dealt   int
	now     float64
}

func (p program) play(off mpitest.Times) (scripts []string, end float64) {
	ranks := p.workers + 1
	run := player{program: p, off: off, scripts: make([]string, ranks), asksAt: make([]float64, ranks), served: make([]int, ranks)}
	run.asksAt[0] = math.Inf(1)
	for worker := 1; worker < ranks; worker++ {
		if p.dealsFirst {
			run.reply(worker)
		} else {
			run.scripts[worker] = "MPI_Send 0 send,p0;"
		}
	}

	for turn := 0; !math.IsInf(slices.Min(run.asksAt), 1); turn++ {
		worker := slices.Index(run.asksAt, slices.Min(run.asksAt))
		if p.inTurn {
			worker = 1 + turn%p.workers
		}
		run.takeRequest(worker)
		run.reply(worker)
	}
	return run.scripts, run.now
}

func (p *player) takeRequest(worker int) {
	wait := max(0, p.asksAt[worker]-p.now)
	p.now += wait
	if p.probes {
		p.scripts[0] += fmt.Sprintf("MPI_Probe %v;", wait)
		wait = 0
	}
	p.scripts[0] += fmt.Sprintf("MPI_Recv %v recv,p%d;", wait, worker)
}

// nextJob reports false if the worker is to go home.
func (p *player) nextJob(worker int) (job, bool) {
	next := p.jobs[p.dealt%len(p.jobs)]
	isThere := p.dealt < len(p.jobs)
	if p.quota > 0 { // every other worker has only long jobs, so that the others would run ahead
		next = []job{{"short", next.length}, {"long", 4 * next.length}}[worker%2]
		isThere = p.served[worker] < p.quota
	}
	p.dealt++
	p.served[worker]++
	return next, isThere
}

func (p *player) reply(worker int) {
	next, isThere := p.nextJob(worker)
	if isThere {
		preparing := 0.25 * (1 - p.off["prepare"])
		p.scripts[0] += fmt.Sprintf("prepare %v;", preparing)
		p.now += preparing
	}

	p.scripts[0] += fmt.Sprintf("MPI_Send 0 send,p%d;", worker)
	p.scripts[worker] += fmt.Sprintf("MPI_Recv %v recv,p0;", p.now-p.asksAt[worker])
	if p.probes {
		p.scripts[0] += fmt.Sprintf("MPI_Send 0 send,p%d;", worker)
		p.scripts[worker] += "MPI_Recv 0 recv,p0;"
	}

	p.asksAt[worker] = math.Inf(1)
	if isThere {
		length := next.length * (1 - p.off[next.function])
		p.scripts[worker] += fmt.Sprintf("%s %v; MPI_Send 0 send,p0;", next.function, length)
		p.asksAt[worker] = p.now + length
	}
}

// drawProgram makes every third job long. Each job has a few ticks of its own, since either of two requests at one time may be first.
func drawProgram(t *rapid.T) program {
	p := program{
		workers:    rapid.IntRange(2, 6).Draw(t, "workers"),
		dealsFirst: rapid.Bool().Draw(t, "deals first"),
		probes:     rapid.Bool().Draw(t, "probes"),
	}
	for i, steps := range rapid.SliceOfN(rapid.IntRange(0, 100), 60, 60).Draw(t, "lengths") {
		next := job{"short", 1 + float64(steps)/50 + float64((i+1)*(i+1))*2e-6}
		if i%3 == 0 {
			next = job{"long", 4 * next.length}
		}
		p.jobs = append(p.jobs, next)
	}
	return p
}

func (p program) read(t *testing.T) *trace.Run {
	scripts, _ := p.play(nil)
	return mpitest.Read(t, mpitest.Script(t, scripts...), trace.Options{})
}

func TestFarmsAgainstASecondRun(t *testing.T) {
	testenv.Check(t, 24, func(draw *rapid.T) {
		p := drawProgram(draw)
		run := p.read(t)
		if run.Farms == nil {
			draw.Fatalf("no farm was found; the warnings are %v", run.Warnings)
		}
		checkPredictions(t, draw, p, run)
	})
}

func TestFixedSharesAreNoFarm(t *testing.T) {
	testenv.Check(t, 24, func(draw *rapid.T) {
		p := drawProgram(draw)
		p.inTurn = rapid.Bool().Draw(draw, "in turn")
		if !p.inTurn {
			p.quota = 10
		}
		if run := p.read(t); run.Farms != nil {
			draw.Fatalf("the farms are %v", run.Farms)
		}
	})
}

func TestFarmOfVersion1(t *testing.T) {
	jobs := []job{{"long", 11.28}, {"long", 10.56}, {"short", 2.9}, {"long", 10.32}, {"short", 1.84}, {"short", 2}}
	stored := program{workers: 2, jobs: jobs}
	checkPredictions(t, t, stored, mpitest.Read(t, testenv.Data("farm-v1.json"), trace.Options{}))
}

// checkPredictions holds a run, and its graph file, to what the program does when it is played with a function halved.
func checkPredictions(t *testing.T, faults rapid.TB, p program, run *trace.Run) {
	const rounding = 1e-3
	var exported bytes.Buffer
	mpitest.Must(t, run.WriteJSON(&exported))
	again := mpitest.Read(t, testenv.Save(t, "g.json", exported.String()), trace.Options{})

	for _, run := range []*trace.Run{run, again} {
		best := math.Inf(1)
		for _, name := range []string{"short", "long", "prepare"} {
			got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: name, Share: 0.5}}})
			mpitest.Must(t, err)
			_, want := p.play(mpitest.Times{name: 0.5})
			if math.Abs(got.Predicted-want) > rounding || got.Model != advisor.Redispatched {
				faults.Errorf("%s: got %v by the model %v, want %v", name, got.Predicted, got.Model, want)
			}
			best = min(best, want)
		}

		plan, err := advisor.Advise(t.Context(), run, advisor.Options{Top: 1, MaxImprovement: 0.5})
		mpitest.Must(t, err)
		if plan.Predicted > best+rounding || *plan.Bound > best+rounding {
			faults.Errorf("the plan gives %v with a bound of %v, and the best %v", plan.Predicted, *plan.Bound, best)
		}
	}
}

// A master that deals first prepares those jobs for workers that no longer exist, or takes results sooner than it could.
// Its work is a quarter of a second for each job, and that is all that the two may differ by for each worker.
func TestAFarmOfAnotherSizeAgainstASecondRun(t *testing.T) {
	testenv.Check(t, 12, func(draw *rapid.T) {
		p := drawProgram(draw)
		run := p.read(t)
		tolerance := 1e-3
		if p.dealsFirst {
			tolerance = 0.25 * float64(p.workers)
		}
		p.workers = rapid.IntRange(1, 12).Draw(draw, "new workers")
		halved := []advisor.Improvement{{Type: "long", Share: 0.5}}
		got, err := advisor.WhatIf(run, advisor.Scenario{Workers: p.workers, Improvements: halved})
		mpitest.Must(t, err)
		if _, want := p.play(mpitest.Times{"long": 0.5}); math.Abs(got.Predicted-want) > tolerance {
			draw.Errorf("got %v, want %v", got.Predicted, want)
		}
	})
}
