package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// A farm's master may take the next job itself whenever no worker asks. Its own jobs take and give a pool of the kind Master.
// They get turns among the others, and each turn of such a farm is ready when the master comes to it:
//
//	master:  | poll | reply | poll | own job | poll | reply |
//	turns:          1              2                3
//
// If no worker is idle then, the master stands in for one, and no further turn is taken until that job has ended.
// Serving a request stays with the job that it brought in the record.
//
// In some libraries a poll first looks and then fetches what has arrived, so it fails although a request is there.
// Such a master is late: a worker that asks during one of its jobs is seen only after the next.
//
// A master may also poll once in each round of its loop, and do a job whatever it has found. That one alternates.

// Polling says how a master that does jobs comes to its requests.
type Polling struct {
	// IsLate is set if it sees a request only after one more job of its own.
	IsLate bool `json:"late,omitempty"`
	// Alternates is set if it does a job after each reply, even while further requests wait.
	Alternates bool `json:"alternates,omitempty"`
}

// turn is the place of one job in a farm.
type turn struct {
	// request is the task that ends as a worker asks. For a job of the master's own, it is the task before that job.
	request int32
	// These are None unless the master does jobs. It comes to the turn at the end of one task, and goes on with the other.
	reached, next int32
	// jobEnd is the last task of the job, if the master could do it.
	jobEnd int32
	isOwn  bool
	// polling is set for the master's own jobs.
	polling Polling
}

// workingMasters has what a graph says of the masters that do jobs.
type workingMasters struct {
	edges *graph.Edges
	// ownTurns has, by master, those that are in no farm yet.
	ownTurns map[int32][]turn
	// These are by request: the master's task that receives it, and the last of its tasks that the job waits for.
	receipt, reply map[int32]int32
}

// findWorkingMasters takes the farms' requests by task.
func findWorkingMasters(edges *graph.Edges, rules *Rules, farms [][]int32) *workingMasters {
	w := &workingMasters{edges: edges, ownTurns: map[int32][]turn{}, receipt: map[int32]int32{}, reply: map[int32]int32{}}
	for task := int32(graph.Source + 1); task < edges.Sink(); task++ {
		for _, need := range rules.Claims[task].Needs {
			if rules.Pools[need.Pool].Kind == Master {
				w.addOwn(task, need.Use, rules.Pools[need.Pool].Polling)
			}
		}
	}
	if len(w.ownTurns) > 0 {
		w.followMessages(slices.Concat(farms...))
	}
	return w
}

func (w *workingMasters) addOwn(task int32, use Use, polling Polling) {
	master := w.edges.Processor[task]
	turns := w.ownTurns[master]
	before := w.previous(task)
	switch {
	case use == Takes && before != None:
		own := turn{request: before, reached: before, next: task, jobEnd: task, isOwn: true, polling: polling}
		w.ownTurns[master] = append(turns, own)
	case use == Gives && len(turns) > 0:
		turns[len(turns)-1].jobEnd = task
	}
}

// previous returns the task before one on its processor, or None.
func (w *workingMasters) previous(task int32) int32 {
	first, _ := w.edges.Into(task)
	if before := w.edges.From[first]; followsOnProcessor(w.edges, task, before) {
		return before
	}
	return None
}

func (w *workingMasters) followMessages(requests []int32) {
	latest := make([]int32, len(w.edges.Processor)) // by task: the last request up to it on its processor, or 0
	for _, request := range requests {
		latest[request] = request
	}
	for task := int32(graph.Source + 1); task < w.edges.Sink(); task++ {
		var open int32 // the request whose job the task is part of
		if before := w.previous(task); before != None {
			open = latest[before]
		}
		latest[task] = max(latest[task], open)

		for edge, end := w.edges.Into(task); edge < end; edge++ {
			from := w.edges.From[edge]
			if request := latest[from]; request != 0 && w.isMasters(task) && w.receipt[request] == 0 {
				w.receipt[request] = task
			}
			if open != 0 && w.isMasters(from) {
				w.reply[open] = max(w.reply[open], from)
			}
		}
	}
}

func (w *workingMasters) isMasters(task int32) bool {
	return w.ownTurns[w.edges.Processor[task]] != nil
}

// turnsOf must get the farms in their order.
func (w *workingMasters) turnsOf(requests []int32) (turns []turn) {
	for _, request := range requests {
		turns = append(turns, turn{request: request, reached: None, next: None, jobEnd: None})
	}
	if len(requests) == 0 {
		return nil
	}
	master := w.edges.Processor[w.receipt[requests[0]]]
	isElsewhere := func(request int32) bool {
		receipt := w.receipt[request]
		return receipt == 0 || w.edges.Processor[receipt] != master || w.previous(receipt) == None
	}
	if slices.ContainsFunc(requests, isElsewhere) {
		return turns
	}

	w.addMastersSide(turns)
	own := w.ownTurns[master]
	count := 0
	for count < len(own) && own[count].next < turns[len(turns)-1].next {
		count++
	}
	w.ownTurns[master] = own[count:]

	turns = append(turns, own[:count]...)
	slices.SortStableFunc(turns, func(a, b turn) int { return int(a.next - b.next) })
	return turns
}

// addMastersSide lets the master stand in wherever a request brought a job, and that was sent before it took the next request.
func (w *workingMasters) addMastersSide(turns []turn) {
	nextRequest := map[int32]int32{} // by worker
	nextReceipt := w.edges.Sink()
	for i := range slices.Backward(turns) {
		t := &turns[i]
		t.next = w.receipt[t.request]
		t.reached = w.previous(t.next)

		worker := w.edges.Processor[t.request]
		reply := w.reply[t.request]
		if end, asksAgain := nextRequest[worker]; asksAgain && t.next <= reply && reply < nextReceipt {
			t.jobEnd = end
		}
		nextRequest[worker] = t.request
		nextReceipt = t.next
	}
}

// HasWorkingMaster reports whether the master of any farm does jobs.
func (s *System) HasWorkingMaster() bool { return s.standInUntil != nil }

// MasterMayTake reports whether a farm's master does the job of a turn itself if no worker is idle.
func (s *System) MasterMayTake(turn int32) bool {
	return s.standInUntil != nil && s.standInUntil[turn] != None
}

// IsMastersOwn reports whether the master did the job of a turn in the record.
func (s *System) IsMastersOwn(turn int32) bool { return s.ownTurns[turn] }

// GiverOf returns the task that gives a worker for a turn: its request, or the end of a job that was the master's own.
func (s *System) GiverOf(turn int32) int32 {
	if s.IsMastersOwn(turn) {
		return s.standInUntil[turn]
	}
	return s.RequestOf(turn)
}

// closed is taken off a farm's stock while its master does a job, so that nothing fits.
const closed = MaxUnits

// mastersJob is one that a master is doing.
type mastersJob struct {
	farm   int32
	isLate bool
	free   int // what the farm's stock was as it began
}

// standIn is for when no job of a queue fits, as after a vain poll. That fetches the requests that were unseen, and the master
// takes the next turn itself if it may. It reports whether anything has changed.
func (s *Simulator) standIn(q *queue) bool {
	for _, l := range q.ofFarms {
		farm := l.Needs[0].Pool
		if l.waiting.Len() == 0 || s.free[farm] < -closed/2 {
			continue
		}
		unseen := s.unseen[farm]
		delete(s.unseen, farm)
		s.free[farm] += unseen
		if !s.system.MasterMayTake(l.waiting.First().job) {
			if unseen > 0 {
				return true
			}
			continue
		}
		s.beginStandIn(l)
		return true
	}
	return false
}

// alternate lets a master that has just replied take the next turn, if it is one that does. It reports whether any has.
func (s *Simulator) alternate(q *queue) bool {
	for _, l := range q.ofFarms {
		farm := l.Needs[0].Pool
		if l.waiting.Len() == 0 || !s.owesJob[farm] {
			continue
		}
		delete(s.owesJob, farm)
		if s.system.MasterMayTake(l.waiting.First().job) {
			s.beginStandIn(l)
			return true
		}
	}
	return false
}

// noteReply is for any job that has got what it waited for.
func (s *Simulator) noteReply(job int32, l *line) {
	if s.system.polling != nil && s.system.polling[job].Alternates {
		s.owesJob[l.Needs[0].Pool] = true
	}
}

// beginStandIn gives the master the first turn of a line.
func (s *Simulator) beginStandIn(l *line) {
	farm := l.Needs[0].Pool
	turn := l.waiting.Next().job
	l.updateTree()
	s.table.Giver[turn] = s.system.readiness(&s.table, turn).job
	s.noteReturn(turn, farm)
	s.free[farm] -= 1 + closed
	s.standIns[s.system.standInUntil[turn]] = mastersJob{farm: farm, isLate: s.system.polling[turn].IsLate, free: s.free[farm]}
	s.start(turn, s.now)
}

// endStandIn reports whether it was the master that did a job. It then opens the farm again.
func (s *Simulator) endStandIn(job int32) bool {
	done, isMasters := s.standIns[job]
	if !isMasters {
		return false
	}
	delete(s.standIns, job)
	if done.isLate { // One of the units since it began is the job's own.
		s.unseen[done.farm] += s.free[done.farm] - done.free - 1
		s.free[done.farm] = done.free + 1
	}
	s.free[done.farm] += closed
	s.returned[done.farm] = job
	return true
}

// noteReturn lets the first turn after one of the master's jobs know that it has waited for that.
func (s *Simulator) noteReturn(turn, farm int32) {
	if job, hasReturned := s.returned[farm]; hasReturned {
		delete(s.returned, farm)
		s.table.MastersJob[turn] = job
	}
}
