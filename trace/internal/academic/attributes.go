package academic

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
)

// attributes are what a file says of a node or an edge. A number that it does not give is nil.
type attributes struct {
	duration *float64 // pathtune's own name for a time; that of an edge is called its delay
	weight   *float64 // Sinnen's name for it
	size     *float64 // DAGGEN's: the flop of a node, or the bytes of an edge
	start    *float64
	alpha    *float64 // the share of a node's time that runs on one core

	processor   string
	function    string
	isOrderEdge bool // the edge only draws the order of tasks on a processor
}

// set ignores the keys that say nothing about the run, such as a colour.
func (a *attributes) set(key, value string) (err error) {
	value = strings.TrimSpace(value)

	switch plainKey(key) {
	case "duration", "delay":
		a.duration, err = parseAmount(key, value)
	case "weight":
		a.weight, err = parseAmount(key, value)
	case "size":
		a.size, err = parseAmount(key, value)
	case "start", "start time":
		a.start, err = parseAmount(key, value)
	case "alpha":
		a.alpha, err = parseAmount(key, value)
	case "processor":
		a.processor = value
	case "type":
		a.function = value
	case "order":
		a.isOrderEdge = value == "true"
	}
	return err
}

// time returns the time of a node or the delay of an edge, or nil. A size counts as a time at a speed of 1.
func (a *attributes) time() *float64 {
	return cmp.Or(a.duration, a.weight, a.size)
}

// Sinnen's files name the machine that a schedule is for, as in "Homogeneous-4".
var targetSystem = regexp.MustCompile(`(?i)^homogeneous-(\d+)$`)

// setGraphAttribute takes in what a file says of the graph as a whole. Only the number of processors matters.
// Where that is not a number, the schedule or the user says how many there are.
func (d *draft) setGraphAttribute(key, value string) {
	value = strings.TrimSpace(value)

	switch plainKey(key) {
	case "number of processors":
		d.processorCount, _ = strconv.Atoi(value)
	case "targetsystem":
		match := targetSystem.FindStringSubmatch(value)
		if match != nil && d.processorCount == 0 {
			d.processorCount, _ = strconv.Atoi(match[1])
		}
	}
}

func plainKey(key string) string {
	return strings.ToLower(strings.TrimSpace(key))
}

func parseAmount(key, value string) (*float64, error) {
	amount, err := units.ParseNumber(value)
	if err != nil || amount < 0 {
		return nil, fmt.Errorf("its %s %q is not a number from 0", key, value)
	}
	return &amount, nil
}
