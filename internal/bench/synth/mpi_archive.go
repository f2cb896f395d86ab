package synth

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// The regions that come before the functions.
const (
	regionMain = iota
	regionSendrecv
	regionBarrier
	firstFunctionRegion
)

// WriteArchive writes the run as an OTF2 archive in dir, and returns its length in seconds.
func (m MPI) WriteArchive(dir string) (float64, error) {
	if err := m.Check(); err != nil {
		return 0, err
	}
	archive, err := otf2.Create(dir, false)
	if err != nil {
		return 0, err
	}

	p := newProgram(m)
	exits := p.simulate()
	var end uint64
	for rank := range m.Ranks {
		out, err := archive.Location(uint64(rank), otf2.LocalDefinitions{})
		if err != nil {
			return 0, err
		}
		writer := &rankWriter{program: p, rank: rank, out: out}
		writer.writeRun(exits[rank])
		end = max(end, writer.now)
		if err := out.Close(); err != nil {
			return 0, err
		}
	}
	return float64(end) / ticksPerSecond, archive.Finish(p.definitions())
}

// simulate returns when each MPI call returns, by rank and step.
func (p *program) simulate() [][]int64 {
	exits := make([][]int64, p.Ranks)
	for rank := range exits {
		exits[rank] = make([]int64, p.Steps)
	}

	entries := make([]int64, p.Ranks)
	for step := range p.Steps {
		for rank := range entries {
			if step > 0 {
				entries[rank] = exits[rank][step-1]
			}
			for _, c := range p.calls(rank, step) {
				entries[rank] += c.ticks
			}
		}

		lastEntry := slices.Max(entries)
		for rank, entry := range entries {
			ready := lastEntry
			if !p.isBarrier(step) {
				_, from := p.neighbours(rank, step)
				ready = max(entry, entries[from])
			}
			exits[rank][step] = ready + latency
		}
	}
	return exits
}

// rankWriter writes the events of one rank.
type rankWriter struct {
	program *program
	rank    int
	out     *otf2.EventWriter
	now     uint64
}

func (w *rankWriter) write(event otf2.Event) {
	event.Time = w.now
	w.out.Write(event)
}

// writeRun takes the times at which the rank's MPI calls return.
func (w *rankWriter) writeRun(exits []int64) {
	w.write(otf2.Event{Kind: otf2.Enter, Region: regionMain})
	for step, exit := range exits {
		w.writeComputation(step)
		w.writeCommunication(step, uint64(exit))
	}
	w.writeComputation(len(exits))
	w.write(otf2.Event{Kind: otf2.Leave, Region: regionMain})
}

func (w *rankWriter) writeComputation(step int) {
	for _, c := range w.program.calls(w.rank, step) {
		region := uint32(firstFunctionRegion + c.function)
		w.write(otf2.Event{Kind: otf2.Enter, Region: region})
		w.now += uint64(c.ticks)
		w.write(otf2.Event{Kind: otf2.Leave, Region: region})
	}
}

func (w *rankWriter) writeCommunication(step int, exit uint64) {
	const haloBytes = 1024
	if w.program.isBarrier(step) {
		w.write(otf2.Event{Kind: otf2.Enter, Region: regionBarrier})
		w.write(otf2.Event{Kind: otf2.CollectiveBegin})
		w.now = exit
		w.write(otf2.Event{Kind: otf2.CollectiveEnd, Op: otf2.Barrier, Peer: otf2.Undefined})
		w.write(otf2.Event{Kind: otf2.Leave, Region: regionBarrier})
		return
	}

	to, from := w.program.neighbours(w.rank, step)
	w.write(otf2.Event{Kind: otf2.Enter, Region: regionSendrecv})
	w.write(otf2.Event{Kind: otf2.Send, Peer: uint32(to), Bytes: haloBytes})
	w.now = exit
	w.write(otf2.Event{Kind: otf2.Recv, Peer: uint32(from), Bytes: haloBytes})
	w.write(otf2.Event{Kind: otf2.Leave, Region: regionSendrecv})
}

func (p *program) definitions() otf2.Definitions {
	defs := otf2.WorldOf(p.Ranks, ticksPerSecond)
	defs.Regions = []otf2.Region{
		{ID: regionMain, Name: "main", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCompiler},
		{ID: regionSendrecv, Name: "MPI_Sendrecv", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmMPI},
		{ID: regionBarrier, Name: "MPI_Barrier", Role: otf2.RoleBarrier, Paradigm: otf2.ParadigmMPI},
	}
	for i, function := range p.functions() {
		defs.Regions = append(defs.Regions, otf2.Region{
			ID:        uint32(firstFunctionRegion + i),
			Name:      function.Name,
			File:      function.File,
			FirstLine: uint32(function.Line),
			LastLine:  uint32(function.LastLine),
			Role:      otf2.RoleFunction,
			Paradigm:  otf2.ParadigmCompiler,
		})
	}
	return defs
}
