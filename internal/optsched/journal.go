package optsched

import (
	"bytes"
	"crypto/sha256"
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

	"github.com/pathtune/pathtune/internal/bench"
)

const (
	journalVersion = 1
	opening        = `{"pathtune_optsched"`
)

// header is the first line of a results file. Each further line is a Record.
type header struct {
	Version int `json:"pathtune_optsched"`
	Settings
}

// Results are the records of an evaluation, by index.
type Results struct {
	Settings
	records map[int]Record
	mutex   sync.Mutex
	journal *os.File
}

// NewResults completes the settings from the inputs, and starts without records.
func NewResults(inputs []bench.Input, settings Settings) *Results {
	hash := sha256.New()
	for _, input := range inputs {
		fmt.Fprintln(hash, input.Name)
	}
	settings.Graphs, settings.Fingerprint = len(inputs), fmt.Sprintf("%.8x", hash.Sum(nil))
	return &Results{Settings: settings, records: map[int]Record{}}
}

// Merge reads the results files of one evaluation.
func Merge(paths []string) (*Results, error) {
	r := &Results{records: map[int]Record{}}
	for _, path := range paths {
		if _, err := r.load(path); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// load returns the size of the file's whole lines. A last line without its end was cut off by a kill, and is ignored.
func (r *Results) load(path string) (int64, error) {
	const mostBytes = 1 << 30
	if info, err := os.Stat(path); err == nil && (info.Size() > mostBytes || !info.Mode().IsRegular()) {
		return 0, fmt.Errorf("%s: a results file is a plain file, and has a limit of 1 GiB", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	whole := text[:bytes.LastIndexByte(text, '\n')+1]
	lines := slices.Collect(bytes.Lines(whole))
	var first header
	if len(lines) == 0 && strings.HasPrefix(opening, string(text[:min(len(text), len(opening))])) { // killed within its header
		return 0, nil
	} else if len(lines) == 0 || json.Unmarshal(lines[0], &first) != nil || first.Version != journalVersion {
		return 0, fmt.Errorf("%s:1: this is not a results file of version %d", path, journalVersion)
	}
	if r.Graphs == 0 {
		r.Settings = first.Settings
	} else if !reflect.DeepEqual(r.Settings, first.Settings) {
		return 0, fmt.Errorf("%s:1: the file is of an evaluation with other graphs or settings", path)
	}
	for i, line := range lines[1:] {
		var record Record
		if err := json.Unmarshal(line, &record); err != nil || record.Index < 0 || record.Index >= r.Graphs {
			return 0, fmt.Errorf("%s:%d: the record is damaged", path, i+2)
		}
		r.records[record.Index] = record
	}
	return int64(len(whole)), nil
}

// Resume takes in what a results file has, if it exists, and adds every further record to it. Close it afterwards.
func (r *Results) Resume(path string) error {
	size, err := r.load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if r.journal, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return err
	}
	if err := r.journal.Truncate(size); err != nil || size > 0 {
		return err
	}
	return json.NewEncoder(r.journal).Encode(header{journalVersion, r.Settings})
}

// Keep adds a record. It is safe for concurrent use.
func (r *Results) Keep(record Record) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.records[record.Index] = record; r.journal == nil {
		return nil
	}
	return json.NewEncoder(r.journal).Encode(record)
}

// Close closes the results file, if there is one.
func (r *Results) Close() error {
	if r.journal == nil {
		return nil
	}
	return r.journal.Close()
}

// Missing returns the graphs without a record in one of some shards, counted from 1.
func (r *Results) Missing(shard, shards int) (indices []int) {
	for i := shard - 1; i < r.Graphs; i += shards {
		if _, isDone := r.records[i]; !isDone {
			indices = append(indices, i)
		}
	}
	return indices
}

func (r *Results) inOrder() []Record {
	return slices.SortedFunc(maps.Values(r.records), func(a, b Record) int { return a.Index - b.Index })
}
