package taskgraph

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// TimeModel is a law for the time of a moldable job on p cores.
type TimeModel string

// The time models. The empty one is Amdahl, unless a default names another that takes Alpha.
const (
	// Amdahl takes Alpha + (1 - Alpha) / p.
	Amdahl TimeModel = "amdahl"
	// Model2 is Hunold and Lepping's, as in their pseudo-code: Amdahl, times 1.3 for odd p above 1 and 1.1 for even squares.
	Model2 TimeModel = "model2"
	// Model2Prose is the same as in their prose, where even numbers that are no squares pay the 1.1.
	Model2Prose TimeModel = "model2-prose"
	// Downey follows from an average Parallelism and its Variance.
	Downey TimeModel = "downey"
	// Measured looks p up in Times. A count that was not measured does as well as the next below it.
	Measured TimeModel = "table"
)

// TakesAlpha reports whether the model is Amdahl or built on it.
func (m TimeModel) TakesAlpha() bool {
	return m == "" || m == Amdahl || m == Model2 || m == Model2Prose
}

// Scaling says how the time of a job's code changes with its cores. Only ratios count, so jobs of any size can share one.
type Scaling struct {
	Model TimeModel
	// Alpha is the share of the time that runs on one core, for the models that take it.
	Alpha float64
	// Parallelism and Variance are for Downey.
	Parallelism, Variance float64
	// Times is for Measured, in order of cores.
	Times []CoreTime
	// MaxCores is the most that the job can use, or 0 for any number.
	MaxCores int
}

// CoreTime is a time measured on so many cores.
type CoreTime struct {
	Cores int
	Time  float64
}

// Check reports parameters that are out of range.
func (s *Scaling) Check() error {
	// The conditions say what is valid, so that a NaN fails them.
	switch {
	case s.MaxCores < 0:
		return errors.New("the most cores cannot be below 0")
	case s.Model.TakesAlpha():
		isShare := s.Alpha >= 0 && s.Alpha <= 1
		if !isShare {
			return fmt.Errorf("alpha is the share that runs on one core, from 0 to 1, and not %v", s.Alpha)
		}
		return nil
	case s.Model == Downey:
		isValid := s.Parallelism >= 1 && s.Variance >= 0 && !math.IsInf(s.Parallelism+s.Variance, 1)
		if !isValid {
			return errors.New("the model downey needs a parallelism of 1 or more, and a variance of 0 or more")
		}
		return nil
	case s.Model == Measured:
		return s.checkTimes()
	}
	return fmt.Errorf("the model %q is none of %s, %s, %s, %s and %s", s.Model, Amdahl, Model2, Model2Prose, Downey, Measured)
}

func (s *Scaling) checkTimes() error {
	if len(s.Times) == 0 {
		return errors.New("a table needs times")
	}

	previousCores := 0
	for _, row := range s.Times {
		isValid := row.Cores > previousCores && row.Time > 0 && !math.IsInf(row.Time, 1)
		if !isValid {
			return errors.New("a table needs times above 0, each for another number of cores from 1, in rising order")
		}
		previousCores = row.Cores
	}
	return nil
}

// Time returns the time on 1 or more cores: as measured for a table, and otherwise as a share of that on one.
func (s *Scaling) Time(cores int) float64 {
	switch s.Model {
	case Downey:
		return 1 / s.downeySpeedup(float64(cores))
	case Measured:
		return s.measuredTime(cores)
	case Model2, Model2Prose:
		return s.model2Penalty(cores) * s.amdahlTime(cores)
	}
	return s.amdahlTime(cores)
}

func (s *Scaling) amdahlTime(cores int) float64 {
	return s.Alpha + (1-s.Alpha)/float64(cores)
}

func (s *Scaling) measuredTime(cores int) float64 {
	row, isMeasured := slices.BinarySearchFunc(s.Times, cores, func(row CoreTime, cores int) int { return row.Cores - cores })
	switch {
	case isMeasured:
		return s.Times[row].Time
	case row == 0: // below the first row, the same work is done by fewer cores
		return s.Times[0].Time * float64(s.Times[0].Cores) / float64(cores)
	}
	return s.Times[row-1].Time
}

// Model 2 stands for code that runs better on some counts of cores than on others. Both factors are Hunold and Lepping's.
const (
	oddCoresPenalty  = 1.3
	evenCoresPenalty = 1.1 // for squares in their pseudo-code, and for all other even counts in their prose
)

func (s *Scaling) model2Penalty(cores int) float64 {
	root := int(math.Sqrt(float64(cores)))
	isSquare := root*root == cores

	switch {
	case cores == 1:
		return 1
	case cores%2 == 1:
		return oddCoresPenalty
	case s.Model == Model2 && isSquare, s.Model == Model2Prose && !isSquare:
		return evenCoresPenalty
	}
	return 1
}

// downeySpeedup is that of Downey's "A Model for Speedup of Parallel Programs", on p cores.
// As there, a is the average parallelism, and sigma its variance.
func (s *Scaling) downeySpeedup(p float64) float64 {
	a, sigma := s.Parallelism, s.Variance
	switch {
	case sigma > 1:
		return min(a, p*a*(sigma+1)/(sigma*(p+a-1)+a))
	case p <= a:
		return a * p / (a + sigma/2*(p-1))
	case p <= 2*a-1:
		return a * p / (sigma*(a-0.5) + p*(1-sigma/2))
	}
	return a
}

// OnCores returns a moldable job as it is on so many cores. Only its code changes. Any other job stays as it is.
func (w *Workload) OnCores(job, cores int) Job {
	j := w.Jobs[job]
	if j.Scaling == nil {
		return j
	}

	factor := j.Scaling.Time(cores) / j.Scaling.Time(max(j.Cores, 1))
	j.Cores = cores
	j.Work = slices.Clone(j.Work)
	for i, work := range j.Work {
		if w.Calls.FunctionAt(work.Site).Kind == Code {
			j.Work[i].Time *= factor
		}
	}
	return j
}

// TypeOf returns the name of the code that has most of a job's time, or nothing if it has no code.
func (w *Workload) TypeOf(job int) (name string) {
	longest := -1.0
	for _, work := range w.Jobs[job].Work {
		function := w.Calls.FunctionAt(work.Site)
		if function.Kind == Code && work.Time > longest {
			name = function.Name
			longest = work.Time
		}
	}
	return name
}
