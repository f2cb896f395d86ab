package workflow

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// consumer is a task that waits for the first count in a list of producers.
type consumer struct {
	task  int
	count int
}

// directEdgesPerTask is how many edges for each producer and consumer are added without joins.
// A chain of joins needs up to about as many itself, so below this it would save nothing.
const directEdgesPerTask = 2

// linkToProducers makes each consumer wait for its share of the producers. It may reorder the consumers.
//
// An edge for each pair would grow with the square of the tasks: a real Nextflow trace of 3,323 rows gave 582,835.
// So where there would be many, the edges go through a chain of joins, each of which stands for all producers up to some count.
// If x waits for the first two of a, b and c, and y for all three:
//
//	a, b -> join 1 -> x
//	join 1, c -> join 2 -> y
func (r *record) linkToProducers(producers []int, consumers []consumer) {
	directEdges := 0
	for _, c := range consumers {
		directEdges += c.count
	}
	if directEdges > directEdgesPerTask*(len(producers)+len(consumers)) {
		r.linkThroughJoins(producers, consumers)
		return
	}

	for _, c := range consumers {
		for _, producer := range producers[:c.count] {
			r.link(producer, c.task)
		}
	}
}

func (r *record) linkThroughJoins(producers []int, consumers []consumer) {
	slices.SortStableFunc(consumers, func(a, b consumer) int { return a.count - b.count })

	join := taskgraph.None
	joined := 0 // how many producers the join stands for
	for _, c := range consumers {
		if c.count > joined {
			next := r.addJoin(fmt.Sprintf("(join %d)", r.Workflow.Joins+1))
			if join != taskgraph.None {
				r.link(join, next)
			}
			for _, producer := range producers[joined:c.count] {
				r.link(producer, next)
			}
			join = next
			joined = c.count
		}
		if c.count > 0 {
			r.link(join, c.task)
		}
	}
}

func (r *record) addJoin(id string) int {
	r.Workflow.Joins++
	return r.add(task{id: id, isJoin: true})
}

// linkByFiles makes each task wait for those that write what it reads.
// A task that writes that file too waits only for the writers before it, since otherwise they would form a cycle.
func (r *record) linkByFiles() {
	writersOf := usersByFile(r, func(t *task) []fileUse { return t.outputs })
	readersOf := usersByFile(r, func(t *task) []fileUse { return t.inputs })

	var writers []int
	var readers []consumer
	for file := range r.files.list {
		writers = writers[:0]
		for _, writer := range writersOf.Of(file) {
			writers = append(writers, int(writer))
		}

		readers = readers[:0]
		for _, reader := range readersOf.Of(file) {
			count, isWriter := slices.BinarySearch(writers, int(reader))
			if !isWriter {
				count = len(writers)
			}
			readers = append(readers, consumer{task: int(reader), count: count})
		}
		r.linkToProducers(writers, readers)
	}
}

// usersByFile lists, in order, the tasks that have each file among their uses.
func usersByFile(r *record, usesOf func(*task) []fileUse) graph.Groups {
	var files, users []int32
	for i := range r.tasks {
		for _, use := range usesOf(&r.tasks[i]) {
			files = append(files, int32(use.file))
			users = append(users, int32(i))
		}
	}
	usesByFile := graph.GroupBy(len(r.files.list), len(files), func(use int) int { return int(files[use]) })
	return usesByFile.Mapped(func(use int) int { return int(users[use]) })
}

// inferEdgesIfNone links tasks by their files if the input declares no dependency at all.
// Where it declares any, its files may well contradict them, and even close a cycle.
func (r *record) inferEdgesIfNone() {
	if len(r.edges) > 0 || len(r.tasks) < 2 {
		return
	}

	r.linkByFiles()
	if len(r.edges) == 0 {
		r.Workflow.Edges = ingest.Unknown
		r.Warn(warning.NoDependencies, 1,
			"the file has no dependencies, and no task reads what another writes, so all count as independent")
		return
	}
	r.Workflow.Edges = ingest.Inferred
	r.Workflow.Basis = "the files that tasks write and read"
	r.Warn(warning.InferredEdges, 1, "the file declares no dependencies, so they are inferred from %s", r.Workflow.Basis)
}
