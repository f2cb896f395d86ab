package workflow

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// fileUse is a file with its size as one task gives it. Generated workflows give one name several sizes.
type fileUse struct {
	file int // an index into the fileSet's list
	size float64
}

// fileSet numbers the files of a run. The zero value is ready for use.
type fileSet struct {
	index map[string]int
	list  []taskgraph.File // each with the largest size that it was given
}

// use notes a file. A size of 0 or less stands for the largest that is known so far.
func (s *fileSet) use(name string, size float64) fileUse {
	if s.index == nil {
		s.index = map[string]int{}
	}
	file, isKnown := s.index[name]
	if !isKnown {
		file = len(s.list)
		s.index[name] = file
		s.list = append(s.list, taskgraph.File{Name: name})
	}

	largest := max(s.list[file].Size, size)
	s.list[file].Size = largest
	return fileUse{file: file, size: cmp.Or(max(size, 0), largest)}
}

// filesOf returns each file once, in order.
func filesOf(uses []fileUse) []int {
	if len(uses) == 0 {
		return nil
	}
	files := make([]int, len(uses))
	for i, use := range uses {
		files[i] = use.file
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// edgesWithBytes returns each edge once, in order of the task that waits.
// An edge carries the files that its one task writes and its other reads.
func edgesWithBytes(tasks []task, edges []taskgraph.Dependency) []taskgraph.Dependency {
	for i := range tasks {
		tasks[i].inputs = sortedOnce(tasks[i].inputs)
		tasks[i].outputs = sortedOnce(tasks[i].outputs)
	}
	edgesInto := graph.GroupBy(len(tasks), len(edges), func(edge int) int { return edges[edge].To })
	parentsOf := edgesInto.Mapped(func(edge int) int { return edges[edge].From })

	sized := make([]taskgraph.Dependency, 0, len(edges))
	for to := range tasks {
		parents := parentsOf.Of(to)
		slices.Sort(parents)
		for _, from := range slices.Compact(parents) {
			bytes := sharedBytes(tasks[from].outputs, tasks[to].inputs)
			sized = append(sized, taskgraph.Dependency{From: int(from), To: to, Bytes: bytes, Kind: graph.PlainEdge})
		}
	}
	return sized
}

func byFile(a, b fileUse) int { return a.file - b.file }

// sortedOnce sorts uses by file, and keeps the first of each.
func sortedOnce(uses []fileUse) []fileUse {
	slices.SortStableFunc(uses, byFile)
	return slices.CompactFunc(uses, func(a, b fileUse) bool { return a.file == b.file })
}

// sharedBytes adds up the files that are in both sorted lists, at the size that the writer gives.
// It goes through the shorter list, so that a wide fork or join takes no quadratic time.
func sharedBytes(written, read []fileUse) float64 {
	shorter := written
	if len(read) < len(written) {
		shorter = read
	}

	bytes := 0.0
	for _, use := range shorter {
		at, isWritten := slices.BinarySearchFunc(written, use, byFile)
		_, isRead := slices.BinarySearchFunc(read, use, byFile)
		if isWritten && isRead {
			bytes += written[at].size
		}
	}
	return bytes
}
