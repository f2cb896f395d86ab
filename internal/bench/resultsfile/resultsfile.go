// Package resultsfile keeps the results of "pathtune bench optsched" on disk, so that an evaluation can be killed and
// resumed, or shared among the jobs of a batch system and merged.
//
// A results file has a JSON object on each line. The first has the version and the [Settings]. Each further one is the
// [Record] of a graph, and is appended as soon as that is done. A last line without its end was cut off by a kill, and
// counts as not written. Files go together only if their settings are equal.
package resultsfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/optsched"
)

const (
	version = 1
	// headerOpening is how every results file begins.
	headerOpening = `{"pathtune_optsched"`
	// mostBytes is the limit that docs/formats.md states.
	mostBytes = 1 << 30
)

// Settings are all that decides an evaluation's results.
type Settings struct {
	Graphs      int     `json:"graphs"`
	Fingerprint string  `json:"fingerprint"` // a hash of the graphs' names
	Seed        uint64  `json:"seed"`
	Processors  []int   `json:"processors"`
	MaxTasks    int     `json:"max_tasks"`
	Seconds     float64 `json:"time_limit"` // for each optimal schedule, and each loop
}

type header struct {
	Version int `json:"pathtune_optsched"`
	Settings
}

// Record is the result for the graph at an index. It has no cases if the graph has more than MaxTasks.
type Record struct {
	Index int `json:"index"`
	optsched.Result
}

// Results are the records of one evaluation so far.
type Results struct {
	Settings Settings

	mutex   sync.Mutex // for Add
	byIndex map[int]optsched.Result
	file    *os.File // nil if the records are only in memory
}

// New starts an evaluation without records, and without a file.
func New(settings Settings) *Results {
	return &Results{Settings: settings, byIndex: map[int]optsched.Result{}}
}

// Merge reads the files of one evaluation.
func Merge(paths []string) (*Results, error) {
	results := New(Settings{})
	for _, path := range paths {
		if _, err := results.load(path); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Resume takes in the records of a file, if that exists, and has Add append to it. Call Close afterwards.
func (r *Results) Resume(path string) error {
	soundBytes, err := r.load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	if err := r.file.Truncate(int64(soundBytes)); err != nil {
		return err
	}
	if soundBytes > 0 {
		return nil
	}
	return json.NewEncoder(r.file).Encode(header{version, r.Settings})
}

// load takes in the records of a file, and returns the size of its whole lines.
func (r *Results) load(path string) (soundBytes int, err error) {
	info, err := os.Stat(path)
	if err == nil && (info.Size() > mostBytes || !info.Mode().IsRegular()) {
		return 0, fmt.Errorf("%s: a results file is a plain file, and has a limit of 1 GiB", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}

	soundBytes = bytes.LastIndexByte(text, '\n') + 1
	if soundBytes == 0 && mayBeCutHeader(text) {
		return 0, nil
	}
	return soundBytes, r.parse(path, slices.Collect(bytes.Lines(text[:soundBytes])))
}

// mayBeCutHeader tells a file that was killed within its first line from any other file, which Resume must not empty.
func mayBeCutHeader(text []byte) bool {
	opening := text[:min(len(text), len(headerOpening))]
	return strings.HasPrefix(headerOpening, string(opening))
}

func (r *Results) parse(path string, lines [][]byte) error {
	var first header
	if len(lines) == 0 || json.Unmarshal(lines[0], &first) != nil || first.Version != version {
		return fmt.Errorf("%s:1: this is not a results file of version %d", path, version)
	}
	if r.Settings.Graphs == 0 { // The first file of a merge gives the settings.
		r.Settings = first.Settings
	}
	if !reflect.DeepEqual(r.Settings, first.Settings) {
		return fmt.Errorf("%s:1: the file is of an evaluation with other graphs or settings", path)
	}

	for i := 1; i < len(lines); i++ {
		var record Record
		err := json.Unmarshal(lines[i], &record)
		if err != nil || record.Index < 0 || record.Index >= r.Settings.Graphs {
			return fmt.Errorf("%s:%d: the record is damaged", path, i+1)
		}
		r.byIndex[record.Index] = record.Result
	}
	return nil
}

// Add keeps a record. Several goroutines may call it at once.
func (r *Results) Add(record Record) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.byIndex[record.Index] = record.Result
	if r.file == nil {
		return nil
	}
	return json.NewEncoder(r.file).Encode(record)
}

// Has reports whether the graph at an index has a record.
func (r *Results) Has(index int) bool {
	_, isDone := r.byIndex[index]
	return isDone
}

// InOrder returns the results by index, so that sums over them do not depend on which shard or core was first.
func (r *Results) InOrder() []optsched.Result {
	var results []optsched.Result
	for _, index := range slices.Sorted(maps.Keys(r.byIndex)) {
		results = append(results, r.byIndex[index])
	}
	return results
}

// Close closes the file, if there is one.
func (r *Results) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
