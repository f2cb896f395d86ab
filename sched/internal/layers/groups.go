package layers

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// runOn runs a server's tasks of one layer in sequence or side by side, whichever ends first, and returns when that is.
// It tries each size of group that some number of equal groups has.
func (s *scheduler) runOn(server int, tasks []int) float64 {
	size, widest := s.Nodes[server].Count, 1
	for _, task := range tasks {
		widest = max(widest, min(s.Shapes[task].Least, size))
	}
	best, earliest := size, core.Infinite
	for width := size; width >= widest && len(tasks) > 0; width = size / (size/width + 1) {
		if ends := s.inGroups(server, tasks, width, false); ends < earliest*(1-rounding) {
			best, earliest = width, ends
		}
		if size/width >= len(tasks) {
			break
		}
	}
	return s.inGroups(server, tasks, best, true)
}

// inGroups gives each task in turn to the group that comes free first, where it takes the count that is fastest for it.
func (s *scheduler) inGroups(server int, tasks []int, width int, isFinal bool) (ends float64) {
	type group struct {
		free  float64
		first int
	}
	node := &s.Nodes[server]
	groups := priority.NewQueue(func(a, b group) int { return cmp.Or(cmp.Compare(a.free, b.free), a.first-b.first) })
	for i := range min(node.Count/width, len(tasks)) {
		groups.Add(group{s.now, node.First + i*width})
	}
	for _, task := range tasks {
		count := min(s.Shapes[task].Least, width)
		time := s.time(task, server, count)
		for more := count + 1; more <= min(s.Shapes[task].Most, width); more++ {
			if other := s.time(task, server, more); other < time {
				count, time = more, other
			}
		}
		g := groups.Next()
		start := max(g.free, s.arrival(task, server, 0))
		g.free = node.After(start, time)
		groups.Add(g)
		if ends = max(ends, g.free); isFinal {
			s.result.Start[task], s.result.Finish[task] = start, g.free
			for i := range count {
				s.result.Processors[task] = append(s.result.Processors[task], g.first+i)
			}
		}
	}
	return ends
}
