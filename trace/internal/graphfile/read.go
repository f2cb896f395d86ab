package graphfile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// IsGraphFile reports whether a text begins like a graph file. So does any JSON object, so ask other formats first.
func IsGraphFile(head []byte) bool { return bytes.HasPrefix(head, []byte("{")) }

// reader turns a document into a result.
type reader struct {
	*document
	result    *ingest.Result
	workload  *taskgraph.Workload  // the result's
	placement *taskgraph.Placement // the result's

	functionIndex  map[string]int // by name
	outermostSite  map[int]int    // by function
	fixedFunction  string         // the name under which the key "fixed" books its time
	jobIndex       map[string]int // by id; job i is task i of the file
	processorIndex map[name]int
}

// Read reads a graph file's text. The path is for messages.
func Read(path string, text []byte) (*ingest.Result, error) {
	d, err := parse(path, text)
	if err != nil {
		return nil, err
	}

	result := &ingest.Result{Workload: &taskgraph.Workload{}, Unit: d.Unit, Noun: d.Noun, Pinned: d.Pinned}
	r := reader{
		document:       d,
		result:         result,
		workload:       result.Workload,
		placement:      &result.Placement,
		functionIndex:  map[string]int{},
		outermostSite:  map[int]int{},
		jobIndex:       map[string]int{},
		processorIndex: map[name]int{},
	}

	// Each stage may use what those before it have read.
	stages := []func() error{
		r.checkNoun,
		r.readFunctions,
		r.readCalls,
		r.readTasks,
		r.readModels,
		r.readFiles,
		r.readEdges,
		r.readWaits,
		r.readProcessors,
		r.readPlatform,
		r.readLocations,
		r.migrate,
		r.readLimits,
		r.readEngine,
		r.readResources,
		r.readScheduled,
		r.readUsage,
		r.readTraffic,
		r.readFarms,
		r.readUnrecognised,
		r.compile,
	}
	for _, stage := range stages {
		if err := stage(); err != nil {
			return nil, err
		}
	}

	r.readOrigin()
	r.warnOfUnknownKeys()
	return result, nil
}

func (r *reader) readLimits() error {
	for _, typeName := range slices.Sorted(maps.Keys(r.Limits)) {
		if limit := r.Limits[typeName]; limit < 0 || limit > 1 {
			return r.errorAtKey("limits", "the limit of %q is %v: it must be a share from 0 to 1, such as 0.3", typeName, limit)
		}
	}
	r.result.Limits = convertMap[float64](r.Limits)
	return nil
}

func (r *reader) compile() (err error) {
	r.result.Graph, err = taskgraph.Compile(r.workload, *r.placement)

	if cycle, isCycle := errors.AsType[*taskgraph.CycleError](err); isCycle {
		first := r.jobIndex[cycle.Tasks[0]]
		return r.errorAt(r.tasks[first].offset, "%w", err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	return nil
}

func (r *reader) readOrigin() {
	if r.Origin == nil {
		return
	}
	r.result.Events = r.Origin.Events
	r.result.Measured = r.Origin.Measured
	r.result.Matched = r.Origin.Matched
	r.result.Unmatched = r.Origin.Unmatched
	r.result.SamplePeriod = r.Origin.SamplePeriod
	r.result.LacksCallPaths = r.Origin.LacksCallPaths
	r.result.GPU = r.Origin.GPU
	r.result.CPUTimes = r.Origin.CPUTimes
	r.result.Warnings = r.Origin.Warnings
}

func (r *reader) warnOfUnknownKeys() {
	const mostShown = 5
	keys := slices.Compact(slices.Sorted(slices.Values(r.unknownKeys)))
	shown := strings.Join(keys[:min(len(keys), mostShown)], ", ")
	r.result.Warn(warning.UnknownKeys, len(keys), "%s has keys that mean nothing to pathtune: %s", r.path, shown)
}

// plainNoun can stand in any sentence or heading as it is.
var plainNoun = regexp.MustCompile(`^[a-z]{0,20}$`)

func (r *reader) checkNoun() error {
	if !plainNoun.MatchString(r.Noun) {
		return r.errorAtKey("noun", `the "noun" must be one word of up to 20 letters from a to z, such as "process"`)
	}
	return nil
}
