package workflow

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// snakemakeJob is the metadata of one output, and after merging that of a whole job. Times are seconds since 1970.
type snakemakeJob struct {
	Rule       string
	Input      []string
	JobHash    textfile.Name `json:"job_hash"`
	Incomplete bool
	StartTime  *float64
	EndTime    *float64
	ShellCmd   json.RawMessage

	outputs []string
}

// runsPython reports whether the job has no shell command. For a run block, Snakemake first starts a copy of itself.
func (j *snakemakeJob) runsPython() bool { return string(j.ShellCmd) == "null" }

// jobIdentity is what the outputs of one job have in common.
type jobIdentity struct {
	rule   string
	hash   string
	inputs string
}

// outputTimeGap is how far apart the times of one job's outputs may lie. It is a choice, which allows for a slow file system.
const outputTimeGap = 1 * second

// readSnakemakeJobs returns the finished jobs in order of their starts, and counts the others.
func readSnakemakeJobs(metadata []folderFile, counts *outcomes) ([]*snakemakeJob, error) {
	jobs, err := mergeOutputs(metadata)
	if err != nil {
		return nil, err
	}

	var finished []*snakemakeJob
	for _, job := range jobs {
		if job.Incomplete || job.EndTime == nil {
			counts.aborted++
			continue
		}
		slices.Sort(job.outputs)
		finished = append(finished, job)
	}

	slices.SortFunc(finished, func(a, b *snakemakeJob) int {
		return cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(a.outputs[0], b.outputs[0]))
	})
	return finished, nil
}

// mergeOutputs makes one job of the outputs that it wrote, each of which has a file of metadata.
// In older versions of Snakemake the hash is an address, which can come again in another run. So the times must overlap too.
func mergeOutputs(metadata []folderFile) ([]*snakemakeJob, error) {
	var jobs []*snakemakeJob
	latest := map[jobIdentity]*snakemakeJob{}
	for _, file := range metadata {
		output, isMetadata := outputNamedBy(file.name)
		if !isMetadata {
			continue
		}
		job := &snakemakeJob{outputs: []string{output}}
		if err := json.Unmarshal(file.text, job); err != nil {
			return nil, textfile.JSONError(file.path, file.text, err)
		}

		identity := jobIdentity{
			rule:   job.Rule,
			hash:   cmp.Or(string(job.JobHash), file.name),
			inputs: strings.Join(job.Input, "\x00"),
		}
		if same := latest[identity]; same != nil && same.overlaps(job) {
			same.merge(job)
			continue
		}
		latest[identity] = job
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// Snakemake cuts a long name into folders, each of which begins with "@".
var nameFolders = strings.NewReplacer("@", "", "/", "")

// outputNamedBy decodes the name of a file of metadata, which is its output's path in base64.
// Any other name is that of a stray file, such as one that a file browser left.
func outputNamedBy(name string) (output string, isMetadata bool) {
	decoded, err := base64.URLEncoding.DecodeString(nameFolders.Replace(name))
	return path.Clean(string(decoded)), err == nil
}

// start is that of a finished job. One that has none counts as taking no time.
func (j *snakemakeJob) start() float64 { return *cmp.Or(j.StartTime, j.EndTime) }

func (j *snakemakeJob) isTimed() bool { return j.StartTime != nil && j.EndTime != nil }

func (j *snakemakeJob) overlaps(other *snakemakeJob) bool {
	if !j.isTimed() || !other.isTimed() {
		return true
	}
	return max(*j.StartTime, *other.StartTime) <= min(*j.EndTime, *other.EndTime)+outputTimeGap
}

func (j *snakemakeJob) merge(other *snakemakeJob) {
	if j.isTimed() && other.isTimed() {
		*j.StartTime = min(*j.StartTime, *other.StartTime)
		*j.EndTime = max(*j.EndTime, *other.EndTime)
	}
	j.StartTime = cmp.Or(j.StartTime, other.StartTime)
	j.EndTime = cmp.Or(j.EndTime, other.EndTime)
	j.Incomplete = j.Incomplete || other.Incomplete
	j.outputs = append(j.outputs, other.outputs...)
}
