package record

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/otf2"
)

// family is one rank on its way into the archive, with the processes that it started. Those count as further threads of it.
// All share a clock and refer to each other, so their records are taken in order of time.
type family struct {
	*conversion
	*definitions
	out       *otf2.Writer
	rank      uint64
	ranks     uint64
	clock     clock
	isSampled bool

	root      *spooled
	processes map[*spooled]*process
	queue     *priority.Queue[*thread]
	lanes     []*lane // the first stands for the rank
	idleLanes []*lane
	comms     []partComm
	pthreads  *team
	lives     uint64
	locks     uint32

	losses  accounting.Losses
	fault   uint64
	changed map[string]bool
	err     error
}

// process is one program of a family, while its records are read.
type process struct {
	*family
	namer
	objects
	meetings
	offspring
	spooled  *spooled
	threads  []*thread
	unread   int // of those, how many have records left
	regionOf map[uint64]knownCall
	// life is that of its first thread, and stands for the whole process.
	life *life
	// For telling whether MPI or OpenMP ran unseen
	samples, samplesInMPI, samplesInOpenMP int
	hasOpenMPThreads, hasTeams             bool
}

// convertRank writes a rank's event files and its part, and then frees the disk of its records.
func (c *conversion) convertRank(out *otf2.Writer, j job, rank int, rankClock clock) error {
	root := j.roots[rank]
	f := &family{
		conversion: c, definitions: newDefinitions(), out: out, rank: uint64(rank), ranks: uint64(len(j.roots)),
		clock: rankClock, root: root, processes: map[*spooled]*process{}, changed: map[string]bool{},
		queue: priority.NewQueue(func(a, b *thread) int { return cmp.Compare(a.time, b.time) }),
	}
	members := root.withDescendants()
	// Sampling alone can name the code of a child that has no hooks.
	f.isSampled = slices.ContainsFunc(members, func(p *spooled) bool { return p.IsSampled != 0 && p.Written > 0 })
	f.newLane()
	f.readInOrder(members)
	converted := f.finish()
	if f.err != nil {
		return f.err
	}
	if err := root.writePart(converted); err != nil {
		return err
	}
	for _, p := range members {
		if err := p.discardRecords(); err != nil {
			return err
		}
	}
	return nil
}

// readInOrder opens each process only when its time has come, since a script may have run more than there can be open files.
func (f *family) readInOrder(unopened []*spooled) {
	for len(unopened)+f.queue.Len() > 0 && f.err == nil {
		isDue := func(time int64) bool { return len(unopened) > 0 && unopened[0].Began <= time }
		if f.queue.Len() == 0 || isDue(f.queue.First().time) {
			f.open(unopened[0])
			unopened = unopened[1:]
			continue
		}
		t := f.queue.Next()
		hasMore := true
		for hasMore && !isDue(t.time) && (f.queue.Len() == 0 || t.time <= f.queue.First().time) {
			t.handle()
			hasMore = t.next()
		}
		if hasMore {
			f.queue.Add(t)
			continue
		}
		t.unread--
		if t.unread == 0 {
			t.process.close()
		}
	}
}

func (f *family) fail(err error) { f.err = errors.Join(f.err, err) }

func (f *family) open(s *spooled) {
	p := f.processOf(s)
	names, err := s.readNames()
	f.fail(err)
	p.namer = namer{defined: f.definitions, names: names, tables: f.tables, changed: f.changed, places: map[placeKey]place{}}
	p.objects = newObjects(s.World)
	p.meetings = newMeetings()
	p.regionOf = map[uint64]knownCall{}
	for _, path := range s.threads {
		t, err := p.openThread(path)
		if err != nil {
			f.fail(err)
			return
		}
		p.threads = append(p.threads, t)
	}
	p.beginProcess()
	for _, t := range p.threads {
		if t.next() {
			p.unread++
			f.queue.Add(t)
		}
	}
	if p.unread == 0 {
		p.close()
	}
}

func (f *family) processOf(s *spooled) *process {
	if f.processes[s] == nil {
		f.processes[s] = &process{family: f, spooled: s}
	}
	return f.processes[s]
}

// close ends the threads that were still alive when the process ended, the first of them last.
func (p *process) close() {
	for _, t := range slices.Backward(p.threads) {
		t.close()
	}
	p.countLosses()
	p.threads = nil
	p.namer = namer{}
}

func (f *family) finish() part {
	for _, p := range f.processes {
		for _, t := range p.threads { // which are left only after a fault
			t.closeFiles()
		}
		if p.isCut() {
			f.losses[accounting.CutProcesses]++
		}
	}
	converted := part{
		Regions: f.Regions, Contexts: f.Contexts, Comms: f.comms, IsSampled: f.isSampled,
		Losses: f.losses, Fault: f.fault, Changed: slices.Sorted(maps.Keys(f.changed)),
	}
	for _, l := range f.lanes {
		if l.out != nil {
			f.fail(l.out.Close())
			converted.Locations = append(converted.Locations, partLocation{ID: l.id, Written: l.out.Written(), Time: l.usage})
		}
	}
	return converted
}
