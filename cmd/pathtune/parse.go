package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// The errors in this file follow the words 'invalid argument "x" for "--flag" flag: ', and say what would be right.

// parseCountOrAll gives 0 for "all".
func parseCountOrAll(text string) (int, error) {
	if strings.EqualFold(text, "all") {
		return 0, nil
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New(`it must be a whole number from 1, or "all"`)
	}
	return count, nil
}

// parseProcessorCounts returns the numbers of a list in order, each once.
func parseProcessorCounts(text string) ([]int, error) {
	var counts []int
	for item := range strings.SplitSeq(text, ",") {
		count, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil || count < 1 || count > sched.MaxProcessors {
			return nil, fmt.Errorf("a number of processors is whole, and from 1 to %d", sched.MaxProcessors)
		}
		counts = append(counts, count)
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}

func parseWorkerCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > sched.MaxProcessors {
		return 0, fmt.Errorf("it must be a whole number from 1 to %d", sched.MaxProcessors)
	}
	return count, nil
}

func parseBudget(text string) (float64, error) {
	budget, err := units.ParseNumber(text)
	if err != nil || budget < 0 {
		return 0, errors.New("it must be a number from 0, such as 50 for fifty percent in all")
	}
	return budget, nil
}

// powerOfPrefix gives 0 for none, 1 for k, 2 for M and 3 for G.
func powerOfPrefix(prefix string) int {
	return slices.Index([]string{"", "k", "m", "g"}, strings.ToLower(prefix))
}

var sizePattern = regexp.MustCompile(`^(\d+) ?(?:([kmg])i?)?b?$`)

// parseEagerLimit takes both 1k and 1KiB for 1,024 bytes. To trace.Options a 0 means the default, so 0 bytes give -1.
func parseEagerLimit(text string) (int64, error) {
	errNoSize := errors.New("it must be a number of bytes, such as 4096 or 64KiB")
	match := sizePattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return 0, errNoSize
	}
	count, err := strconv.ParseInt(match[1], 10, 64)
	shift := 10 * powerOfPrefix(match[2])
	switch {
	case err != nil || count > math.MaxInt64>>shift:
		return 0, errNoSize
	case count == 0:
		return -1, nil
	}
	return count << shift, nil
}

// bandwidthPattern has four groups: the number, a prefix, an i after the prefix, and the unit.
var bandwidthPattern = regexp.MustCompile(`^(?i)(.*?\d) ?(?:([kmg])(i?))?((?-i:B|bit|b))?(?:/s)?$`)

// parseBandwidth returns bytes a second. It takes 1MB for a million bytes, 1MiB for 2^20, and 1Mbit or 1Mb for a million bits.
func parseBandwidth(text string) (float64, error) {
	errNoBandwidth := errors.New("it must be above 0, such as 125MB, 1Gbit or 2.5")
	match := bandwidthPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, errNoBandwidth
	}
	bandwidth, err := units.ParseNumber(match[1])

	base := 1000.0
	if match[3] != "" {
		base = 1024
	}
	bandwidth *= math.Pow(base, float64(powerOfPrefix(match[2])))
	if strings.HasPrefix(match[4], "b") {
		bandwidth /= 8
	}

	if err != nil || bandwidth <= 0 {
		return 0, errNoBandwidth
	}
	return bandwidth, nil
}

// parseTimeLimit takes a bare number for seconds.
func parseTimeLimit(text string) (time.Duration, error) {
	if _, err := units.ParseNumber(text); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, errors.New("it must be a time above 0, such as 500ms, 30s or 5m")
	}
	return limit, nil
}

// parseRunTime reads a time within a run. A bare number is in the run's own unit, and any other gives seconds.
func parseRunTime(text string) (float64, error) {
	value, err := units.ParseNumber(text)
	if err != nil {
		var duration time.Duration
		duration, err = time.ParseDuration(text)
		value = duration.Seconds()
	}
	if err != nil || value < 0 {
		return 0, errors.New("it must be a time from 0, such as 2.5 or 800ms")
	}
	return value, nil
}

// parseEndOfPhase refuses 0, which to an advisor.Scope means the end of the run.
func parseEndOfPhase(text string) (float64, error) {
	end, err := parseRunTime(text)
	if err == nil && end == 0 {
		return 0, errors.New("it must be above 0")
	}
	return end, err
}

// algorithmParser takes one of the names in any letter case, with its refinements, such as +locality, in any order.
func algorithmParser(names []string) func(string) (string, error) {
	return func(text string) (string, error) {
		parts := strings.Split(strings.ToLower(text), "+")
		refinements := parts[1:]
		slices.SortStableFunc(refinements, func(a, b string) int {
			return slices.Index(sharing.Refinements, a) - slices.Index(sharing.Refinements, b)
		})
		name := strings.Join(parts, "+")
		if !slices.Contains(names, name) {
			return "", fmt.Errorf("it must be one of those in 'pathtune schedule --help'%s", suggest.Nearest(text, slices.Values(names)))
		}
		return name, nil
	}
}

var timeModelNames = []string{
	string(taskgraph.Amdahl), string(taskgraph.Model2), string(taskgraph.Model2Prose), string(taskgraph.Downey), timemodel.None,
}

// parseTimeModel also takes model1, which is what the paper on EMTS calls Amdahl's law.
func parseTimeModel(text string) (taskgraph.TimeModel, error) {
	name := strings.ToLower(text)
	if name == "model1" {
		return taskgraph.Amdahl, nil
	}
	if !slices.Contains(timeModelNames, name) {
		return "", fmt.Errorf("it must be one of %s; a table of times goes in --models", strings.Join(timeModelNames, ", "))
	}
	return taskgraph.TimeModel(name), nil
}

// cutAssignment splits NAME=VALUE at its last equals sign, since a C++ name may hold one too.
func cutAssignment(text string) (name, value string, ok bool) {
	equals := strings.LastIndex(text, "=")
	if equals < 1 {
		return "", "", false
	}
	return text[:equals], text[equals+1:], true
}

func parseMove(text string) ([]advisor.Move, error) {
	task, processor, ok := cutAssignment(text)
	if !ok {
		return nil, errors.New("write it like TASK=PROCESSOR")
	}
	return []advisor.Move{{Task: task, Processor: processor}}, nil
}

// parseImprovements reads a list such as "solve=30%,halo=0.1".
func parseImprovements(text string) ([]advisor.Improvement, error) {
	var improvements []advisor.Improvement
	for _, item := range splitAfterShares(text) {
		name, value, ok := cutAssignment(item)
		if !ok {
			return nil, errors.New("write it like NAME=30%")
		}
		share, err := units.ParseShare(value)
		if err != nil {
			return nil, err
		}
		improvements = append(improvements, advisor.Improvement{Type: strings.TrimSpace(name), Share: share})
	}
	return improvements, nil
}

// commaAfterShare has the comma as its one group.
var commaAfterShare = regexp.MustCompile(`=\s*[\d.]+\s*%?(,)\s*[^\d\s]`)

// splitAfterShares splits a list only at the commas that follow a share, since C++ names hold commas too.
func splitAfterShares(text string) []string {
	match := commaAfterShare.FindStringSubmatchIndex(text)
	if match == nil {
		return []string{text}
	}
	comma := match[2]
	return append([]string{text[:comma]}, splitAfterShares(text[comma+1:])...)
}
