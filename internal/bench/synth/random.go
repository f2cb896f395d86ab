package synth

import "math/rand/v2"

// Each generator has its own stream of random numbers for a seed.
const (
	mpiStream      = 0
	workflowStream = 2
	moldableStream = 7
	sweepStream    = 14
)

// between draws a whole number from least to most, with both included.
func between(random *rand.Rand, least, most int) int { return least + random.IntN(most-least+1) }

// aroundOne turns a number from 0 to 1 into one from 1 - spread to 1 + spread.
func aroundOne(spread, uniform float64) float64 { return 1 + spread*(2*uniform-1) }
