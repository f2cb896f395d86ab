package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
)

// showSteps explains a plan of the path method.
func (a advice) showSteps(d *Document) {
	steps, name := a.Steps, a.names()
	if len(steps.Targets) > 0 {
		d.show([]string{a.heading(), "Stopped by", "On the path", "Target"}, 2, len(steps.Targets), func(i int) []string {
			t := steps.Targets[i]
			return []string{t.Type, a.stoppedBy(t), a.time(t.Critical), a.time(t.Critical * (1 - t.Improvement))}
		})
	}
	if first := steps.Rounds[0]; len(steps.Separate) > 0 {
		d.Say("There are %s critical paths. These were solved each on its own; the run gains what the slowest does.", pathCount(first.Paths))
		d.show([]string{"Path", "Reaches alone"}, 1, len(steps.Separate), func(i int) []string {
			return []string{name.route(steps.Separate[i].Tasks), a.time(steps.Separate[i].Reaches)}
		})
	} else if first.Paths.Count > 1 {
		d.Say("There are %s critical paths, so the %ss on all of them were tuned together.", pathCount(first.Paths), a.noun())
	}
	if a.options.Rounds > 1 {
		d.show([]string{"Round", "Tasks that became critical", a.heading() + "s that joined", "Critical paths", "Run time"}, 3, len(steps.Rounds), func(i int) []string {
			r := steps.Rounds[i]
			return []string{
				strconv.Itoa(i + 1), someOf(len(r.NewTasks), func(j int) string { return name(r.NewTasks[j]) }),
				someOf(len(r.Joined), func(j int) string { return r.Joined[j] }), pathCount(r.Paths), a.time(r.Makespan),
			}
		})
	}
	if exact := steps.Exact; exact != nil && a.Predicted-*exact > 1e-7*a.Makespan {
		d.Say("The default method, which optimises over all paths at once, reaches %s: a gain of %s.", a.time(*exact), percentOf(a.Makespan-*exact, a.Makespan))
	} else if exact != nil {
		d.Say("The default method gains no more.")
	}
}

func (a advice) stoppedBy(t advisor.Target) string {
	switch {
	case t.StoppedBy != nil:
		from, to := a.names().ends(*t.StoppedBy)
		return fmt.Sprintf("outside edge %s → %s (%s)", from, to, a.time(t.StoppedBy.Weight))
	case t.Improvement >= t.Limit:
		return "its limit of " + units.Percent(t.Limit)
	}
	return "the other rules"
}

type stepsJSON struct {
	ExactPredicted *float64       `json:"exact_predicted"`
	Targets        []targetJSON   `json:"targets"`
	Rounds         []roundJSON    `json:"rounds"`
	Separate       []separateJSON `json:"separate"`
}

type targetJSON struct {
	Type      string    `json:"type"`
	Time      float64   `json:"critical_time"`
	Target    float64   `json:"target_time"`
	StoppedBy *edgeJSON `json:"stopped_by"`
}

type roundJSON struct {
	pathCountJSON
	NewTasks  []string `json:"new_tasks"`
	Joined    []string `json:"joined"`
	Predicted float64  `json:"predicted"`
}

type separateJSON struct {
	Tasks   []string `json:"tasks"`
	Reaches float64  `json:"reaches"`
}

func (a advice) stepsJSON() *stepsJSON {
	if a.Steps == nil {
		return nil
	}
	out := &stepsJSON{ExactPredicted: a.Steps.Exact, Targets: []targetJSON{}, Separate: []separateJSON{}}
	for _, t := range a.Steps.Targets {
		target := targetJSON{Type: t.Type, Time: t.Critical, Target: t.Critical * (1 - t.Improvement)}
		if t.StoppedBy != nil {
			target.StoppedBy = new(a.names().edgeJSON(*t.StoppedBy))
		}
		out.Targets = append(out.Targets, target)
	}
	for _, r := range a.Steps.Rounds {
		newTasks := a.names().ids(r.NewTasks)
		out.Rounds = append(out.Rounds, roundJSON{newPathCountJSON(r.Paths), newTasks, ListOf(r.Joined), r.Makespan})
	}
	for _, path := range a.Steps.Separate {
		out.Separate = append(out.Separate, separateJSON{a.names().ids(path.Tasks), path.Reaches})
	}
	return out
}
