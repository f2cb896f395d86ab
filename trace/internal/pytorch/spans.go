package pytorch

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
)

// span is an event of a host's thread. A trace has millions, so it is small and has no pointer.
type span struct {
	start, end int64
	label      uint32 // an index into the rank's labels
	tag        uint32 // as in timeline.GPUCall
}

func (s *span) correct(c correction) {
	s.start = c.of(s.start)
	s.end = c.of(s.end)
}

// spanList has those of one thread.
type spanList struct {
	read   paged.List[span]
	sorted []span
}

func (l *spanList) add(s span) { *l.read.Push() = s }

// sort puts each before those that it encloses. Where the times are equal, as they often are in whole microseconds, the kind decides.
// Calls to a GPU come last, in the order of their correlations.
func (l *spanList) sort(labels *labelTable) {
	l.sorted = l.read.Values()
	l.read = paged.List[span]{}
	slices.SortFunc(l.sorted, func(a, b span) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		byKind := cmp.Compare(labels.all[a.label].kind, labels.all[b.label].kind)
		if labels.all[a.label].kind == callLabel || labels.all[b.label].kind == callLabel {
			return cmp.Or(byKind, cmp.Compare(a.tag, b.tag), cmp.Compare(b.end, a.end), cmp.Compare(a.label, b.label))
		}
		return cmp.Or(cmp.Compare(b.end, a.end), byKind, cmp.Compare(a.label, b.label))
	})
}

// gap is a stretch of a thread in which no span starts or ends.
type gap struct {
	from, to int64
	// whole is the span that is the same stretch, or nil.
	whole *span
}

// gaps yields those up to the end of the last span, in order.
func (l *spanList) gaps() iter.Seq[gap] {
	return func(yield func(gap) bool) {
		ends := make([]int64, len(l.sorted))
		for i, s := range l.sorted {
			ends[i] = s.end
		}
		slices.Sort(ends)

		started := 0
		now := l.sorted[0].start
		for len(ends) > 0 {
			for started < len(l.sorted) && l.sorted[started].start <= now {
				started++
			}
			if ends[0] <= now {
				ends = ends[1:]
				continue
			}

			next := gap{from: now, to: ends[0]}
			if started < len(l.sorted) {
				next.to = min(next.to, l.sorted[started].start)
			}
			for i := started - 1; i >= 0 && l.sorted[i].start == next.from && next.whole == nil; i-- {
				if l.sorted[i].end == next.to {
					next.whole = &l.sorted[i]
				}
			}
			if !yield(next) {
				return
			}
			now = next.to
		}
	}
}

// outermost yields the spans that lie in no other.
func (l *spanList) outermost() iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := 0; i < len(l.sorted); {
			outer := l.sorted[i]
			for i++; i < len(l.sorted) && l.sorted[i].start < outer.end; i++ {
				outer.end = max(outer.end, l.sorted[i].end)
			}
			if !yield(outer) {
				return
			}
		}
	}
}
