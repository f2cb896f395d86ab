package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file has the key "tasks" with each task's times and files, and the keys "models" and "files" that those refer to.

// typeName returns the function that a "duration" is spent in.
func (t *task) typeName() string { return string(cmp.Or(t.Type, t.ID)) }

func (r *reader) readTasks() error {
	if len(r.tasks) == 0 {
		return r.errorAtKey("tasks", `the graph has no "tasks"`)
	}

	r.workload.Jobs = make([]taskgraph.Job, len(r.tasks))
	for index, listed := range r.tasks {
		id := string(listed.item.ID)
		if id == "" {
			return r.errorAt(listed.offset, `task number %d has no "id"`, index+1)
		}
		if _, isRepeated := r.jobIndex[id]; isRepeated {
			return r.errorAt(listed.offset, "two tasks have the id %q", id)
		}
		r.jobIndex[id] = index

		job, err := r.jobOf(&listed.item)
		if err != nil {
			return r.errorAt(listed.offset, "task %q %w", id, err)
		}
		r.workload.Jobs[index] = job
	}
	return nil
}

// jobOf words its errors to follow the task's name, as do the functions that it calls.
func (r *reader) jobOf(t *task) (job taskgraph.Job, err error) {
	job = taskgraph.Job{ID: string(t.ID), Durations: convertList[float64](t.Durations), Cores: t.Cores}
	if t.IsGiven() {
		job.Scaling, err = t.Scaling()
		if err != nil {
			return job, fmt.Errorf("cannot be molded: %w", err)
		}
	}

	times, err := r.timesByFunction(t, job.Scaling)
	if err != nil {
		return job, err
	}
	job.Work, err = r.workOf(times, t.Split)
	return job, err
}

// timesByFunction joins the several ways in which a task may state its time.
func (r *reader) timesByFunction(t *task, scaling *taskgraph.Scaling) (map[string]number, error) {
	times := t.Work
	if times == nil {
		times = map[string]number{}
	}

	switch {
	case t.Work != nil && (t.Duration != nil || t.Type != ""):
		return nil, errors.New(`has "work", which takes the place of "type" and "duration"`)
	case t.Work != nil: // it has all times already
	case t.Duration != nil:
		times[t.typeName()] = number(*t.Duration)
	case len(t.Durations) > 0:
		times[t.typeName()] = number(stat.Mean(convertList[float64](t.Durations), nil))
	case t.Times != nil && scaling != nil:
		times[t.typeName()] = number(scaling.Time(max(t.Cores, 1)))
	case t.Fixed == nil:
		return nil, errors.New(`has neither "duration" nor "work"`)
	}

	if t.Fixed != nil {
		times[r.fixedFunction] += number(*t.Fixed)
	}
	return times, nil
}

// workOf divides each function's time among its calls in the split. It does so in proportion, so that to edit "work" is
// enough. Time that the split does not cover comes last.
func (r *reader) workOf(times map[string]number, split []callTime) ([]taskgraph.Work, error) {
	functionNames := slices.Sorted(maps.Keys(times))
	for _, functionName := range functionNames {
		if time := times[functionName]; time < 0 {
			return nil, fmt.Errorf("takes %v: a time must be 0 or more", time)
		}
	}

	inSplit := map[string]float64{}
	for _, part := range split {
		if part.Call < 0 || part.Call >= len(r.calls) || part.Time < 0 {
			return nil, fmt.Errorf(`has a "split" with call %d and time %v: the call must be in "calls", and the time 0 or more`,
				part.Call, part.Time)
		}
		inSplit[r.calls[part.Call].item.Function] += part.Time
	}

	var work []taskgraph.Work
	for _, part := range split {
		functionName := r.calls[part.Call].item.Function
		if sum := inSplit[functionName]; sum > 0 {
			part.Time *= float64(times[functionName]) / sum
		}
		work = append(work, taskgraph.Work{Site: part.Call, Time: part.Time, Resumed: part.Resumed})
	}

	for _, functionName := range functionNames {
		time := float64(times[functionName])
		sum, isInSplit := inSplit[functionName]
		isCovered := isInSplit && (sum > 0 || time == 0)
		if !isCovered {
			work = append(work, taskgraph.Work{Site: r.siteFor(functionName), Time: time})
		}
	}
	return work, nil
}

// readModels gives each task that has no time model of its own that of its type.
func (r *reader) readModels() error {
	if len(r.Models) == 0 {
		return nil
	}

	scalingOf := map[string]*taskgraph.Scaling{}
	for _, typeName := range slices.Sorted(maps.Keys(r.Models)) {
		if _, isKnown := r.functionIndex[typeName]; !isKnown {
			hint := suggest.Nearest(typeName, maps.Keys(r.functionIndex))
			return r.errorAtKey("models", "there is a model for the type %q, which no task has%s", typeName, hint)
		}
		scaling, err := r.Models[typeName].Scaling()
		if err != nil {
			return r.errorAtKey("models", "the type %q: %w", typeName, err)
		}
		scalingOf[typeName] = scaling
	}

	for job := range r.tasks {
		if hasOwnModel := r.tasks[job].item.IsGiven(); !hasOwnModel {
			r.workload.Jobs[job].Scaling = scalingOf[r.workload.TypeOf(job)]
		}
	}
	return nil
}

func (r *reader) readFiles() error {
	fileIndex := map[string]int{}
	for index, fileName := range slices.Sorted(maps.Keys(r.Files)) {
		size := r.Files[fileName]
		if size < 0 {
			return r.errorAtKey("files", "the file %q has a size below 0", fileName)
		}
		fileIndex[fileName] = index
		r.workload.Files = append(r.workload.Files, taskgraph.File{Name: fileName, Size: size})
	}

	for index, listed := range r.tasks {
		job := &r.workload.Jobs[index]

		var inputsErr, outputsErr error
		job.Inputs, inputsErr = lookUpFiles(listed.item.Inputs, fileIndex)
		job.Outputs, outputsErr = lookUpFiles(listed.item.Outputs, fileIndex)
		if err := cmp.Or(inputsErr, outputsErr); err != nil {
			return r.errorAt(listed.offset, "task %q %w", job.ID, err)
		}
	}
	return nil
}

func lookUpFiles(fileNames []string, fileIndex map[string]int) ([]int, error) {
	var files []int
	for _, fileName := range fileNames {
		file, isKnown := fileIndex[fileName]
		if !isKnown {
			hint := suggest.Nearest(fileName, maps.Keys(fileIndex))
			return nil, fmt.Errorf(`names the file %q, which has no size in "files"%s`, fileName, hint)
		}
		files = append(files, file)
	}
	return files, nil
}

func (w *writer) task(index int) task {
	job := &w.Workload.Jobs[index]
	t := task{
		ID:        name(job.ID),
		Durations: convertList[number](job.Durations),
		Processor: w.slots[index].processor,
		Start:     w.slots[index].start,
		Cores:     job.Cores,
		Inputs:    w.fileNames(job.Inputs),
		Outputs:   w.fileNames(job.Outputs),
		Spec:      timemodel.Of(job.Scaling),
	}
	w.setTimes(&t, job)

	if w.Usage != nil {
		t.Used = usage(w.Usage[index])
	}
	t.addScheduled(w.Workload, job)
	if w.Queues != nil {
		t.Claim = claimOf(w.Queues, index)
		t.resourceUse = resourceUseOf(w.Queues, index)
	}
	return t
}

// setTimes uses the shortest form that says all.
func (w *writer) setTimes(t *task, job *taskgraph.Job) {
	calls := w.Workload.Calls

	if len(job.Work) == 1 && !w.hasCallPaths {
		t.Duration = &job.Work[0].Time
		if functionName := calls.FunctionAt(job.Work[0].Site).Name; functionName != job.ID {
			t.Type = name(functionName)
		}
		return
	}

	t.Work = map[string]number{}
	for _, work := range job.Work {
		t.Work[calls.FunctionAt(work.Site).Name] += number(work.Time)
		if w.hasCallPaths {
			t.Split = append(t.Split, callTime{Call: work.Site, Time: work.Time, Resumed: work.Resumed})
		}
	}
}

func (w *writer) fileNames(files []int) []string {
	var names []string
	for _, file := range files {
		names = append(names, w.Workload.Files[file].Name)
	}
	slices.Sort(names)
	return names
}

func sizesOf(files []taskgraph.File) map[string]float64 {
	sizes := make(map[string]float64, len(files))
	for _, file := range files {
		sizes[file.Name] = file.Size
	}
	return sizes
}
