package sched

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

type platformFile struct {
	Version    float64 `json:"pathtune"`
	Latency    float64
	Processors []processorEntry
	Nodes      []struct {
		processorEntry
		Processors *int
		Load       loadEntry
		Hub        string
		Latency    float64
	}
	Hubs  []Hub
	Lines []struct {
		From, To                string
		Capacity, Latency, Load float64
	}
	Routes      [][]string
	SwitchDelay float64 `json:"switch_delay"`
}

type processorEntry struct {
	Name             string
	Speed, Bandwidth *float64
}

// loadEntry is a list of changes, or one share for all time.
type loadEntry []Load

func (l *loadEntry) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		*l = loadEntry{{}}
		return json.Unmarshal(data, &(*l)[0].Share)
	}
	return decodeStrictly(data, (*[]Load)(l))
}

// decodeStrictly refuses unknown keys: a misspelt speed would otherwise be 1.
func decodeStrictly[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// ReadPlatform reads a platform file. The name is for messages.
func ReadPlatform(name string, r io.Reader) (Platform, error) {
	const version = 1
	var file platformFile
	text, err := textfile.ReadAll(name, r, 0, textfile.Small)
	if err != nil {
		return Platform{}, err
	}
	err = decodeStrictly(text, &file)
	switch {
	case file.Version != version && (err == nil || file.Version != 0):
		return Platform{}, fmt.Errorf(`%s:1: a platform file needs "pathtune": %d`, name, version)
	case err != nil:
		return Platform{}, textfile.JSONError(name, text, err)
	}
	platform, err := file.platform()
	if err == nil {
		err = platform.Check()
	}
	if err != nil {
		return Platform{}, fmt.Errorf("%s: %w", name, err)
	}
	return platform, nil
}

// joinHubs looks up the hubs that nodes, lines and routes name.
func (f platformFile) joinHubs(platform *Platform) (fault error) {
	index := map[string]int{}
	for i, hub := range f.Hubs {
		if _, isRepeated := index[hub.Name]; isRepeated || hub.Name == "" {
			return fmt.Errorf("hub %d needs a name of its own, and %q is not one", i, hub.Name)
		}
		index[hub.Name] = i
	}
	find := func(name string) int {
		if _, isKnown := index[name]; !isKnown {
			fault = cmp.Or(fault, fmt.Errorf("there is no hub %q%s", name, suggest.Nearest(name, maps.Keys(index))))
		}
		return index[name]
	}
	for i, node := range f.Nodes {
		if node.Hub != "" || len(f.Hubs) > 1 {
			platform.Nodes[i].Hub = find(node.Hub)
		}
	}
	for _, line := range f.Lines {
		platform.Lines = append(platform.Lines, Line{find(line.From), find(line.To), line.Capacity, line.Latency, line.Load})
	}
	for _, names := range f.Routes {
		route := make([]int, len(names))
		for i, name := range names {
			route[i] = find(name)
		}
		platform.Routes = append(platform.Routes, route)
	}
	return fault
}

func (f platformFile) platform() (Platform, error) {
	platform := Platform{Latency: f.Latency, Hubs: f.Hubs, SwitchDelay: f.SwitchDelay}
	if f.Nodes != nil && f.Processors != nil {
		return platform, errors.New(`a platform has either "processors" or "nodes"`)
	}
	for i, node := range f.Nodes {
		count := *cmp.Or(node.Processors, new(1))
		if count < 1 || count > MaxProcessors-len(f.Processors) {
			return platform, fmt.Errorf("node %d needs 1 or more processors, and all together have at most %d", i, MaxProcessors)
		}
		platform.Nodes = append(platform.Nodes, Node{Name: cmp.Or(node.Name, fmt.Sprint("n", i)), Processors: count, Latency: node.Latency, Load: node.Load})
		for processor := range count {
			entry := node.processorEntry
			entry.Name = fmt.Sprintf("%s/%d", platform.Nodes[i].Name, processor)
			f.Processors = append(f.Processors, entry)
		}
	}
	for i, given := range f.Processors {
		if *cmp.Or(given.Speed, new(1.0)) <= 0 || *cmp.Or(given.Bandwidth, new(1.0)) <= 0 {
			return platform, fmt.Errorf("processor %d needs a speed and a bandwidth above 0", i)
		}
		platform.Processors = append(platform.Processors, Processor{cmp.Or(given.Name, fmt.Sprint("p", i)), *cmp.Or(given.Speed, new(0.0)), *cmp.Or(given.Bandwidth, new(0.0))})
	}
	return platform, f.joinHubs(&platform)
}
