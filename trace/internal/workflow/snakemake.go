package workflow

import (
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const (
	// fileClockStep is how coarse the file times are that Snakemake takes for a job's start and end.
	// Linux stamps files with the time of its last tick, and ticks at least 100 times a second.
	fileClockStep = 0.01

	// pipeStartGap is how close the starts of two jobs are if Snakemake launched them as one group, for a pipe.
	// It is a choice, which leaves time to start two processes.
	pipeStartGap = 1 * second
)

// Without a log, a long pause is all that tells one run from the next. These three are choices.
const (
	// pauseInLongestJobs makes the pause long for this workflow: so many times its longest job.
	pauseInLongestJobs = 10
	// shortestPause keeps a wait in a batch queue from splitting a run of short jobs.
	shortestPause = 5 * 60 * second
	// longestPause lets a night split two runs of long jobs.
	longestPause = 6 * 3600 * second
)

type snakemakeReader struct {
	*record
	log snakemakeLog
	// isOutput holds the files and folders that the jobs of this run wrote.
	isOutput map[string]bool
}

// ReadSnakemake reads the .snakemake folder at, in or above a path, or a tar file of it.
//
// Its metadata has the rule, inputs, start and end behind each output file, from whichever run last made that.
// The log, if there is one, adds the cores, the threads and the failures.
func ReadSnakemake(path string, options Options) (*ingest.Result, error) {
	folder, err := readSnakemakeFolder(path)
	if err != nil {
		return nil, err
	}
	r := snakemakeReader{record: newRecord(path), isOutput: map[string]bool{}}
	r.options = options
	jobs, err := readSnakemakeJobs(folder.metadata, &r.outcomes)
	if err != nil {
		return nil, err
	}
	if len(jobs) == 0 {
		return nil, r.errorf("the Snakemake metadata holds no finished job with a start and an end")
	}

	r.log = logOfLastRun(folder.logs, jobs)
	firstOfLastRun := firstJobOfLastRun(jobs, r.log)
	var admitted []*snakemakeJob
	for i, job := range jobs {
		if i >= firstOfLastRun || r.admit(cached, true) {
			admitted = append(admitted, job)
		}
	}
	r.outcomes.aborted += folder.incomplete
	r.hasStarts = true

	r.addJobs(admitted)
	r.addThreads()
	r.addLoggedAttempts()
	r.linkByFiles()
	r.unlinkPipes()
	makeIDsUnique(r.tasks)
	return r.build()
}

// firstJobOfLastRun tells where the jobs of earlier runs end, whose metadata stays. The jobs are in order of their starts.
func firstJobOfLastRun(jobs []*snakemakeJob, log snakemakeLog) int {
	first := slices.IndexFunc(jobs, func(job *snakemakeJob) bool { return *job.StartTime >= log.began })
	if log.began > 0 && first >= 0 {
		return first
	}
	return firstJobAfterLastPause(jobs)
}

func firstJobAfterLastPause(jobs []*snakemakeJob) int {
	longestJob := 0.0
	for _, job := range jobs {
		longestJob = max(longestJob, *job.EndTime-*job.StartTime)
	}
	pause := min(max(pauseInLongestJobs*longestJob, shortestPause), longestPause)

	first := 0
	busyUntil := *jobs[0].EndTime
	for i, job := range jobs {
		if *job.StartTime-busyUntil > pause {
			first = i
		}
		busyUntil = max(busyUntil, *job.EndTime)
	}
	return first
}

func (r *snakemakeReader) addJobs(jobs []*snakemakeJob) {
	for _, job := range jobs {
		for _, output := range job.outputs {
			r.isOutput[output] = true
		}
	}

	for _, job := range jobs {
		length := r.outcomes.nonNegative(sinceOrigin(*job.EndTime, *job.StartTime))
		r.add(task{
			id:       fmt.Sprintf("%s (%s)", job.Rule, job.outputs[0]),
			kind:     job.Rule,
			start:    *job.StartTime,
			length:   length,
			code:     length,
			rounding: fileClockStep,
			outputs:  r.files.useAll(job.outputs),
			inputs:   r.useInputs(job.Input),
		})
	}
}

func (r *snakemakeReader) useInputs(inputs []string) []fileUse {
	uses := make([]fileUse, len(inputs))
	for i, input := range inputs {
		uses[i] = r.files.use(r.outputHolding(input), 0)
	}
	return uses
}

// outputHolding returns the output that an input is or lies in, since an output may be a whole folder.
// If no job wrote it, it returns the input itself.
func (r *snakemakeReader) outputHolding(input string) string {
	input = path.Clean(input)
	for name := input; name != path.Dir(name); name = path.Dir(name) {
		if r.isOutput[name] {
			return name
		}
	}
	return input
}

// unlinkPipes takes out the edges between jobs that started together, since one read the other's output as it came.
func (r *snakemakeReader) unlinkPipes() {
	isPipe := func(edge taskgraph.Dependency) bool {
		writer := &r.tasks[edge.From]
		reader := &r.tasks[edge.To]
		startedTogether := math.Abs(reader.start-writer.start) < pipeStartGap
		return startedTogether && reader.start < writer.end()-writer.rounding-clockStep
	}
	before := len(r.edges)
	r.edges = slices.DeleteFunc(r.edges, isPipe)

	pipes := before - len(r.edges)
	r.Warn(warning.PipedTasks, pipes,
		"%s of writing and reading jobs ran side by side, as through a pipe; each pair gains only if its slower job is tuned",
		units.Count(pipes, "pair"))
}
