package advisor_test

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/trace"
)

func Example() {
	run, err := trace.Read(context.Background(), "../testdata/detour.json", trace.Options{})
	if err != nil {
		panic(err)
	}
	plan, err := advisor.Advise(context.Background(), run, advisor.Options{Top: 3, MaxImprovement: 0.5})
	if err != nil {
		panic(err)
	}
	for _, r := range plan.Recommendations {
		fmt.Println(r.Type, r.Improvement)
	}
	fmt.Println(plan.Makespan, "to", plan.Predicted)
	// Output:
	// a 0.5
	// c 0.5
	// 30 to 24
}
