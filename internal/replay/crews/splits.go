package crews

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// The record of a static loop shows only that each thread of a team was busy between two barriers. These values say when
// that counts as one loop. All are judgements.
const (
	// evenLoad is the least ratio of the mean thread's work to the longest, for a loop to spread over more threads.
	// Below it lie one busy thread of two, and a triangular loop on two threads.
	evenLoad = 0.75
	// commonLoad is the least ratio of a function's time on any thread to the most, for it to be common to the team.
	// The first of 32 threads has more than that of a triangular loop.
	commonLoad = 0.01
	// inCommon is the share of the work that must be in such functions.
	inCommon = 0.9
	// mostEntangled is the share of the time that may be under a lock or in MPI, which more threads do not divide.
	mostEntangled = 0.05
)

// stretch is what a team does from its fork or a barrier up to the next barrier or its join.
type stretch struct {
	crew *Crew
	// work is by worker of the crew, and threads is how many of them take part.
	work    ranges
	threads int
	// common and entangled are times of all threads together.
	common, entangled float64
	hasJobs           bool
	// scale is 0 unless the stretch is split anew.
	scale float64
}

// splits has the stretches of the crews that change.
type splits struct {
	*Roster
	ofTask []*stretch
	// begunBy has, by fork or barrier, the stretch that follows it.
	begunBy map[int32]*stretch
	// doubts has how far off the time of each crew's loops may be.
	doubts map[*Crew]float64
}

func (r *Roster) findSplits(sizeOf map[*Crew]int) *splits {
	s := &splits{Roster: r, ofTask: make([]*stretch, len(r.edges.Processor)), begunBy: map[int32]*stretch{}, doubts: map[*Crew]float64{}}
	isLeaving := make([]bool, len(r.edges.Processor)) // by task: it is a worker's last in its team
	for edge, kind := range r.edges.Kind {
		from := r.edges.From[edge]
		crew := r.crewAt[queueing.Threads][r.edges.Processor[from]]
		if kind == graph.ForkEdge && sizeOf[crew] > 0 {
			s.begin(from, crew)
		}
		isLeaving[from] = isLeaving[from] || kind == graph.JoinEdge
	}
	if len(s.begunBy) == 0 {
		return s
	}

	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		if sizeOf[r.crewAt[queueing.Threads][r.edges.Processor[task]]] > 0 {
			s.place(task, isLeaving)
		}
	}
	s.addUpCommonWork()
	for _, stretch := range s.begunBy {
		stretch.scale = stretch.scaleOn(sizeOf[stretch.crew])
		s.doubts[stretch.crew] += stretch.doubtOn(sizeOf[stretch.crew])
	}
	return s
}

func (s *splits) begin(cause int32, crew *Crew) *stretch {
	if s.begunBy[cause] == nil {
		s.begunBy[cause] = &stretch{crew: crew, work: make(ranges, len(crew.Workers))}
	}
	return s.begunBy[cause]
}

// place finds the stretch of a task, once the tasks before it have theirs.
func (s *splits) place(task int32, isLeaving []bool) {
	previous := s.previous(task)
	before := s.ofTask[previous]
	if isLeaving[previous] || s.causeBy(graph.JoinEdge, task) != graph.Source {
		before = nil
	}
	current := cmp.Or(s.begunBy[previous], s.begunBy[s.causeBy(graph.ForkEdge, task)], before)
	barrier := s.causeBy(graph.ThreadEdge, task)
	if current != nil && graph.IsMeeting(s.edges, graph.Of(s.graph).Work, barrier) {
		current = s.begin(barrier, current.crew)
	}
	if current == nil {
		return
	}

	s.ofTask[task] = current
	if current != before {
		current.threads++
	}
	s.add(current, task)
}

func (s *splits) add(current *stretch, task int32) {
	work := s.workOf(task)
	current.work[s.positionOf(current.crew, task)] += work
	current.hasJobs = current.hasJobs || s.jobOf[queueing.Threads][task] != queueing.None
	for _, kind := range []graph.EdgeKind{graph.LockEdge, graph.OrderedLockEdge, graph.QueueEdge, graph.MessageEdge, graph.CollectiveEdge} {
		if s.causeBy(kind, task) != graph.Source {
			current.entangled += work
			return
		}
	}
	if s.system.CrewOf(task, queueing.Lock, queueing.Takes) != queueing.None {
		current.entangled += work
	}
}

// positionOf returns which of a crew's workers ran a task.
func (s *splits) positionOf(crew *Crew, task int32) int {
	position, _ := slices.BinarySearch(crew.Workers, s.edges.Processor[task])
	return position
}

// addUpCommonWork judges a function by the whole run, since a short stretch has too few samples.
func (s *splits) addUpCommonWork() {
	loads := map[crewFunction][]float64{} // by worker
	s.eachStaticWork(func(current *stretch, task int32, function int, time float64) {
		key := crewFunction{current.crew, function}
		if loads[key] == nil {
			loads[key] = make([]float64, len(current.work))
		}
		loads[key][s.positionOf(current.crew, task)] += time
	})

	isCommon := map[crewFunction]bool{}
	for key, load := range loads {
		isCommon[key] = slices.Min(load) >= commonLoad*slices.Max(load)
	}
	s.eachStaticWork(func(current *stretch, _ int32, function int, time float64) {
		if isCommon[crewFunction{current.crew, function}] {
			current.common += time
		}
	})
}

func (s *splits) eachStaticWork(visit func(current *stretch, task int32, function int, time float64)) {
	for task, current := range s.ofTask {
		if current != nil && !current.hasJobs {
			s.eachWork(int32(task), func(function int, time float64) { visit(current, int32(task), function, time) })
		}
	}
}

// isLoop reports whether a stretch looks like a static loop.
func (t *stretch) isLoop() bool {
	total := t.work.total()
	return total > 0 && !t.hasJobs && t.threads == len(t.work) && t.common >= inCommon*total && t.entangled <= mostEntangled*total
}

// scaleOn returns the factor on a stretch's times with so many threads, or 0 if it keeps its pieces.
func (t *stretch) scaleOn(threads int) float64 {
	if !t.isLoop() {
		return 0
	}

	longest := slices.Max(t.work)
	scale := t.work.longestBlock(threads) / longest
	switch isEven := t.work.total() >= evenLoad*longest*float64(len(t.work)); {
	case threads <= len(t.work):
		return max(scale, 1)
	case isEven || t.work.isSmooth():
		return scale
	}
	return 0 // A single long iteration would look the same, and cannot be split.
}

// doubtOn returns roughly how far off a stretch's time on so many threads may be.
func (t *stretch) doubtOn(threads int) float64 {
	if !t.isLoop() || len(t.work)%threads == 0 { // Each new range is then some whole recorded ones.
		return 0
	}
	return t.work.roughness()
}

func (s *splits) isSplitAnew(task int32) bool {
	return s.ofTask[task] != nil && s.ofTask[task].scale > 0
}

// isLeftToTeam reports whether a task is work of a team that keeps its recorded pieces.
func (s *splits) isLeftToTeam(task int32) bool {
	return s.ofTask[task] != nil && s.ofTask[task].scale == 0
}

func (s *splits) scaleOf(task int32) float64 {
	if s.isSplitAnew(task) {
		return s.ofTask[task].scale
	}
	return 1
}
