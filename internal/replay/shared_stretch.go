package replay

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/stretch"
	"github.com/pathtune/pathtune/taskgraph"
)

// leastPartOfWork is the share of the busiest thread's dealt work that another must have, to count as taking part.
// It is a judgement: above the little that a thread does that only hands out work, and below any real share of it.
const leastPartOfWork = 0.02

// sharedStretch is a stretch in which threads deal their work in an unknown way.
//
// Its work is serial, which the first thread does while the others have none, or else dealt. With 2 s of serial work, and
// then 6 s of f on one thread beside 4 s of g on the other, it takes 8 s. Half of f makes that 2 + 4 s if each keeps its
// work, and 2 + 3.5 s if they share it evenly.
type sharedStretch struct {
	stretch.Stretch
	// own is all that only the first thread can do, and serial the part of that for which the others wait.
	own, serial typeTimes
	// dealt has the rest for each thread that takes part.
	dealt []typeTimes
}

// typeTimes has the time of the few types that occur.
type typeTimes map[int]float64

func (t typeTimes) sorted() (times []taskgraph.TypeTime) {
	for _, k := range slices.Sorted(maps.Keys(t)) {
		times = append(times, taskgraph.TypeTime{Type: k, Time: t[k]})
	}
	return times
}

func (t typeTimes) sum() float64 { return taskgraph.Path{Times: t.sorted()}.Length(nil) }

// add adds a multiple of some other times, and returns t.
func (t typeTimes) add(other typeTimes, factor float64) typeTimes {
	for k, time := range other {
		if factor > 0 {
			t[k] += time * factor
		}
	}
	return t
}

// newSharedStretch reports false if fewer than two threads take part.
func newSharedStretch(s stretch.Stretch, types *taskgraph.Types, paths stretch.Paths, serial stretch.Serial) (sharedStretch, bool) {
	shared := sharedStretch{Stretch: s, own: typeTimes{}}
	byThread := map[int]typeTimes{}
	owner := taskgraph.None
	for _, task := range s.Tasks {
		thread := types.Graph().Processor(task)
		if byThread[thread] == nil {
			byThread[thread] = typeTimes{}
		}
		for k, work := range types.Work(task) {
			switch {
			case paths.Activity[work.Site] != stretch.Working:
			case serial.Has(task, work.Site):
				shared.own[k] += work.Time
				owner = thread
			default:
				byThread[thread][k] += work.Time
			}
		}
	}
	shared.divide(byThread, owner)
	return shared, len(shared.dealt) > 1
}

// divide takes the dealt work of each thread, and the thread that has work of its own.
func (s *sharedStretch) divide(byThread map[int]typeTimes, owner int) {
	busiest := 0.0
	for _, times := range byThread {
		busiest = max(busiest, times.sum())
	}

	// Its own work is serial only as far as the others leave time for it.
	serialShare := 0.0
	if own := s.own.sum(); own > 0 {
		serialShare = min(max(s.Length()-busiest, 0)/own, 1)
	}
	s.serial = typeTimes{}.add(s.own, serialShare)

	for _, thread := range slices.Sorted(maps.Keys(byThread)) {
		times := byThread[thread]
		if times.sum() <= leastPartOfWork*busiest {
			continue
		}
		if thread == owner {
			times.add(s.own, 1-serialShare)
		}
		s.dealt = append(s.dealt, times)
	}
}

// dealtTogether returns the dealt work of all threads.
func (s *sharedStretch) dealtTogether() typeTimes {
	all := typeTimes{}
	for _, times := range s.dealt {
		all.add(times, 1)
	}
	return all
}

// afterSerial returns the serial work with a multiple of some other.
func (s *sharedStretch) afterSerial(other typeTimes, factor float64) taskgraph.Path {
	return taskgraph.Path{Times: typeTimes{}.add(s.serial, 1).add(other, factor).sorted()}
}

// evenShare is what each thread has to wait for or do, if the dealt work is shared evenly.
func (s *sharedStretch) evenShare() taskgraph.Path {
	return s.afterSerial(s.dealtTogether(), 1/float64(len(s.dealt)))
}

// pathsIfDealtFreely returns paths of which the longest is the least that the stretch can take.
//
// The record may be far from an even share, because of long jobs or their dependences, and changing nothing must gain nothing.
// So the second path lets the stretch lose no more than comes off the time in which each type may run.
func (s *sharedStretch) pathsIfDealtFreely() []taskgraph.Path {
	running := s.dealtTogether()
	longest := s.Length() - s.serial.sum()
	for k, time := range running {
		running[k] = min(time, longest)
	}
	recorded := s.afterSerial(running, 1)
	recorded.Delay = s.Length() - recorded.Length(nil) // which may be below 0
	return []taskgraph.Path{s.evenShare(), recorded, {Times: s.own.sorted()}}
}

// pathsIfKept returns a path for each thread with its own work. The graph does not have that where threads meet by spinning.
func (s *sharedStretch) pathsIfKept() []taskgraph.Path {
	var paths []taskgraph.Path
	for _, times := range s.dealt {
		paths = append(paths, s.afterSerial(times, 1))
	}
	unexplained := s.Length() - longestOf(paths, nil)
	for i := range paths {
		paths[i].Delay = unexplained
	}
	return append(paths, taskgraph.Path{Times: s.own.sorted()})
}

func longestOf(paths []taskgraph.Path, x Shares) float64 {
	longest := 0.0
	for _, path := range paths {
		longest = max(longest, path.Length(x))
	}
	return longest
}
