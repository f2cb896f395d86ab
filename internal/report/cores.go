package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func (a advice) showCores(d *Document) {
	header := []string{"Type", "Tasks", "Cores now", "In the schedule"}
	if a.Loop.OnEngine != nil {
		header = append(header, "For the engine")
	}
	d.show(header, 1, len(a.Loop.Cores), func(i int) []string {
		t := a.Loop.Cores[i]
		scheduled := strconv.Itoa(t.Median)
		if t.Least < t.Most {
			scheduled += fmt.Sprintf(" (%d to %d)", t.Least, t.Most)
		}
		return []string{t.Type, strconv.Itoa(t.Tasks), strconv.Itoa(t.Now), scheduled, strconv.Itoa(t.ForEngine)}[:len(header)]
	})
	if a.Loop.OnEngine != nil {
		d.Say("An engine takes no schedule. With the tuning and the last column's cores for every task of a type, it takes %s, a gain of %s.",
			a.time(*a.Loop.OnEngine), units.Percent(gainOf(a.Makespan, *a.Loop.OnEngine)))
	}
}

// sayMoldable points to the advice on cores, where that was not asked for.
func (a advice) sayMoldable(d *Document) {
	if a.Loop != nil || a.run.Pinned {
		return
	}
	if workload, _ := a.run.Workload(); slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Scaling != nil }) {
		d.Say("Tasks are moldable: --reschedule best also says how many cores to give each.")
	}
}

type coresJSON struct {
	Type      string `json:"type"`
	Tasks     int    `json:"tasks"`
	Now       int    `json:"now"`
	Least     int    `json:"least"`
	Median    int    `json:"median"`
	Most      int    `json:"most"`
	ForEngine *int   `json:"for_engine"`
}

func newCoresJSON(types []advisor.TypeCores) []coresJSON {
	list := []coresJSON{}
	for _, t := range types {
		list = append(list, coresJSON{t.Type, t.Tasks, t.Now, t.Least, t.Median, t.Most, optional(t.ForEngine)})
	}
	return list
}

// Fits writes Amdahl's law for each type. As CSV it is a table of models.
func Fits(out Output, list []advisor.Fit, warnings []trace.Warning) error {
	f := fits{Warnings: ListOf(warnings)}
	for _, fit := range list {
		f.Fits = append(f.Fits, fitJSON(fit))
	}
	return Write(out, f, warnings)
}

type fits struct {
	Fits     []fitJSON       `json:"fits"`
	Warnings []trace.Warning `json:"warnings"`
}

type fitJSON struct {
	Type       string  `json:"type"`
	Alpha      float64 `json:"alpha"`
	Times      int     `json:"times"`
	LeastCores int     `json:"least_cores"`
	MostCores  int     `json:"most_cores"`
	Error      float64 `json:"error"`
}

func (f fits) JSON() fits { return f }

func (f fits) Document() *Document {
	d := &Document{}
	d.show([]string{"Type", "Alpha", "Times", "Cores", "Typical error"}, 1, len(f.Fits), func(i int) []string {
		fit := f.Fits[i]
		return []string{fit.Type, units.Percent(fit.Alpha), strconv.Itoa(fit.Times), fmt.Sprintf("%d to %d", fit.LeastCores, fit.MostCores), units.Percent(fit.Error)}
	})
	d.Say("Alpha is the share of the time on one core that more cores do not shorten. Two numbers of cores cannot show that the law holds, " +
		"and beyond those measured it is a guess. --format csv writes a table for --models.")
	return d
}

func (f fits) CSV() [][]string {
	rows := [][]string{{"type", "model", "alpha", "times", "least_cores", "most_cores", "error"}}
	for _, fit := range f.Fits {
		rows = append(rows, []string{
			CSVText(fit.Type), string(taskgraph.Amdahl), CSVNumber(fit.Alpha), strconv.Itoa(fit.Times), strconv.Itoa(fit.LeastCores), strconv.Itoa(fit.MostCores), CSVNumber(fit.Error),
		})
	}
	return rows
}
