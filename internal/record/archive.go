package record

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/units"
)

const spoolFolder = "spool"

// ErrNothingRecorded means that no process got through MPI_Init with the recorder.
var ErrNothingRecorded = errors.New("nothing was recorded: no process got through MPI_Init, or the program is linked statically, or the launcher drops LD_PRELOAD")

// Archive is one MPI job as it was written.
type Archive struct {
	Folder string
	Ranks  int
	// Doubts are about what it lacks.
	Doubts []string
}

// Finish turns the spool in a folder into an OTF2 archive there, and removes it. If the command ran several MPI jobs,
// each gets a folder within, from run1 up.
func Finish(folder string) ([]Archive, error) {
	spool := filepath.Join(folder, spoolFolder)
	unlock, err := lock(spool)
	if err != nil {
		return nil, err
	}
	defer unlock()
	processes, err := readSpool(spool)
	if err != nil {
		return nil, err
	}
	jobs := map[uint64][]*spooled{}
	for _, p := range processes {
		jobs[p.Job] = append(jobs[p.Job], p)
	}
	if len(jobs) == 0 {
		return nil, ErrNothingRecorded
	}
	var archives []Archive
	tables := symbolTables{}
	for i, job := range slices.Sorted(maps.Keys(jobs)) {
		target := folder
		if len(jobs) > 1 {
			target = filepath.Join(folder, fmt.Sprint("run", i+1))
		}
		// An earlier try that was cut off leaves event files without an anchor.
		if err := errors.Join(os.RemoveAll(filepath.Join(target, "traces.otf2")), os.RemoveAll(filepath.Join(target, "traces"))); err != nil {
			return nil, err
		}
		archive, err := writeArchive(target, jobs[job], tables)
		if err != nil {
			return nil, err
		}
		archives = append(archives, archive)
	}
	return archives, os.RemoveAll(spool)
}

// job is an archive under construction.
type job struct {
	out *otf2.Writer
	*definitions
	clocks map[uint64][2]alignment
	origin int64 // the first time of any process
}

func writeArchive(folder string, processes []*spooled, tables symbolTables) (Archive, error) {
	const nanoseconds = 1e9
	// Each rank without a spool still gets its files, so a damaged count could fill the disk.
	const mostAbsent, mostAbsentPerPresent = 1024, 64
	ranks := int(processes[0].Ranks)
	if ranks > mostAbsent+mostAbsentPerPresent*len(processes) {
		return Archive{}, fmt.Errorf("%s: only %d of %d ranks left a record; all nodes must reach the output folder", processes[0].stem, len(processes), ranks)
	}
	out, err := otf2.Create(folder, false)
	if err != nil {
		return Archive{}, err
	}
	j := &job{out: out, definitions: newDefinitions(otf2.WorldOf(ranks, nanoseconds), tables), clocks: map[uint64][2]alignment{}}
	byRank := make([]*spooled, ranks)
	for _, p := range processes {
		if p.Ranks != uint64(ranks) {
			return Archive{}, fmt.Errorf("%s: the processes disagree on how many they are", p.stem)
		}
		if byRank[p.Rank] = p; p.Alignments[0].Time != 0 {
			j.clocks[p.Clock] = p.Alignments
		}
	}
	origin := int64(math.MaxInt64)
	for _, p := range processes {
		origin = min(origin, j.clockOf(p).at(int64(p.Began)))
	}
	j.origin = origin
	archive, fault := Archive{Folder: folder, Ranks: ranks}, uint64(0)
	for rank, p := range byRank {
		if p == nil {
			var empty *otf2.EventWriter
			if empty, err = out.Location(uint64(rank), otf2.LocalDefinitions{}); err == nil {
				err = empty.Close()
			}
		} else {
			fault, err = cmp.Or(fault, p.Fault), j.convert(p)
		}
		if err != nil {
			return archive, err
		}
	}
	if missing := ranks - len(processes); missing > 0 {
		archive.Doubts = append(archive.Doubts, units.Count(missing, "rank")+" left no record; every node must reach the output folder")
	}
	if fault != 0 {
		archive.Doubts = append(archive.Doubts, fmt.Sprintf("the recording stopped before the program did: %v", syscall.Errno(fault)))
	}
	for _, path := range slices.Sorted(maps.Keys(j.changed)) {
		archive.Doubts = append(archive.Doubts, path+" has changed or is gone since the run, so its functions have no names")
	}
	j.defineTeams()
	return archive, out.Finish(j.Definitions)
}

// clock turns a process's times into the archive's.
type clock struct {
	alignment
	drift float64
}

func (j *job) clockOf(p *spooled) clock {
	first, last := j.clocks[p.Clock][0], j.clocks[p.Clock][1]
	c := clock{alignment: alignment{first.Time, first.Offset - j.origin}}
	if last.Time > first.Time {
		c.drift = float64(last.Offset-first.Offset) / float64(last.Time-first.Time)
	}
	return c
}

func (c clock) at(time int64) int64 { return time + c.Offset + int64(c.drift*float64(time-c.Time)) }
