package sched

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

const platformFileVersion = 1

// platformFile is the JSON that docs/formats.md describes. It differs from a Platform in two ways: a node says how many
// processors it has in place of listing them, and hubs are referred to by name.
type platformFile struct {
	Version     float64 `json:"pathtune"`
	Latency     float64
	Processors  []processorEntry
	Nodes       []nodeEntry
	Hubs        []Hub
	Lines       []lineEntry
	Routes      [][]string
	SwitchDelay float64 `json:"switch_delay"`
}

// processorEntry has pointers, since a rate that is left out is fine and one of 0 is not.
type processorEntry struct {
	Name             string
	Speed, Bandwidth *float64
}

type nodeEntry struct {
	processorEntry
	Processors *int
	Load       loadEntry
	Hub        string
	Latency    float64
}

type lineEntry struct {
	From, To                string
	Capacity, Latency, Load float64
}

// loadEntry is a list of changes, or one share for all time.
type loadEntry []Load

func (l *loadEntry) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return decodeStrictly(data, (*[]Load)(l))
	}
	var steady Load
	err := json.Unmarshal(data, &steady.Share)
	*l = loadEntry{steady}
	return err
}

// decodeStrictly refuses unknown keys: a misspelt speed would otherwise be 1.
func decodeStrictly[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// ReadPlatform reads a platform file. The name is for messages.
func ReadPlatform(name string, r io.Reader) (Platform, error) {
	text, err := textfile.ReadAll(name, r, 0, textfile.Small)
	if err != nil {
		return Platform{}, err
	}

	var file platformFile
	err = decodeStrictly(text, &file)
	// Another version may well have other keys, so it is the fault to name. But decoding may have failed before it came.
	isVersionKnown := err == nil || file.Version != 0
	if isVersionKnown && file.Version != platformFileVersion {
		return Platform{}, fmt.Errorf(`%s:1: a platform file needs "pathtune": %d`, name, platformFileVersion)
	}
	if err != nil {
		return Platform{}, textfile.JSONError(name, text, err)
	}

	platform, err := file.platform()
	if err != nil {
		return Platform{}, fmt.Errorf("%s: %w", name, err)
	}
	return platform, nil
}

func (f platformFile) platform() (Platform, error) {
	if f.Nodes != nil && f.Processors != nil {
		return Platform{}, errors.New(`a platform has either "processors" or "nodes"`)
	}
	nodes, ofNodes, err := expandNodes(f.Nodes)
	if err != nil {
		return Platform{}, err
	}
	processors, err := processorsOf(slices.Concat(f.Processors, ofNodes))
	if err != nil {
		return Platform{}, err
	}

	platform := Platform{Processors: processors, Latency: f.Latency, Nodes: nodes, Hubs: f.Hubs, SwitchDelay: f.SwitchDelay}
	if err := f.joinHubs(&platform); err != nil {
		return Platform{}, err
	}
	return platform, platform.Check()
}

// expandNodes lists each node's processors, with names such as n0/1.
func expandNodes(entries []nodeEntry) (nodes []Node, processors []processorEntry, err error) {
	for i, entry := range entries {
		node := Node{Name: cmp.Or(entry.Name, fmt.Sprint("n", i)), Processors: 1, Latency: entry.Latency, Load: entry.Load}
		if entry.Processors != nil {
			node.Processors = *entry.Processors
		}
		if node.Processors < 1 || node.Processors > MaxProcessors-len(processors) {
			return nil, nil, fmt.Errorf("node %d needs 1 or more processors, and all together have at most %d", i, MaxProcessors)
		}

		nodes = append(nodes, node)
		for number := range node.Processors {
			processor := entry.processorEntry
			processor.Name = fmt.Sprintf("%s/%d", node.Name, number)
			processors = append(processors, processor)
		}
	}
	return nodes, processors, nil
}

func processorsOf(entries []processorEntry) (processors []Processor, err error) {
	for i, entry := range entries {
		speed, isSpeedSound := rateOf(entry.Speed)
		bandwidth, isBandwidthSound := rateOf(entry.Bandwidth)
		if !isSpeedSound || !isBandwidthSound {
			return nil, faultyRates(i)
		}
		processors = append(processors, Processor{Name: cmp.Or(entry.Name, fmt.Sprint("p", i)), Speed: speed, Bandwidth: bandwidth})
	}
	return processors, nil
}

// rateOf returns 0 for one that is left out, as a Processor has it.
func rateOf(given *float64) (rate float64, isSound bool) {
	if given == nil {
		return 0, true
	}
	return *given, *given > 0
}

// joinHubs looks up the hubs that nodes, lines and routes name.
func (f platformFile) joinHubs(platform *Platform) error {
	hubs := hubIndex{byName: map[string]int{}}
	for i, hub := range f.Hubs {
		if _, isTaken := hubs.byName[hub.Name]; isTaken || hub.Name == "" {
			return fmt.Errorf("hub %d needs a name of its own, and %q is not one", i, hub.Name)
		}
		hubs.byName[hub.Name] = i
	}

	for i, node := range f.Nodes {
		// With only one hub, a node need not name it.
		if node.Hub != "" || len(f.Hubs) > 1 {
			platform.Nodes[i].Hub = hubs.find(node.Hub)
		}
	}
	for _, entry := range f.Lines {
		platform.Lines = append(platform.Lines, Line{
			From:     hubs.find(entry.From),
			To:       hubs.find(entry.To),
			Capacity: entry.Capacity,
			Latency:  entry.Latency,
			Load:     entry.Load,
		})
	}
	for _, names := range f.Routes {
		route := make([]int, len(names))
		for i, name := range names {
			route[i] = hubs.find(name)
		}
		platform.Routes = append(platform.Routes, route)
	}
	return hubs.firstFault
}

// hubIndex keeps the first name that it could not find, so that many can be looked up before one check.
type hubIndex struct {
	byName     map[string]int
	firstFault error
}

func (h *hubIndex) find(name string) int {
	index, isKnown := h.byName[name]
	if !isKnown && h.firstFault == nil {
		h.firstFault = fmt.Errorf("there is no hub %q%s", name, suggest.Nearest(name, maps.Keys(h.byName)))
	}
	return index
}
