package workflow

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// trackedAmount returns one entry of a list of trackable resources (TRES), such as "cpu=4,mem=16G,gres/gpu=1".
func trackedAmount(list, name string) string {
	for entry := range strings.SplitSeq(list, ",") {
		if value, isIt := strings.CutPrefix(entry, name+"="); isIt {
			return value
		}
	}
	return ""
}

// parseSlurmCount returns 0 for an empty text. Slurm shortens a count as it does memory: 2,048 cores are "2K".
func parseSlurmCount(text string) (float64, error) {
	mebi, err := parseMemory(textfile.Numbers{}, text, "b")
	if err != nil {
		return 0, fmt.Errorf("%q is not a number of cores, nodes, tasks or GPUs", text)
	}
	return mebi / memoryUnits["b"], nil
}

// readRequests prefers what a job was given to what it asked for, since that is what others could not have.
func (r *sacctReader) readRequests(row textfile.Row, t *task) error {
	tracked := r.value(row, "alloctres", "reqtres")
	cores, err := parseSlurmCount(cmp.Or(r.value(row, "alloccpus", "ncpus"), trackedAmount(tracked, "cpu"), r.value(row, "reqcpus")))
	if err != nil {
		return err
	}
	gpus, err := parseSlurmCount(trackedAmount(tracked, "gres/gpu"))
	if err != nil {
		return err
	}
	nodes, err := parseSlurmCount(cmp.Or(r.value(row, "nnodes", "allocnodes"), trackedAmount(tracked, "node")))
	if err != nil {
		return err
	}

	// Before Slurm 21.08, ReqMem ends in c or n: for each core, or for each node. A question mark stands for neither.
	memory := cmp.Or(trackedAmount(tracked, "mem"), r.value(row, "reqmem"))
	mebibytes, err := parseMemory(textfile.Numbers{}, strings.TrimRight(memory, "cn?"), "m")
	if err != nil {
		return err
	}
	switch {
	case strings.HasSuffix(memory, "c"):
		mebibytes *= cores
	case strings.HasSuffix(memory, "n"):
		mebibytes *= max(nodes, 1)
	}

	t.cores = wholeCores(cores)
	t.requestMemory(mebibytes)
	t.request("gpu", gpus)
	return nil
}

func (r *sacctReader) readUsage(job *slurmJob, t *task) error {
	cpuTime, err := parseSlurmSpan(r.value(job.row, "totalcpu"))
	if err != nil {
		return fmt.Errorf("the CPU time %w", err)
	}
	if cpuTime > 0 && t.length > 0 {
		t.usage.Cores = cpuTime / t.length
	}
	t.usage.PeakMemory, err = r.peakMemoryOf(job, t.length)
	return err
}

// peakMemoryOf returns the peak of the job's largest step, or 0 if that is not known.
// Where srun's steps took longer than the job, they ran side by side, and their peaks add up.
func (r *sacctReader) peakMemoryOf(job *slurmJob, length float64) (float64, error) {
	var largest, sum, launchedTime float64
	for _, step := range job.steps {
		peak, err := parseMemory(textfile.Numbers{}, r.value(step, "maxrss"), "b")
		if err != nil {
			return 0, err
		}
		if r.isLaunchedBySrun(step) {
			// MaxRSS is that of the step's largest process. Without their number, any total could be far too low.
			processes, err := parseSlurmCount(r.value(step, "ntasks"))
			if err != nil || processes == 0 && peak > 0 {
				return 0, err
			}
			elapsed, err := parseSlurmSpan(r.value(step, "elapsed", "elapsedraw"))
			if err != nil {
				return 0, fmt.Errorf("a step's elapsed time %w", err)
			}
			peak *= processes
			launchedTime += firstKnown(elapsed, length)
		}
		largest = max(largest, peak)
		sum += peak
	}
	if launchedTime > length {
		return sum, nil
	}
	return largest, nil
}

// isLaunchedBySrun tells a step such as 7.0 from 7.batch and 7.extern, which last as long as the job.
func (r *sacctReader) isLaunchedBySrun(step textfile.Row) bool {
	_, name, _ := strings.Cut(r.value(step, "jobid", "jobidraw"), ".")
	return strings.ContainsAny(name, "0123456789")
}
