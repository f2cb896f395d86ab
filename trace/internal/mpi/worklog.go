package mpi

import (
	"encoding/binary"

	"github.com/pathtune/pathtune/internal/flat"
	"github.com/pathtune/pathtune/taskgraph"
)

// workLog holds a rank's work as varints, a quarter of its size in the graph. It is written once and read once.
// Each step is a count, that many keys with their ticks, and the site of the call that ends it.
type workLog struct {
	full    [][]byte
	open    []byte
	entries int
}

func (l *workLog) write(lines []ledgerLine, site uint32) {
	const blockSize = 64 << 10
	if len(l.open) > blockSize*15/16 {
		l.full, l.open = append(l.full, l.open), flat.Large[byte](blockSize)[:0]
	}
	out := binary.AppendUvarint(l.open, uint64(len(lines)))
	for _, resumed := range [...]workKey{resumedBit, 0} { // a call's later segments come before a new call
		for i := range lines {
			if line := &lines[i]; line.key&resumedBit == resumed {
				out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(line.key)), uint64(line.ticks))
			}
		}
	}
	l.open = binary.AppendUvarint(out, uint64(site))
	l.entries += len(lines)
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
	w := workReader{rank: rank, sites: calls.merge(rank.sites), blocks: append(rank.work.full, rank.work.open), pollRuns: rank.pollRuns}
	if rank.events > 0 && !rank.isBlank && rank.start > r.start {
		w.callSite, w.leadIn = calls.site(taskgraph.None, lateStart), rank.start-r.start
	}
	return w
}

func (w *workReader) next() uint64 {
	if first := w.block[w.position]; first < 0x80 {
		w.position++
		return uint64(first)
	}
	value, size := binary.Uvarint(w.block[w.position:])
	w.position += size
	return value
}

func (w *workReader) key(local workKey) uint32 {
	return uint32(w.sites[local.site()])<<1 | uint32(local&resumedBit)
}

func (w *workReader) copyTask(out *flat.Work, ticksPerSecond float64) {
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
		out.Spend(uint32(w.callSite)<<1, float64(fixed)/ticksPerSecond)
	}
	if w.position == len(w.block) {
		w.block, w.blocks, w.position = w.blocks[0], w.blocks[1:], 0
	}
	for range w.next() {
		key := w.key(workKey(w.next()))
		out.Spend(key, float64(int64(w.next()))/ticksPerSecond)
	}
	if site := uint32(w.next()); site != noSite {
		w.callSite = w.sites[site]
	}
	w.task++
}
