package synth

import (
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
	p, end := newProgram(m), uint64(0)
	for rank := range m.Ranks {
		events, err := archive.Location(uint64(rank), otf2.LocalDefinitions{})
		if err != nil {
			return 0, err
		}
		end = max(end, p.writeRank(events, rank))
		if err := events.Close(); err != nil {
			return 0, err
		}
	}
	return float64(end) / ticksPerSecond, archive.Finish(p.definitions())
}

// writeRank returns when the rank ends.
func (p *program) writeRank(out *otf2.EventWriter, rank int) uint64 {
	const haloBytes = 1024
	var now uint64
	region := func(kind otf2.Kind, id int) { out.Write(otf2.Event{Kind: kind, Time: now, Region: uint32(id)}) }
	compute := func(step int) {
		for _, c := range p.calls(rank, step) {
			region(otf2.Enter, firstFunctionRegion+c.function)
			now += uint64(c.ticks)
			region(otf2.Leave, firstFunctionRegion+c.function)
		}
	}
	region(otf2.Enter, regionMain)
	for step, exit := range p.exits[rank] {
		compute(step)
		to, from := p.neighbours(rank, step)
		id, first, second := regionSendrecv,
			otf2.Event{Kind: otf2.Send, Peer: uint32(to), Bytes: haloBytes}, otf2.Event{Kind: otf2.Recv, Peer: uint32(from), Bytes: haloBytes}
		if p.isBarrier(step) {
			id, first, second = regionBarrier, otf2.Event{Kind: otf2.CollectiveBegin}, otf2.Event{Kind: otf2.CollectiveEnd, Op: otf2.Barrier, Peer: otf2.Undefined}
		}
		region(otf2.Enter, id)
		first.Time, second.Time, now = now, uint64(exit), uint64(exit)
		out.Write(first)
		out.Write(second)
		region(otf2.Leave, id)
	}
	compute(p.Steps)
	region(otf2.Leave, regionMain)
	return now
}

func (p *program) definitions() otf2.Definitions {
	defs := otf2.WorldOf(p.Ranks, ticksPerSecond)
	defs.Regions = []otf2.Region{
		{ID: regionMain, Name: "main", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCompiler},
		{ID: regionSendrecv, Name: "MPI_Sendrecv", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmMPI},
		{ID: regionBarrier, Name: "MPI_Barrier", Role: otf2.RoleBarrier, Paradigm: otf2.ParadigmMPI},
	}
	for i, f := range p.functions() {
		defs.Regions = append(defs.Regions, otf2.Region{
			ID: uint32(firstFunctionRegion + i), Name: f.Name, File: f.File, FirstLine: uint32(f.Line), LastLine: uint32(f.LastLine),
			Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCompiler,
		})
	}
	return defs
}
