package convert

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// rank is one rank on its way into the archive, with the processes that it started.
// All their threads share a clock and refer to each other, so their records are taken in order of time.
type rank struct {
	converter      *Converter
	out            *otf2.Writer
	number         uint64
	worldSize      uint64
	clock          clock
	isSampled      bool
	hasPaths       bool // once the recorder is seen to unwind stacks
	lacksWildcards bool

	root      *spool.Process
	processes map[*spool.Process]*process
	waiting   *priority.Queue[*thread] // those that have records left, by the time of the next

	defined       *definitions
	python        pythonFiles
	comms         []partComm
	windows       partWindows
	pthreads      *team       // nil until a thread is created
	locations     []*location // The first stands for the rank.
	idleLocations []*location
	lifeCount     uint64
	lockCount     uint32
	roundCount    uint64

	losses       accounting.Losses
	errno        uint64          // that stopped the recording of some thread
	changedFiles map[string]bool // those that are no longer the ones that ran
	err          error
}

func newRank(converter *Converter, out *otf2.Writer, job spool.Job, number int, rankClock clock) *rank {
	return &rank{
		converter:    converter,
		out:          out,
		number:       uint64(number),
		worldSize:    uint64(len(job.Roots)),
		clock:        rankClock,
		root:         job.Roots[number],
		processes:    map[*spool.Process]*process{},
		waiting:      priority.NewQueue(func(a, b *thread) int { return cmp.Compare(a.record.Time, b.record.Time) }),
		defined:      newDefinitions(),
		python:       newPythonFiles(),
		changedFiles: map[string]bool{},
	}
}

// convert writes the rank's event files and its part, and then frees the disk of its records.
func (r *rank) convert() error {
	members := r.root.WithDescendants()
	// Only samples can name the code of a child that has no hooks, so one sampled process makes the rank a sampled one.
	r.isSampled = slices.ContainsFunc(members, func(p *spool.Process) bool { return p.IsSampled != 0 && p.Written > 0 })
	r.newLocation()

	r.readInOrder(members)
	converted := r.finish()
	if r.err != nil {
		return r.err
	}

	if err := writePart(r.root, converted); err != nil {
		return err
	}
	for _, member := range members {
		if err := member.DiscardRecords(); err != nil {
			return err
		}
	}
	return nil
}

// fail notes an error, if there is one. The conversion then stops at its next step.
func (r *rank) fail(err error) { r.err = errors.Join(r.err, err) }

// readInOrder opens each process only when its time has come, since a script may have run more than there can be open files.
func (r *rank) readInOrder(unopened []*spool.Process) {
	for len(unopened)+r.waiting.Len() > 0 && r.err == nil {
		if r.waiting.Len() == 0 || firstBeginsBy(unopened, r.waiting.First().record.Time) {
			r.processOf(unopened[0]).open()
			unopened = unopened[1:]
		} else {
			r.readWhileEarliest(r.waiting.Next(), unopened)
		}
	}
}

func firstBeginsBy(processes []*spool.Process, time int64) bool {
	return len(processes) > 0 && processes[0].Began <= time
}

// readWhileEarliest handles a thread's records until another thread or process is due.
func (r *rank) readWhileEarliest(t *thread, unopened []*spool.Process) {
	for {
		t.handle()
		if !t.advance() {
			t.process.noteThreadRead()
			return
		}

		next := t.record.Time
		isOtherDue := r.waiting.Len() > 0 && r.waiting.First().record.Time < next
		if isOtherDue || firstBeginsBy(unopened, next) {
			r.waiting.Add(t)
			return
		}
	}
}

func (r *rank) processOf(spooled *spool.Process) *process {
	if r.processes[spooled] == nil {
		r.processes[spooled] = newProcess(r, spooled)
	}
	return r.processes[spooled]
}

// finish closes all files, and returns what the archive still needs of the rank.
func (r *rank) finish() part {
	for _, p := range r.processes {
		for _, t := range p.threads { // There are any left only after an error.
			t.stream.Close()
		}
		if p.isCut() {
			r.losses[accounting.CutProcesses]++
		}
	}

	var locations []partLocation
	for _, l := range r.locations {
		if l.out != nil {
			r.fail(l.out.Close())
			locations = append(locations, partLocation{ID: l.id, Written: l.out.Written(), Time: l.usage})
		}
	}

	return part{
		Regions:        r.defined.regions,
		Contexts:       r.defined.contexts,
		Comms:          r.comms,
		Windows:        r.windows,
		Locations:      locations,
		IsSampled:      r.isSampled,
		HasPaths:       r.hasPaths,
		LacksWildcards: r.lacksWildcards,
		Losses:         r.losses,
		Fault:          r.errno,
		Changed:        slices.Sorted(maps.Keys(r.changedFiles)),
	}
}
