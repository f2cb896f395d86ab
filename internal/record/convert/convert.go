package convert

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// Converter holds what all jobs and ranks of a spool share.
type Converter struct {
	symbols  *symbolCache
	calls    []byte // the content of spool.CallsFile
	progress func(bytes int)
	// timeOutsideJobs is the CPU time of the processes that are in no archive.
	timeOutsideJobs uint64
}

// New prepares to convert the jobs that were found among the processes of the spool in a folder.
// Progress, which may be nil, is told of the spool's bytes as they are read, from several goroutines at once.
func New(folder string, processes []*spool.Process, jobs []spool.Job, progress func(bytes int, total int64)) (*Converter, error) {
	calls, err := os.ReadFile(filepath.Join(folder, spool.CallsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // Version 1 has no such file.
		return nil, err
	}
	converter := &Converter{
		symbols:         newSymbolCache(),
		calls:           calls,
		timeOutsideJobs: timeOutsideJobs(processes, jobs),
	}

	if progress != nil {
		var total int64
		for _, job := range jobs {
			_, bytes := job.Size()
			total += bytes
		}
		converter.progress = func(bytes int) { progress(bytes, total) }
	}
	return converter, nil
}

// Write writes a job's archive into a folder, and returns what the user should know of its gaps.
func (c *Converter) Write(folder string, job spool.Job) (doubts []string, err error) {
	out, err := otf2.Reopen(folder)
	if err != nil {
		return nil, err
	}
	clocks, unaligned := alignClocks(job.Present())

	err = parallel.ForEach(context.Background(), len(job.Roots), nil, func(_ context.Context, number int) error {
		root := job.Roots[number]
		if root == nil || hasPart(root) {
			return nil
		}
		return newRank(c, out, job, number, clocks[root.Clock]).convert()
	})
	if err != nil {
		return nil, err
	}

	merger := newMerger(out, len(job.Roots))
	merger.losses[accounting.UnalignedClocks] = unaligned
	merger.losses[accounting.TimeOutsideJobs] = c.timeOutsideJobs
	for number, root := range job.Roots {
		if err := merger.addRank(uint64(number), root); err != nil {
			return nil, err
		}
	}
	return merger.finish()
}
