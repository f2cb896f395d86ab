package mpi

import (
	"encoding/binary"
	"math/bits"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// workLog holds a rank's work in a third of its size in the graph. It is written once and read once.
// A step is pairs of numbers: its count of lines with the site of the call that ends it, and then each line's key with its ticks.
type workLog struct {
	full    [][]byte
	open    []byte
	used    int
	entries int
}

// A pair is a byte with the widths of its numbers, and then their low bytes. Each is moved as a whole word, without a branch.
const pairRoom = 1 + 4 + 8

// pairBytes is so long that no width needs a check.
type pairBytes [1 + 7 + 8]byte

func putPair(out *pairBytes, small uint32, large uint64) (size int) {
	smallWidth, largeWidth := (bits.Len32(small)+7)>>3&7, (bits.Len64(large)+7)>>3
	out[0] = byte(smallWidth | largeWidth<<3)
	binary.LittleEndian.PutUint32(out[1:], small)
	binary.LittleEndian.PutUint64(out[1+smallWidth:], large)
	return 1 + smallWidth + largeWidth
}

func pairAt(in *pairBytes) (small uint32, large uint64, size int) {
	smallWidth, largeWidth := int(in[0]&7), int(in[0]>>3&15)
	return binary.LittleEndian.Uint32(in[1:]) & uint32(lowBytes[smallWidth]), binary.LittleEndian.Uint64(in[1+smallWidth:]) & lowBytes[largeWidth], 1 + smallWidth + largeWidth
}

var lowBytes = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func (l *workLog) write(lines []ledgerLine, site uint32) {
	if room := (len(lines) + 2) * pairRoom; len(l.open)-l.used < room {
		l.addBlock(room)
	}
	out := l.open
	at := l.used + putPair((*pairBytes)(out[l.used:]), uint32(len(lines)), uint64(site))
	for resumed, left := resumedBit, len(lines); left > 0; resumed = 0 { // a call's later segments come before a new call
		for i := range lines {
			if line := &lines[i]; line.key&resumedBit == resumed {
				at += putPair((*pairBytes)(out[at:]), uint32(line.key), uint64(line.ticks))
				left--
			}
		}
	}
	l.used, l.entries = at, l.entries+len(lines)
}

// addBlock starts small, since most logs of a trace with many ranks stay short.
func (l *workLog) addBlock(room int) {
	const largest = 64 << 10
	if l.used > 0 {
		l.full = append(l.full, l.open[:l.used])
	}
	l.open, l.used = graph.Large[byte](max(room, min(2*len(l.open)+128, largest))), 0
}

// workReader turns one rank's log into the graph's work, task by task.
type workReader struct {
	rank     *timeline
	sites    []int // from the rank's sites to the graph's
	blocks   [][]byte
	block    []byte
	position int
	task     uint32
	callSite int // of the call before that task
	leadIn   int64
	pollRuns []endedPollRun
}

func (r *run) newWorkReader(rank *timeline, calls *callTreeBuilder) workReader {
	w := workReader{rank: rank, sites: calls.merge(rank.sites), blocks: append(rank.work.full, rank.work.open[:rank.work.used]), pollRuns: rank.pollRuns}
	if rank.events > 0 && !rank.isBlank && rank.start > r.start {
		w.callSite, w.leadIn = calls.site(taskgraph.None, lateStart), rank.start-r.start
	}
	return w
}

func (w *workReader) key(local workKey) graph.Key {
	return graph.Key(local).At(w.sites[local.site()])
}

func (w *workReader) copyTask(out *graph.Work, ticksPerSecond float64) {
	fixed := w.leadIn
	if w.task > 0 {
		fixed = w.rank.steps.at(w.task - 1).exit
	}
	if len(w.pollRuns) > 0 && w.pollRuns[0].call+1 == w.task {
		for _, line := range w.pollRuns[0].code {
			out.Spend(w.key(line.key|resumedBit), float64(line.idle)/ticksPerSecond)
			fixed -= line.idle
		}
		w.pollRuns = w.pollRuns[1:]
	}
	if fixed > 0 {
		out.Spend(graph.KeyOf(w.callSite), float64(fixed)/ticksPerSecond)
	}
	if w.position == len(w.block) {
		w.block, w.blocks, w.position = w.blocks[0], w.blocks[1:], 0
	}
	in := w.block[:cap(w.block)]
	lines, site, size := pairAt((*pairBytes)(in[w.position:]))
	at := w.position + size
	for range lines {
		key, ticks, size := pairAt((*pairBytes)(in[at:]))
		out.Spend(w.key(workKey(key)), float64(int64(ticks))/ticksPerSecond)
		at += size
	}
	if w.position = at; uint32(site) != noSite {
		w.callSite = w.sites[site]
	}
	w.task++
}
