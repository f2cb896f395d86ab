package timemodel

import (
	"cmp"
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
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	*t = Times{}
	for i, time := range list {
		(*t)[i+1] = time
	}
	return nil
}

// IsGiven reports whether it says anything.
func (s Spec) IsGiven() bool {
	return s.Model != "" || s.Alpha != nil || s.Parallelism != nil || s.Variance != 0 || s.Times != nil || s.MaxCores != 0
}

// Scaling returns the model, which is nil for None.
func (s Spec) Scaling() (*taskgraph.Scaling, error) {
	model := s.model()
	if model == None {
		return nil, nil
	}
	if model.TakesAlpha() && s.Alpha == nil {
		return nil, errors.New("the time model needs an alpha, the share of the time on one core that stays on one")
	}

	scaling := &taskgraph.Scaling{Model: model, Variance: s.Variance, MaxCores: s.MaxCores}
	if s.Alpha != nil {
		scaling.Alpha = *s.Alpha
	}
	if s.Parallelism != nil {
		scaling.Parallelism = *s.Parallelism
	}
	for _, cores := range slices.Sorted(maps.Keys(s.Times)) {
		scaling.Times = append(scaling.Times, taskgraph.CoreTime{Cores: cores, Time: s.Times[cores]})
	}

	if err := cmp.Or(scaling.Check(), s.checkParametersFit(model)); err != nil {
		return nil, err
	}
	return scaling, nil
}

// model returns the one that is named, or else the one that the parameters show.
// With only an alpha it stays empty, so that a default may still choose among the models that take one.
func (s Spec) model() taskgraph.TimeModel {
	switch {
	case s.Model != "":
		return taskgraph.TimeModel(strings.ToLower(s.Model))
	case s.Times != nil:
		return taskgraph.Measured
	case s.Parallelism != nil:
		return taskgraph.Downey
	}
	return ""
}

// checkParametersFit refuses a parameter that the model would ignore.
func (s Spec) checkParametersFit(model taskgraph.TimeModel) error {
	strayAlpha := s.Alpha != nil && !model.TakesAlpha()
	strayDowney := (s.Parallelism != nil || s.Variance != 0) && model != taskgraph.Downey
	strayTimes := s.Times != nil && model != taskgraph.Measured
	if !strayAlpha && !strayDowney && !strayTimes {
		return nil
	}
	return fmt.Errorf("the time model has parameters of several: "+
		"alpha is for %s and %s, parallelism and variance for %s, and times for %s",
		taskgraph.Amdahl, taskgraph.Model2, taskgraph.Downey, taskgraph.Measured)
}

// Of is the inverse of Scaling. For nil it returns a Spec that is not given.
func Of(scaling *taskgraph.Scaling) Spec {
	if scaling == nil {
		return Spec{}
	}

	s := Spec{Model: string(scaling.Model), MaxCores: scaling.MaxCores}
	switch scaling.Model {
	case taskgraph.Downey:
		s.Parallelism = &scaling.Parallelism
		s.Variance = scaling.Variance
	case taskgraph.Measured:
		s.Times = Times{}
		for _, measured := range scaling.Times {
			s.Times[measured.Cores] = measured.Time
		}
	default:
		s.Alpha = &scaling.Alpha
	}
	return s
}
