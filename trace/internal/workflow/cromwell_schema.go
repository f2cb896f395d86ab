package workflow

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// cromwellWorkflow is the metadata of a workflow, or of one run of a sub-workflow.
type cromwellWorkflow struct {
	Start, End time.Time
	// Calls has the shards and attempts of each call, under a name such as "main.align".
	Calls map[string]cromwellAttempts
}

// cromwellAttempt is one attempt at one shard of a call.
type cromwellAttempt struct {
	ShardIndex      *int // -1 outside a scatter
	Attempt         int
	ExecutionStatus string
	Backend         string
	Start, End      time.Time
	Inputs, Outputs wdlValues
	CallCaching     struct{ Hit bool }
	ExecutionEvents []struct {
		Description        string
		StartTime, EndTime time.Time
	}
	RuntimeAttributes struct {
		CPU, CPUs textfile.Name
		Memory    textfile.Name
		MemoryMB  textfile.Name `json:"memory_mb"`
		MemoryGB  textfile.Name `json:"memory_gb"`
	}
	SubWorkflowID       string
	SubWorkflowMetadata *cromwellWorkflow

	// The digest that Cromwell's own scripts make of the metadata has these instead.
	CromwellStart, CromwellEnd time.Time
	UserCommandTimeSeconds     *float64
}

// cromwellAttempts is a list in the metadata, and a single attempt in a digest.
type cromwellAttempts []cromwellAttempt

// UnmarshalJSON takes either.
func (a *cromwellAttempts) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]cromwellAttempt)(a))
	}
	var only cromwellAttempt
	if err := json.Unmarshal(data, &only); err != nil {
		return err
	}
	if only.Start.IsZero() {
		only.Start = only.CromwellStart
		only.End = only.CromwellEnd
	}
	*a = cromwellAttempts{only}
	return nil
}

// event returns when the named event began and ended, and zero times if there is none.
func (a *cromwellAttempt) event(description string) (start, end time.Time) {
	for _, event := range a.ExecutionEvents {
		if event.Description == description {
			return event.StartTime, event.EndTime
		}
	}
	return time.Time{}, time.Time{}
}

// memory returns the request, and the unit that a bare number there has.
func (a *cromwellAttempt) memory() (amount textfile.Name, unit string) {
	switch attributes := a.RuntimeAttributes; {
	case attributes.Memory != "":
		return attributes.Memory, "b"
	case attributes.MemoryMB != "":
		return attributes.MemoryMB, "mb"
	default:
		return attributes.MemoryGB, "gb"
	}
}

func (a *cromwellAttempt) shard() int {
	if a.ShardIndex == nil {
		return -1
	}
	return *a.ShardIndex
}

// wdlValues are the paths, strings and numbers in a call's inputs or outputs, however deep in arrays, maps and structs.
type wdlValues []string

// UnmarshalJSON leaves out keys, booleans and empty strings, which say nothing of where a value came from.
func (v *wdlValues) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any // as varied as the types of WDL
	if err := decoder.Decode(&tree); err != nil {
		return err
	}
	v.collect(tree)
	return nil
}

func (v *wdlValues) collect(tree any) {
	switch node := tree.(type) {
	case string:
		if strings.TrimSpace(node) != "" {
			*v = append(*v, node)
		}
	case json.Number:
		*v = append(*v, node.String())
	case []any:
		for _, item := range node {
			v.collect(item)
		}
	case map[string]any:
		for _, item := range node {
			v.collect(item)
		}
	}
}
