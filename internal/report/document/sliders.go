package document

import "encoding/json"

// Sliders let the reader take a share off some functions, and see the run time. Their JSON is what the page's script reads.
type Sliders struct {
	Unit     string  `json:"unit"`
	Makespan float64 `json:"makespan"`
	// Baseline is the run time that gains refer to.
	Baseline float64 `json:"baseline"`
	// Step is the percent between two positions of a slider.
	Step    int      `json:"step"`
	Sliders []Slider `json:"sliders"`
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
	// Alone goes with Paths. It has the true run time at each step, while all other sliders are at 0.
	Alone []float64 `json:"alone,omitempty"`
}
