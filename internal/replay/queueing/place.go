package queueing

import (
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Place turns a timetable into a fixed order: a processor for each core of the hosts, and a wait wherever a job takes
// anything else that another had or gave. The timetable must keep within the stocks.
// If a Simulator made it without launch delays, the placement compiles to the same times.
func (s *System) Place(table *Timetable, fit Fit) taskgraph.Placement {
	var placement taskgraph.Placement
	var stocks []*lots
	for _, host := range s.Hosts {
		stocks = append(stocks, newCores(len(placement.Processors), host.Cores))
		for core := range host.Cores {
			name := host.coreName(core, len(placement.Processors))
			placement.Processors = append(placement.Processors, taskgraph.Processor{Name: name})
		}
	}
	for _, pool := range s.Pools {
		stocks = append(stocks, newUnits(pool.Size))
	}

	var taken []lot
	for _, job := range table.Order {
		needs := s.NeedsOf(job)
		if needs == nil {
			continue
		}
		h := holder{job: job, start: table.Start[job], finish: table.Finish[job], ready: s.readiness(table, job), fit: fit}
		taken = taken[:0]
		for _, need := range needs {
			if need.Use == Holds {
				taken = stocks[need.Pool].take(taken, need.Amount, h)
			}
		}
		if table.Giver != nil {
			taken = append(taken, lot{timedJob: timedJob{job: table.Giver[job]}})
		}
		if other, hasWaited := table.MastersJob[job]; hasWaited {
			taken = append(taken, lot{timedJob: timedJob{job: other}})
		}
		s.addToPlacement(&placement, h, taken)
	}
	return placement
}

// addToPlacement lists a job on its first core, and makes it wait for those that had its other lots.
func (s *System) addToPlacement(placement *taskgraph.Placement, h holder, taken []lot) {
	previous := int32(None) // on its processor, whose order needs no wait
	if s.CoresOf(h.job) > 0 {
		own := &placement.Processors[taken[0].processor]
		if len(own.Jobs) > 0 {
			previous = int32(own.Jobs[len(own.Jobs)-1])
		}
		own.Jobs = append(own.Jobs, int(h.job))
		own.Starts = append(own.Starts, h.start)
	}

	for i, part := range taken {
		isRepeated := i > 0 && part.job == taken[i-1].job
		if part.job != None && part.job != previous && !isRepeated {
			placement.Waits = append(placement.Waits, taskgraph.Wait{From: int(part.job), To: int(h.job)})
		}
	}
}

func (h Host) coreName(core, processor int) string {
	switch {
	case h.Name == "":
		return "p" + strconv.Itoa(processor)
	case h.Cores == 1:
		return h.Name
	}
	return h.Name + "/" + strconv.Itoa(core)
}

// InTheWay lists for each job of a simulated timetable those that had, or gave, what it took.
func (s *System) InTheWay(table *Timetable) graph.Groups {
	return DirectlyBefore(s.Place(table, Loose), s.jobs)
}

// DirectlyBefore lists for each of so many jobs those that a placement puts directly before it.
func DirectlyBefore(placement taskgraph.Placement, jobs int) graph.Groups {
	waits := make([]taskgraph.Wait, 0, jobs+len(placement.Waits))
	waits = append(waits, placement.Waits...)
	for _, processor := range placement.Processors {
		for i := 1; i < len(processor.Jobs); i++ {
			waits = append(waits, taskgraph.Wait{From: processor.Jobs[i-1], To: processor.Jobs[i]})
		}
	}
	waitsByJob := graph.GroupBy(jobs, len(waits), func(wait int) int { return waits[wait].To })
	return waitsByJob.Mapped(func(wait int) int { return waits[wait].From })
}
