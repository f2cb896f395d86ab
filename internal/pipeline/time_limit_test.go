package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// The rule for time is held in work, as package meter counts it. A pass is one step for each task of the input.
const (
	// usualTasks is so many that work which is quadratic in them takes more than mostPasses.
	usualTasks = 1000
	// mostPasses may come between two looks at the context, and again after it has ended. Describing a plan for a workflow
	// and drawing its page take some 160, of which most are sweeps of under a millisecond for 100,000 tasks.
	mostPasses = 200
	// mostGrowth is how much more work a search that is to be linear may do for four times the tasks. Quadratic work grows 16-fold.
	mostGrowth = 6
)

// lastLooks are those at which the context is ended, each in a run of its own.
var lastLooks = []int{1, 8, 64}

// searchCase is a command that searches.
type searchCase struct {
	name    string
	input   madeUpInput
	request Request
	flags   []string
	// inputs is how often the input is given, if more than once.
	inputs int
	// linearFrom, if not 0, is a number of tasks from which the whole search takes work in proportion to them.
	linearFrom int
}

func searchCases(t *testing.T) []searchCase {
	onCores := Input{Platform: Platform{ProcessorCounts: []int{16}}}
	onLinks := Input{Platform: Platform{ProcessorCounts: []int{16}, Bandwidth: 1}}
	advise := func(in Input, options advisor.Options, reschedule string) Advising {
		a := advising()
		a.Input = in
		a.Options = options
		a.Options.MaxImprovement = 0.3
		a.Options.Rounds = cmp.Or(options.Rounds, 1)
		a.Reschedule = reschedule
		a.TimeModels.Default.Alpha = 0.1
		return a
	}
	top3 := advisor.Options{Top: 3}
	tasks3 := advisor.Options{Top: 3, By: taskgraph.ByTask}
	tasksOnBudget := advisor.Options{Budget: new(5000.0), By: taskgraph.ByTask}
	anyTasks := Rules{Options: advisor.Options{MaxImprovement: 0.3, By: taskgraph.ByTask}}
	byPaths := advisor.Options{Method: advisor.PathMethod}
	allRounds := advisor.Options{Method: advisor.PathMethod, Rounds: advisor.AllRounds, By: taskgraph.ByTask}
	withMalus := advisor.Options{Malus: 1e-6}
	anyNumber := Rules{Options: advisor.Options{MaxImprovement: 0.3}}
	host := requests.Settings{Host: []requests.Amount{{Resource: requests.Cores, Units: 16}, {Resource: requests.Memory, Units: 16384}}}

	cases := []searchCase{
		{name: "advise", input: mpiTrace, request: &Advise{Advising: advise(Input{}, top3, "")}},
		{name: "advise on two runs", input: mpiTrace, request: &Advise{Advising: advise(Input{}, top3, "")}, inputs: 2},
		{name: "advise --budget", input: mpiTrace, request: &Advise{Advising: advise(Input{}, advisor.Options{Budget: new(50.0)}, "")}},
		{name: "advise --goal", input: plainTable, request: &Advise{Advising: advise(onCores, advisor.Options{Goal: new(0.1)}, "")}},
		{name: "advise --method path", input: mpiTrace, request: &Advise{Advising: advise(Input{}, byPaths, "")}},
		{name: "advise --iterate all", input: mpiTrace, request: &Advise{Advising: advise(Input{}, allRounds, "")}},
		{name: "advise --malus", input: deepTable, request: &Advise{Advising: advise(Input{}, withMalus, "")}, linearFrom: 250},
		{name: "advise --by task", input: tiedTable, request: &Advise{Advising: advise(Input{}, tasks3, "")}},
		{name: "advise --by task --budget", input: mpiTrace, request: &Advise{Advising: advise(Input{}, tasksOnBudget, "")}},
		{name: "advise with requests", input: wideTable, request: &Advise{Advising: advise(onCores, top3, "")}},
		{name: "advise after a scheduler", input: plainTable, request: &Advise{Advising: advise(onLinks, top3, "")}},
		{name: "advise --reschedule", input: plainTable, request: &Advise{Advising: advise(onCores, top3, "best")}},
		{name: "advise --model", input: plainTable, request: &Advise{Advising: advise(onCores, top3, "")}, flags: []string{"alpha"}},
		{name: "report", input: mpiTrace, request: &Report{Advising: advise(Input{}, top3, "")}},
		{name: "report --by task", input: tiedTable, request: &Report{Advising: advise(Input{}, tasks3, "")}},
		{name: "report on a workflow", input: wideTable, request: &Report{Advising: advise(onCores, top3, "")}},
		{name: "curve --top all", input: deepTable, request: &Curve{Rules: anyNumber}, linearFrom: 250},
		{name: "curve --against effort", input: mpiTrace, request: &Curve{Rules: anyNumber, IsAgainstEffort: true}},
		{name: "curve of effort by task", input: mpiTrace, request: &Curve{Rules: anyTasks, IsAgainstEffort: true}, linearFrom: 1000},
		{name: "curve --by task", input: mpiTrace, request: &Curve{Rules: anyTasks}},
		{name: "curve on a workflow", input: plainTable, request: &Curve{Input: onCores, Rules: anyNumber}},
		{name: "curve --type", input: mpiTrace, request: &Curve{Type: synth.FunctionName(5)}, flags: []string{"type"}, linearFrom: 9000},
		{name: "verify", input: mpiTrace, request: &Verify{Rules: anyNumber}, inputs: 2},
		{name: "export", input: wideTable, request: &Export{To: ExportNextflow, Settings: host}, flags: []string{"to"}},
	}
	return append(cases, scheduleCases(t)...)
}

func scheduleCases(t *testing.T) []searchCase {
	schedule := func(algorithm string, platform Platform) *Schedule {
		s := scheduling()
		s.Algorithm = algorithm
		s.Platform = platform
		s.TimeModels.Default.Alpha = 0.1
		s.Ranks.Genetic = smallGenetic
		return s
	}
	cores := Platform{ProcessorCounts: []int{16}}
	twoCores := Platform{ProcessorCounts: []int{2}}
	links := Platform{ProcessorCounts: []int{4}, Bandwidth: 1}
	const twoNodes = `{"pathtune": 1, "nodes": [{"name": "a", "processors": 8}, {"name": "b", "processors": 8, "speed": 2}]}`
	nodes := Platform{Name: testenv.Save(t, "nodes.json", twoNodes)}
	molded := []string{"alpha"}

	cases := []searchCase{
		{name: "schedule on several", input: tiedTable, request: schedule("best", Platform{ProcessorCounts: []int{3, 5, 7}})},
		{name: "schedule wide tasks", input: wideTable, request: schedule("heft", cores), linearFrom: 250},
		{name: "schedule a wide graph", input: plainTable, request: schedule("etf", cores), linearFrom: 500},
		{name: "schedule a deep graph", input: deepTable, request: schedule("cpa", twoCores), flags: molded, linearFrom: 1000},
	}
	for _, algorithm := range sched.Algorithms(sched.Sequential) {
		cases = append(cases, searchCase{name: algorithm, input: plainTable, request: schedule(algorithm, cores)})
	}
	for _, algorithm := range sched.Algorithms(sched.Moldable, sched.Layered) {
		cases = append(cases, searchCase{name: algorithm, input: tiedTable, request: schedule(algorithm, cores), flags: molded})
	}
	for _, algorithm := range sched.Algorithms(sched.SharedFiles) {
		if !strings.Contains(algorithm, "+") { // Those only sort otherwise.
			cases = append(cases, searchCase{name: algorithm, input: filesGraph, request: schedule(algorithm, links)})
		}
	}
	for _, algorithm := range append(RankAlgorithms(), "best") {
		cases = append(cases, searchCase{name: "place ranks by " + algorithm, input: mpiTrace, request: schedule(algorithm, nodes)})
	}
	return cases
}

// lookCounter is a context that ends at one of the looks at it, and notes the work between them.
type lookCounter struct {
	context.Context
	end   context.CancelFunc
	meter *meter.Meter

	mutex     sync.Mutex
	looksLeft int
	// stepsAtLook is the count at the latest look, up to the one that ends the context.
	stepsAtLook int64
	longestGap  int64
}

func (l *lookCounter) Err() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.Context.Err() == nil {
		steps := l.meter.Steps()
		l.longestGap = max(l.longestGap, steps-l.stepsAtLook)
		l.stepsAtLook = steps
		l.looksLeft--
	}
	if l.looksLeft == 0 {
		l.end()
	}
	return l.Context.Err()
}

// searchOutcome is what a command did. Its work is in steps.
type searchOutcome struct {
	clocks     int
	hasEnded   bool
	isWarned   bool
	longestGap int64
	afterLast  int64
	total      int64
}

// run ends the search at a look, or with 0 never.
func (c searchCase) run(t *testing.T, input string, lastLook int) (outcome searchOutcome) {
	var out bytes.Buffer
	call := &Call{Inputs: slices.Repeat([]string{input}, max(c.inputs, 1)), Flags: typed(c.flags...), Stdout: &out, Stderr: &out}
	call.Format = report.Text

	// Reading is not counted, so the meter starts with the clock.
	var counter *lookCounter
	call.standInForClock = func(ctx context.Context) (context.Context, context.CancelFunc) {
		outcome.clocks++
		if counter != nil {
			return ctx, func() {}
		}
		counter = &lookCounter{meter: meter.Start(), looksLeft: cmp.Or(lastLook, -1)}
		counter.Context, counter.end = context.WithCancel(ctx)
		return counter, func() {}
	}
	if err := c.request.Run(t.Context(), call); err != nil || counter == nil {
		t.Fatalf("got %v, with %d clocks", err, outcome.clocks)
	}
	counter.meter.Stop()

	outcome.hasEnded = counter.Context.Err() != nil
	outcome.isWarned = strings.Contains(out.String(), "the search was ")
	outcome.longestGap = counter.longestGap
	outcome.total = counter.meter.Steps()
	outcome.afterLast = outcome.total - counter.stepsAtLook
	return outcome
}

func TestEverySearchKeepsTheRuleForTime(t *testing.T) {
	for _, c := range searchCases(t) {
		t.Run(c.name, func(t *testing.T) {
			input := c.input(t, usualTasks)
			for _, lastLook := range lastLooks {
				outcome := c.run(t, input, lastLook)
				outcome.check(t, lastLook)
				if !outcome.hasEnded {
					break
				}
			}
			if c.linearFrom > 0 {
				c.checkGrowth(t)
			}
		})
	}
}

func (o searchOutcome) check(t *testing.T, lastLook int) {
	if o.clocks != 1 {
		t.Errorf("ended at look %d: the limit was counted %d times", lastLook, o.clocks)
	}
	if passes := o.longestGap / usualTasks; passes > mostPasses {
		t.Errorf("ended at look %d: %d passes came between two looks", lastLook, passes)
	}
	if passes := o.afterLast / usualTasks; passes > mostPasses {
		t.Errorf("ended at look %d: %d passes came after the last look", lastLook, passes)
	}
	if o.isWarned != o.hasEnded {
		t.Errorf("ended at look %d: stopped is %v, but warned is %v", lastLook, o.hasEnded, o.isWarned)
	}
}

func (c searchCase) checkGrowth(t *testing.T) {
	small := c.run(t, c.input(t, c.linearFrom), 0).total
	large := c.run(t, c.input(t, 4*c.linearFrom), 0).total
	if small == 0 || large > mostGrowth*small {
		t.Errorf("four times the tasks took %d steps in place of %d", large, small)
	}
}

// Each gain alone takes a replay through queues, of which this run can afford ten once the time is up.
func TestAStoppedPlanForALargeWorkflowHasFewGainsAlone(t *testing.T) {
	a := advising()
	a.Input = Input{Platform: Platform{ProcessorCounts: []int{16}}}
	a.Options = advisor.Options{Goal: new(0.05), By: taskgraph.ByTask, MaxImprovement: 0.3, Rounds: 1}
	var out bytes.Buffer
	call := &Call{Inputs: []string{wideTable(t, 40_000)}, Flags: typed("goal"), Stdout: &out, Stderr: io.Discard}
	call.Format = report.JSON
	call.standInForClock = func(ctx context.Context) (context.Context, context.CancelFunc) { return context.WithTimeout(ctx, 0) }
	if err := (&Advise{Advising: a}).Run(t.Context(), call); err != nil {
		t.Fatal(err)
	}

	const leaders = 5
	listed := strings.Count(out.String(), `"gain_alone": `)
	if known := listed - strings.Count(out.String(), `"gain_alone": null`); listed < 100 || known <= leaders || known > leaders+11 {
		t.Errorf("%d of %d types have a gain alone", known, listed)
	}
}
