package layers

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// runOn runs a server's tasks of one layer, and returns when the last one ends.
func (s *scheduler) runOn(server int, tasks []int) float64 {
	return s.runInGroups(server, tasks, s.bestWidth(server, tasks), func(task int, ran run) {
		s.result.Start[task] = ran.start
		s.result.Finish[task] = ran.finish
		for i := range ran.count {
			s.result.Processors[task] = append(s.result.Processors[task], ran.first+i)
		}
	})
}

// bestWidth returns the number of processors in a group with which the tasks end first.
// It tries the widths that some number of equal groups has. For 12 processors those are 12, 6, 4, 3, 2 and 1.
func (s *scheduler) bestWidth(server int, tasks []int) int {
	size := s.Nodes[server].Count
	minWidth := 1
	for _, task := range tasks {
		minWidth = max(minWidth, min(s.Shapes[task].MinCount, size))
	}

	best, earliest := size, core.Infinite
	for width := size; width >= minWidth; {
		if end := s.runInGroups(server, tasks, width, func(int, run) {}); end < earliest*(1-core.Rounding) {
			best, earliest = width, end
		}
		groups := size / width
		if groups >= len(tasks) {
			break
		}
		width = size / (groups + 1)
	}
	return best
}

// group is some of a server's processors in a row.
type group struct {
	first int
	free  float64 // when its last task ends
}

// run is a task's time on count processors, from the first on.
type run struct {
	first, count  int
	start, finish float64
}

// runInGroups gives each task in turn to the group that comes free first, and returns when the last one ends.
func (s *scheduler) runInGroups(server int, tasks []int, width int, record func(task int, ran run)) (end float64) {
	node := &s.Nodes[server]
	groups := priority.NewQueue(func(a, b group) int { return cmp.Or(cmp.Compare(a.free, b.free), a.first-b.first) })
	for i := range min(node.Count/width, len(tasks)) {
		groups.Add(group{first: node.First + i*width, free: s.now})
	}

	for _, task := range tasks {
		count, time := s.fastestWithin(task, server, width)
		next := groups.Next()
		start := max(next.free, s.arrival(task, server, 0))
		finish := node.After(start, time)
		groups.Add(group{first: next.first, free: finish})

		record(task, run{first: next.first, count: count, start: start, finish: finish})
		end = max(end, finish)
	}
	return end
}

// fastestWithin returns the number of a group's processors on which a task is fastest, and its time there.
func (s *scheduler) fastestWithin(task, server, width int) (count int, time float64) {
	count = min(s.Shapes[task].MinCount, width)
	time = s.time(task, server, count)
	for more := count + 1; more <= min(s.Shapes[task].MaxCount, width); more++ {
		if other := s.time(task, server, more); other < time {
			count, time = more, other
		}
	}
	return count, time
}
