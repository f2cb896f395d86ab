package schedtest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/sched/internal/coretest"
	"github.com/pathtune/pathtune/taskgraph"
)

// AddJob appends a job, and returns it for further changes.
func AddJob(w *taskgraph.Workload, time float64) *taskgraph.Job {
	w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(len(w.Jobs)), Work: []taskgraph.Work{{Time: time}}})
	return &w.Jobs[len(w.Jobs)-1]
}

// Layered makes a large graph, always the same for a seed. Its layers are as wide as the root of the tasks, and each task
// needs three of the two layers before.
func Layered(seed uint64, tasks int) *taskgraph.Workload {
	random := rand.New(rand.NewPCG(seed, 6))
	width := int(math.Sqrt(float64(tasks)))
	w := Workload("")
	for job := range tasks {
		AddJob(w, float64(random.IntN(20)))
		firstOfLayer := job / width * width
		for i := 0; i < 3 && firstOfLayer > 0; i++ {
			from := firstOfLayer - 1 - random.IntN(min(firstOfLayer, 2*width))
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: job, Delay: float64(random.IntN(30))})
		}
	}
	return w
}

// DrawMoldable draws a graph whose tasks have any time model or none, and whose edges take up to longestDelay.
func DrawMoldable(t *rapid.T, tasks, longestDelay int) *taskgraph.Workload {
	w := Workload("")
	for to := range tasks {
		job := AddJob(w, float64(coretest.DrawEvenly(t, 0, 19, "time")))
		job.Cores = coretest.DrawEvenly(t, 0, 2, "cores")
		job.Scaling = drawScaling(t)
		for _, from := range coretest.DrawPreds(t, to) {
			delay := float64(coretest.DrawEvenly(t, 0, longestDelay, "delay"))
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: from, To: to, Delay: delay})
		}
	}
	return w
}

func drawScaling(t *rapid.T) *taskgraph.Scaling {
	switch coretest.DrawEvenly(t, 0, 4, "time model") {
	case 1:
		return &taskgraph.Scaling{Alpha: coretest.DrawShare(t, "alpha") / 2, MaxCores: coretest.DrawEvenly(t, 0, 3, "most cores")}
	case 2:
		return &taskgraph.Scaling{Model: taskgraph.Model2, Alpha: coretest.DrawShare(t, "alpha") / 4}
	case 3:
		parallelism := 1 + 4*coretest.DrawShare(t, "parallelism")
		return &taskgraph.Scaling{Model: taskgraph.Downey, Parallelism: parallelism, Variance: 2 * coretest.DrawShare(t, "variance")}
	case 4:
		onTwo := 1 + 12*coretest.DrawShare(t, "time on two")
		times := []taskgraph.CoreTime{{Cores: 1, Time: 9}, {Cores: 2, Time: onTwo}, {Cores: 3, Time: 4}}
		return &taskgraph.Scaling{Model: taskgraph.Measured, Times: times}
	}
	return nil
}
