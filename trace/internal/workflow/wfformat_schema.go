package workflow

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// wfVersions are the versions of WfFormat that the types below cover.
var wfVersions = []string{"1", "1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"}

// wfFile has the keys of every version of WfFormat. Where two fields share a line, the second is the newer name.
type wfFile struct {
	SchemaVersion      textfile.Name
	WMS, RuntimeSystem struct{ Name string }
	Workflow           struct {
		// Up to 1.4, the workflow is its own execution.
		wfExecution
		// From 1.5, these two are kept apart, and joined by the tasks' ids.
		Specification *wfSpecification
		Execution     wfExecution
	}
}

type wfSpecification struct {
	Tasks []*wfSpecifiedTask
	Files []struct {
		ID          string
		SizeInBytes float64
	}
}

type wfSpecifiedTask struct {
	ID          textfile.Name
	Name        string
	Category    string
	Parents     []textfile.Name
	Children    []textfile.Name
	InputFiles  []string
	OutputFiles []string
}

func (t *wfSpecifiedTask) id() string { return cmp.Or(string(t.ID), t.Name) }

type wfExecution struct {
	Makespan, MakespanInSeconds float64
	Jobs, Tasks                 []*wfTask
	Machines                    []struct {
		NodeName string
		CPU      struct{ Count, CoreCount float64 }
	}
}

// wfTask is a task as it ran. Up to 1.4 it has its name, edges and files too.
type wfTask struct {
	ID                        textfile.Name
	Name                      string
	Category                  string
	Parents                   []textfile.Name
	Children                  []textfile.Name
	Runtime, RuntimeInSeconds *float64
	Cores, CoreCount          float64
	Machine                   string
	Machines                  []string
	ExecutedAt                string
	Command                   struct{ Program string }
	Files                     []struct {
		Link string
		Name string
		Path string
		// The older schema says that this is in KB, but the published files have bytes.
		Size, SizeInBytes float64
	}
}

func (f *wfFile) execution() *wfExecution {
	if f.Workflow.Specification != nil {
		return &f.Workflow.Execution
	}
	return &f.Workflow.wfExecution
}

func (f *wfFile) hasNullTask() bool {
	execution := f.execution()
	if slices.Contains(execution.Jobs, nil) || slices.Contains(execution.Tasks, nil) {
		return true
	}
	return f.Workflow.Specification != nil && slices.Contains(f.Workflow.Specification.Tasks, nil)
}
