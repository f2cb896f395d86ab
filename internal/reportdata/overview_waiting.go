package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ProcessorTime is how a processor spends the run, up to the end of its last task.
type ProcessorTime struct {
	Name     string
	Code     float64
	MPI      float64
	Overhead float64
	Waiting  float64
}

// IsUnused reports whether the processor neither works nor waits.
func (p ProcessorTime) IsUnused() bool { return p == ProcessorTime{Name: p.Name} }

// ProcessorTimes takes a timetable of the run. It returns nil where a comparison of the processors would say nothing:
// if there is only one, or if it is chance which of them a task lands on.
func ProcessorTimes(run *trace.Run, timetable *replay.Timetable) []ProcessorTime {
	names := run.Graph.Processors()
	areLanes := len(timetable.Lanes) >= len(names) && slices.Equal(timetable.Lanes[:len(names)], names)
	if replay.TraitsOf(run).SharesCores || len(names) < 2 || timetable.Makespan == 0 || !areLanes {
		return nil
	}

	times := make([]ProcessorTime, len(names))
	for processor, name := range names {
		times[processor].Name = name
	}
	kinds := make([]taskgraph.Kind, timetable.Types.Len())
	for k := range kinds {
		kinds[k] = timetable.Types.Function(k).Kind
	}

	busyUntil := make([]float64, len(names))
	for task := range run.Graph.Tasks() {
		processor := run.Graph.Processor(task)
		if processor == taskgraph.None {
			continue
		}
		start := timetable.Start[task]
		if gap := start - busyUntil[processor]; gap > numeric.TimeTolerance*timetable.Makespan {
			times[processor].Waiting += gap
		}
		busyUntil[processor] = start
		for piece := range timetable.Pieces(task) {
			times[processor].spend(kinds[piece.Type], piece.Duration)
			busyUntil[processor] = piece.Start + piece.Duration
		}
	}
	return times
}

func (p *ProcessorTime) spend(kind taskgraph.Kind, time float64) {
	switch kind {
	case taskgraph.Code:
		p.Code += time
	case taskgraph.MPI:
		p.MPI += time
	case taskgraph.Overhead:
		p.Overhead += time
	}
}
