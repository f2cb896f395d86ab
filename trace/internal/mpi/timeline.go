package mpi

import (
	"golang.org/x/sys/cpu"

	"github.com/pathtune/pathtune/internal/otf2"
)

// noCall marks a request that never completed.
const noCall = ^uint32(0)

// timeline is what one rank did. Times are in ticks. Calls and tasks are both numbered by step:
// task i ends when call i is entered, and task i+1 starts when it returns.
type timeline struct {
	location otf2.Location
	start    int64
	steps    paged[step]
	work     workLog
	sites    []localSite

	channels          map[channelKey]*channel
	probes            map[uint32]uint32 // from a receive's order to the call that probed for it
	collectives       map[*communicator][]participation
	collectiveVolumes map[collectiveKey]*volume
	unrecorded        []unrecordedCall
	pollRuns          []endedPollRun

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
	return r.ranks[p.rank].steps.at(p.call).entry
}
