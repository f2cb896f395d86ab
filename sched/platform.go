package sched

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/textfile"
)

// MaxProcessors is the size of the largest platform.
const MaxProcessors = 1 << 16

// Platform is a set of processors, each linked to every other, with no contention.
//
// A task takes its time / Speed, unless it has a time for each processor. An edge between two processors takes
// Latency + size / the lower of their Bandwidths. Its size is its bytes if it has any and the platform gives a bandwidth,
// and otherwise its delay.
type Platform struct {
	Processors []Processor
	Latency    float64
}

// Processor is one of a Platform. A Speed or Bandwidth of 0 is not given, and counts as 1.
type Processor struct {
	Name      string
	Speed     float64
	Bandwidth float64
}

// Uniform returns a platform of equal processors, named p0 and up.
func Uniform(processors int) Platform {
	platform := Platform{Processors: make([]Processor, processors)}
	for i := range platform.Processors {
		platform.Processors[i].Name = fmt.Sprint("p", i)
	}
	return platform
}

func (p Platform) hasBandwidth() bool {
	return slices.ContainsFunc(p.Processors, func(processor Processor) bool { return processor.Bandwidth > 0 })
}

func (p Platform) check() error {
	isAmount := func(value float64) bool { return value >= 0 && !math.IsInf(value, 1) }
	if len(p.Processors) < 1 || len(p.Processors) > MaxProcessors {
		return fmt.Errorf("a platform has from 1 to %d processors, and not %d", MaxProcessors, len(p.Processors))
	}
	if !isAmount(p.Latency) {
		return errors.New("the latency must be 0 or more")
	}
	seen := map[string]bool{}
	for i, processor := range p.Processors {
		if !isAmount(processor.Speed) || !isAmount(processor.Bandwidth) {
			return fmt.Errorf("processor %d needs a speed and a bandwidth above 0", i)
		}
		if seen[processor.Name] || processor.Name == "" {
			return fmt.Errorf("processor %d needs a name of its own, and %q is not one", i, processor.Name)
		}
		seen[processor.Name] = true
	}
	return nil
}

// ReadPlatform reads a platform file. The name is for messages.
func ReadPlatform(name string, r io.Reader) (Platform, error) {
	const version, mostBytes = 1, 64 << 20
	var file struct {
		Version    float64 `json:"pathtune"`
		Latency    float64
		Processors []struct {
			Name             string
			Speed, Bandwidth *float64
		}
	}
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(r), mostBytes))
	if err != nil {
		return Platform{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // a misspelt speed would otherwise be 1
	err = decoder.Decode(&file)
	switch {
	case file.Version != version && (err == nil || file.Version != 0):
		return Platform{}, fmt.Errorf(`%s:1: a platform file needs "pathtune": %d`, name, version)
	case err != nil:
		return Platform{}, textfile.JSONError(name, text, err)
	}
	platform := Uniform(len(file.Processors))
	platform.Latency = file.Latency
	for i, given := range file.Processors {
		processor := &platform.Processors[i]
		if given.Name != "" {
			processor.Name = given.Name
		}
		for target, value := range map[*float64]*float64{&processor.Speed: given.Speed, &processor.Bandwidth: given.Bandwidth} {
			if value != nil && *value <= 0 {
				return Platform{}, fmt.Errorf("%s: processor %d needs a speed and a bandwidth above 0", name, i)
			} else if value != nil {
				*target = *value
			}
		}
	}
	if err := platform.check(); err != nil {
		return Platform{}, fmt.Errorf("%s: %w", name, err)
	}
	return platform, nil
}
