package lp_test

import (
	"context"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/lp"
)

// The cheapest way to get x + y to 3, where x costs 1 and ends at 2, and y costs 5.
func Example() {
	program := lp.Gonum().NewProgram([]lp.Column{{Cost: 1, Upper: 2}, {Cost: 5, Upper: math.Inf(1)}})
	defer program.Close()
	program.Add(lp.Row{Terms: []lp.Term{{Column: 0, Coefficient: -1}, {Column: 1, Coefficient: -1}}, Limit: -3})
	x, err := program.Solve(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f\n", x)
	// Output: [2.0 1.0]
}
