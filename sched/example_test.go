package sched_test

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// Five independent jobs fill two processors exactly, as 3 + 3 and 2 + 2 + 2.
func Example() {
	workload := &taskgraph.Workload{}
	site := workload.Calls.SiteOf(taskgraph.Function{Name: "solve"})
	for i, time := range []float64{3, 3, 2, 2, 2} {
		workload.Jobs = append(workload.Jobs, taskgraph.Job{ID: fmt.Sprint("job", i), Work: []taskgraph.Work{{Site: site, Time: time}}})
	}
	schedule, err := sched.Run(context.Background(), workload, sched.Uniform(2), sched.Options{Algorithm: "exact"})
	if err != nil {
		panic(err)
	}
	fmt.Println(schedule.Makespan, schedule.Optimal)
	// Output: 6 true
}
