package requests

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// DefaultMargin is the share of its peak that a step is given on top, since the next input may need more. It is a judgement.
const DefaultMargin = 0.2

// Options say what Advise may change.
type Options struct {
	// Given is what the user has settled.
	Given Settings
	// Margin is the share of a step's peak memory that it asks for on top of that.
	Margin float64
	// MayGrow lets the steps that have a time model ask for more cores.
	MayGrow bool
	Engine  Engine
}

// Advice is the best settings that were found.
type Advice struct {
	// Settings include those that were given. The requests of the steps with most time come first.
	Settings
	// Makespan is that of the run as it was, and Predicted that under the settings.
	Makespan, Predicted float64
	// Slowest is the longest makespan under the settings, of all orders of the waiting tasks that were tried.
	Slowest float64
	Margin  float64
	// Limits are those of the host, or of the largest if there are several Hosts.
	Limits []Amount
	Hosts  int
	// Steps has those whose requests change first, and then those with most time.
	Steps []Step
	// IsCutShort is set if the context ended first.
	IsCutShort bool
	// Warnings lacks those of the run.
	Warnings []trace.Warning
}

// Step compares what a step asks for with what it uses.
type Step struct {
	Name          string
	Tasks         int
	Cores, Memory Use
}

// Use has the most that any task of a step asked for and used, and what all are to ask for. Each is 0 if there is none.
type Use struct {
	Asked   int
	Used    float64
	Advised int
}

// Changes reports whether the step is to ask for anything else.
func (s Step) Changes() bool { return s.Cores.Advised+s.Memory.Advised > 0 }

func (u Use) isKnown() bool { return u.Asked > 0 && u.Used > 0 }

// KnowsUse reports whether the record shows, for any step, both what it asked for and what it used.
func (a *Advice) KnowsUse() bool {
	return slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Cores.isKnown() || s.Memory.isKnown() })
}

// Advise finds the settings that shorten the run most, and changes no request that gains nothing.
// If the context ends first, it returns the best so far.
func Advise(ctx context.Context, run *trace.Run, options Options) (*Advice, error) {
	w, err := newWorkflow(run)
	if err != nil {
		return nil, err
	}
	given, err := w.resolved(options.Given)
	if err != nil {
		return nil, err
	}
	options.Given = given
	cuts := w.cutsToHost(given)
	if err := w.checkForEngine(given.with(cuts...), options.Engine); err != nil {
		return nil, err
	}

	s := newSearch(ctx, w, options)
	settings := s.bestRequests(cuts)
	steps := w.describe(settings)
	if options.Engine.MatchesBaseNames {
		settings = settings.with(w.shields(settings)...)
	}
	if options.Engine.HasPriorities {
		settings.First = s.bestPriorities(settings)
	}

	place := map[string]int{}
	for i, st := range w.steps {
		place[st.name] = i
	}
	slices.SortStableFunc(settings.Requests, func(a, b Request) int { return place[a.Step] - place[b.Step] })
	advice := &Advice{
		Settings: settings,
		Makespan: run.Graph.Makespan(),
		Margin:   options.Margin,
		Limits:   w.limitsUnder(settings),
		Hosts:    len(w.rules.Hosts),
		Steps:    steps,
		Warnings: slices.Concat(warnOfCuts(cuts), w.doubts(settings), w.warnOfNames(options.Engine)),
	}
	advice.IsCutShort = ctx.Err() != nil
	if advice.IsCutShort {
		advice.Warnings = append(advice.Warnings, warning.SearchStopped.New(1,
			"the search was stopped; these are the best requests found until then"))
	}
	advice.Predicted = w.predict(settings)
	advice.Slowest = advice.Predicted
	if !settings.IsEmpty() || options.Engine.HasPriorities {
		advice.Slowest = s.slowest(settings)
	}
	return advice, nil
}

func (w *workflow) describe(settings Settings) []Step {
	advised := map[string][]Amount{}
	for _, request := range settings.Requests {
		advised[request.Step] = append(advised[request.Step], request.Amount)
	}

	var changed, unchanged []Step
	for _, s := range w.steps {
		useOf := func(resource string) Use {
			return Use{Asked: w.asked(s, resource), Used: w.used(s, resource), Advised: unitsOf(advised[s.name], resource)}
		}
		described := Step{Name: s.name, Tasks: len(s.jobs), Cores: useOf(Cores), Memory: useOf(Memory)}
		if !slices.ContainsFunc(s.jobs, func(job int) bool { return w.workload.Jobs[job].Cores > 0 }) {
			described.Cores.Asked = 0 // the one core of the replay is only a default
		}
		if described.Changes() {
			changed = append(changed, described)
		} else {
			unchanged = append(unchanged, described)
		}
	}
	return append(changed, unchanged...)
}

// Advised memory is rounded up, and advised cores allow for noise. Both are judgements.
const (
	// finestMemoryStep is in mebibytes. It is also the least that is advised, since engines miss the peaks of small tasks.
	finestMemoryStep = 64
	// roomyMemory, in mebibytes, is the least that is advised where less gains nothing.
	roomyMemory = 1024
	// coreNoise is how far a measured use may exceed a number of cores that is still enough, as 103% does on one thread.
	coreNoise = 0.1
)

// memoryStep is coarser where the steps ask for whole gigabytes.
func (w *workflow) memoryStep() int {
	return max(finestMemoryStep, rundata.Of(w.run).MemoryUnit.Mebibytes)
}

// safeMemory returns the least memory that a step should ask for, or 0 if the record does not show that.
// A failed attempt may have run out of memory, so its peak says too little.
func (w *workflow) safeMemory(s *step, margin float64) int {
	if s.hasFailed {
		return 0
	}
	needed := min(w.used(s, Memory)*(1+margin), mostUnits)
	step := w.memoryStep()
	return step * int(math.Ceil(needed/float64(step)))
}

// safeCores returns the fewest cores that a step should ask for, or 0 if the record does not show that.
func (w *workflow) safeCores(s *step) int {
	used := min(w.used(s, Cores), mostUnits)
	if used == 0 {
		return 0
	}
	return max(1, int(math.Ceil(used-coreNoise)))
}
