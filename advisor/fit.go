package advisor

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Fit is Amdahl's law for one type, as measured.
type Fit struct {
	Type  string
	Alpha float64
	// Times is how many were measured, on LeastCores to MostCores.
	Times                 int
	LeastCores, MostCores int
	// Error is the typical share by which the law misses a time.
	Error float64
}

// Trial is a run to fit to. If Cores is not 0, that is how many each task had, whatever the run says.
type Trial struct {
	Run   *trace.Run
	Cores int
}

type observation struct {
	cores   int
	logTime float64
}

// FitAmdahl finds each type's alpha by least squares on the logarithms of its times, so that every task counts alike.
// A task is compared with itself in the other runs. Where no id comes again, all tasks of a type are taken to be of one size.
// The fits are in order of name, and the warnings tell of the types that have none.
func FitAmdahl(trials []Trial) ([]Fit, []trace.Warning, error) {
	byType := map[string]map[string][]observation{}
	for _, trial := range trials {
		if trial.Run.Pinned {
			return nil, nil, errors.New("the tasks of an MPI trace have no cores of their own to fit to")
		}
		workload, _ := trial.Run.Workload()
		for i, job := range workload.Jobs {
			kind, time, cores := workload.TypeOf(i), 0.0, max(job.Cores, 1)
			for _, work := range job.Work {
				if workload.Calls.FunctionAt(work.Site).Kind == taskgraph.Code {
					time += work.Time
				}
			}
			if trial.Cores > 0 {
				cores = trial.Cores
			}
			if time > 0 && byType[kind] == nil {
				byType[kind] = map[string][]observation{}
			}
			if time > 0 {
				byType[kind][job.ID] = append(byType[kind][job.ID], observation{cores, math.Log(time)})
			}
		}
	}
	return fitTypes(byType)
}

func fitTypes(byType map[string]map[string][]observation) (fits []Fit, warnings []trace.Warning, _ error) {
	const poor = 0.15
	var unfitted, pooled, poorly []string
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		var tasks [][]observation
		for _, id := range slices.Sorted(maps.Keys(byType[kind])) {
			tasks = append(tasks, byType[kind][id])
		}
		all := slices.Concat(tasks...)
		if !variesInCores(all) {
			unfitted = append(unfitted, kind)
			continue
		}
		if tasks = slices.DeleteFunc(tasks, func(task []observation) bool { return !variesInCores(task) }); len(tasks) == 0 {
			tasks, pooled = [][]observation{all}, append(pooled, kind)
		}
		if fits = append(fits, fitOne(kind, tasks)); fits[len(fits)-1].Error > poor {
			poorly = append(poorly, kind)
		}
	}
	if fits == nil {
		return nil, nil, errors.New("every type had the same cores in all runs; if the runs do not record them, say how many each run's tasks had")
	}
	warn := func(code string, kinds []string, text string) {
		if len(kinds) > 0 {
			warnings = append(warnings, trace.Warning{Code: code, Count: len(kinds), Message: fmt.Sprintf(text, units.Count(len(kinds), "type"), kinds[0])})
		}
	}
	warn("not_fitted", unfitted, "no fit for %s, such as %s, whose cores were the same in all runs")
	warn("unpaired_tasks", pooled, "in %s, such as %s, no task ran on two numbers of cores, so all are taken to be of one size")
	warn("poor_fit", poorly, "Amdahl's law misses the times of %s, such as %s, by over 15%%; a table of times would serve better")
	return fits, warnings, nil
}

func variesInCores(list []observation) bool {
	return slices.ContainsFunc(list, func(o observation) bool { return o.cores != list[0].cores })
}

func fitOne(kind string, tasks [][]observation) Fit {
	fit := Fit{Type: kind, LeastCores: math.MaxInt}
	for _, o := range slices.Concat(tasks...) {
		fit.Times, fit.LeastCores, fit.MostCores = fit.Times+1, min(fit.LeastCores, o.cores), max(fit.MostCores, o.cores)
	}
	squares := func(alpha float64) (total float64) {
		law := taskgraph.Scaling{Alpha: alpha}
		for _, task := range tasks { // its own size is the mean of what the law leaves over
			size := 0.0
			for _, o := range task {
				size += (o.logTime - math.Log(law.Time(o.cores))) / float64(len(task))
			}
			for _, o := range task {
				total += math.Pow(o.logTime-math.Log(law.Time(o.cores))-size, 2)
			}
		}
		return total
	}
	// Each round looks at a grid around the best so far, since the sum need not have one valley.
	least := squares(0)
	for step, centre := 0.05, 0.5; step > 1e-7; step, centre = step/10, fit.Alpha {
		for i := -10.0; i <= 10; i++ {
			if alpha := min(max(centre+i*step, 0), 1); squares(alpha) < least {
				fit.Alpha, least = alpha, squares(alpha)
			}
		}
	}
	fit.Alpha, fit.Error = math.Round(fit.Alpha*1e6)/1e6, math.Round(1e6*math.Expm1(math.Sqrt(least/float64(fit.Times-len(tasks)))))/1e6
	return fit
}
