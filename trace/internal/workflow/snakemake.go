package workflow

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const (
	// pipeStartGap is how close the starts of two jobs are if Snakemake launched them as one group, for a pipe.
	// It is a choice, which leaves time to start two processes.
	pipeStartGap = 1 * second

	// unnamedRule stands for the rules whose messages hide their names.
	unnamedRule = "(rules with a message)"
)

type snakemakeReader struct {
	*record
	log         *snakemakeLog
	earlierLogs []folderFile
	// logsOfCached are those of the earlier logs that were read for the cached jobs.
	logsOfCached []*snakemakeLog
	// zone is what turns the logs' local times into UTC.
	zone float64
	// workFolder is what the paths in the log start from. It is empty for a tar file.
	workFolder string

	// attempts are those that took time, run by run in order of their starts.
	attempts []*timedAttempt
	taskOf   map[*jobAttempt]int
	// writerOf has the attempt behind each output.
	writerOf map[string]*timedAttempt
	doubts   snakemakeDoubts
}

// ReadSnakemake reads the .snakemake folder at, in or above a path. If the path is a file, content is a tar file of that, or a log.
//
// The log has one run: its limits, and each job's files, requests and times, to the second. The metadata has exact times
// for each output, from whichever run last made that. Either will do, and where they disagree the log is believed.
func ReadSnakemake(path string, content io.Reader, options Options) (*ingest.Result, error) {
	folder, err := readSnakemakeFolder(path, content)
	if err != nil {
		return nil, err
	}
	r := snakemakeReader{record: newRecord(path), workFolder: folder.workFolder, taskOf: map[*jobAttempt]int{}}
	r.options = options
	jobs, err := readSnakemakeJobs(folder.metadata, &r.outcomes)
	if err != nil {
		return nil, err
	}

	attempts, earlier := r.findLastRun(folder.logs, jobs)
	r.attempts = timeRun(attempts, r.log.began)
	if len(r.attempts) == 0 {
		return nil, r.errorf("neither Snakemake's metadata nor its log holds a finished job, as after a dry run or under --quiet")
	}
	if err := r.checkCodeRan(); err != nil {
		return nil, err
	}
	r.addCachedJobs(earlier)
	r.outcomes.aborted = max(r.outcomes.aborted+folder.incomplete, countAborted(attempts))
	r.hasStarts = true

	r.addTasks()
	r.addResources()
	r.linkByFiles()
	r.unlinkPipes()
	r.linkRetries()
	for _, log := range append(r.logsOfCached, r.log) {
		r.linkCheckpoints(log)
	}
	r.linkHeldJobs()
	r.warnOfDoubts()
	makeIDsUnique(r.tasks)
	return r.build()
}

// timeRun returns the attempts of one run that took time, in order of their starts.
func timeRun(attempts []*jobAttempt, began float64) []*timedAttempt {
	timed := timeAttempts(attempts, began)
	timeGroups(timed)
	slices.SortStableFunc(timed, func(a, b *timedAttempt) int { return cmp.Compare(a.start, b.start) })
	if len(timed) > 0 && all(timed, func(t *timedAttempt) bool { return t.metadata == nil }) {
		closeRoundingGaps(timed)
	}
	return timed
}

func countAborted(attempts []*jobAttempt) int {
	count := 0
	for _, attempt := range attempts {
		if attempt.status == aborted {
			count++
		}
	}
	return count
}

func (r *snakemakeReader) addTasks() {
	// Of a job that ran twice, only the second time counts as the writer: the first readers did not wait for that.
	r.writerOf = map[string]*timedAttempt{}
	for _, attempt := range r.attempts {
		if attempt.status == completed {
			for _, output := range attempt.outputs {
				r.writerOf[output] = attempt
			}
		}
	}

	for _, attempt := range r.attempts {
		t := r.taskFor(attempt)
		for _, output := range attempt.outputs {
			if r.writerOf[output] == attempt {
				t.outputs = append(t.outputs, r.files.use(output, 0))
			}
		}
		for _, input := range attempt.inputs {
			name := outputHolding(input, r.writerOf)
			if writer := r.writerOf[name]; writer == nil || !attempt.endedBefore(writer) {
				t.inputs = append(t.inputs, r.files.use(name, 0))
			}
		}
		r.taskOf[attempt.jobAttempt] = r.add(t)
	}
}

// endedBefore reports whether one log has one attempt's end before the other's start.
func (t *timedAttempt) endedBefore(other *timedAttempt) bool {
	inOneLog := t.logged != nil && other.logged != nil && t.logged.log == other.logged.log
	return inOneLog && t.logged.endLine < other.logged.startLine
}

// taskFor makes a task of an attempt, all but its files and requests.
func (r *snakemakeReader) taskFor(attempt *timedAttempt) task {
	rule := cmp.Or(attempt.rule, unnamedRule)
	t := task{
		id:       rule,
		kind:     rule,
		start:    attempt.start,
		length:   r.outcomes.nonNegative(sinceOrigin(attempt.end, attempt.start)),
		rounding: halfSecond,
		cores:    wholeCores(float64(cmp.Or(attempt.threads, r.log.ruleThreads[rule]))),
	}
	if attempt.hasExactEnd {
		t.rounding = fileClockStep
	}
	if t.cores == 0 {
		r.doubts.threadless++
	}
	if attempt.logged == nil && attempt.metadata.StartTime == nil {
		r.outcomes.untimed++
	}
	r.doubts.count(attempt)

	if attempt.status == failed {
		r.outcomes.failed++
		t.id += " (failed)"
		t.fail()
		return t
	}
	if attempt.outputs != nil {
		t.id = fmt.Sprintf("%s (%s)", rule, slices.Min(attempt.outputs))
	}
	r.setCode(&t, attempt)
	return t
}

// setCode finds how much of a task's time is its own code, and what that used.
func (r *snakemakeReader) setCode(t *task, attempt *timedAttempt) {
	t.code = min(max(sinceOrigin(attempt.end, attempt.codeStart), 0), t.length)
	if attempt.isRemote {
		t.overhead = queueingAndStaging
	}

	measured := readBenchmark(r.workFolder, attempt.benchmark)
	if measured.seconds > t.code+second+logSlack && !attempt.hidesCode {
		measured = benchmark{} // a later run has written the file anew
	}
	t.usage = measured.usage

	switch {
	case attempt.hidesCode:
		t.code = 0
		r.doubts.hidden++
	case measured.seconds > 0 && (attempt.isRemote || attempt.hasExactStart):
		t.code = min(t.code, measured.seconds)
	case attempt.isRemote:
		r.doubts.countPolled(attempt)
	}
}

// outputHolding returns the output that an input is or lies in, since an output may be a whole folder.
// If no job wrote it, it returns the input itself.
func outputHolding(input string, writerOf map[string]*timedAttempt) string {
	input = path.Clean(input)
	for name := input; name != path.Dir(name); name = path.Dir(name) {
		if writerOf[name] != nil {
			return name
		}
	}
	return input
}

func (r *snakemakeReader) linkRetries() {
	for _, attempt := range r.attempts {
		if next, isTask := r.taskOf[attempt.retry]; isTask {
			r.retry(r.taskOf[attempt.jobAttempt], next)
		}
	}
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
