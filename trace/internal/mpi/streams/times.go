package streams

import (
	"sort"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// mendLateClock moves all operations back if some seem to outlast a call that surely waited for them, and their launches leave
// the room. Collectives stay, since the ranks are aligned on those.
func (p *process) mendLateClock() {
	var lateness int64
	for by := range p.outlastings() {
		lateness = max(lateness, by)
	}
	if lateness == 0 {
		return
	}

	room := lateness
	for _, s := range p.streams {
		for i := range s.Operations {
			switch op := &s.Operations[i]; {
			case isCollective(op):
				return
			case op.Launch != timeline.NoLaunch:
				room = min(room, op.Start-p.calls[op.Launch].Entry)
			}
		}
	}
	if room < lateness-p.mostSkew {
		return
	}

	for _, s := range p.streams {
		for i := range s.Operations {
			s.Operations[i].Start -= room
			s.Operations[i].End -= room
		}
	}
	p.counts.Moved = p.counts.Operations
	p.counts.MostMoved = room
}

// settleTimes makes a stream's times fit its model, and notes when each operation was queued.
//
// Neighbours may overlap by some microseconds, and that time then counts once. An operation that starts before its launch
// shows that the GPU's clock is early. It is moved to the launch with its length, and pushes on those behind it.
func (p *process) settleTimes(s *stream) {
	recordedEnd := s.endOfPrevious(0)
	for i := range s.Operations {
		op := &s.Operations[i]
		op.Start = max(op.Start, recordedEnd)
		length := max(op.End-op.Start, 0)
		recordedEnd = op.Start + length

		if op.Launch != timeline.NoLaunch {
			launched := p.calls[op.Launch].Entry
			if launched > op.Start+p.resolution {
				p.counts.Moved++
				p.counts.MostMoved = max(p.counts.MostMoved, launched-op.Start)
			}
			op.Start = max(op.Start, launched)
		}
		op.Start = max(op.Start, s.endOfPrevious(i))
		op.End = op.Start + length
	}
	p.findQueueing(s)
}

// findQueueing takes the operations before the first launch to be left from before the recording.
func (p *process) findQueueing(s *stream) {
	s.queuedAt = make([]int32, len(s.Operations))
	isLeftOver := true
	for i, op := range s.Operations {
		isLeftOver = isLeftOver && op.Launch == timeline.NoLaunch
		s.queuedAt[i] = op.Launch
		if op.Launch == timeline.NoLaunch && !isLeftOver {
			s.queuedAt[i] = int32(sort.Search(len(p.calls), func(call int) bool { return p.calls[call].Entry > op.Start })) - 1
		}
	}
	for i := len(s.queuedAt) - 2; i >= 0; i-- {
		s.queuedAt[i] = min(s.queuedAt[i], s.queuedAt[i+1])
	}
}
