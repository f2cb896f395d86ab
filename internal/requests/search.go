package requests

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/moldable"
)

// The search has a budget of work and not of time, so that the same input gives the same answer. All are judgements.
const (
	// replayWork is how many tasks and edges the replays of one stage may have together.
	replayWork = 1_000_000
	// fewestReplays is how many a stage gets in even the largest run.
	fewestReplays = 2
	// negligible is the share of the makespan that is not worth a further change.
	negligible = 0.001
	// worthwhile is the share of the makespan that all changes together, or one priority, must gain.
	worthwhile = 0.005
)

// search tries settings by replaying the run. It goes in stages, each with a budget of its own.
type search struct {
	*workflow
	ctx         context.Context
	options     Options
	knobs       []knob
	replaysLeft int
}

// knob is one resource of one step, with the amounts to try, the least first.
type knob struct {
	step     string
	resource string
	amounts  []int
}

// choice has an amount for each knob, or 0 where that stays as it is.
type choice struct {
	amounts  []int
	makespan float64
}

func newSearch(ctx context.Context, w *workflow, options Options) *search {
	s := &search{workflow: w, ctx: ctx, options: options}
	limits := w.limitsUnder(options.Given)
	for _, st := range w.steps {
		s.addKnob(st, Memory, s.memoryToTry(st, unitsOf(limits, Memory)))
		s.addKnob(st, Cores, s.coresToTry(st, unitsOf(limits, Cores)))
	}
	return s
}

func (s *search) addKnob(st *step, resource string, amounts []int) {
	isFree := s.options.Engine.canName(st.name) && !s.options.Given.hasRequest(st.name, resource)
	if isFree && len(amounts) > 0 {
		s.knobs = append(s.knobs, knob{step: st.name, resource: resource, amounts: amounts})
	}
}

func (s *search) memoryToTry(st *step, limit int) []int {
	safe := s.safeMemory(st, s.options.Margin)
	if safe == 0 || safe >= s.asked(st, Memory) || limit > 0 && safe >= limit {
		return nil
	}
	return []int{safe}
}

func (s *search) coresToTry(st *step, limit int) []int {
	asked := s.asked(st, Cores)
	least := s.safeCores(st)
	most := min(asked-1, limit)
	if slices.ContainsFunc(st.jobs, func(job int) bool { return s.workload.Jobs[job].Scaling != nil }) {
		least = 1
		if s.options.MayGrow {
			most = limit
		}
	}
	if least == 0 || least > most {
		return nil
	}
	return slices.DeleteFunc(moldable.CountsWorthTrying(most, least), func(cores int) bool { return cores < least || cores == asked })
}

func (s *search) beginStage() {
	s.replaysLeft = max(fewestReplays, replayWork/(len(s.workload.Jobs)+len(s.workload.Dependencies)))
}

func (s *search) mayGoOn() bool { return s.replaysLeft > 0 && s.ctx.Err() == nil }

// bestRequests returns the given settings with the best amounts. The cuts hold for the knobs that stay as they are.
func (s *search) bestRequests(cuts []Request) Settings {
	settingsOf := func(amounts []int) Settings {
		var chosen Settings
		for i, k := range s.knobs {
			if amounts[i] > 0 {
				chosen.Requests = append(chosen.Requests, Request{Step: k.step, Amount: Amount{Resource: k.resource, Units: amounts[i]}})
			}
		}
		isReplaced := func(cut Request) bool { return chosen.hasRequest(cut.Step, cut.Resource) }
		return s.options.Given.with(chosen.Requests...).with(slices.DeleteFunc(slices.Clone(cuts), isReplaced)...)
	}
	try := func(amounts []int) choice {
		s.replaysLeft--
		return choice{amounts: amounts, makespan: s.makespan(settingsOf(amounts), asRecorded)}
	}

	none := make([]int, len(s.knobs))
	if len(s.knobs) == 0 {
		return settingsOf(none)
	}
	best := s.withoutNeedlessChanges(s.shortest(try(none), try), try)
	if best.makespan > (1-worthwhile)*s.predict(settingsOf(none)) {
		return settingsOf(none)
	}
	return settingsOf(s.withRoomyMemory(best, try).amounts)
}

// shortest tries every choice if the budget allows. Otherwise it descends from three, since steps often make room only together.
func (s *search) shortest(unchanged choice, try func([]int) choice) choice {
	s.beginStage()
	if s.canTryAll() {
		return s.bestOfAll(unchanged, 0, try)
	}

	best := s.descend(unchanged, try)
	for _, resources := range [][]string{{Memory}, {Memory, Cores}} {
		if s.ctx.Err() != nil {
			break
		}
		least := make([]int, len(s.knobs))
		for i, k := range s.knobs {
			if slices.Contains(resources, k.resource) {
				least[i] = k.amounts[0]
			}
		}
		s.beginStage()
		if other := s.descend(try(least), try); other.makespan < best.makespan {
			best = other
		}
	}
	return best
}

func (s *search) canTryAll() bool {
	choices := 1
	for _, k := range s.knobs {
		choices *= 1 + len(k.amounts)
		if choices > s.replaysLeft {
			return false
		}
	}
	return true
}

// bestOfAll tries all amounts of the knobs from the given one on, which must be unchanged in the start.
func (s *search) bestOfAll(start choice, from int, try func([]int) choice) choice {
	if from == len(s.knobs) || !s.mayGoOn() {
		return start
	}
	best := s.bestOfAll(start, from+1, try)
	for _, amount := range s.knobs[from].amounts {
		if other := s.bestOfAll(try(start.with(from, amount)), from+1, try); other.makespan < best.makespan {
			best = other
		}
	}
	return best
}

// descend turns one knob at a time, until none gains anything.
func (s *search) descend(best choice, try func([]int) choice) choice {
	for isBetter := true; isBetter; {
		isBetter = false
		for i, k := range s.knobs {
			for _, amount := range append([]int{0}, k.amounts...) {
				if amount == best.amounts[i] || !s.mayGoOn() {
					continue
				}
				if other := try(best.with(i, amount)); other.makespan < (1-negligible)*best.makespan {
					best = other
					isBetter = true
				}
			}
		}
	}
	return best
}

// withoutNeedlessChanges gives steps their own requests back where that costs next to nothing, since each change is a risk.
func (s *search) withoutNeedlessChanges(best choice, try func([]int) choice) choice {
	s.beginStage()
	longest := (1 + worthwhile) * best.makespan
	for isShorter := true; isShorter; {
		isShorter = false
		for i := range slices.Backward(s.knobs) {
			if best.amounts[i] == 0 || !s.mayGoOn() {
				continue
			}
			if other := try(best.with(i, 0)); other.makespan <= min(longest, (1+negligible)*best.makespan) {
				best = other
				isShorter = true
			}
		}
	}
	return best
}

// withRoomyMemory lifts small amounts of memory as far as that costs next to nothing. An engine samples a task's memory, and
// a margin on a small peak does not cover what it missed.
func (s *search) withRoomyMemory(best choice, try func([]int) choice) choice {
	for floor := roomyMemory; floor > s.memoryStep(); floor /= 2 {
		amounts := slices.Clone(best.amounts)
		for i, k := range s.knobs {
			if k.resource == Memory && amounts[i] > 0 && amounts[i] < floor && floor < s.asked(s.stepNamed[k.step], Memory) {
				amounts[i] = floor
			}
		}
		if slices.Equal(amounts, best.amounts) {
			continue
		}
		if other := try(amounts); other.makespan <= (1+negligible)*best.makespan {
			return other
		}
	}
	return best
}

// with returns the amounts with another for one knob.
func (c choice) with(knob, amount int) []int {
	amounts := slices.Clone(c.amounts)
	amounts[knob] = amount
	return amounts
}

// bestPriorities adds one step after another to those that go first. It judges by the slowest order, since the engine need not
// repeat the recorded one: a priority that secures what was luck in the record is worth having, and one that needs luck is not.
func (s *search) bestPriorities(settings Settings) []string {
	s.beginStage()
	predicted := s.predict(settings)
	slowest := s.slowest(settings)
	for s.mayGoOn() {
		best := settings
		for _, st := range s.steps {
			if slices.Contains(settings.First, st.name) || !s.options.Engine.canName(st.name) || !s.mayGoOn() {
				continue
			}
			trial := settings
			trial.First = append(slices.Clip(settings.First), st.name)
			if time := s.slowest(trial); time < (1-worthwhile)*slowest && s.makespan(trial, asRecorded) <= (1+negligible)*predicted {
				best = trial
				slowest = time
			}
		}
		if len(best.First) == len(settings.First) {
			break
		}
		settings = best
	}
	return settings.First
}

// slowest returns the longest makespan of the orders in which the engine may serve waiting tasks.
func (s *search) slowest(settings Settings) float64 {
	orders := []turns{asRecorded, firstCome}
	if s.options.Engine.HasPriorities {
		orders = append(orders, againstRecord)
	}
	slowest := 0.0
	for _, order := range orders {
		s.replaysLeft--
		slowest = max(slowest, s.makespan(settings, order))
	}
	return slowest
}
