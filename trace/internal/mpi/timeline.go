package mpi

import (
	"golang.org/x/sys/cpu"

	"github.com/pathtune/pathtune/internal/otf2"
)

// noCall marks a request that never completed.
const noCall = ^uint32(0)

// timeline is what one thread did. Times are in ticks. Calls and tasks are both numbered by step:
// task i ends when call i is entered, and task i+1 starts when it returns.
type timeline struct {
	location    otf2.Location
	index, rank int32 // among the run's ranks, and in MPI
	start       int64
	steps       paged[step]
	work        workLog
	sites       []localSite

	channels          map[channelKey]*channel
	probes            map[uint32]uint32 // from a receive's order to the call that probed for it
	collectives       map[*communicator][]participation
	collectiveVolumes map[collectiveKey]*volume
	unrecorded        []unrecordedCall
	pollRuns          []endedPollRun

	threadLog
	hasThreads bool        // its process has, whether or not they are modelled
	threads    []*timeline // for a rank, those that are
	base       uint32      // for a thread, the rank's number for its first call

	fault       error // that ended its file
	soundUntil  int64
	isPastEnd   bool // its record covers the timed part
	isBlank     bool // its file ends before it met any other rank
	gap         gap
	lostPosting uint32 // the order of the first receive that never completes, or noCall

	_ cpu.CacheLinePad // other ranks read the fields above while this one writes those below

	links   paged[link]
	linkEnd []uint32 // by call, into sources, once the links are settled
	sources []point

	tally
	_ cpu.CacheLinePad
}

type step struct {
	entry int64
	exit  int64 // becomes the residual
}

func (t *timeline) end() int64 { return t.steps.last().entry }

func (t *timeline) withThreads() []*timeline { return append([]*timeline{t}, t.threads...) }

// workKey is a local site, and in its lowest bit taskgraph.Work's Resumed.
type workKey uint32

const resumedBit workKey = 1

func keyOf(site uint32) workKey { return workKey(site << 1) }
func (k workKey) site() uint32  { return uint32(k >> 1) }

// noSite is the caller of the outermost functions.
const noSite = ^uint32(0)

type localSite struct {
	function *function
	caller   uint32
	visits   int64
}

// tally counts what the warnings report.
type tally struct {
	events                int64
	matched               int
	unmatched             int
	violations            int
	unreceived            int // the sends among the unmatched
	violationTicks        int64
	openRegions           int
	ompTasks              int
	abandoned             int64 // the code of a thread that nobody waited for
	worstViolation        int64
	badlyNested           int
	switchedOff           int
	oneSided              int
	samples               int
	sampledTicks          int64 // whose functions only samples tell
	hasInit, isUnfinished bool
	lostCollectives       int
	codeOutside           int64 // before MPI_Init and after MPI_Finalize
	longPollGaps          int
	longPollGapTicks      int64
}

func (t *tally) violation(ticks int64) {
	t.violations++
	t.violationTicks += ticks
	t.worstViolation = max(t.worstViolation, ticks)
}

// point is the entry of a call, or a hub.
type point struct {
	rank int32 // hubRank for a hub
	call uint32
}

const hubRank = -1

// hub is the moment when the last of several points is reached.
type hub struct {
	time        int64
	first, last int // into run.hubInputs
}

func (r *run) timeOf(p point) int64 {
	if p.rank == hubRank {
		return r.hubs[p.call].time
	}
	return r.stepAt(p).entry
}
