package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// showPathMethod explains how Keller's method came to its plan.
func (a advice) showPathMethod(doc *document.Document) {
	plan := a.plan
	steps := plan.Steps
	if plan.Model == advisor.Redispatched {
		doc.Say(a.orderRemark())
	}
	if len(steps.Targets) > 0 {
		a.showTargets(doc)
	}
	a.showTies(doc)
	if a.options.Rounds > 1 {
		a.showRounds(doc)
	}

	if steps.Exact == nil {
		return
	}
	if reportdata.ExactMethodGainsMore(plan) {
		doc.Sayf("The default method, which optimises over all paths at once, reaches %s: a gain of %s.",
			a.time(*steps.Exact), percentOf(plan.Makespan-*steps.Exact, plan.Makespan))
	} else {
		doc.Say(a.blindSpot.hedged("the default method gains no more."))
	}
}

// orderRemark leads from the times of the method's steps to the prediction, which lets the queues serve anew.
func (a advice) orderRemark() string {
	const remark = "The path method's own steps keep every task in its present order."
	rounds := a.plan.Steps.Rounds
	inOrder := a.time(rounds[len(rounds)-1].Makespan)
	predicted := a.time(a.plan.Predicted)
	if inOrder == predicted {
		return remark
	}
	return fmt.Sprintf("%s There the plan reaches %s; the %s above are for the order that it brings about.", remark, inOrder, predicted)
}

func (a advice) showTargets(doc *document.Document) {
	targets := a.plan.Steps.Targets
	columns := document.Columns{Text: []string{a.nounHeading(), "Stopped by"}, Numbers: []string{"On the path", "Target"}}
	doc.AddTable(columns, len(targets), func(i int) []string {
		target := targets[i]
		return []string{a.name(target.Type), a.stoppedBy(target), a.time(target.Critical), a.time(targetTime(target))}
	})
}

// targetTime is what is to be left of a type on the critical path.
func targetTime(target advisor.Target) float64 { return target.Critical * (1 - target.Improvement) }

func (a advice) stoppedBy(target advisor.Target) string {
	switch {
	case target.StoppedBy != nil:
		from, to := a.briefly(a.taskNames()).ends(*target.StoppedBy)
		return fmt.Sprintf("outside edge %s → %s (%s)", from, to, a.time(target.StoppedBy.Weight))
	case target.Improvement >= target.Limit:
		return "its limit of " + units.Percent(target.Limit)
	}
	return "the other rules"
}

// showTies says how the method began, if several paths were critical.
func (a advice) showTies(doc *document.Document) {
	paths := a.plan.Steps.Rounds[0].Paths
	switch {
	case len(a.plan.Steps.Separate) > 0:
		a.showSeparatePaths(doc)
	case paths.Count > 1:
		doc.Sayf("There are %s critical paths, so the %s on all of them were tuned together.", pathCount(paths), a.nouns())
	}
}

func (a advice) showRounds(doc *document.Document) {
	rounds := a.plan.Steps.Rounds
	columns := document.Columns{
		Text:    []string{"Round", "Tasks that became critical", capitalised(a.nouns()) + " that joined"},
		Numbers: []string{"Critical paths", "Run time"},
	}
	doc.AddTable(columns, len(rounds), func(i int) []string {
		round := rounds[i]
		return []string{
			strconv.Itoa(i + 1),
			firstFew(round.NewTasks, a.briefly(a.taskNames())),
			firstFew(round.Joined, a.nameInSentence),
			pathCount(round.Paths),
			a.time(round.Makespan),
		}
	})
}

type pathMethodJSON struct {
	ExactPredicted *float64       `json:"exact_predicted"`
	Targets        []targetJSON   `json:"targets"`
	Rounds         []roundJSON    `json:"rounds"`
	Separate       []separateJSON `json:"separate"`
}

type targetJSON struct {
	typeJSON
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

func (a advice) pathMethodJSON() *pathMethodJSON {
	steps := a.plan.Steps
	if steps == nil {
		return nil
	}
	name := a.taskNames()
	out := &pathMethodJSON{ExactPredicted: steps.Exact, Targets: []targetJSON{}, Separate: []separateJSON{}}
	for _, target := range steps.Targets {
		entry := targetJSON{typeJSON: a.typeJSON(target.Type), Time: target.Critical, Target: targetTime(target)}
		if target.StoppedBy != nil {
			entry.StoppedBy = new(name.edgeJSON(*target.StoppedBy))
		}
		out.Targets = append(out.Targets, entry)
	}
	for _, round := range steps.Rounds {
		out.Rounds = append(out.Rounds, roundJSON{
			pathCountJSON: newPathCountJSON(round.Paths),
			NewTasks:      mapped(round.NewTasks, name),
			Joined:        text.OrEmpty(round.Joined),
			Predicted:     round.Makespan,
		})
	}
	for _, path := range steps.Separate {
		out.Separate = append(out.Separate, separateJSON{Tasks: mapped(path.Tasks, name), Reaches: path.Reaches})
	}
	return out
}
