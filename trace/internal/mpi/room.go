package mpi

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/pathtune/pathtune/internal/base/memory"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace/internal/mpi/build"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
)

// This file refuses a trace before it fills the memory.

// These are the peaks of memory to come, as multiples. All were measured, on LAMMPS and on generated traces.
const (
	// leastPeakOverDecoded is above what matching takes, and below the peak of any command.
	leastPeakOverDecoded = 1.6
	usualPeakOverDecoded = 2.5
	peakOverGraph        = 1.5
)

// errTooLarge is behind every refusal.
var errTooLarge = errors.New("the trace is too large for one process")

func tooLarge(source decode.Source, reason string) error {
	if source.Stretch != nil {
		return fmt.Errorf("a stretch of %w: %s; start more processes, on more nodes", errTooLarge, reason)
	}
	return fmt.Errorf("%w: %s; share it among nodes, as with 'srun pathtune advise TRACE --distributed'", errTooLarge, reason)
}

func lacksMemory(source decode.Source, room *memory.Room, need string) error {
	return tooLarge(source, fmt.Sprintf("it needs %s of memory, and can have %s", need, units.Bytes(float64(room.Bytes))))
}

// watched returns a source that refuses once what is decoded is sure not to fit.
// It does not go by a forecast, since the first ranks may be the largest.
func watched(source decode.Source, room *memory.Room, refuse context.CancelCauseFunc) decode.Source {
	var read atomic.Int64
	var hasRefused atomic.Bool
	watching := source
	watching.Progress = func(bytes int, total int64) {
		if source.Progress != nil {
			source.Progress(bytes, total)
		}
		share := min(1, float64(read.Add(int64(bytes)))/float64(max(total, 1)))
		if hasRefused.Load() || room.Holds(func(used int64) int64 { return int64(leastPeakOverDecoded * float64(used)) }) {
			return
		}
		hasRefused.Store(true)
		need := "over " + units.Bytes(leastPeakOverDecoded*float64(room.Used()))
		if source.Stretch == nil {
			need = "about " + units.Bytes(usualPeakOverDecoded*float64(room.Used())/share)
		}
		refuse(lacksMemory(source, room, need))
	}
	return watching
}

// checkRoomForGraph knows the graph's size before it is built.
func checkRoomForGraph(source decode.Source, matched *match.Run, room *memory.Room) error {
	bytes, longestArray := build.Need(matched)
	if longestArray >= math.MaxInt32 {
		return tooLarge(source, "its graph has over 2,147,483,647 tasks, edges or pieces of work")
	}
	need := func(used int64) int64 { return max(used+bytes, int64(peakOverGraph*float64(bytes))) }
	if !room.Holds(need) {
		return lacksMemory(source, room, "about "+units.Bytes(float64(need(room.Used()))))
	}
	return nil
}
