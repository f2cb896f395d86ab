package optsched_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pathtune/pathtune/optsched"
)

// Evaluate the first three graphs of the suite on 2 and 4 processors, and list the tables that sum them up.
func Example() {
	var results []optsched.Result
	for _, graph := range optsched.Suite(1)[:3] {
		run, err := graph.Read()
		if err != nil {
			log.Fatal(err)
		}
		cases, err := optsched.Evaluate(context.Background(), run, optsched.Options{})
		if err != nil {
			log.Fatal(err)
		}
		results = append(results, optsched.Result{Graph: graph.Name, Cases: cases})
	}

	summary := optsched.Summarise(results)
	fmt.Println(summary.Graphs, "graphs in", summary.Cases, "cases")
	for _, table := range summary.Tables {
		first := table.Cells[0]
		fmt.Printf("%s begins with %s, %s\n", table.Name, first.Row, first.Column)
	}
	// Output:
	// 3 graphs in 6 cases
	// figure2 begins with hlfet, Limit 10%
	// table1 begins with meshing low, Gain
	// paths begins with hlfet, Tasks
	// methods begins with hlfet, Path method
}
