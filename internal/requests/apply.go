package requests

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Apply returns the run as its engine would play it under the settings. A step may go by the end of its name.
func Apply(run *trace.Run, settings Settings) (*trace.Run, error) {
	w, err := newWorkflow(run)
	if err != nil {
		return nil, err
	}
	settings, err = w.resolved(settings)
	if err != nil {
		return nil, err
	}
	cuts := w.cutsToHost(settings)
	settings = settings.with(cuts...)

	workload, rules := w.under(settings, asRecorded)
	changed, err := replay.UnderRules(run, workload, rules)
	if err != nil {
		return nil, err
	}
	if w.losesOnlyTheLead(settings, changed.Graph.Makespan()) {
		changed = replay.InOwnOrderUnder(run, rules)
	}
	changed.Warnings = slices.Concat(run.Warnings, warnOfCuts(cuts), w.doubts(settings))
	return changed, nil
}

// resolved checks a user's settings, and gives the steps their full names.
func (w *workflow) resolved(given Settings) (Settings, error) {
	if err := w.checkHost(given.Host); err != nil {
		return Settings{}, err
	}
	limits := w.limitsUnder(Settings{Host: given.Host})
	requests, err := w.withFullNames(given.Requests)
	if err != nil {
		return Settings{}, err
	}

	settings := Settings{Host: given.Host, First: given.First}
	for _, request := range requests {
		if err := w.checkResource(request.Resource); err != nil {
			return Settings{}, err
		}

		limit := unitsOf(limits, request.Resource)
		switch {
		case w.stepNamed[request.Step] == nil:
			return Settings{}, fmt.Errorf("%q is only a part of some tasks, and asks for nothing itself", request.Step)
		case settings.hasRequest(request.Step, request.Resource):
			return Settings{}, fmt.Errorf("%q asks for %s twice", request.Step, request.Resource)
		case limit > 0 && request.Units > limit:
			return Settings{}, fmt.Errorf("%q asks for %s, and the host has %s; --host gives it more",
				request.Step, request.Amount, Amount{Resource: request.Resource, Units: limit})
		}
		settings.Requests = append(settings.Requests, request)
	}
	return settings, nil
}

// withFullNames repeats a request for each step that its glob matches.
func (w *workflow) withFullNames(given []Request) ([]Request, error) {
	finder := naming.FunctionFinder(w.run)
	var requests []Request
	for _, request := range given {
		steps, err := finder.Find(request.Step)
		if err != nil {
			return nil, err
		}
		for _, step := range steps {
			request.Step = w.run.Graph.Calls().Functions[step].Name
			requests = append(requests, request)
		}
	}
	return requests, nil
}

func (w *workflow) checkHost(limits []Amount) error {
	for i, limit := range limits {
		if err := w.checkResource(limit.Resource); err != nil {
			return err
		}
		switch {
		case limit.Units < 1:
			return fmt.Errorf("the host must have some %s", limit.Resource)
		case unitsOf(limits[:i], limit.Resource) > 0:
			return fmt.Errorf("the host's limit on %s is given twice", limit.Resource)
		}
	}
	return w.onHost(Settings{Host: limits}).Check()
}

func (w *workflow) checkResource(resource string) error {
	known := append(w.rules.WithoutLimit(), Cores)
	for _, pool := range w.rules.Resources() {
		known = append(known, pool.Name)
	}
	if slices.Contains(known, resource) {
		return nil
	}
	return fmt.Errorf("the run does not show its tasks asking for %q%s", resource, suggest.Nearest(resource, slices.Values(known)))
}

// cutsToHost returns a request for each step that asks for more than a new host has, since that could never start.
func (w *workflow) cutsToHost(settings Settings) []Request {
	var cuts []Request
	for _, s := range w.steps {
		for _, limit := range settings.Host {
			if w.asked(s, limit.Resource) > limit.Units && !settings.hasRequest(s.name, limit.Resource) {
				cuts = append(cuts, Request{Step: s.name, Amount: limit})
			}
		}
	}
	return cuts
}

func warnOfCuts(cuts []Request) []trace.Warning {
	if len(cuts) == 0 {
		return nil
	}
	return []trace.Warning{warning.RequestsCut.New(len(cuts), "the host is too small for %s, so %s, for one, now asks for all its %s",
		units.Count(len(cuts), "request"), printable.Short(cuts[0].Step), cuts[0].Amount)}
}

// doubts warns of the requests whose effect the record cannot vouch for.
func (w *workflow) doubts(settings Settings) []trace.Warning {
	var belowPeak, unscaled []*step
	for _, request := range settings.Requests {
		s := w.stepNamed[request.Step]
		exceeds := func(job int) bool { return w.usedBy(job, Memory) > float64(request.Units) }
		switch {
		case request.Resource == Memory && slices.ContainsFunc(s.jobs, exceeds):
			belowPeak = append(belowPeak, s)
		case request.Resource == Cores && !w.knowsTimeOn(s, request.Units):
			unscaled = append(unscaled, s)
		}
	}

	var warnings []trace.Warning
	if belowPeak != nil {
		warnings = append(warnings, warning.BelowPeak.New(len(belowPeak),
			"%s used more memory than it now asks for, so it may be killed", namesOf(belowPeak)))
	}
	if unscaled != nil {
		warnings = append(warnings, warning.AssumedScaling.New(len(unscaled),
			"nothing shows how long %s would take on those cores, so the time stays; --model or --models says how it scales",
			namesOf(unscaled)))
	}
	if w.needsKnownMemory(settings) {
		warnings = append(warnings, warning.AssumedMemory.New(1,
			"the host's memory is not known, so other requests must fit into the %s that tasks asked for at once; "+
				"in whatif and export, --host memory=SIZE states it",
			units.Memory(float64(unitsOf(w.limitsUnder(settings), Memory)))))
	}
	return warnings
}

// knowsTimeOn reports whether anything shows how long a step takes on so many cores.
func (w *workflow) knowsTimeOn(s *step, cores int) bool {
	isMeasured := w.used(s, Cores) > 0
	return !slices.ContainsFunc(s.jobs, func(job int) bool {
		had := w.askedBy(job, Cores)
		isKnown := cores == had || cores < had && isMeasured || w.workload.Jobs[job].Scaling != nil
		return !isKnown && w.workload.TypeOf(job) != ""
	})
}

func namesOf(steps []*step) string {
	first := printable.Short(steps[0].name)
	if len(steps) == 1 {
		return first
	}
	return fmt.Sprintf("%s (and %d more)", first, len(steps)-1)
}
