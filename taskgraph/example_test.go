package taskgraph_test

import (
	"fmt"

	"github.com/pathtune/pathtune/taskgraph"
)

func Example() {
	workload := &taskgraph.Workload{
		Calls: taskgraph.CallTree{
			Functions: []taskgraph.Function{{Name: "solve"}},
			Sites:     []taskgraph.Site{{Function: 0, Caller: taskgraph.None}},
		},
		Jobs:         []taskgraph.Job{{ID: "first", Work: []taskgraph.Work{{Time: 4}}}, {ID: "second", Work: []taskgraph.Work{{Time: 6}}}},
		Dependencies: []taskgraph.Dependency{{From: 0, To: 1, Delay: 1}},
	}
	graph, err := taskgraph.Compile(workload, taskgraph.Placement{})
	if err != nil {
		panic(err)
	}
	sweeper := graph.Types(taskgraph.ByFunction).NewSweeper()
	fmt.Println(sweeper.Sweep(nil), sweeper.Sweep([]float64{0.5}))
	// Output: 11 6
}
