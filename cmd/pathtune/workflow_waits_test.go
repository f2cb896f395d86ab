package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// Two steps want 36 GB each, and run one at a time, after 50 s of PREP: 50 + 4 × 100 + 2 × 10.
func TestStepsThatShareMemory(t *testing.T) {
	path := testenv.Shared(t, "faults/workflows/nf-shared-memory")
	expect(t, "1% off PREP", predicted(t, path, "PREP=1%"), 469.5)
	plan := ask(t, "advise", path)
	expect(t, "plan", []any{len(plan.Recommendations), math.Round(plan.Predicted)}, "[3 329]")

	expectWords(t, output(t, "inspect", path), "A limit of 42 GB of memory is inferred from what ran together")
	expectWords(t, output(t, "inspect", path, "--format", "json"), `"name": "memory", "limit": 43008, "evidence": "inferred"`)
}

// Each BIG takes all cores, which only the trace with cpus shows.
func TestWithoutCoresAWaitIsNotPassedOffAsOverhead(t *testing.T) {
	path := testenv.Shared(t, "faults/workflows/nf-default-columns")
	expect(t, "with cpus", ask(t, "advise", path+"/with-cpus").Predicted, 175.0)

	expectWords(t, output(t, "advise", path), "does not explain 40%", "the tasks' cores are unknown")
	if obstacles := ask(t, "advise", path).Workflow.LimitedBy; slices.Contains(obstacles, "overhead") {
		t.Errorf("the run is limited by %v", obstacles)
	}
}

// SUM ran a day after PREP, which must not hide what PREP gains.
func TestALongWaitHidesNoGain(t *testing.T) {
	path := testenv.Shared(t, "faults/workflows/alone-wording")
	makespan := ask(t, "inspect", path).Makespan
	expect(t, "PREP", makespan-predicted(t, path, "PREP=30%"), 30.0)
	expect(t, "SUM", makespan-predicted(t, path, "SUM=30%"), 6.0)
}

// B waits 80 s beside an idle core. If it did so again, the run would take 90 s however fast A is.
func TestAWaitOffTheCriticalPathIsADoubt(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start\nA,100,0\nB,10,80\n")
	a := ask(t, "whatif", path, "--improve", "A=50%")
	expect(t, "halved", []any{a.Predicted, a.count("unexplained_waits")}, "[50 1]")
	expect(t, "5% off", ask(t, "whatif", path, "--improve", "A=5%").count("unexplained_waits"), 0)
}

// An engine that takes 1 s to launch each task will do so on two cores too.
func TestTheUsualTimeToLaunchStaysWithEachTask(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start\nA,10,0\nB,10,11\nC,10,22\nD,10,33\nE,10,44\n")
	expect(t, "on two cores", ask(t, "path", path, "--processors", "2").Makespan, 10+11+11.0)
}

// The engine kept a core idle for W, which needs both. In a replay S slips in, and holds W and all of L up for 19 s.
func TestAnEngineThatBeatsTheReplayKeepsItsLead(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start,cores,depends_on\nA,1,0,1,\nW,1,1,2,A\nS,20,2,1,\nL,20,2,1,W\n")
	expect(t, "on the same cores", ask(t, "path", path, "--processors", "2").Makespan, 22.0)
	expect(t, "nothing off", predicted(t, path, "L=0%"), 22.0)
	// The replay gains 10 s, but S alone takes 20 s in any order.
	expect(t, "L halved", predicted(t, path, "L=50%"), 20.0)
}

// Its tasks wait for memory as well as for cores, so only a host with more of both gains.
func TestMoreCoresNeedMoreMemory(t *testing.T) {
	path := testenv.Shared(t, "traces/workflows/nextflow/rnaseq-default-columns")
	before := ask(t, "inspect", path).Makespan
	if after := ask(t, "path", path, "--processors", "96").Makespan; after > before || after < 0.9*before {
		t.Errorf("more cores alone take the run from %v to %v", before, after)
	}
	if after := ask(t, "whatif", path, "--host", "cores=96,memory=320GB").Predicted; after > 0.6*before {
		t.Errorf("a larger host takes the run from %v to %v", before, after)
	}
}

// lumpyPipeline writes a graph file of a few samples whose steps each want much of the memory, as in variant calling.
func lumpyPipeline(seed uint64) string {
	const samples = 5
	const steps = 8
	random := rand.New(rand.NewPCG(seed, 0))
	var tasks, edges []string
	for step := range steps {
		memory := []int{6, 12, 30, 36}[random.IntN(4)]
		length := 10 + 90*random.Float64()
		for sample := range samples {
			tasks = append(tasks, fmt.Sprintf(`{"id": "%d.%d", "type": "step%d", "duration": %.2f, "holds": {"memory": %d}}`,
				step, sample, step, length*(0.5+random.Float64()), memory))
			if step > 0 {
				edges = append(edges, fmt.Sprintf(`{"from": "%d.%d", "to": "%d.%d"}`, step-1, sample, step, sample))
			}
		}
	}
	return fmt.Sprintf(`{"pathtune": 2, "engine": {"order": "simulated", "pools": [{"cores": 4}]}, "resources": {"memory": 64},
		"tasks": [%s], "edges": [%s]}`, strings.Join(tasks, ","), strings.Join(edges, ","))
}

// In one replay of these, 1% off some step moves the makespan by 2.5% to 8.6%.
var chaoticSeeds = []uint64{144, 22, 58, 96, 140, 143}

func TestAChaoticOrderPassesTheThreeChecks(t *testing.T) {
	for _, seed := range chaoticSeeds {
		path := save(t, "g.json", lumpyPipeline(seed))
		run, err := trace.Read(t.Context(), path, trace.Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkWorkflow(t, path, run)

		plan := ask(t, "advise", path)
		expect(t, "the plan", predictedWith(t, []string{path}, plan.improvements()), plan.Predicted)
		if *plan.Bound > plan.Predicted || plan.Predicted >= plan.Makespan {
			t.Errorf("seed %d: the advice is %+v", seed, plan)
		}
	}
}

func TestMoreRoomIsNoLossWhereTheEngineBeatItsReplay(t *testing.T) {
	path := testenv.Shared(t, "traces/workflows/nextflow/rnaseq-default-columns")
	for _, flags := range [][]string{{"--host", "cores=20"}, {"--host", "cores=200"}, {"--request", "MULTIQC:memory=15GB"}} {
		got := ask(t, append([]string{"whatif", path}, flags...)...)
		if got.Predicted > got.Makespan {
			t.Errorf("%v takes the run from %v to %v", flags, got.Makespan, got.Predicted)
		}
	}
	alone := ask(t, "whatif", path, "--improve", "MULTIQC=30%").Predicted
	expect(t, "tuning on the same host", ask(t, "whatif", path, "--improve", "MULTIQC=30%", "--host", "cores=20").Predicted, alone)
}
