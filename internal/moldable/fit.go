package moldable

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// poorFit is the typical error from which a table of times would serve better than the law. It is a judgement.
const poorFit = 0.15

// The search for alpha looks at a grid, and then at one ten times as fine around the best point.
const (
	// gridReach is the number of steps to each side.
	gridReach = 10
	// firstGridStep makes the first grid cover 0 to 1.
	firstGridStep = 0.05
	// finestGridStep lies below the six decimals that are reported.
	finestGridStep = 1e-7
)

// Fit is Amdahl's law for one type. It has the fields of advisor.Fit, which says what they mean.
type Fit struct {
	Type                  string
	Alpha                 float64
	Times                 int
	LeastCores, MostCores int
	Error                 float64
}

// Trial is a run to fit to. If Cores is not 0, that is how many each task had, whatever the run says.
type Trial struct {
	Run   *trace.Run
	Cores int
}

// measurement is one run of one task.
type measurement struct {
	cores   int
	logTime float64
}

// series is the measurements of one task, or of several that are taken to be of one size.
type series []measurement

func (s series) hasOneCoreCount() bool {
	return !slices.ContainsFunc(s, func(m measurement) bool { return m.cores != s[0].cores })
}

// seriesByID has the tasks of one type.
type seriesByID map[string]series

// FitAmdahl finds each type's alpha by least squares on the logarithms of its times, so that every task counts alike.
// The fits are in order of name, and the warnings tell of the types that have none.
func FitAmdahl(trials []Trial) ([]Fit, []trace.Warning, error) {
	byType, err := measure(trials)
	if err != nil {
		return nil, nil, err
	}

	var fits []Fit
	var doubts fitDoubts
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		var tasks []series
		for _, id := range slices.Sorted(maps.Keys(byType[name])) {
			tasks = append(tasks, byType[name][id])
		}
		all := slices.Concat(tasks...)
		if all.hasOneCoreCount() {
			doubts.unfitted = append(doubts.unfitted, name)
			continue
		}

		// A task is best compared with itself. Where none comes again, all are taken to be of one size.
		tasks = slices.DeleteFunc(tasks, series.hasOneCoreCount)
		if len(tasks) == 0 {
			tasks = []series{all}
			doubts.unpaired = append(doubts.unpaired, name)
		}
		fit := fitType(name, tasks)
		fits = append(fits, fit)
		if fit.Error > poorFit {
			doubts.poor = append(doubts.poor, name)
		}
	}

	if fits == nil {
		return nil, nil, errors.New("every type had the same cores in all runs; " +
			"if the runs do not record them, say how many each run's tasks had")
	}
	return fits, doubts.warnings(), nil
}

func measure(trials []Trial) (byType map[string]seriesByID, err error) {
	byType = map[string]seriesByID{}
	for _, trial := range trials {
		if trial.Run.Pinned {
			return nil, errors.New("the tasks of a traced program have no cores of their own to fit to")
		}
		workload, _ := trial.Run.Workload()
		for i, job := range workload.Jobs {
			time := codeTime(job, workload.Calls)
			if time <= 0 {
				continue
			}
			cores := max(job.Cores, 1)
			if trial.Cores > 0 {
				cores = trial.Cores
			}

			name := workload.TypeOf(i)
			if byType[name] == nil {
				byType[name] = seriesByID{}
			}
			byType[name][job.ID] = append(byType[name][job.ID], measurement{cores: cores, logTime: math.Log(time)})
		}
	}
	return byType, nil
}

func codeTime(job taskgraph.Job, calls taskgraph.CallTree) float64 {
	time := 0.0
	for _, work := range job.Work {
		if calls.FunctionAt(work.Site).Kind == taskgraph.Code {
			time += work.Time
		}
	}
	return time
}

func fitType(name string, tasks []series) Fit {
	fit := Fit{Type: name, LeastCores: math.MaxInt}
	for _, m := range slices.Concat(tasks...) {
		fit.Times++
		fit.LeastCores = min(fit.LeastCores, m.cores)
		fit.MostCores = max(fit.MostCores, m.cores)
	}

	alpha, squares := bestAlpha(tasks)
	degreesOfFreedom := float64(fit.Times - len(tasks)) // each task's size is fitted too
	fit.Alpha = toSixDecimals(alpha)
	fit.Error = toSixDecimals(math.Expm1(math.Sqrt(squares / degreesOfFreedom)))
	return fit
}

func toSixDecimals(value float64) float64 { return math.Round(value*1e6) / 1e6 }

// bestAlpha searches on grids, since the sum of squares need not have one valley.
func bestAlpha(tasks []series) (best, leastSquares float64) {
	leastSquares = sumOfSquares(tasks, 0)
	centre := 0.5
	for step := firstGridStep; step > finestGridStep; step /= gridReach {
		for i := -gridReach; i <= gridReach; i++ {
			alpha := min(max(centre+float64(i)*step, 0), 1)
			if squares := sumOfSquares(tasks, alpha); squares < leastSquares {
				best, leastSquares = alpha, squares
			}
		}
		centre = best
	}
	return best, leastSquares
}

// sumOfSquares takes as each task's size the mean of what the law leaves over.
func sumOfSquares(tasks []series, alpha float64) float64 {
	law := taskgraph.Scaling{Alpha: alpha}
	leftOver := func(m measurement) float64 { return m.logTime - math.Log(law.Time(m.cores)) }
	sum := 0.0
	for _, task := range tasks {
		logSize := 0.0
		for _, m := range task {
			logSize += leftOver(m) / float64(len(task))
		}
		for _, m := range task {
			residual := leftOver(m) - logSize
			sum += residual * residual
		}
	}
	return sum
}

// fitDoubts has the names of the types to warn of.
type fitDoubts struct {
	unfitted, unpaired, poor []string
}

func (d fitDoubts) warnings() []trace.Warning {
	var warnings []trace.Warning
	add := func(code warning.Code, names []string, before, after string) {
		if len(names) > 0 {
			count := units.Count(len(names), "type")
			warnings = append(warnings, code.New(len(names), "%s %s, such as %s, %s", before, count, names[0], after))
		}
	}
	add(warning.NotFitted, d.unfitted, "no fit for", "whose cores were the same in all runs")
	add(warning.UnpairedTasks, d.unpaired, "in", "no task ran on two numbers of cores, so all are taken to be of one size")
	add(warning.PoorFit, d.poor, "Amdahl's law misses the times of",
		fmt.Sprintf("by over %g%%; a table of times would serve better", 100*poorFit))
	return warnings
}
