package sched

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/holding"
	"github.com/pathtune/pathtune/taskgraph"
)

// validationTolerance is the share of the makespan by which a time may be off. It allows for rounding alone.
const validationTolerance = 1e-9

// Validate checks a schedule against the rules at Platform, and returns the first one that it breaks.
// It works from the workload itself, and on purpose shares no code with the algorithms.
// A job on several processors runs at the speed of the slowest, and only a moldable one gains by them.
func Validate(w *taskgraph.Workload, platform Platform, s *Schedule) error {
	if len(s.Slots) != len(w.Jobs) {
		return fmt.Errorf("there are %d slots for %d tasks", len(s.Slots), len(w.Jobs))
	}

	if err := checkDemands(w, len(platform.Processors)); err != nil {
		return err
	}

	v := validator{workload: w, platform: platform, Schedule: s, nodeOf: platform.nodeOf(), tolerance: validationTolerance * s.Makespan}
	// The other checks rely on each slot having processors that exist.
	if err := v.checkSlots(); err != nil {
		return err
	}
	return cmp.Or(v.checkMakespan(), v.checkOverlaps(), v.checkCores(), v.checkResources(), v.checkEdges(), v.checkTransfers())
}

type validator struct {
	*Schedule
	workload  *taskgraph.Workload
	platform  Platform
	nodeOf    []int // by processor, or nil
	tolerance float64
}

// isZero is false for NaN.
func (v *validator) isZero(difference float64) bool { return math.Abs(difference) <= v.tolerance }

func (v *validator) idOf(job int) string { return v.workload.Jobs[job].ID }

func (v *validator) bandwidthOf(processor int) float64 {
	return cmp.Or(v.platform.Processors[processor].Bandwidth, 1)
}

func (v *validator) checkSlots() error {
	for index, slot := range v.Slots {
		if len(slot.Processors) == 0 || !(slot.Start >= 0) {
			return fmt.Errorf("task %q has no processor, or starts at %v", v.idOf(index), slot.Start)
		}
		job := v.workload.OnCores(index, len(slot.Processors))
		if !v.canHave(job, slot.Processors) {
			return fmt.Errorf("task %q cannot have the processors %v", job.ID, slot.Processors)
		}
		if spare := v.spareTime(job, slot); !v.isZero(spare) {
			length := slot.Finish - slot.Start
			return fmt.Errorf("task %q runs for %v, and takes %v", job.ID, length, length-spare)
		}
	}
	return nil
}

func (v *validator) canHave(job taskgraph.Job, processors []int) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(processors)))
	highest := distinct[len(distinct)-1]
	switch {
	case len(distinct) < len(processors), distinct[0] < 0, highest >= len(v.platform.Processors):
		return false
	case job.Host.Count > 0 && (distinct[0] < job.Host.First || highest >= job.Host.First+job.Host.Count):
		return false
	case job.Durations != nil && highest >= len(job.Durations):
		return false
	}
	return job.Scaling == nil || job.Scaling.MaxCores == 0 || len(processors) <= job.Scaling.MaxCores
}

// spareTime returns the least time that any of a slot's processors has left over after the job.
func (v *validator) spareTime(job taskgraph.Job, slot Slot) float64 {
	spare := math.Inf(1)
	for _, processor := range slot.Processors {
		needed := job.Time() / cmp.Or(v.platform.Processors[processor].Speed, 1)
		if job.Durations != nil {
			needed = job.Durations[processor]
		}
		available := slot.Finish - slot.Start
		if v.nodeOf != nil {
			available -= takenByOthers(v.platform.Nodes[v.nodeOf[processor]].Load, slot)
		}
		spare = min(spare, available-needed)
	}
	return spare
}

// takenByOthers returns how much of a slot's time goes to a node's load.
func takenByOthers(loads []Load, slot Slot) (time float64) {
	until := slot.Finish
	for _, load := range slices.Backward(loads) {
		if from := max(load.From, slot.Start); from < until {
			time += load.Share * (until - from)
			until = from
		}
	}
	return time
}

func (v *validator) checkMakespan() error {
	end := 0.0
	for _, slot := range v.Slots {
		end = max(end, slot.Finish)
	}
	if !v.isZero(end-v.Makespan) || v.LowerBound > end+v.tolerance {
		return fmt.Errorf("the last task ends at %v, but the makespan is given as %v and its lower bound as %v",
			end, v.Makespan, v.LowerBound)
	}
	return nil
}

func (v *validator) checkOverlaps() error {
	jobsOn := make([][]int, len(v.platform.Processors))
	for job, slot := range v.Slots {
		for _, processor := range slot.Processors {
			jobsOn[processor] = append(jobsOn[processor], job)
		}
	}

	for processor, jobs := range jobsOn {
		slices.SortFunc(jobs, v.compareByTime)
		for i := 1; i < len(jobs); i++ {
			if v.Slots[jobs[i]].Start < v.Slots[jobs[i-1]].Finish-v.tolerance {
				return fmt.Errorf("tasks %q and %q overlap on processor %d", v.idOf(jobs[i-1]), v.idOf(jobs[i]), processor)
			}
		}
	}
	return nil
}

// checkCores checks that a job without a time model has its cores, or else all that there are.
// In layers, and where a master sends the files, a processor stands for a whole slot.
func (v *validator) checkCores() error {
	if v.Layers != nil || v.Transfers != nil {
		return nil
	}
	for index, job := range v.workload.Jobs {
		given := len(v.Slots[index].Processors)
		if job.Scaling == nil && given < min(job.Cores, cmp.Or(job.Host.Count, len(v.platform.Processors))) {
			return fmt.Errorf("task %q needs %d processors, and has %d", job.ID, job.Cores, given)
		}
	}
	return nil
}

func (v *validator) checkResources() error {
	span := func(job int) (start, finish float64) { return v.Slots[job].Start + v.tolerance, v.Slots[job].Finish }
	return holding.Check(v.workload, span)
}

func (v *validator) checkEdges() error {
	usesBytes := slices.ContainsFunc(v.platform.Processors, func(processor Processor) bool { return processor.Bandwidth != 0 })
	readyAt := make([]float64, len(v.Slots))
	for _, d := range v.workload.Dependencies {
		size := d.Delay
		if usesBytes && d.Bytes != 0 {
			size = d.Bytes
		}

		from := &v.Slots[d.From]
		to := &v.Slots[d.To]
		arrival := from.Finish + v.edgeTime(size, from.Processors[0], to.Processors[0])
		if to.Start < arrival-v.tolerance {
			return fmt.Errorf("task %q starts at %v, and its input from %q arrives at %v", v.idOf(d.To), to.Start, v.idOf(d.From), arrival)
		}
		readyAt[d.To] = max(readyAt[d.To], arrival)
	}

	for index, job := range v.workload.Jobs {
		if start := v.Slots[index].Start; start < readyAt[index]+job.LaunchDelay-v.tolerance {
			return fmt.Errorf("task %q starts at %v, within its launch delay of %v from %v", job.ID, start, job.LaunchDelay, readyAt[index])
		}
	}
	return nil
}

func (v *validator) edgeTime(size float64, from, to int) float64 {
	if from == to || v.nodeOf != nil && v.nodeOf[from] == v.nodeOf[to] {
		return 0
	}
	return v.platform.Latency + max(size/v.bandwidthOf(from), size/v.bandwidthOf(to))
}

// checkTransfers checks that the master sends one file at a time, and that each task has its inputs.
func (v *validator) checkTransfers() error {
	if v.Transfers == nil {
		return nil
	}
	arrivals, err := v.firstArrivals()
	if err != nil {
		return err
	}

	for job, slot := range v.Slots {
		for _, file := range v.workload.Jobs[job].Inputs {
			arrival, isSent := arrivals[delivery{file: file, processor: slot.Processors[0]}]
			if !isSent || slot.Start < arrival-v.tolerance {
				name := v.workload.Files[file].Name
				return fmt.Errorf("task %q starts at %v, before its processor has the file %q", v.idOf(job), slot.Start, name)
			}
		}
	}
	return nil
}

func (v *validator) firstArrivals() (map[delivery]float64, error) {
	arrivals := make(map[delivery]float64, len(v.Transfers))
	masterFree := 0.0
	for i, sent := range v.Transfers {
		if sent.File < 0 || sent.File >= len(v.workload.Files) || sent.Processor < 0 || sent.Processor >= len(v.platform.Processors) {
			return nil, fmt.Errorf("transfer %d is of no file, or to no processor", i)
		}
		file := v.workload.Files[sent.File]
		takes := v.platform.Latency + file.Size/v.bandwidthOf(sent.Processor)
		if !(sent.Start >= masterFree-v.tolerance) || !v.isZero(sent.Finish-sent.Start-takes) {
			return nil, fmt.Errorf("the file %q is sent from %v to %v; it takes %v, and the port is free from %v",
				file.Name, sent.Start, sent.Finish, takes, masterFree)
		}

		key := delivery{file: sent.File, processor: sent.Processor}
		if _, isThere := arrivals[key]; !isThere {
			arrivals[key] = sent.Finish
		}
		masterFree = sent.Finish
	}
	return arrivals, nil
}
