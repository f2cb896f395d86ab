package sched

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Validate checks a schedule against the rules at Platform, and returns the first one that it breaks.
// It works from the workload itself, and on purpose shares no code with the algorithms.
// A job on several processors runs at the speed of the slowest, and only a moldable one gains by them.
func Validate(w *taskgraph.Workload, platform Platform, s *Schedule) error {
	if len(s.Slots) != len(w.Jobs) {
		return fmt.Errorf("there are %d slots for %d tasks", len(s.Slots), len(w.Jobs))
	}
	tolerance, end := 1e-9*s.Makespan, 0.0
	byProcessor, nodeOf := make([][]int, len(platform.Processors)), platform.nodeOf()
	for job, slot := range s.Slots {
		if err := validateSlot(w.OnCores(job, max(len(slot.Processors), 1)), slot, platform, nodeOf, tolerance); err != nil {
			return fmt.Errorf("task %q %w", w.Jobs[job].ID, err)
		}
		for _, p := range slot.Processors {
			byProcessor[p] = append(byProcessor[p], job)
		}
		end = max(end, slot.Finish)
	}
	if !(math.Abs(end-s.Makespan) <= tolerance) || s.LowerBound > end+tolerance {
		return fmt.Errorf("the last task ends at %v, but the makespan is given as %v and its lower bound as %v", end, s.Makespan, s.LowerBound)
	}
	for p, jobs := range byProcessor {
		slices.SortFunc(jobs, func(a, b int) int {
			return cmp.Or(cmp.Compare(s.Slots[a].Start, s.Slots[b].Start), cmp.Compare(s.Slots[a].Finish, s.Slots[b].Finish))
		})
		for i := 1; i < len(jobs); i++ {
			if s.Slots[jobs[i]].Start < s.Slots[jobs[i-1]].Finish-tolerance {
				return fmt.Errorf("tasks %q and %q overlap on processor %d", w.Jobs[jobs[i-1]].ID, w.Jobs[jobs[i]].ID, p)
			}
		}
	}
	return cmp.Or(validateEdges(w, platform, s, tolerance), validateTransfers(w, platform, s, tolerance))
}

// validateTransfers checks that the master sends one file at a time, and that each task has its inputs.
func validateTransfers(w *taskgraph.Workload, platform Platform, s *Schedule, tolerance float64) error {
	if s.Transfers == nil {
		return nil
	}
	port, arrivals := 0.0, make(map[[2]int]float64, len(s.Transfers))
	for i, t := range s.Transfers {
		if t.File < 0 || t.File >= len(w.Files) || t.Processor < 0 || t.Processor >= len(platform.Processors) {
			return fmt.Errorf("transfer %d is of no file, or to no processor", i)
		}
		takes := platform.Latency + w.Files[t.File].Size/cmp.Or(platform.Processors[t.Processor].Bandwidth, 1)
		if !(t.Start >= port-tolerance) || !(math.Abs(t.Finish-t.Start-takes) <= tolerance) {
			return fmt.Errorf("the file %q is sent from %v to %v; it takes %v, and the port is free from %v", w.Files[t.File].Name, t.Start, t.Finish, takes, port)
		}
		if _, isThere := arrivals[[2]int{t.File, t.Processor}]; !isThere {
			arrivals[[2]int{t.File, t.Processor}] = t.Finish
		}
		port = t.Finish
	}
	for i, job := range w.Jobs {
		for _, file := range job.Inputs {
			if arrival, isSent := arrivals[[2]int{file, s.Slots[i].Processors[0]}]; !isSent || s.Slots[i].Start < arrival-tolerance {
				return fmt.Errorf("task %q starts at %v, before its processor has the file %q", job.ID, s.Slots[i].Start, w.Files[file].Name)
			}
		}
	}
	return nil
}

func validateSlot(job taskgraph.Job, slot Slot, platform Platform, nodeOf []int, tolerance float64) error {
	if len(slot.Processors) == 0 || !(slot.Start >= 0) {
		return fmt.Errorf("has no processor, or starts at %v", slot.Start)
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(slot.Processors)))
	last := sorted[len(sorted)-1]
	if len(sorted) < len(slot.Processors) || sorted[0] < 0 || last >= len(platform.Processors) || job.Durations != nil && last >= len(job.Durations) ||
		job.Scaling != nil && len(sorted) > cmp.Or(job.Scaling.MaxCores, len(sorted)) {
		return fmt.Errorf("cannot have the processors %v", slot.Processors)
	}
	spare := math.Inf(1) // the least time that any of them has to spare
	for _, p := range sorted {
		takes, has := job.Time()/cmp.Or(platform.Processors[p].Speed, 1), slot.Finish-slot.Start
		if job.Durations != nil {
			takes = job.Durations[p]
		}
		if nodeOf != nil {
			has -= takenByOthers(platform.Nodes[nodeOf[p]].Load, slot)
		}
		spare = min(spare, has-takes)
	}
	if !(math.Abs(spare) <= tolerance) {
		return fmt.Errorf("runs for %v, and takes %v", slot.Finish-slot.Start, slot.Finish-slot.Start-spare)
	}
	return nil
}

func takenByOthers(loads []Load, slot Slot) (time float64) {
	until := slot.Finish
	for _, load := range slices.Backward(loads) {
		if from := max(load.From, slot.Start); from < until {
			time, until = time+load.Share*(until-from), from
		}
	}
	return time
}

func validateEdges(w *taskgraph.Workload, platform Platform, s *Schedule, tolerance float64) error {
	givesBandwidth, nodeOf := false, platform.nodeOf()
	for _, processor := range platform.Processors {
		givesBandwidth = givesBandwidth || processor.Bandwidth != 0
	}
	for _, d := range w.Dependencies {
		from, to := s.Slots[d.From], s.Slots[d.To]
		arrival := from.Finish
		if p, q := from.Processors[0], to.Processors[0]; p != q && (nodeOf == nil || nodeOf[p] != nodeOf[q]) {
			size := d.Delay
			if givesBandwidth && d.Bytes != 0 {
				size = d.Bytes
			}
			arrival += platform.Latency + max(size/cmp.Or(platform.Processors[p].Bandwidth, 1), size/cmp.Or(platform.Processors[q].Bandwidth, 1))
		}
		if to.Start < arrival-tolerance {
			return fmt.Errorf("task %q starts at %v, and its input from %q arrives at %v", w.Jobs[d.To].ID, to.Start, w.Jobs[d.From].ID, arrival)
		}
	}
	return nil
}
