package workflow

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// wfFile has the keys of every version. Up to 1.4 the workflow is its own execution.
type wfFile struct {
	SchemaVersion      textfile.Name
	WMS, RuntimeSystem struct{ Name string }
	Workflow           struct {
		wfExecution
		Execution     wfExecution
		Specification *struct {
			Tasks []*wfSpecified
			Files []struct {
				ID          string
				SizeInBytes float64
			}
		}
	}
}

type wfExecution struct {
	Makespan, MakespanInSeconds float64
	Jobs, Tasks                 []*wfTask
	Machines                    []struct {
		NodeName string
		CPU      struct{ Count, CoreCount float64 }
	}
}

type wfSpecified struct {
	ID                      textfile.Name
	Name, Category          string
	Parents, Children       []textfile.Name
	InputFiles, OutputFiles []string
}

type wfTask struct {
	ID                        textfile.Name
	Name, Category            string
	Parents, Children         []textfile.Name
	Runtime, RuntimeInSeconds *float64
	Cores, CoreCount          float64
	Machine                   string
	Machines                  []string
	ExecutedAt                string
	Command                   struct{ Program string }
	Files                     []struct {
		Link, Name, Path  string
		Size, SizeInBytes float64
	}
}

type wfReader struct {
	*record
	isNextflow bool
	starts     []string // by task
}

// ReadWfFormat reads an instance of WfCommons, versions 1.0 to 1.6. The path is for messages.
func ReadWfFormat(path string, text []byte) (*ingest.Result, error) {
	var file wfFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, textfile.JSONError(path, text, err)
	}
	r := wfReader{record: newRecord(path), isNextflow: strings.EqualFold(cmp.Or(file.RuntimeSystem.Name, file.WMS.Name), "nextflow")}
	if version := string(file.SchemaVersion); version != "" && !slices.Contains([]string{"1", "1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"}, version) {
		r.Warn(warning.UnknownVersion, 1, "WfFormat %s is not known; it is read as far as it is like 1.0 to 1.6", version)
	}
	run, read := &file.Workflow.wfExecution, r.readFlat
	if file.Workflow.Specification != nil {
		run, read = &file.Workflow.Execution, r.readSplit
	}
	if spec := file.Workflow.Specification; slices.Contains(run.Jobs, nil) || slices.Contains(run.Tasks, nil) || spec != nil && slices.Contains(spec.Tasks, nil) {
		return nil, r.errorf("a task is null")
	}
	if err := read(&file); err != nil {
		return nil, err
	}
	switch len(r.tasks) {
	case 0:
		return nil, r.errorf("the workflow has no tasks")
	case r.outcomes.untimed:
		return nil, r.errorf("no task has a run time: the file only specifies the workflow")
	}
	for _, machine := range run.Machines {
		r.machines = append(r.machines, dispatch.Pool{Name: machine.NodeName, Cores: coresOf(cmp.Or(machine.CPU.CoreCount, machine.CPU.Count))})
	}
	r.Measured = r.seconds(cmp.Or(run.MakespanInSeconds, run.Makespan))
	r.acceptStarts()
	r.inferEdgesIfNone()
	return r.build()
}

// readFlat reads versions up to 1.4, whose edges hold names.
func (r *wfReader) readFlat(file *wfFile) error {
	const ambiguous = -1
	tasks, index := slices.Concat(file.Workflow.Jobs, file.Workflow.Tasks), names{}
	for i, t := range tasks {
		if index.add(t.Name, i) != nil {
			index[t.Name] = ambiguous
		}
	}
	for i := range tasks {
		t, id := tasks[i], tasks[i].Name
		if index[id] == ambiguous {
			id = strings.Trim(id+"_"+string(t.ID), "_")
		}
		if id == "" {
			return r.errorf("task number %d has neither a name nor an id", i+1)
		}
		added := r.add(id, t.Name, t.Category, t)
		for _, f := range t.Files {
			use := r.files.use(f.Path+f.Name, cmp.Or(f.SizeInBytes, f.Size))
			if strings.EqualFold(f.Link, "output") {
				added.outputs = append(added.outputs, use)
			} else {
				added.inputs = append(added.inputs, use)
			}
		}
	}
	r.makeIDsUnique()
	for i, t := range tasks {
		_, _ = index.add(r.tasks[i].id, i), index.add(string(t.ID), i) // some writers refer to these; a name comes first
	}
	for i, t := range tasks {
		if err := r.linkNamed(index, i, t.Parents, t.Children); err != nil {
			return err
		}
	}
	return nil
}

// readSplit reads versions from 1.5, which keep the execution apart from the specification.
func (r *wfReader) readSplit(file *wfFile) error {
	specified, executed := file.Workflow.Specification.Tasks, file.Workflow.Execution.Tasks
	index, runOf := make(names, len(specified)), make([]*wfTask, len(specified))
	for i, t := range specified {
		if err := index.add(cmp.Or(string(t.ID), t.Name), i); err != nil {
			return r.errorf("%w", err)
		}
	}
	for i := range executed {
		at, known := index[string(executed[i].ID)]
		if !known {
			return r.errorf("the execution has a task %q that the specification lacks", executed[i].ID)
		} else if runOf[at] != nil {
			return r.errorf("the execution has the task %q twice", executed[i].ID)
		}
		runOf[at] = executed[i]
	}
	r.files.index = make(map[string]int, len(file.Workflow.Specification.Files))
	for _, f := range file.Workflow.Specification.Files {
		r.files.use(f.ID, f.SizeInBytes)
	}
	r.tasks = make([]task, 0, len(specified))
	for i, t := range specified {
		run := cmp.Or(runOf[i], &wfTask{})
		added := r.add(cmp.Or(string(t.ID), t.Name), t.Name, cmp.Or(t.Category, run.Category), run)
		added.inputs, added.outputs = r.uses(t.InputFiles), r.uses(t.OutputFiles)
	}
	for i, t := range specified {
		if err := r.linkNamed(index, i, t.Parents, t.Children); err != nil {
			return err
		}
	}
	return nil
}

func (r *wfReader) uses(files []string) []fileUse {
	uses := make([]fileUse, len(files))
	for i, name := range files {
		uses[i] = r.files.use(name, 0)
	}
	return uses
}

var serialNumber = regexp.MustCompile(`(.)_(ID\d+|\d{6,})$`)

func (r *wfReader) add(id, name, category string, run *wfTask) *task {
	t := task{id: id, kind: category, cores: coresOf(cmp.Or(run.CoreCount, run.Cores)), machine: run.Machine}
	// Nextflow's program is a whole shell script.
	if program := strings.TrimSpace(run.Command.Program); t.kind == "" && program != "" && !r.isNextflow && !strings.ContainsAny(program, " \t\n") {
		t.kind = path.Base(program)
	}
	if t.kind == "" {
		t.kind = serialNumber.ReplaceAllString(cmp.Or(name, id), "$1")
	}
	if len(run.Machines) > 0 {
		t.machine = run.Machines[0]
	}
	if runtime := cmp.Or(run.RuntimeInSeconds, run.Runtime); runtime != nil {
		t.code = r.seconds(*runtime)
	} else {
		r.outcomes.untimed++
	}
	t.length = t.code
	r.tasks, r.starts = append(r.tasks, t), append(r.starts, run.ExecutedAt)
	return &r.tasks[len(r.tasks)-1]
}

func (r *wfReader) linkNamed(index names, self int, parents, children []textfile.Name) error {
	for i, list := range [...][]textfile.Name{parents, children} {
		for _, name := range list {
			other, known := index[string(name)]
			switch {
			case !known:
				return r.errorf("task %q is linked to %q, which does not exist%s", r.tasks[self].id, name, suggest.Nearest(string(name), maps.Keys(index)))
			case other < 0:
				return r.errorf("task %q is linked to %q, and several tasks have that name", r.tasks[self].id, name)
			case i == 0:
				r.link(other, self)
			default:
				r.link(self, other)
			}
		}
	}
	return nil
}

// acceptStarts takes the tasks' starts unless they cannot be those of the run. Whether they fit the edges is seen later.
func (r *wfReader) acceptStarts() {
	const conversionStep = 1e-3 // a converter that fills in "now" takes less for a task
	if len(r.tasks) < 2 || !slices.ContainsFunc(r.starts, func(start string) bool { return start != "" }) {
		return
	}
	starts, fault := textfile.Moments(r.starts)
	why := "only some tasks have one"
	if fault != nil {
		why = fault.Error()
	} else if !slices.Contains(r.starts, "") {
		first, last, end := slices.Min(starts), slices.Max(starts), 0.0
		for i := range r.tasks {
			r.tasks[i].start = starts[i] - first
			end = max(end, r.tasks[i].end())
		}
		switch {
		case last-first < conversionStep*float64(len(starts)):
			why = "they are all but the same, as when a converter fills in its own clock"
		case r.Measured > 0 && end > 1.01*r.Measured+1:
			why = "they span more than the run's makespan"
		default:
			r.hasStarts = true
			return
		}
	}
	r.Warn(warning.TimesIgnored, len(r.tasks), "the tasks' start times are not used: %s", why)
}
