package workflow

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// snakemakeJob is the metadata of one output, and after merging that of a whole job.
type snakemakeJob struct {
	Rule               string
	Input              []string
	JobHash            textfile.Name `json:"job_hash"`
	Incomplete         bool
	StartTime, EndTime *float64

	outputs []string
}

// fileClockStep is the coarseness of the file times that Snakemake takes for a job's start and end.
const fileClockStep = 0.01

// ReadSnakemake reads the .snakemake folder at, in or above a path, or a tar file of it.
func ReadSnakemake(path string) (*ingest.Result, error) {
	folder, err := readSnakemakeFolder(path)
	if err != nil {
		return nil, err
	}
	r := newRecord(path)
	jobs, err := r.mergeOutputs(folder.metadata)
	if err != nil {
		return nil, err
	}
	if r.outcomes.aborted += folder.incomplete; len(jobs) == 0 {
		return nil, r.errorf("the Snakemake metadata holds no finished job with a start and an end")
	}
	log := lastRunsLog(folder.logs, jobs)
	ranNow := latestRun(jobs, log)
	r.outcomes.cached, r.hasStarts = len(jobs)-len(ranNow), true
	written := map[string]bool{}
	for _, job := range ranNow {
		for _, output := range job.outputs {
			written[output] = true
		}
	}
	for _, job := range ranNow {
		length := r.seconds(sinceOrigin(*job.EndTime, *job.StartTime))
		t := task{id: fmt.Sprintf("%s (%s)", job.Rule, job.outputs[0]), kind: job.Rule, code: length, length: length, start: *job.StartTime, rounding: fileClockStep}
		for _, output := range job.outputs {
			t.outputs = append(t.outputs, r.files.use(output, 0))
		}
		for _, input := range job.Input {
			t.inputs = append(t.inputs, r.files.use(asWritten(input, written), 0))
		}
		r.tasks = append(r.tasks, t)
	}
	r.addThreads(log)
	r.addLoggedOnly(log, written)
	r.linkByFiles()
	r.unlinkPipes()
	r.makeIDsUnique()
	return r.build()
}

// asWritten returns the output that holds an input, which may lie in an output folder, or else the input itself.
func asWritten(input string, written map[string]bool) string {
	input = path.Clean(input)
	for name := input; name != path.Dir(name); name = path.Dir(name) {
		if written[name] {
			return name
		}
	}
	return input
}

// mergeOutputs returns the finished jobs in order of their starts.
func (r *record) mergeOutputs(files []folderFile) ([]*snakemakeJob, error) {
	// A hash is an address in older versions, so it can come again in another run.
	type identity struct{ rule, hash, inputs string }
	var jobs []*snakemakeJob
	known := map[identity]*snakemakeJob{}
	for _, file := range files {
		job := &snakemakeJob{}
		output, err := base64.URLEncoding.DecodeString(strings.NewReplacer("@", "", "/", "").Replace(file.name))
		if err != nil { // such as a file browser's own
			continue
		}
		if err := json.Unmarshal(file.text, job); err != nil {
			return nil, textfile.JSONError(file.path, file.text, err)
		}
		key := identity{job.Rule, cmp.Or(string(job.JobHash), file.name), strings.Join(job.Input, "\x00")}
		if same := known[key]; same != nil && same.overlaps(job) {
			same.merge(job)
			job = same
		} else {
			known[key], jobs = job, append(jobs, job)
		}
		job.outputs = append(job.outputs, path.Clean(string(output)))
	}
	jobs = slices.DeleteFunc(jobs, func(job *snakemakeJob) bool {
		if job.Incomplete || job.EndTime == nil {
			r.outcomes.aborted++
			return true
		}
		if slices.Sort(job.outputs); job.StartTime == nil {
			r.outcomes.untimed, job.StartTime = r.outcomes.untimed+1, job.EndTime
		}
		return false
	})
	slices.SortFunc(jobs, func(a, b *snakemakeJob) int {
		return cmp.Or(cmp.Compare(*a.StartTime, *b.StartTime), cmp.Compare(a.outputs[0], b.outputs[0]))
	})
	return jobs, nil
}

func (j *snakemakeJob) isTimed() bool { return j.StartTime != nil && j.EndTime != nil }

func (j *snakemakeJob) overlaps(other *snakemakeJob) bool {
	const slowFileSystem = 1 // second
	return !j.isTimed() || !other.isTimed() || max(*j.StartTime, *other.StartTime) <= min(*j.EndTime, *other.EndTime)+slowFileSystem
}

func (j *snakemakeJob) merge(other *snakemakeJob) {
	if j.isTimed() && other.isTimed() {
		*j.StartTime, *j.EndTime = min(*j.StartTime, *other.StartTime), max(*j.EndTime, *other.EndTime)
	}
	j.StartTime, j.EndTime, j.Incomplete = cmp.Or(j.StartTime, other.StartTime), cmp.Or(j.EndTime, other.EndTime), j.Incomplete || other.Incomplete
}

// latestRun leaves out the jobs of earlier runs, whose metadata stays. Without a log, a long pause ends a run.
func latestRun(jobs []*snakemakeJob, log snakemakeLog) []*snakemakeJob {
	const pauseInJobs, shortestPause, longestPause = 10, 5 * 60, 6 * 3600
	if first := slices.IndexFunc(jobs, func(job *snakemakeJob) bool { return *job.StartTime >= log.began }); log.began > 0 && first >= 0 {
		return jobs[first:]
	}
	longest, first, busyUntil := 0.0, 0, *jobs[0].EndTime
	for _, job := range jobs {
		longest = max(longest, *job.EndTime-*job.StartTime)
	}
	for i, job := range jobs {
		if *job.StartTime-busyUntil > min(max(pauseInJobs*longest, shortestPause), longestPause) {
			first = i
		}
		busyUntil = max(busyUntil, *job.EndTime)
	}
	return jobs[first:]
}
