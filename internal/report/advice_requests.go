package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/requests"
)

// mostRequestRows keeps advice near one screen, since a real pipeline changes dozens of steps. It is a judgement.
const mostRequestRows = 10

// showRequests says what steps should ask for, and sets that beside tuning and more cores.
func (a advice) showRequests(doc *document.Document) {
	advised := reportdata.RequestsOf(a.plan)
	if advised == nil || !advised.KnowsUse() {
		return
	}
	if advised.IsEmpty() {
		a.sayRequestsStay(doc, advised.Advice)
		return
	}

	a.showChangedRequests(doc, advised.Advice, mostRequestRows)
	doc.Say(joinSentences(a.requestsRemark(advised.Advice), "export --to nextflow-config or snakemake-profile writes this for the engine."))
	a.showRemedyTable(doc, reportdata.RemediesBesideRequests(a.plan))
}

func (a advice) sayRequestsStay(doc *document.Document, advised *requests.Advice) {
	doc.Sayf("Within the limits that the record shows, asking for less gains nothing, going by CPU use and peak memory plus %s.",
		units.Percent(advised.Margin))
}

func (a advice) showChangedRequests(doc *document.Document, advised *requests.Advice, mostRows int) {
	changed := slices.DeleteFunc(slices.Clone(advised.Steps), func(step requests.Step) bool { return !step.Changes() })
	doc.Sayf("Ask for less, which needs no code: with other requests for %s the run takes %s, a gain of %s.",
		units.Count(len(changed), a.noun()), a.time(advised.Predicted), percentGained(advised.Makespan, advised.Predicted))
	columns := document.Columns{Text: []string{a.nounHeading()}, Numbers: []string{"Tasks", "Cores", "Busy", "Memory", "Peak"}}
	doc.AddWholeTable(columns, min(len(changed), mostRows), func(i int) []string {
		step := changed[i]
		row := []string{a.name(step.Name), strconv.Itoa(step.Tasks)}
		return slices.Concat(row, useCells(step.Cores, units.Number), useCells(step.Memory, units.Memory))
	})
	if len(changed) > mostRows {
		doc.Sayf("These are the %d with most time. The gain needs all %d%s.",
			mostRows, len(changed), doc.Flagged(", which export and --format json list", ""))
	}
}

// pointerToRequests is empty unless other requests gain more than the plan does.
func (a advice) pointerToRequests() string {
	advised := reportdata.RequestsOf(a.plan)
	if advised == nil || advised.IsEmpty() || advised.Predicted >= a.plan.Predicted {
		return ""
	}
	return fmt.Sprintf("Asking for less gains %s, which is more than tuning does. The requests are below.",
		percentGained(advised.Makespan, advised.Predicted))
}

// useCells gives the request, as "36 GB to 7 GB" if it changes, and the use.
func useCells(use requests.Use, format func(float64) string) []string {
	cells := []string{"", ""}
	if use.Asked > 0 {
		cells[0] = format(float64(use.Asked))
	}
	if use.Advised > 0 {
		cells[0] += " to " + format(float64(use.Advised))
	}
	if use.Used > 0 {
		cells[1] = format(use.Used)
	}
	return cells
}

func (a advice) requestsRemark(advised *requests.Advice) string {
	var sentences []string
	if slices.ContainsFunc(advised.Steps, func(step requests.Step) bool { return step.Memory.Advised > 0 }) {
		margin := units.Percent(advised.Margin)
		sentences = append(sentences, fmt.Sprintf("Memory is at least the highest peak plus a margin of %s.", margin))
	}
	if slices.ContainsFunc(advised.Steps, func(step requests.Step) bool { return step.Cores.Advised > 0 }) {
		sentences = append(sentences, "Cores cover what a task kept busy on average, and the time allows for the bursts that they slow.")
	}
	if reportdata.HangsOnOrder(advised) {
		sentences = append(sentences, fmt.Sprintf("If waiting tasks start in another order, it may take %s.", a.time(advised.Slowest)))
	}
	return joinSentences(sentences...)
}

type requestsJSON struct {
	Margin      float64        `json:"margin"`
	Predicted   float64        `json:"predicted"`
	Gain        float64        `json:"gain"`
	Slowest     float64        `json:"slowest_order"`
	WithTuning  float64        `json:"with_tuning"`
	EnoughCores *float64       `json:"enough_cores"`
	Steps       []stepUsesJSON `json:"steps"`
}

type stepUsesJSON struct {
	typeJSON
	Tasks  int     `json:"tasks"`
	Cores  useJSON `json:"cores"`
	Memory useJSON `json:"memory_mb"`
}

type useJSON struct {
	Asked   *int     `json:"asked"`
	Used    *float64 `json:"used"`
	Advised *int     `json:"advised"`
}

func (a advice) requestsJSON() *requestsJSON {
	advised := reportdata.RequestsOf(a.plan)
	if advised == nil {
		return nil
	}
	out := &requestsJSON{
		Margin:     advised.Margin,
		Predicted:  advised.Predicted,
		Gain:       reportdata.Gain(advised.Makespan, advised.Predicted),
		Slowest:    advised.Slowest,
		WithTuning: advised.WithTuning,
		Steps: mapped(advised.Steps, func(step requests.Step) stepUsesJSON {
			return stepUsesJSON{
				typeJSON: a.typeJSON(step.Name),
				Tasks:    step.Tasks,
				Cores:    newUseJSON(step.Cores),
				Memory:   newUseJSON(step.Memory),
			}
		}),
	}
	if a.plan.Bottlenecks != nil {
		out.EnoughCores = new(reportdata.WithEnoughCores(a.plan))
	}
	return out
}

func newUseJSON(use requests.Use) useJSON {
	return useJSON{Asked: text.OrNull(use.Asked), Used: text.OrNull(use.Used), Advised: text.OrNull(use.Advised)}
}
