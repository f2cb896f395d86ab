package timeline

import (
	"iter"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// SelfTime is the time of one call path within one task, without what it calls.
type SelfTime struct {
	Key   graph.Key // of one of the thread's own Sites
	Ticks int64
	// Idle is the part of Ticks that is waiting, should the polls under way end in a success. A WorkLog does not keep it.
	Idle int64
}

// TicksOf returns the sum of some times.
func TicksOf(times []SelfTime) (ticks int64) {
	for _, entry := range times {
		ticks += entry.Ticks
	}
	return ticks
}

// WorkLog holds a thread's work until the order of the tasks is known, in a third of its size in the graph.
// It is written once, and mostly read once.
//
// A step is a series of pairs of numbers. The first has the count of self times, and the site of the call that ends the step.
// Each further one has a key and its ticks.
type WorkLog struct {
	full      [][]byte
	open      []byte
	used      int // of the open block
	selfTimes int
}

// Blocks start small and double, since most logs of a trace with many ranks stay short.
const (
	smallestBlock = 128
	largestBlock  = 64 << 10
)

// SelfTimes returns how many there are in all tasks.
func (l *WorkLog) SelfTimes() int { return l.selfTimes }

// Add writes the next step. The later segments of earlier calls come before the calls that begin in it, as taskgraph.Work asks.
func (l *WorkLog) Add(times []SelfTime, call SiteID) {
	room := (len(times)+1)*longestPair + len(pairBytes{})
	if len(l.open)-l.used < room {
		l.addBlock(room)
	}

	block := l.open
	end := l.used + putPair(block[l.used:], uint32(len(times)), uint64(call))
	for i := range times {
		if entry := &times[i]; entry.Key.IsResumed() {
			end += putPair(block[end:], uint32(entry.Key), uint64(entry.Ticks))
		}
	}
	for i := range times {
		if entry := &times[i]; !entry.Key.IsResumed() {
			end += putPair(block[end:], uint32(entry.Key), uint64(entry.Ticks))
		}
	}
	l.used = end
	l.selfTimes += len(times)
}

func (l *WorkLog) addBlock(room int) {
	if l.used > 0 {
		l.full = append(l.full, l.open[:l.used])
	}
	size := min(2*len(l.open)+smallestBlock, largestBlock)
	l.open = graph.Large[byte](max(room, size))
	l.used = 0
}

// Calls yields each step's number, and the site of the call that ends it.
func (l *WorkLog) Calls() iter.Seq2[uint32, SiteID] {
	return func(yield func(uint32, SiteID) bool) {
		step := uint32(0)
		for _, block := range l.Reader().later {
			whole := block[:cap(block)]
			for position := 0; position < len(block); step++ {
				count, call, size := pairAt((*pairBytes)(whole[position:]))
				if !yield(step, SiteID(call)) {
					return
				}
				position += size
				for range count {
					_, _, size = pairAt((*pairBytes)(whole[position:]))
					position += size
				}
			}
		}
	}
}

// WorkReader goes through a WorkLog step by step.
type WorkReader struct {
	block    []byte
	position int
	later    [][]byte
}

// Reader returns one that stands before the first step.
func (l *WorkLog) Reader() WorkReader { return WorkReader{later: append(l.full, l.open[:l.used])} }

func (r *WorkReader) skipEmptiedBlock() {
	if r.position == len(r.block) {
		r.block = r.later[0]
		r.later = r.later[1:]
		r.position = 0
	}
}

// CopyStep adds the next step's work to the task in hand, and returns the site of the call that ends the step.
// graphSites has the graph's number for each of the thread's sites.
func (r *WorkReader) CopyStep(out *graph.Work, graphSites []int, ticksPerSecond float64) SiteID {
	r.skipEmptiedBlock()
	block := r.block[:cap(r.block)] // the last pair is read with the bytes behind it

	count, call, size := pairAt((*pairBytes)(block[r.position:]))
	position := r.position + size
	for range count {
		small, ticks, size := pairAt((*pairBytes)(block[position:]))
		key := graph.Key(small)
		out.Spend(key.At(graphSites[key.Site()]), float64(int64(ticks))/ticksPerSecond)
		position += size
	}
	r.position = position
	return SiteID(call)
}

// ByStep returns a copy of the self times of the first so many steps. It is for the rare pattern that goes by the code in a task.
func (l *WorkLog) ByStep(steps uint32) [][]SelfTime {
	all := make([][]SelfTime, 0, steps)
	for number, step := range l.All() {
		if number == steps {
			break
		}
		all = append(all, slices.Clone(step.Work))
	}
	return all
}

// Step is one of a WorkLog.
type Step struct {
	// Work holds only until the next step.
	Work []SelfTime
	Call SiteID
}

// All yields each step with its number.
func (l *WorkLog) All() iter.Seq2[uint32, Step] {
	return func(yield func(uint32, Step) bool) {
		r := l.Reader()
		var work []SelfTime
		for number := uint32(0); r.hasSteps(); number++ {
			r.skipEmptiedBlock()
			count, call := r.nextPair()
			work = work[:0]
			for range count {
				key, ticks := r.nextPair()
				work = append(work, SelfTime{Key: graph.Key(key), Ticks: int64(ticks)})
			}
			if !yield(number, Step{Work: work, Call: SiteID(call)}) {
				return
			}
		}
	}
}

func (r *WorkReader) hasSteps() bool {
	return r.position < len(r.block) || len(r.later) > 0 && len(r.later[0]) > 0
}

func (r *WorkReader) nextPair() (small uint32, large uint64) {
	small, large, size := pairAt((*pairBytes)(r.block[r.position:cap(r.block)]))
	r.position += size
	return small, large
}
