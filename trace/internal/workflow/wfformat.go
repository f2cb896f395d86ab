package workflow

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var wfFormatStart = regexp.MustCompile(`(?s)^\{.*("schemaVersion"\s*:\s*"?\d|"workflow"\s*:\s*\{)`)

// IsWfFormat reports whether a text begins like an instance of WfCommons.
func IsWfFormat(head []byte) bool { return wfFormatStart.Match(head) }

type wfReader struct {
	*record
	isNextflow bool
	starts     []string // by task, as the file spells them
}

// ambiguous is the index of a name that several tasks have.
const ambiguous = -1

// ReadWfFormat reads an instance of WfCommons, versions 1.0 to 1.6. The path is for messages.
func ReadWfFormat(path string, text []byte) (*ingest.Result, error) {
	file, err := textfile.UnmarshalLarge[wfFile](text)
	if err != nil {
		return nil, textfile.JSONError(path, text, err)
	}
	engine := cmp.Or(file.RuntimeSystem.Name, file.WMS.Name)
	r := wfReader{record: newRecord(path), isNextflow: strings.EqualFold(engine, "nextflow")}
	if r.isNextflow {
		r.Noun = "process"
	}
	if version := string(file.SchemaVersion); version != "" && !slices.Contains(wfVersions, version) {
		r.Warn(warning.UnknownVersion, 1, "WfFormat %s is not known; it is read as far as it is like 1.0 to 1.6", version)
	}

	if err := r.readTasks(file); err != nil {
		return nil, err
	}
	if len(r.tasks) == 0 {
		return nil, r.errorf("the workflow has no tasks")
	}
	if r.outcomes.untimed == len(r.tasks) {
		return nil, r.errorf("no task has a run time: the file only specifies the workflow")
	}

	execution := file.execution()
	for _, machine := range execution.Machines {
		cores := wholeCores(cmp.Or(machine.CPU.CoreCount, machine.CPU.Count))
		r.machines = append(r.machines, queueing.Host{Name: machine.NodeName, Cores: cores})
	}
	r.Measured = r.outcomes.nonNegative(cmp.Or(execution.MakespanInSeconds, execution.Makespan))
	r.readStarts()
	r.inferEdgesIfNone()
	return r.build()
}

func (r *wfReader) readTasks(file *wfFile) error {
	execution := file.execution()
	switch {
	case file.hasNullTask():
		return r.errorf("a task is null")
	case file.Workflow.Specification == nil:
		return r.readOlderTasks(slices.Concat(execution.Jobs, execution.Tasks))
	}
	return r.readSpecifiedTasks(file.Workflow.Specification, execution.Tasks)
}

// readOlderTasks reads versions up to 1.4. Their edges hold names, which Nextflow's files repeat.
func (r *wfReader) readOlderTasks(tasks []*wfTask) error {
	index := taskIndex{}
	for i, t := range tasks {
		if index.add(t.Name, i) != nil {
			index[t.Name] = ambiguous
		}
	}

	for i, t := range tasks {
		id := t.Name
		if index[t.Name] == ambiguous {
			id = strings.Trim(t.Name+"_"+string(t.ID), "_")
		}
		if id == "" {
			return r.errorf("task number %d has neither a name nor an id", i+1)
		}

		added := r.addTask(id, t.Name, t.Category, t)
		for _, file := range t.Files {
			// Many tasks use the same name, each in a folder of its own.
			use := r.files.use(file.Path+file.Name, cmp.Or(file.SizeInBytes, file.Size))
			if strings.EqualFold(file.Link, "output") {
				added.outputs = append(added.outputs, use)
			} else {
				added.inputs = append(added.inputs, use)
			}
		}
	}
	makeIDsUnique(r.tasks)

	// Some writers put ids into the edges. Where an id is a name too, the name wins.
	for i, t := range tasks {
		index.addAlias(r.tasks[i].id, i)
		index.addAlias(string(t.ID), i)
	}
	for i, t := range tasks {
		if err := r.linkRelatives(index, i, t.Parents, t.Children); err != nil {
			return err
		}
	}
	return nil
}

// readSpecifiedTasks reads versions from 1.5, which keep the execution apart from the specification.
func (r *wfReader) readSpecifiedTasks(specification *wfSpecification, executed []*wfTask) error {
	specified := specification.Tasks
	r.tasks = make([]task, 0, len(specified))
	r.starts = make([]string, 0, len(specified))

	// Looking up millions of names takes most of the time, so those of files are looked up beside those of tasks.
	var numbering sync.WaitGroup
	var uses [][]fileUse
	numbering.Go(func() { uses = r.numberFiles(specification) })
	err := r.addSpecifiedTasks(specified, executed)
	numbering.Wait()
	if err != nil {
		return err
	}
	for i, t := range specified {
		inputs := len(t.InputFiles)
		r.tasks[i].inputs = uses[i][:inputs:inputs]
		r.tasks[i].outputs = uses[i][inputs:]
	}
	return nil
}

// numberFiles returns the inputs and then the outputs of each task.
func (r *wfReader) numberFiles(specification *wfSpecification) [][]fileUse {
	r.files.index = make(map[string]int, len(specification.Files))
	r.files.list = slices.Grow(r.files.list, len(specification.Files))
	for _, file := range specification.Files {
		r.files.use(file.ID, file.SizeInBytes)
	}

	uses := make([][]fileUse, len(specification.Tasks))
	for i, t := range specification.Tasks {
		uses[i] = make([]fileUse, 0, len(t.InputFiles)+len(t.OutputFiles))
		for _, names := range [][]string{t.InputFiles, t.OutputFiles} {
			for _, name := range names {
				uses[i] = append(uses[i], r.files.use(name, 0))
			}
		}
	}
	return uses
}

func (r *wfReader) addSpecifiedTasks(specified []*wfSpecifiedTask, executed []*wfTask) error {
	index := make(taskIndex, len(specified))
	edges := 0
	for i, t := range specified {
		if err := index.add(t.id(), i); err != nil {
			return r.errorf("%w", err)
		}
		edges += len(t.Parents) + len(t.Children)
	}

	runOf := make([]*wfTask, len(specified))
	for at, run := range executed {
		// Both lists are mostly in the same order, which spares the search.
		isSpecified := at < len(specified) && specified[at].id() == string(run.ID)
		if !isSpecified {
			at, isSpecified = index[string(run.ID)]
		}
		if !isSpecified {
			return r.errorf("the execution has a task %q that the specification lacks", run.ID)
		}
		if runOf[at] != nil {
			return r.errorf("the execution has the task %q twice", run.ID)
		}
		runOf[at] = run
	}

	neverRan := &wfTask{}
	for i, t := range specified {
		run := cmp.Or(runOf[i], neverRan)
		r.addTask(t.id(), t.Name, cmp.Or(t.Category, run.Category), run)
	}
	r.edges = slices.Grow(r.edges, edges)
	for i, t := range specified {
		if err := r.linkRelatives(index, i, t.Parents, t.Children); err != nil {
			return err
		}
	}
	return nil
}

// addTask returns a pointer that holds until the next task is added.
func (r *wfReader) addTask(id, name, category string, run *wfTask) *task {
	t := task{
		id:      id,
		kind:    r.kindOf(category, run.Command.Program, cmp.Or(name, id)),
		cores:   wholeCores(cmp.Or(run.CoreCount, run.Cores)),
		machine: run.Machine,
	}
	if len(run.Machines) > 0 {
		t.machine = run.Machines[0]
	}
	if runtime := cmp.Or(run.RuntimeInSeconds, run.Runtime); runtime != nil {
		t.length = r.outcomes.nonNegative(*runtime)
		t.code = t.length
	} else {
		r.outcomes.untimed++
	}

	r.starts = append(r.starts, run.ExecutedAt)
	added := r.add(t)
	return &r.tasks[added]
}

// leastSerialDigits tells a bare serial number from one that is part of a name. WfCommons writes six digits or more.
const leastSerialDigits = 6

// withoutSerialNumber turns "mAdd_ID07" and "mAdd_000007" into "mAdd".
func withoutSerialNumber(name string) string {
	cut := strings.LastIndexByte(name, '_')
	digits, hasMark := strings.CutPrefix(name[cut+1:], "ID")
	isNumber := digits != "" && !strings.ContainsFunc(digits, func(c rune) bool { return c < '0' || c > '9' })
	if cut > 0 && isNumber && (hasMark || len(digits) >= leastSerialDigits) {
		return name[:cut]
	}
	return name
}

// kindOf returns what a task runs: its category, or else its program, or else its name without the number.
func (r *wfReader) kindOf(category, program, name string) string {
	if category != "" {
		return category
	}
	program = strings.TrimSpace(program)
	// Nextflow's program is a whole shell script.
	isScript := r.isNextflow || strings.ContainsAny(program, " \t\n")
	if program != "" && !isScript {
		return path.Base(program)
	}
	return withoutSerialNumber(name)
}

func (r *wfReader) linkRelatives(index taskIndex, self int, parents, children []textfile.Name) error {
	for _, name := range parents {
		parent, err := r.findRelative(index, self, string(name))
		if err != nil {
			return err
		}
		r.link(parent, self)
	}
	for _, name := range children {
		child, err := r.findRelative(index, self, string(name))
		if err != nil {
			return err
		}
		r.link(self, child)
	}
	return nil
}

func (r *wfReader) findRelative(index taskIndex, self int, name string) (int, error) {
	relative, isKnown := index[name]
	if !isKnown {
		return 0, r.errorf("task %q is linked to %s", r.tasks[self].id, index.missing(name))
	}
	if relative == ambiguous {
		return 0, r.errorf("task %q is linked to %q, and several tasks have that name", r.tasks[self].id, name)
	}
	return relative, nil
}
