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
	Family  Family
	Tasks   int
	Workers int
	// Ratio is the mean time to send a task all its files against the mean time to run it.
	Ratio float64
	Seed  uint64
}

func (s Sweep) check() error {
	const (
		mostTasks   = 1 << 20
		mostWorkers = 1 << 16
	)
	hasTasks := s.Tasks >= 1 && s.Tasks <= mostTasks
	hasWorkers := s.Workers >= 1 && s.Workers <= mostWorkers
	hasRatio := s.Ratio >= 1e-9 && s.Ratio <= 1e9
	if !hasTasks || !hasWorkers || !hasRatio {
		return errors.New("a sweep has from 1 to 1,048,576 tasks, from 1 to 65,536 workers, and a ratio above 0")
	}
	return nil
}

// Generate returns the workload, and the workers as a placement without jobs.
func (s Sweep) Generate() (*taskgraph.Workload, taskgraph.Placement, error) {
	if err := s.check(); err != nil {
		return nil, taskgraph.Placement{}, err
	}
	random := rand.New(rand.NewPCG(s.Seed, sweepStream))
	workload := s.drawTasks(random)
	workers := s.drawWorkers(random)
	s.scaleBandwidths(workload, workers)
	return workload, taskgraph.Placement{Processors: workers}, nil
}

// drawWeight draws evenly from 0.5 to 5. It serves for a task's work, a file's size, and a worker's time for a unit of each.
func drawWeight(random *rand.Rand) float64 { return 0.5 + 4.5*random.Float64() }

// drawTasks lists only the files that some task reads.
func (s Sweep) drawTasks(random *rand.Rand) *taskgraph.Workload {
	workload := &taskgraph.Workload{}
	site := workload.Calls.SiteOf(taskgraph.Function{Name: "task"})
	indexOfFile := map[int]int{}
	for task := range s.Tasks {
		job := taskgraph.Job{ID: fmt.Sprint("t", task+1), Work: []taskgraph.Work{{Site: site, Time: drawWeight(random)}}}
		for _, file := range s.filesOf(task, random) {
			if _, isListed := indexOfFile[file]; !isListed {
				indexOfFile[file] = len(workload.Files)
				workload.Files = append(workload.Files, taskgraph.File{Name: fmt.Sprint("f", file+1), Size: drawWeight(random)})
			}
			job.Inputs = append(job.Inputs, indexOfFile[file])
		}
		workload.Jobs = append(workload.Jobs, job)
	}
	return workload
}

func (s Sweep) drawWorkers(random *rand.Rand) []taskgraph.Processor {
	workers := make([]taskgraph.Processor, s.Workers)
	for i := range workers {
		workers[i] = taskgraph.Processor{Name: fmt.Sprint("p", i), Speed: 1 / drawWeight(random), Bandwidth: 1 / drawWeight(random)}
	}
	return workers
}

// scaleBandwidths gives the sweep its Ratio.
func (s Sweep) scaleBandwidths(workload *taskgraph.Workload, workers []taskgraph.Processor) {
	var work, volume float64
	for _, job := range workload.Jobs {
		work += job.Time()
		for _, file := range job.Inputs {
			volume += workload.Files[file].Size
		}
	}

	var timePerWork, timePerVolume float64
	for _, worker := range workers {
		timePerWork += 1 / worker.Speed
		timePerVolume += 1 / worker.Bandwidth
	}

	factor := volume * timePerVolume / (work * timePerWork * s.Ratio)
	for i := range workers {
		workers[i].Bandwidth *= factor
	}
}

// filesOf returns the numbers of a task's files. There are 7 files for every 6 tasks, except in Forks.
func (s Sweep) filesOf(task int, random *rand.Rand) []int {
	const (
		tasksInFork   = 20
		tasksSharing  = 6
		chunks        = 20
		mostFromChunk = 10
		mostFromAll   = 50
	)
	allFiles := s.Tasks + s.Tasks/tasksSharing
	switch s.Family {
	case Forks:
		return []int{task / tasksInFork}
	case TwoOne:
		return []int{task, s.Tasks + task/tasksSharing}
	case Partitioned:
		chunk := task * chunks / s.Tasks
		chunkSize := max(1, allFiles/chunks)
		return drawDistinct(random, chunk*chunkSize, chunkSize, mostFromChunk)
	}
	return drawDistinct(random, 0, allFiles, mostFromAll)
}

// drawDistinct draws from 1 to most different numbers, among so many that begin at first.
func drawDistinct(random *rand.Rand, first, among, most int) []int {
	wanted := 1 + random.IntN(min(most, among))
	var drawn []int
	for len(drawn) < wanted {
		if number := first + random.IntN(among); !slices.Contains(drawn, number) {
			drawn = append(drawn, number)
		}
	}
	return drawn
}
