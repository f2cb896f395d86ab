package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pathtune/pathtune/internal/record/convert"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// ErrNothingRecorded means that the recorder got into none of the program's processes, or stayed out of them.
var ErrNothingRecorded = errors.New("nothing was recorded")

// Archive is one job as it was written.
type Archive struct {
	Folder string
	// Ranks counts those that were recorded. It is 0 for a program without MPI.
	Ranks     int
	Processes int
	// SpoolBytes is the size of what it was made from, and Bytes its own.
	SpoolBytes int64
	Bytes      int64
	// Doubts are about what it lacks.
	Doubts []string
}

// Finish turns the spool in a folder into an OTF2 archive there, and removes it. If the command ran several MPI jobs,
// each gets a folder within, from run1 up. If it is killed, it can be called again.
// Progress, which may be nil, is told of the spool's bytes as they are read, from several goroutines at once.
func Finish(folder string, progress func(bytes int, total int64)) ([]Archive, error) {
	spoolPath := filepath.Join(folder, spool.Folder)
	unlock, err := spool.LockForFinishing(spoolPath)
	if err != nil {
		return nil, err
	}
	defer unlock()

	processes, err := spool.Read(spoolPath)
	if err != nil {
		return nil, err
	}
	if err := checkRankCounts(processes); err != nil {
		return nil, err
	}
	jobs := spool.FindJobs(processes)
	foreignMPI, _ := os.ReadFile(filepath.Join(spoolPath, spool.ForeignFile)) // Mostly there is none.
	if err := explainEmptiness(spoolPath, processes, jobs, string(foreignMPI)); err != nil {
		return nil, err
	}

	converter, err := convert.New(spoolPath, processes, jobs, progress)
	if err != nil {
		return nil, err
	}
	archives, err := writeArchives(converter, folder, jobs)
	if err != nil {
		return nil, err
	}
	if len(foreignMPI) > 0 {
		archives[0].Doubts = append(archives[0].Doubts, "a further job is not recorded: "+string(foreignMPI))
	}
	return archives, spool.Remove(spoolPath)
}

// checkRankCounts refuses a damaged count of ranks. Each rank without a spool still gets its files, which could fill the disk.
func checkRankCounts(processes []*spool.Process) error {
	// Both are judgements. They allow for a job of which only one node in many could write.
	const (
		ranksAlwaysAllowed = 1024
		ranksPerProcess    = 64
	)
	mostRanks := uint64(ranksAlwaysAllowed + ranksPerProcess*len(processes))
	for _, p := range processes {
		if p.IsRank() && p.Ranks > mostRanks {
			return fmt.Errorf("%s: only %d of %d ranks left a record; all nodes must reach the output folder",
				p.Stem, len(processes), p.Ranks)
		}
	}
	return nil
}

// explainEmptiness returns an error where an archive would show only what started the program, or an MPI program without
// its MPI. Either would look like a trace.
func explainEmptiness(spoolPath string, processes []*spool.Process, jobs []spool.Job, foreignMPI string) error {
	hasLauncher := exists(filepath.Join(spoolPath, spool.LauncherFile))
	switch {
	case len(jobs) == 0 && !hasLauncher:
		return fmt.Errorf("%w: no process could load the recorder and write to the output folder", ErrNothingRecorded)
	case len(jobs) > 0 && jobs[0].IsMPI:
		return nil
	case foreignMPI != "":
		return fmt.Errorf("%w: %s; name that one's compiler with --mpicc", ErrNothingRecorded, foreignMPI)
	case hasLauncher && !hasLaunchedProgram(jobs) && !convert.DidNoticeableWork(processes):
		return fmt.Errorf("%w: no process got through MPI_Init; the program may be linked statically, "+
			"or the launcher may drop LD_PRELOAD, as with --export=NONE or -genvnone", ErrNothingRecorded)
	}
	return nil
}

// hasLaunchedProgram reports whether a launcher started a program without MPI, which was recorded to its end.
// Launchers are not recorded, so their children are the roots that do not descend from the command itself.
func hasLaunchedProgram(jobs []spool.Job) bool {
	if len(jobs) == 0 {
		return false
	}
	return slices.ContainsFunc(jobs[0].Roots, func(root *spool.Process) bool {
		last := root.LastProgram()
		return last.Job != 0 && last.HasEnded != 0
	})
}

func writeArchives(converter *convert.Converter, folder string, jobs []spool.Job) ([]Archive, error) {
	var archives []Archive
	for i, job := range jobs {
		archive := Archive{Folder: folder}
		if len(jobs) > 1 {
			archive.Folder = filepath.Join(folder, fmt.Sprint("run", i+1))
		}
		if job.IsMPI {
			archive.Ranks = len(job.Present())
		}
		archive.Processes, archive.SpoolBytes = job.Size()

		doubts, err := converter.Write(archive.Folder, job)
		if err != nil {
			return nil, err
		}
		archive.Doubts = doubts
		archive.Bytes = sizeOf(filepath.Join(archive.Folder, "traces"))
		archives = append(archives, archive)
	}
	return archives, nil
}

func sizeOf(folder string) (bytes int64) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}
