package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/otf2"
)

// ErrNothingRecorded means that the recorder got into none of the program's processes, or stayed out of them.
var ErrNothingRecorded = errors.New("nothing was recorded")

// Archive is one job as it was written.
type Archive struct {
	Folder string
	// Ranks counts those that were recorded. It is 0 for a program without MPI.
	Ranks, Processes int
	// SpoolBytes is the size of what it was made from, and Bytes its own.
	SpoolBytes, Bytes int64
	// Doubts are about what it lacks.
	Doubts []string
}

// Finish turns the spool in a folder into an OTF2 archive there, and removes it. If the command ran several MPI jobs,
// each gets a folder within, from run1 up. If it is killed, it can be called again.
// Progress, which may be nil, is told of the spool's bytes as they are read, from several goroutines at once.
func Finish(folder string, progress func(bytes int, total int64)) ([]Archive, error) {
	spool := filepath.Join(folder, spoolFolder)
	unlock, err := lock(spool, exclusive)
	if err != nil {
		return nil, err
	}
	defer unlock()
	processes, err := readSpool(spool)
	if err != nil {
		return nil, err
	}
	if err := checkPresence(processes); err != nil {
		return nil, err
	}
	jobs := findJobs(processes)
	foreign, _ := os.ReadFile(filepath.Join(spool, foreignFile))
	if err := explainEmptiness(spool, processes, jobs, string(foreign)); err != nil {
		return nil, err
	}
	c, err := newConversion(spool, jobs, progress)
	if err != nil {
		return nil, err
	}
	c.timeOutside = timeOutside(processes, jobs)
	var archives []Archive
	for i, j := range jobs {
		target := folder
		if len(jobs) > 1 {
			target = filepath.Join(folder, fmt.Sprint("run", i+1))
		}
		archive, err := c.writeArchive(target, j)
		if err != nil {
			return nil, err
		}
		archives = append(archives, archive)
	}
	if len(foreign) > 0 {
		archives[0].Doubts = append(archives[0].Doubts, "a further job is not recorded: "+string(foreign))
	}
	return archives, removeSpool(spool)
}

// removeSpool moves it aside first, since a process that has outlived the command may still make files there.
func removeSpool(spool string) error {
	if err := os.Rename(spool, spool+"-done"); err != nil {
		return err
	}
	return os.RemoveAll(spool + "-done")
}

// checkPresence refuses a damaged count of ranks. Each rank without a spool still gets its files, which could fill the disk.
func checkPresence(processes []*spooled) error {
	const mostAbsent, mostAbsentPerPresent = 1024, 64
	for _, p := range processes {
		if p.isRank() && p.Ranks > uint64(mostAbsent+mostAbsentPerPresent*len(processes)) {
			return fmt.Errorf("%s: only %d of %d ranks left a record; all nodes must reach the output folder",
				p.stem, len(processes), p.Ranks)
		}
	}
	return nil
}

// explainEmptiness returns an error where an archive would show only what started the program, or an MPI program without
// its MPI. Either would look like a trace.
func explainEmptiness(spool string, processes []*spooled, jobs []job, foreign string) error {
	hasLauncher := exists(filepath.Join(spool, launcherFile))
	switch {
	case len(jobs) == 0 && !hasLauncher:
		return fmt.Errorf("%w: no process could load the recorder and write to the output folder", ErrNothingRecorded)
	case len(jobs) > 0 && jobs[0].isMPI:
		return nil
	case foreign != "":
		return fmt.Errorf("%w: %s; name that one's compiler with --mpicc", ErrNothingRecorded, foreign)
	case hasLauncher && !hasLaunchedProgram(jobs) && cpuTimeOf(processes) < noticeableTime:
		return fmt.Errorf("%w: no process got through MPI_Init; the program may be linked statically, "+
			"or the launcher may drop LD_PRELOAD, as with --export=NONE or -genvnone", ErrNothingRecorded)
	}
	return nil
}

// hasLaunchedProgram reports whether a launcher started a program without MPI, which was recorded to its end.
// Launchers are not recorded, so their children are the roots that do not descend from the command itself.
func hasLaunchedProgram(jobs []job) bool {
	return len(jobs) > 0 && slices.ContainsFunc(jobs[0].roots, func(p *spooled) bool {
		last := p.lastProgram()
		return last.Job != 0 && last.HasEnded != 0
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// conversion is what all ranks of a spool share.
type conversion struct {
	tables   *symbolTables
	calls    []byte // the names of the calls, each ended by a zero
	progress func(bytes int)
	// timeOutside is that of the processes which are in no archive.
	timeOutside uint64
}

func newConversion(spool string, jobs []job, progress func(bytes int, total int64)) (*conversion, error) {
	calls, err := os.ReadFile(filepath.Join(spool, callsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // Version 1 has none.
		return nil, err
	}
	c := &conversion{tables: &symbolTables{byPath: map[string]*symbolFile{}}, calls: calls}
	if progress != nil {
		total := int64(0)
		for _, j := range jobs {
			_, bytes := j.measure()
			total += bytes
		}
		c.progress = func(bytes int) { progress(bytes, total) }
	}
	return c, nil
}

func (j job) measure() (processes int, bytes int64) {
	for _, root := range j.present() {
		for _, p := range root.withDescendants() {
			bytes += p.bytes
			if p.successor == nil {
				processes++
			}
		}
	}
	return processes, bytes
}

// writeArchive converts the ranks side by side, each with definitions of its own, and then joins those.
func (c *conversion) writeArchive(folder string, j job) (Archive, error) {
	archive := Archive{Folder: folder}
	archive.Processes, archive.SpoolBytes = j.measure()
	if j.isMPI {
		archive.Ranks = len(j.present())
	}
	out, err := otf2.Reopen(folder)
	if err != nil {
		return archive, err
	}
	clocks, unaligned := alignClocks(j.present())
	err = parallel.ForEach(context.Background(), len(j.roots), nil, func(_ context.Context, rank int) error {
		root := j.roots[rank]
		if root == nil || exists(root.partPath()) {
			return nil
		}
		return c.convertRank(out, j, rank, clocks[root.Clock])
	})
	if err != nil {
		return archive, err
	}
	m := newMerger(out, len(j.roots))
	m.losses[accounting.UnalignedClocks] = unaligned
	m.losses[accounting.TimeOutsideJobs] = c.timeOutside
	for rank, root := range j.roots {
		if err := m.addRank(uint64(rank), root); err != nil {
			return archive, err
		}
	}
	if archive.Doubts, err = m.finish(); err != nil {
		return archive, err
	}
	archive.Bytes = sizeOf(filepath.Join(folder, "traces"))
	return archive, nil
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
