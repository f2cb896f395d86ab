package requests

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Engine says what an engine can be told, and how it takes that. The zero value takes cores and memory for any step.
type Engine struct {
	// CanName reports whether its settings can hold the name of a step. If it is nil, they can hold any.
	CanName func(step string) bool
	// TakesResource reports whether they can hold a resource besides cores and memory. If it is nil, they can hold none.
	TakesResource func(name string) bool
	// HasPriorities is set if it takes Settings.First, and is free to serve the tasks of one priority in any order.
	HasPriorities bool
	// MatchesBaseNames is set if the settings for ALIGN also reach QC:ALIGN, and ALIGN_2 where that is an alias of it.
	MatchesBaseNames bool
}

func (e Engine) canName(name string) bool { return e.CanName == nil || e.CanName(name) }

// checkForEngine refuses settings that the engine cannot be told, since the prediction would not be that of its file.
func (w *workflow) checkForEngine(settings Settings, engine Engine) error {
	for _, request := range settings.Requests {
		if !engine.canName(request.Step) {
			return fmt.Errorf("the engine's settings cannot hold the name %q", request.Step)
		}
	}
	for _, limit := range settings.Host {
		if w.isOnCluster() && (limit.Resource == Cores || limit.Resource == Memory) {
			return fmt.Errorf("on a cluster the engine takes no limit on %s; --host jobs=N limits its jobs", limit.Resource)
		}
	}

	unit := rundata.Of(w.run).MemoryUnit
	for _, amount := range settings.amounts() {
		isNamed := amount.Resource != Cores && amount.Resource != Memory
		switch {
		case isNamed && (engine.TakesResource == nil || !engine.TakesResource(amount.Resource)):
			return fmt.Errorf("the engine's settings cannot hold the resource %q", amount.Resource)
		case amount.Resource == Memory && amount.Units%max(unit.Mebibytes, 1) != 0:
			return fmt.Errorf("the steps ask for whole %s, which %s is not", unit.Name, amount)
		}
	}
	return nil
}

// isOnCluster reports whether the engine submits its jobs, and so limits only their number.
func (w *workflow) isOnCluster() bool {
	return slices.ContainsFunc(w.rules.Pools, func(pool queueing.Pool) bool { return isOf(pool, rundata.JobSlots) })
}

// shields returns requests that keep a step as it is, where the settings of another may reach it by its base name.
func (w *workflow) shields(settings Settings) []Request {
	var shields Settings
	for _, request := range settings.Requests {
		if strings.Contains(request.Step, ":") {
			continue
		}
		for _, s := range w.steps {
			own := Amount{Resource: request.Resource, Units: w.asked(s, request.Resource)}
			isSettled := settings.hasRequest(s.name, own.Resource) || shields.hasRequest(s.name, own.Resource)
			if strings.Contains(s.name, request.Step) && !isSettled {
				shields = shields.with(Request{Step: s.name, Amount: own})
			}
		}
	}
	return shields.Requests
}

func (w *workflow) warnOfNames(engine Engine) []trace.Warning {
	unnamed := slices.DeleteFunc(slices.Clone(w.steps), func(s *step) bool { return engine.canName(s.name) })
	if len(unnamed) == 0 {
		return nil
	}
	return []trace.Warning{warning.NamesLeftOut.New(len(unnamed),
		"the engine's settings cannot hold the name %s, which therefore keeps its requests", namesOf(unnamed))}
}
