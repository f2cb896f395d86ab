package synth

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Family is a way for tasks to share files.
type Family string

// The families of Giersch, Robert and Vivien.
const (
	Forks       Family = "forks"       // groups of 20 tasks on one file
	TwoOne      Family = "two-one"     // one file of a task's own, and one that 6 share
	Partitioned Family = "partitioned" // 20 chunks, with 1 to 10 of a chunk's files for each task
	RandomFiles Family = "random"      // 1 to 50 of all files
)

// Families lists them.
var Families = []Family{Forks, TwoOne, Partitioned, RandomFiles}

// Sweep is independent tasks that read files, and unequal workers for them.
type Sweep struct {
	Family         Family
	Tasks, Workers int
	// Ratio is the mean time to send a task all its files against the mean time to run it.
	Ratio float64
	Seed  uint64
}

// Generate returns the workload, and the workers as a placement without jobs.
// Weights, sizes, and the times for a unit of each on a worker are all drawn evenly from 0.5 to 5.
func (s Sweep) Generate() (*taskgraph.Workload, taskgraph.Placement, error) {
	const mostTasks, mostWorkers = 1 << 20, 1 << 16
	if s.Tasks < 1 || s.Tasks > mostTasks || s.Workers < 1 || s.Workers > mostWorkers || !(s.Ratio >= 1e-9 && s.Ratio <= 1e9) {
		return nil, taskgraph.Placement{}, errors.New("a sweep has from 1 to 1,048,576 tasks, from 1 to 65,536 workers, and a ratio above 0")
	}
	random := rand.New(rand.NewPCG(s.Seed, 14))
	draw := func() float64 { return 0.5 + 4.5*random.Float64() }
	w, index, work, volume := &taskgraph.Workload{}, map[int]int{}, 0.0, 0.0
	site := w.Calls.SiteOf(taskgraph.Function{Name: "task"})
	for task := range s.Tasks {
		job := taskgraph.Job{ID: fmt.Sprint("t", task+1), Work: []taskgraph.Work{{Site: site, Time: draw()}}}
		for _, file := range s.filesOf(task, random) {
			if _, known := index[file]; !known {
				index[file], w.Files = len(w.Files), append(w.Files, taskgraph.File{Name: fmt.Sprint("f", file+1), Size: draw()})
			}
			job.Inputs, volume = append(job.Inputs, index[file]), volume+w.Files[index[file]].Size
		}
		w.Jobs, work = append(w.Jobs, job), work+job.Time()
	}
	placement, perWork, perSize := taskgraph.Placement{Processors: make([]taskgraph.Processor, s.Workers)}, 0.0, 0.0
	for i := range placement.Processors {
		p := taskgraph.Processor{Name: fmt.Sprint("p", i), Speed: 1 / draw(), Bandwidth: 1 / draw()}
		placement.Processors[i], perWork, perSize = p, perWork+1/p.Speed, perSize+1/p.Bandwidth
	}
	for i := range placement.Processors {
		placement.Processors[i].Bandwidth *= volume * perSize / (work * perWork * s.Ratio)
	}
	return w, placement, nil
}

// filesOf has 7 files for every 6 tasks, except in Forks.
func (s Sweep) filesOf(task int, random *rand.Rand) []int {
	const fork, sharers, chunks = 20, 6, 20
	some := func(first, count, most int) (files []int) {
		for wanted := 1 + random.IntN(min(most, count)); len(files) < wanted; {
			if file := first + random.IntN(count); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
		return files
	}
	all := s.Tasks + s.Tasks/sharers
	switch s.Family {
	case Forks:
		return []int{task / fork}
	case TwoOne:
		return []int{task, s.Tasks + task/sharers}
	case Partitioned:
		size := max(1, all/chunks)
		return some(task*chunks/s.Tasks*size, size, 10)
	}
	return some(0, all, 50)
}
