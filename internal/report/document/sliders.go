package document

import "encoding/json"

// Sliders let the reader take a share off some functions, and see the run time. Their JSON is what the page's script reads.
type Sliders struct {
	Unit     string  `json:"unit"`
	Makespan float64 `json:"makespan"`
	// Baseline is the run time that gains refer to.
	Baseline float64 `json:"baseline"`
	// Step is the percent between two positions of a slider, and Sampling that between two values of Slider.Alone.
	Step     int      `json:"-"`
	Sampling int      `json:"sampling"`
	Sliders  []Slider `json:"sliders"`
	// Rest has the planned shares of the types that have no slider of their own. If there are any, the last slider says
	// how much of those shares comes off. In the Model they follow the other sliders, in place of that one.
	Rest []float64 `json:"rest,omitempty"`
	// Model is the run as package replay hands it to a page, or nil if it is too large.
	Model json.RawMessage `json:"model,omitempty"`
	// Ends is the same for the two ends of a range, or nil.
	Ends json.RawMessage `json:"ends,omitempty"`
	// Paths stand in for a missing Model: the longest of them is a lower bound. Each has its length, then each slider's time on it.
	Paths [][]float64 `json:"paths,omitempty"`
	// AtPlan goes with Paths. It is the true run time with every slider as planned.
	AtPlan float64 `json:"atPlan"`
}

// Slider is the share of one function.
type Slider struct {
	Key
	Planned float64 `json:"planned"`
	// Alone goes with Paths. It has the true run time at each sampled share, while all other sliders are at 0.
	Alone []float64 `json:"alone,omitempty"`
}
