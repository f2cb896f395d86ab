package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/taskgraph"
)

// Workflow makes a random workflow of 6 to 15 stages with one to three functions each. A task needs up to three of the two
// stages before its own, and runs on the one of 4 to 16 processors that is free first.
func Workflow(seed uint64) (*taskgraph.Graph, error) {
	b := &workflowBuilder{random: rand.New(rand.NewPCG(seed, workflowStream))}
	for _, name := range numbered("p", between(b.random, 4, 16)) {
		b.processors = append(b.processors, taskgraph.Processor{Name: name})
	}
	b.freeAt = make([]float64, len(b.processors))

	// These are the first jobs of the two stages before the current one.
	twoBack, oneBack := 0, 0
	for range between(b.random, 6, 15) {
		first := len(b.workload.Jobs)
		for range between(b.random, 1, 3) {
			b.addFunction(jobRange{first: twoBack, count: first - twoBack})
		}
		twoBack = oneBack
		oneBack = first
	}

	b.workload.Calls = flatCalls(b.functions)
	return taskgraph.Compile(&b.workload, taskgraph.Placement{Processors: b.processors})
}

// workflowBuilder schedules each job as it adds it.
type workflowBuilder struct {
	random     *rand.Rand
	workload   taskgraph.Workload
	functions  []taskgraph.Function
	processors []taskgraph.Processor
	freeAt     []float64 // by processor
	finishAt   []float64 // by job
}

type jobRange struct {
	first int
	count int
}

// addFunction adds 1, 2, 4, 8 or 16 jobs, whose times lie within a fifth of a log-normal cost.
func (b *workflowBuilder) addFunction(possibleParents jobRange) {
	site := len(b.functions)
	b.functions = append(b.functions, taskgraph.Function{Name: FunctionName(site)})
	cost := math.Exp(b.random.NormFloat64() / 2)
	for range 1 << between(b.random, 0, 4) {
		time := cost * (0.8 + 0.4*b.random.Float64())
		b.addJob(taskgraph.Work{Site: site, Time: time}, possibleParents)
	}
}

func (b *workflowBuilder) addJob(work taskgraph.Work, possibleParents jobRange) {
	job := len(b.workload.Jobs)
	b.workload.Jobs = append(b.workload.Jobs, taskgraph.Job{ID: "t" + strconv.Itoa(job), Work: []taskgraph.Work{work}})

	start := slices.Min(b.freeAt)
	processor := slices.Index(b.freeAt, start)
	for range min(possibleParents.count, between(b.random, 1, 3)) {
		parent := possibleParents.first + b.random.IntN(possibleParents.count)
		b.workload.Dependencies = append(b.workload.Dependencies, taskgraph.Dependency{From: parent, To: job})
		start = max(start, b.finishAt[parent])
	}

	finish := start + work.Time
	b.freeAt[processor] = finish
	b.finishAt = append(b.finishAt, finish)
	b.processors[processor].Jobs = append(b.processors[processor].Jobs, job)
}
