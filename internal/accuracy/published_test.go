package accuracy

// docs/performance.md, "Accuracy": the worst error against real re-runs, in points, and the number of re-runs.
const (
	messagePassingError  = "0.47"
	messagePassingReruns = 20
	climateError         = "0.22"
	threadsError         = "0.49"
	threadsReruns        = 4
	farmError            = "0.59"
	farmReruns           = 3
)

// README.md: predictions are within so many points of all those re-runs.
const headlineError = "0.6"

// docs/performance.md, "Accuracy": the worst difference from Scalasca, in percent of the run, and what was compared.
const (
	scalascaError     = "0.07"
	scalascaFunctions = 18
	scalascaTraces    = 6
)

// docs/performance.md, "Speed": the events of the large LAMMPS trace, as otf2-print counts them.
const lammpsEvents = 10_868_680

// docs/performance.md, "Speed": HiGHS's optima for budgets of 50 and 300.
const (
	highsOptimumFor50  = "8.85807874"
	highsOptimumFor300 = "7.76134952"
)

// docs/workflows.md, "Predictions": with nothing changed, a replay repeats the recorded run exactly.
// This share of the run leaves room for nothing but the rounding of sums.
const workflowReplayError = 1e-9

// docs/gpu.md, "How far to trust it": the worst error against re-runs over gloo in points, and ResNet-50's steps in milliseconds.
const (
	glooError               = "2.6"
	resnetStep              = "178"
	resnetStepWithoutLoader = "119"
	resnetStepWithWorkers   = "141"
)
