package timemodel

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
)

func scalingOf(text []byte) (*taskgraph.Scaling, error) {
	var spec Spec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	return spec.Scaling()
}

var soundSpecs = map[string]*taskgraph.Scaling{
	`{"model": "None"}`:                 nil,
	`{"alpha": 0, "max_cores": 4}`:      {MaxCores: 4},
	`{"model": "Model2", "alpha": 0.1}`: {Model: taskgraph.Model2, Alpha: 0.1},
	`{"parallelism": 8, "variance": 2}`: {Model: taskgraph.Downey, Parallelism: 8, Variance: 2},
	`{"times": [9, 5]}`:                 {Model: taskgraph.Measured, Times: []taskgraph.CoreTime{{Cores: 1, Time: 9}, {Cores: 2, Time: 5}}},
	`{"times": {"8": 2, "4": 5}}`:       {Model: taskgraph.Measured, Times: []taskgraph.CoreTime{{Cores: 4, Time: 5}, {Cores: 8, Time: 2}}},
}

func TestTheParametersShowTheModel(t *testing.T) {
	for text, want := range soundSpecs {
		if got, err := scalingOf([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v and %v, want %+v", text, got, err, want)
		}
	}
}

func TestFaultySpecs(t *testing.T) {
	for text, want := range map[string]string{
		`{"model": "amdahl"}`:              "needs an alpha",
		`{"alpha": 2}`:                     "from 0 to 1",
		`{"model": "gustafson"}`:           "is none of",
		`{"alpha": 0.1, "parallelism": 4}`: "parameters of several",
		`{"alpha": 0.1, "variance": 1}`:    "parameters of several",
		`{"times": ["9"]}`:                 "cannot unmarshal",
	} {
		if _, err := scalingOf([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzSpec holds any model that is accepted to be the same after it is written and read again.
func FuzzSpec(f *testing.F) {
	for text := range soundSpecs {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		scaling, err := scalingOf(text)
		if err != nil || scaling == nil {
			return
		}
		written, err := json.Marshal(Of(scaling))
		if err != nil {
			t.Fatal(err)
		}
		if again, err := scalingOf(written); err != nil || !reflect.DeepEqual(again, scaling) {
			t.Errorf("%s gives %+v and %v, want %+v", written, again, err, scaling)
		}
	})
}
