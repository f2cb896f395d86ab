package trace_test

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/trace"
)

func Example() {
	run, err := trace.Read(context.Background(), "../testdata/detour.json", trace.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(run.Format, run.Graph.Len(), "tasks on", run.Graph.Processors(), "take", run.Graph.Makespan())
	// Output: json 5 tasks on [p0 p1 p2] take 30
}
