package advisor

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// loads is how some functions' time is spread over the processors.
type loads struct {
	g         *taskgraph.Graph
	functions []load
	slot      []int32   // by key: an index into functions, or one of the two below
	code      []float64 // by processor: the time of all code
}

const (
	otherCode = -1
	notCode   = -2
)

type load struct {
	function int
	time     []float64 // by processor
	pieces   []int32   // by processor: its work entries there
	runners  int       // processors with any
	mean     float64   // over those
	heaviest int
}

// newLoads tallies the given functions, with the given time for each work entry.
func newLoads(g *taskgraph.Graph, times []float64, functions []int) *loads {
	edges, work := graph.Of(g).Edges, graph.Of(g).Work
	calls, processors := g.Calls(), len(g.Processors())
	l := &loads{g: g, slot: make([]int32, len(work.Total)), code: make([]float64, processors)}
	slotOf := slices.Repeat([]int32{otherCode}, len(calls.Functions))
	for i, f := range functions {
		slotOf[f], l.functions = int32(i), append(l.functions, load{function: f, time: make([]float64, processors), pieces: make([]int32, processors)})
	}
	for key := range l.slot {
		f := calls.Sites[graph.Key(key).Site()].Function
		if l.slot[key] = slotOf[f]; calls.Functions[f].Kind != taskgraph.Code {
			l.slot[key] = notCode
		}
	}
	slots, keys, first := l.slot, work.Key[:len(times)], uint32(0)
	for task, end := range work.End[:len(edges.Processor)] {
		if p := edges.Processor[task]; p != graph.NoProcessor {
			for i := first; i < end; i++ {
				if slot := slots[keys[i]]; slot != notCode {
					l.add(slot, p, times[i])
				}
			}
		}
		first = end
	}
	for i := range l.functions {
		l.functions[i].summarise(l.code)
	}
	return l
}

func (l *loads) add(slot, processor int32, time float64) {
	if slot == otherCode {
		l.code[processor] += time
		return
	}
	f := &l.functions[slot]
	f.time[processor] += time
	f.pieces[processor]++
}

func (f *load) summarise(code []float64) {
	for p, time := range f.time {
		code[p] += time
		if f.mean += time; time > 0 {
			f.runners++
		}
		if time > f.time[f.heaviest] {
			f.heaviest = p
		}
	}
	f.mean /= float64(max(f.runners, 1))
}

// each visits the work entries of the tallied functions on the processors that run them, in order.
func (l *loads) each(visit func(slot, processor int32, entry uint32)) {
	edges, work := graph.Of(l.g).Edges, graph.Of(l.g).Work
	for task := 1; task < len(edges.Processor); task++ {
		p := edges.Processor[task]
		for i := work.End[task-1]; i < work.End[task] && p != graph.NoProcessor; i++ {
			if slot := l.slot[work.Key[i]]; slot >= 0 {
				visit(slot, p, i)
			}
		}
	}
}

// evenOut gives every processor that runs a function the same time in it. If all run it equally often, each round is
// evened out, which also removes an imbalance that moves about. Otherwise each one's total is scaled to the mean.
func (l *loads) evenOut(slot int32, times []float64) {
	f := &l.functions[slot]
	rounds := f.pieces[f.heaviest]
	for p, pieces := range f.pieces {
		if f.time[p] > 0 && pieces != rounds {
			l.each(func(s, p int32, entry uint32) {
				if s == slot && f.time[p] > 0 {
					times[entry] *= f.mean / f.time[p]
				}
			})
			return
		}
	}
	sums, round := make([]float64, rounds), make([]int32, len(f.time))
	l.each(func(s, p int32, entry uint32) {
		if s == slot && f.time[p] > 0 {
			sums[round[p]] += times[entry]
			round[p]++
		}
	})
	clear(round)
	l.each(func(s, p int32, entry uint32) {
		if s == slot && f.time[p] > 0 {
			times[entry] = sums[round[p]] / float64(f.runners)
			round[p]++
		}
	})
}

// relieve brings one processor down to the mean in each function where it is above.
// What comes off goes to those below the mean, in proportion to how far below they are.
func (l *loads) relieve(processor int, times []float64) {
	filled := make([]float64, len(l.functions)) // the share of each deficit that is made up
	for i, f := range l.functions {
		deficit := 0.0
		for _, time := range f.time {
			if time > 0 {
				deficit += max(0, f.mean-time)
			}
		}
		filled[i] = shareOf(max(0, f.time[processor]-f.mean), deficit)
	}
	l.each(func(slot, p int32, entry uint32) {
		switch f := &l.functions[slot]; {
		case filled[slot] == 0 || f.time[p] == 0:
		case int(p) == processor:
			times[entry] *= f.mean / f.time[p]
		default:
			times[entry] *= 1 + filled[slot]*max(0, f.mean-f.time[p])/f.time[p]
		}
	})
}
