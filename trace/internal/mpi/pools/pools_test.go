package pools_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// crewsOf returns how many workers each has.
func crewsOf(run *trace.Run) (sizes []int) {
	if rules := rundata.Of(run).Queues; rules != nil {
		for _, pool := range rules.Pools {
			if pool.Kind.IsCrew() {
				sizes = append(sizes, len(pool.Workers))
			}
		}
	}
	return sizes
}

// Each function in turn is left out, both of the prediction and of a new run.
func TestPredictionsMeetNewRuns(t *testing.T) {
	const tolerance = 0.01 // seconds, for the ticks that the calls take
	crew := []int{workers}
	for name, test := range map[string]struct {
		program func(*thread)
		crews   []int
	}{
		"a signal under the mutex":    {fedPool(style{}, 1, 1), crew},
		"a signal after it":           {fedPool(style{signalsOutside: true}, 1, 1), crew},
		"a signal only when empty":    {fedPool(style{signalsOnlyFirst: true}, 1, 1), crew},
		"one condition, both ways":    {fedPool(style{capacity: 2, hasOneCondition: true}, 1, 1), crew},
		"two producers":               {fedPool(style{}, 2, 1), crew},
		"four jobs in each put":       {fedPool(style{}, 1, 4), crew},
		"poison pills":                {poisonedPool, crew},
		"workers that never waited":   {latePool, crew},
		"a queue filled before":       {filledPool, crew},
		"jobs that submit jobs":       {recursivePool, crew},
		"batches":                     {batches(style{}, 1, false), crew},
		"batches on one condition":    {batches(style{hasOneCondition: true}, 1, false), crew},
		"batches put at once":         {batches(style{}, jobs, false), crew},
		"a main thread that helps":    {batches(style{}, 1, true), []int{workers + 1}},
		"futures":                     {futures, crew},
		"work after each future":      {writtenFutures, crew},
		"a bounded pipeline":          {boundedPipeline, []int{workers, 1}},
		"semaphores and a writer":     {ringWithWriter, crew},
		"an index between barriers":   {inRounds(byIndex), crew},
		"an atomic countdown":         {countdownBatches, crew},
		"a window of futures":         {slidingFutures, crew},
		"a writer that reorders":      {reordering, []int{workers, 1}},
		"workers that write in turn":  {writingInTurn, crew},
		"a queue that is never empty": {fullQueue, []int{2}},
		"an inner mutex":              {innerCondition, crew},
		"a relay":                     {relayPool, crew},
		"jobs that split":             {splitting, crew},
		"one thread in each stage":    {chain, nil},
		"things that are borrowed":    {borrowing, nil},
		"generations":                 {generations, nil},
		"items that everyone reads":   {everyoneReads, nil},
		"a count of progress":         {progress, nil},
		"a fixed split with a sum":    {inRounds(fixedSum), nil},
		"a fixed split with a log":    {inRounds(fixedLog), nil},
		"turns that go round":         {turns, nil},
	} {
		t.Run(name, func(t *testing.T) {
			script, _ := play(test.program, "")
			run := mpitest.Read(t, mpitest.Script(t, script), trace.Options{})
			if got := crewsOf(run); !slices.Equal(got, test.crews) {
				t.Errorf("got crews of %v, want %v", got, test.crews)
			}
			if codes := mpitest.Codes(run); strings.Contains(codes, "thread_queues") {
				t.Errorf("got warnings %s", codes)
			}
			for _, function := range []string{"heavy", "light", "prepare", "write"} {
				if !strings.Contains(script, "+"+function) {
					continue
				}
				_, want := play(test.program, function)
				if got := mpitest.DealtWithout(t, run, function); math.Abs(got-want) > tolerance {
					t.Errorf("without %s: got %.3f, want %.3f", function, got, want)
				}
			}
		})
	}
}

func TestWhatIsNotKnownIsWarnedOf(t *testing.T) {
	for name, test := range map[string]struct {
		program func(*thread)
		code    string
		isRange bool
	}{
		"jobs for chosen workers":     {slots, "thread_queues", true},
		"a wavefront":                 {wavefront, "thread_queues", false},
		"a queue that was never full": {chain, "unknown_bound", false},
	} {
		script, _ := play(test.program, "")
		run := mpitest.Read(t, mpitest.Script(t, script), trace.Options{})
		if crews := crewsOf(run); crews != nil || !strings.Contains(mpitest.Codes(run), test.code) {
			t.Errorf("%s: got crews of %v, and warnings %v", name, crews, run.Warnings)
		}
		if groups := rundata.Of(run).Unrecognised; (len(groups) > 0) != test.isRange {
			t.Errorf("%s: not recognised are %v", name, groups)
		}
	}
}

func TestAFixedSplitThatReportsItsProgressGetsNoRange(t *testing.T) {
	script, _ := play(progress, "")
	if groups := rundata.Of(mpitest.Read(t, mpitest.Script(t, script), trace.Options{})).Unrecognised; len(groups) > 0 {
		t.Errorf("not recognised are %v", groups)
	}
}

func TestAnInterpretersLockIsNoQueue(t *testing.T) {
	script, _ := play(interpreter, "")
	if crews := crewsOf(mpitest.Read(t, mpitest.Script(t, script), trace.Options{})); crews != nil {
		t.Errorf("got crews of %v", crews)
	}
}
