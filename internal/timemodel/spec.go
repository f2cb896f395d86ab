// Package timemodel holds a time model as users write it, in a graph file or a table.
package timemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
)

// None is the model of a task that is not moldable.
const None = "none"

// Spec is a time model whose name may be left out, if its parameters show it.
type Spec struct {
	Model       string   `json:"model,omitempty"`
	Alpha       *float64 `json:"alpha,omitempty"`
	Parallelism *float64 `json:"parallelism,omitempty"`
	Variance    float64  `json:"variance,omitempty"`
	Times       Times    `json:"times,omitempty"`
	MaxCores    int      `json:"max_cores,omitempty"`
}

// Times are by number of cores. In JSON they may be a list, for 1 core and up.
type Times map[int]float64

// UnmarshalJSON takes a list or an object.
func (t *Times) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*map[int]float64)(t))
	}
	var list []float64
	err := json.Unmarshal(data, &list)
	*t = Times{}
	for i, time := range list {
		(*t)[i+1] = time
	}
	return err
}

// IsGiven reports whether it says anything.
func (s Spec) IsGiven() bool {
	return s.Model != "" || s.Alpha != nil || s.Parallelism != nil || s.Variance != 0 || s.Times != nil || s.MaxCores != 0
}

// Scaling returns the model, which is nil for None.
func (s Spec) Scaling() (*taskgraph.Scaling, error) {
	scaling := &taskgraph.Scaling{Model: taskgraph.TimeModel(strings.ToLower(s.Model)), Variance: s.Variance, MaxCores: s.MaxCores}
	switch {
	case scaling.Model == None:
		return nil, nil
	case scaling.Model == "" && s.Times != nil:
		scaling.Model = taskgraph.Measured
	case scaling.Model == "" && s.Parallelism != nil:
		scaling.Model = taskgraph.Downey
	}
	if s.Alpha != nil {
		scaling.Alpha = *s.Alpha
	} else if scaling.Model.TakesAlpha() {
		return nil, errors.New("the time model needs an alpha, the share of the time on one core that stays on one")
	}
	if s.Parallelism != nil {
		scaling.Parallelism = *s.Parallelism
	}
	for _, cores := range slices.Sorted(maps.Keys(s.Times)) {
		scaling.Times = append(scaling.Times, taskgraph.CoreTime{Cores: cores, Time: s.Times[cores]})
	}
	if err := scaling.Check(); err != nil {
		return nil, err
	}
	if s.Alpha != nil && !scaling.Model.TakesAlpha() || (s.Parallelism != nil || s.Variance != 0) && scaling.Model != taskgraph.Downey ||
		s.Times != nil && scaling.Model != taskgraph.Measured {
		return nil, fmt.Errorf("the time model has parameters of several: alpha is for %s and %s, parallelism and variance for %s, and times for %s",
			taskgraph.Amdahl, taskgraph.Model2, taskgraph.Downey, taskgraph.Measured)
	}
	return scaling, nil
}

// Of is the inverse of Scaling.
func Of(scaling *taskgraph.Scaling) (s Spec) {
	if scaling == nil {
		return s
	}
	s.Model, s.MaxCores = string(scaling.Model), scaling.MaxCores
	switch scaling.Model {
	case taskgraph.Downey:
		s.Parallelism, s.Variance = &scaling.Parallelism, scaling.Variance
	case taskgraph.Measured:
		s.Times = Times{}
		for _, t := range scaling.Times {
			s.Times[t.Cores] = t.Time
		}
	default:
		s.Alpha = &scaling.Alpha
	}
	return s
}
