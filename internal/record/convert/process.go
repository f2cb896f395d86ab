package convert

import (
	"slices"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// process is one program of a rank, while its records are read.
type process struct {
	tasks         processTasks
	rank          *rank
	spooled       *spool.Process
	threads       []*thread // empty before it is opened, and after it is closed
	unreadThreads int
	// life is that of its first thread, and stands for the whole process.
	life *life

	// What its addresses, numbers and handles stand for
	symbolizer *symbolizer
	calls      map[uint64]knownCall
	mpi        mpiHandles
	teams      map[uint64]*team
	locks      map[uint64]*lock
	// seats has the locations of the workers of its outermost OpenMP teams, from number 1.
	seats []*location
	// sharedObjects is nil until it is needed.
	sharedObjects map[uint64]bool
	callPlaces    map[uint64]uint64 // by the hash of their return addresses
	// halfKnownLives has the threads that have been created or have begun, but not yet both, by their serial numbers.
	halfKnownLives map[uint64]*life
	livesByHandle  map[uint64]*life // by pthread_t

	// spawners has the threads that have started children which have not begun yet, by the child's process id.
	spawners map[uint64][]*thread
	unreaped []*process
	// wasKilled is set if its parent saw it end by a signal.
	wasKilled bool
	// outlivesFirstThread is set once its first thread has ended, while the process goes on.
	outlivesFirstThread bool

	// For telling whether MPI or OpenMP ran unseen
	samples          int
	samplesInMPI     int
	samplesInOpenMP  int
	hasOpenMPThreads bool
	// cutSamples counts those whose path could not be unwound to its root.
	cutSamples int
}

func newProcess(r *rank, spooled *spool.Process) *process {
	return &process{
		rank:           r,
		spooled:        spooled,
		calls:          map[uint64]knownCall{},
		mpi:            newMPIHandles(spooled.World),
		teams:          map[uint64]*team{},
		locks:          map[uint64]*lock{},
		callPlaces:     map[uint64]uint64{},
		halfKnownLives: map[uint64]*life{},
		livesByHandle:  map[uint64]*life{},
		spawners:       map[uint64][]*thread{},
	}
}

// open opens the process's files, and puts its threads into the rank's queue.
func (p *process) open() {
	r := p.rank
	names, err := p.spooled.ReadNames()
	r.fail(err)
	p.symbolizer = newSymbolizer(r, names)

	for _, path := range p.spooled.Threads {
		stream, err := p.spooled.OpenThread(path, r.converter.progress)
		if err != nil {
			r.fail(err)
			return
		}
		p.threads = append(p.threads, &thread{rank: r, process: p, stream: stream})
	}
	p.beginFirstThread()

	for _, t := range p.threads {
		if t.advance() {
			p.unreadThreads++
			r.waiting.Add(t)
		}
	}
	if p.unreadThreads == 0 {
		p.close()
	}
}

// noteThreadRead closes the process once none of its threads has records left.
func (p *process) noteThreadRead() {
	p.unreadThreads--
	if p.unreadThreads == 0 {
		p.close()
	}
}

// close ends the threads that were still alive when the process ended, the first of them last.
func (p *process) close() {
	for _, t := range slices.Backward(p.threads) {
		t.close()
	}
	p.countLosses()
	p.threads = nil
	p.symbolizer = nil
}
