package queueing

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
)

func newWorkload(times ...float64) *taskgraph.Workload {
	w := &taskgraph.Workload{}
	site := w.Calls.SiteOf(taskgraph.Function{Name: "f"})
	for job, time := range times {
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: strconv.Itoa(job), Work: []taskgraph.Work{{Site: site, Time: time}}})
	}
	return w
}

// drawCase has whole times, so that ties are common and a clock can tick through it. Its jobs hold cores, and perhaps
// a quota and memory. Launch delays come only with ranks that all differ, as they do in a graph file.
func drawCase(t *rapid.T, hasLaunchDelays bool) (*taskgraph.Workload, *Rules) {
	upTo := func(label string, least, most int) int { return rapid.IntRange(least, most).Draw(t, label) }
	rules := &Rules{Pools: []Pool{
		{Name: "f", Size: upTo("quota", 1, 2), IsQuota: true},
		{Name: "memory", Size: upTo("memory", 1, 8)},
	}}
	for host := range upTo("hosts", 1, 2) {
		rules.Hosts = append(rules.Hosts, Host{Name: strconv.Itoa(host), Cores: upTo("cores of host", 1, 4)})
	}

	w := newWorkload(make([]float64, upTo("jobs", 1, 14))...)
	for job := range w.Jobs {
		w.Jobs[job].Work[0].Time = float64(upTo("time", 1, 6))
		claim := Claim{Host: int32(upTo("host", 0, len(rules.Hosts)-1)), Rank: int32(upTo("rank", 0, 2))}
		w.Jobs[job].Cores = upTo("cores", 0, 3)
		for pool, p := range rules.Pools {
			if upTo("needs pool", 0, 3) == 3 {
				claim.Needs = append(claim.Needs, Need{Pool: int32(pool), Amount: upTo("amount", 1, p.Size)})
			}
		}
		if hasLaunchDelays {
			claim.LaunchDelay = float64(upTo("launch delay", 0, 3))
			claim.Rank = claim.Rank*100 + int32(job)
		}
		rules.Claims = append(rules.Claims, claim)

		for from := range job {
			if upTo("depends", 0, 5) == 5 {
				w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: job})
			}
		}
	}
	return w, rules
}

// tickingClock plays an engine one second at a time, and shares no code with the simulator.
type tickingClock struct {
	*taskgraph.Workload
	*Rules
	now   float64
	start []float64
}

func (c *tickingClock) finish(job int) float64 { return c.start[job] + c.Jobs[job].Time() }

func (c *tickingClock) isReady(job int) bool {
	isOpen := func(d taskgraph.Dependency) bool { return d.To == job && c.finish(d.From) > c.now }
	return c.start[job] > c.now && !slices.ContainsFunc(c.Dependencies, isOpen)
}

func (c *tickingClock) fits(job int) bool {
	cores := make([]int, len(c.Hosts))
	units := make([]int, len(c.Pools))
	for other, claim := range c.Claims {
		if other != job && (c.start[other] > c.now || c.finish(other) <= c.now) {
			continue
		}
		cores[claim.Host] += min(max(c.Jobs[other].Cores, 1), c.Hosts[claim.Host].Cores)
		for _, need := range claim.Needs {
			units[need.Pool] += need.Amount
		}
	}
	host := c.Claims[job].Host
	return cores[host] <= c.Hosts[host].Cores && units[0] <= c.Pools[0].Size && units[1] <= c.Pools[1].Size
}

func tickedStarts(w *taskgraph.Workload, rules *Rules) []float64 {
	c := &tickingClock{Workload: w, Rules: rules, start: slices.Repeat([]float64{math.Inf(1)}, len(w.Jobs))}
	delayed := make([]float64, len(w.Jobs))
	inQueueSince := make([]float64, len(w.Jobs))
	for ; math.IsInf(slices.Max(c.start), 1); c.now++ {
		var queue []int
		for job, claim := range rules.Claims {
			if c.isReady(job) && delayed[job] >= claim.LaunchDelay {
				queue = append(queue, job)
			} else {
				inQueueSince[job] = c.now + 1
			}
		}
		slices.SortStableFunc(queue, func(a, b int) int {
			return cmp.Or(cmp.Compare(rules.Claims[a].Rank, rules.Claims[b].Rank), cmp.Compare(inQueueSince[a], inQueueSince[b]))
		})

		for _, job := range queue {
			if c.fits(job) {
				c.start[job] = c.now
			}
		}
		for job := range w.Jobs {
			if c.isReady(job) && c.fits(job) {
				delayed[job]++
			}
		}
	}
	return c.start
}

func play(w *taskgraph.Workload, rules *Rules) *Timetable {
	return OfWorkload(w, rules).NewSimulator().Run(Durations(w))
}

func TestAgainstATickingClock(t *testing.T) {
	testenv.Check(t, 3000, func(t *rapid.T) {
		w, rules := drawCase(t, rapid.Bool().Draw(t, "has launch delays"))
		simulator := OfWorkload(w, rules).NewSimulator()
		simulator.Run(make([]float64, len(w.Jobs))) // which must leave nothing behind
		got, want := simulator.Run(Durations(w)).Start, tickedStarts(w, rules)
		if !slices.Equal(got, want) {
			t.Fatalf("the starts are %v, want %v", got, want)
		}
	})
}

func TestASimulationCompilesToItsOwnTimes(t *testing.T) {
	testenv.Check(t, 2000, func(t *rapid.T) {
		w, rules := drawCase(t, rapid.Bool().Draw(t, "has launch delays"))
		want := play(w, rules).Finish
		placed, err := Simulate(w, rules)
		if err != nil {
			t.Fatal(err)
		}
		g, err := taskgraph.Compile(placed.Workload, placed.Placement)
		if err != nil {
			t.Fatal(err)
		}

		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		sweeper.Sweep(nil)
		again := play(placed.Workload, placed.Rules).Finish
		for task := range g.Tasks() {
			if job := g.Job(task); sweeper.Finish(task) != want[job] || again[job] != want[job] {
				t.Fatalf("job %d ends at %v in the graph and %v when played again, want %v",
					job, sweeper.Finish(task), again[job], want[job])
			}
		}
	})
}

func TestTheWaitingThatStocksDoNotExplainIsTheLaunchDelays(t *testing.T) {
	testenv.Check(t, 2000, func(t *rapid.T) {
		w, rules := drawCase(t, true)
		system := OfWorkload(w, rules.WithoutLaunchDelays())
		want := 0.0
		for job, claim := range rules.Claims {
			if system.DemandOf(int32(job)) != None {
				want += claim.LaunchDelay
			}
		}
		if got := system.UnexplainedWaiting(play(w, rules)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRanksAsInATimetableRepeatIt(t *testing.T) {
	testenv.Check(t, 2000, func(t *rapid.T) {
		w, rules := drawCase(t, false)
		want := play(w, rules)
		OfWorkload(w, rules).RankAsIn(want)
		if got := play(w, rules); !slices.Equal(got.Start, want.Start) {
			t.Fatalf("the starts are %v, want %v", got.Start, want.Start)
		}
	})
}

// A producer takes 1 s an item and a consumer 3 s, with two places between them. A place is free again when its item is done.
// So the third item can be begun only at 4, when the first is done, and the fourth at 7.
func TestABoundedQueueHoldsItsProducerBack(t *testing.T) {
	const items = 4
	rules := &Rules{Pools: []Pool{{Name: "places", Size: 2}}, Claims: make([]Claim, 2*items)}
	var edges []Edge
	for item := range int32(items) {
		rules.Claims[item].Needs = []Need{{Use: Takes}}
		rules.Claims[items+item].Needs = []Need{{Use: Gives}}
		edges = append(edges, Edge{From: item, To: items + item})
		if item > 0 {
			edges = append(edges, Edge{From: item - 1, To: item}, Edge{From: items + item - 1, To: items + item})
		}
	}

	table := NewSystem(2*items, edges).Under(rules).NewSimulator().Run([]float64{1, 1, 1, 1, 3, 3, 3, 3})
	if want := []float64{0, 1, 4, 7, 1, 4, 7, 10}; !slices.Equal(table.Start, want) {
		t.Errorf("the starts are %v, want %v", table.Start, want)
	}
	if want := []int32{None, None, 4, 5}; !slices.Equal(table.Giver[:items], want) {
		t.Errorf("the places come from %v, want %v", table.Giver[:items], want)
	}
}

// The requests arrive at 5, 1 and 2, after their edges' delays, and each takes the server 3 s.
func TestAServerServesRequestsAsTheyArrive(t *testing.T) {
	serves := Claim{Needs: []Need{{Amount: 1}}}
	rules := &Rules{Pools: []Pool{{Name: "server", Size: 1}}, Claims: []Claim{{}, serves, serves, serves}}
	system := NewSystem(4, []Edge{{0, 1, 5}, {0, 2, 1}, {0, 3, 2}}).Under(rules)
	table := system.NewSimulator().Run([]float64{0, 3, 3, 3})
	if want := []float64{0, 7, 1, 4}; !slices.Equal(table.Start, want) {
		t.Errorf("the starts are %v, want %v", table.Start, want)
	}
	got, want := table.CriticalJobs(system.WaitedFor(table)), []int32{1, 3, 2, 0}
	if !slices.Equal(got, want) {
		t.Errorf("the critical jobs are %v, want %v", got, want)
	}
}

func TestADeadlockIsReportedAndLeavesNothingBehind(t *testing.T) {
	takes := Claim{Needs: []Need{{Use: Takes}}}
	rules := &Rules{Hosts: []Host{{Cores: 1}}, Pools: []Pool{{Name: "tokens", Size: 1}}, Claims: []Claim{takes, takes}}
	w := newWorkload(1, 1)
	if _, err := Simulate(w, rules); !errors.Is(err, ErrDeadlock) {
		t.Errorf("got %v, want a deadlock", err)
	}

	simulator := OfWorkload(w, rules).NewSimulator()
	for range 2 {
		if got := simulator.Run(Durations(w)).Order; !slices.Equal(got, []int32{0}) {
			t.Errorf("the jobs %v have started, want only the first", got)
		}
	}
}
