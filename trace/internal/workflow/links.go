package workflow

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// fileUse is a file with its size as one task gives it. Generators give one name several.
type fileUse struct {
	file int
	size float64
}

type fileSet struct {
	index map[string]int
	list  []taskgraph.File
}

// use notes a file. A size of 0 or less stands for the largest that is known so far.
func (s *fileSet) use(name string, size float64) fileUse {
	file, known := s.index[name]
	if !known {
		if s.index == nil {
			s.index = map[string]int{}
		}
		file, s.list = len(s.list), append(s.list, taskgraph.File{Name: name})
		s.index[name] = file
	}
	s.list[file].Size = max(s.list[file].Size, size)
	return fileUse{file, cmp.Or(max(size, 0), s.list[file].Size)}
}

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

// demand is a task that waits for the first count of some others.
type demand struct{ task, count int }

// linkToFirst adds the edges for demands on a list of tasks. Where there would be many, it goes through a chain of joins,
// so that the edges stay linear in the tasks and the demands.
func (r *record) linkToFirst(tasks []int, demands []demand) {
	direct := 0
	for _, d := range demands {
		direct += d.count
	}
	if direct <= 2*(len(tasks)+len(demands)) {
		for _, d := range demands {
			for _, from := range tasks[:d.count] {
				r.link(from, d.task)
			}
		}
		return
	}
	slices.SortStableFunc(demands, func(a, b demand) int { return a.count - b.count })
	joined, join := 0, taskgraph.None
	for _, d := range demands {
		if d.count > joined {
			next := len(r.tasks)
			r.Workflow.Joins++
			r.tasks = append(r.tasks, task{id: "(join " + strconv.Itoa(r.Workflow.Joins) + ")", isJoin: true})
			if join != taskgraph.None {
				r.link(join, next)
			}
			for _, from := range tasks[joined:d.count] {
				r.link(from, next)
			}
			joined, join = d.count, next
		}
		if d.count > 0 {
			r.link(join, d.task)
		}
	}
}

// usersByFile lists the tasks that have each file among their uses, in order.
func (r *record) usersByFile(usesOf func(*task) []fileUse) graph.Groups {
	var files, users []int32
	for i := range r.tasks {
		for _, use := range usesOf(&r.tasks[i]) {
			files, users = append(files, int32(use.file)), append(users, int32(i))
		}
	}
	return graph.GroupBy(len(r.files.list), len(files), func(i int) int { return int(files[i]) }).Mapped(func(i int) int { return int(users[i]) })
}

// linkByFiles makes each task wait for those that write what it reads. If it writes that file too, only for those before it.
func (r *record) linkByFiles() {
	writers, readers := r.usersByFile(func(t *task) []fileUse { return t.outputs }), r.usersByFile(func(t *task) []fileUse { return t.inputs })
	var tasks []int
	var demands []demand
	for file := range r.files.list {
		tasks, demands = tasks[:0], demands[:0]
		for _, writer := range writers.Of(file) {
			tasks = append(tasks, int(writer))
		}
		for _, reader := range readers.Of(file) {
			count, isWriter := slices.BinarySearch(tasks, int(reader))
			if !isWriter {
				count = len(tasks)
			}
			demands = append(demands, demand{int(reader), count})
		}
		r.linkToFirst(tasks, demands)
	}
}

// inferEdgesIfNone is for a file that declares no dependency at all. Where it declares any, its files may well contradict them.
func (r *record) inferEdgesIfNone() {
	if len(r.edges) > 0 || len(r.tasks) < 2 {
		return
	}
	if r.linkByFiles(); len(r.edges) == 0 {
		r.Workflow.Edges = ingest.Unknown
		r.Warn(warning.NoDependencies, 1, "the file has no dependencies, and no task reads what another writes, so all count as independent")
		return
	}
	r.Workflow.Edges, r.Workflow.Basis = ingest.Inferred, "the files that tasks write and read"
	r.Warn(warning.InferredEdges, 1, "the file declares no dependencies, so they are inferred from %s", r.Workflow.Basis)
}

// sizedEdges returns each edge once, with the bytes of the files that its one task writes and its other reads.
func (r *record) sizedEdges() []taskgraph.Dependency {
	into := graph.GroupBy(len(r.tasks), len(r.edges), func(i int) int { return r.edges[i].To }).Mapped(func(i int) int { return r.edges[i].From })
	for i := range r.tasks {
		t := &r.tasks[i]
		t.inputs, t.outputs = eachOnce(t.inputs), eachOnce(t.outputs)
	}
	edges := make([]taskgraph.Dependency, 0, len(r.edges))
	for to := range r.tasks {
		parents := into.Of(to)
		slices.Sort(parents)
		for _, from := range slices.Compact(parents) {
			edges = append(edges, taskgraph.Dependency{From: int(from), To: to, Bytes: sharedBytes(r.tasks[from].outputs, r.tasks[to].inputs)})
		}
	}
	return edges
}

func byFile(a, b fileUse) int { return a.file - b.file }

func eachOnce(uses []fileUse) []fileUse {
	slices.SortStableFunc(uses, byFile)
	return slices.CompactFunc(uses, func(a, b fileUse) bool { return a.file == b.file })
}

// sharedBytes goes through the shorter list, so that a wide fork or join takes no quadratic time. The writer's size counts.
func sharedBytes(written, read []fileUse) (bytes float64) {
	shorter := written
	if len(read) < len(written) {
		shorter = read
	}
	for _, use := range shorter {
		at, isWritten := slices.BinarySearchFunc(written, use, byFile)
		if _, isRead := slices.BinarySearchFunc(read, use, byFile); isWritten && isRead {
			bytes += written[at].size
		}
	}
	return bytes
}
