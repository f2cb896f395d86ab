package farm

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// request is a worker's first message to the master after a reply. A faster run may hand what follows it to another worker.
type request struct {
	worker int32  // a thread, which is a rank's first unless it is one of the master's
	call   uint32 // at which the worker turns to the master
	sentAt int64

	// These two are calls of the master.
	takenBy       uint32 // it receives the request
	previousReply uint32 // it sent the reply before the request; 0 if there was none

	// choice is nil unless the master is known to have taken it because it came first.
	choice *timeline.Choice
	// wasSentWork is set if the worker has had a reply in this phase before, and isAnswered if it gets one to this request.
	wasSentWork, isAnswered bool

	awaitedSince int64 // from when the master waited for it
	// timeBefore is the worker's time since the previous reply, or since its last collective.
	timeBefore int64
	// timeAfter is the worker's time from the reply to this request until its next collective, or until its end.
	timeAfter int64
	// replyLay is for how long the reply had been sent when the worker came for it.
	replyLay int64
}

// phase is a master's requests between two of its collectives, in the order in which it took them.
type phase []request

// callList is some calls of one rank, in rising order.
type callList []uint32

func (l callList) countBefore(call uint32) int {
	count, _ := slices.BinarySearch(l, call)
	return count
}

// collectiveCalls returns the calls that no job can be moved across.
func collectiveCalls(rank *timeline.Thread) (calls callList) {
	for _, list := range rank.Collectives {
		for _, part := range list {
			if part.IsBlocking() {
				calls = append(calls, part.Start)
			}
		}
	}
	for _, unrecorded := range rank.Unrecorded {
		calls = append(calls, unrecorded.Start)
	}
	slices.Sort(calls)
	return calls
}

func phasesOf(run *timeline.Run, master *timeline.Thread, workers []*timeline.Thread) (phases []phase) {
	var all []request
	for _, worker := range workers {
		all = append(all, newDialogue(run, master, worker).requests()...)
	}
	slices.SortFunc(all, func(a, b request) int {
		return cmp.Or(
			cmp.Compare(run.Exit(master.Point(a.takenBy)), run.Exit(master.Point(b.takenBy))),
			cmp.Compare(a.takenBy, b.takenBy),
			cmp.Compare(a.sentAt, b.sentAt),
			cmp.Compare(a.worker, b.worker))
	})

	// The times come first, since the collectives may be on another thread than the requests.
	inOrder := func(a, b uint32) int {
		return cmp.Or(cmp.Compare(run.Entry(master.Point(a)), run.Entry(master.Point(b))), cmp.Compare(a, b))
	}
	collectives := slices.SortedFunc(slices.Values(collectiveCalls(master)), inOrder)
	phaseOf := func(asked request) int {
		number, _ := slices.BinarySearchFunc(collectives, asked.takenBy, inOrder)
		return number
	}
	for len(all) > 0 {
		number := phaseOf(all[0])
		length := 1
		for length < len(all) && phaseOf(all[length]) == number {
			length++
		}
		phases = append(phases, all[:length])
		all = all[length:]
	}
	return phases
}

// contact is a message between a worker and the master.
type contact struct {
	isReply bool
	call    uint32 // the worker's: it starts the send, or completes the receive of a reply
	phase   int    // how many collectives the worker has passed by then
	send    *timeline.Send
	receive *timeline.Receive
}

// dialogue is all messages between a master and one worker, in the worker's order.
type dialogue struct {
	run            *timeline.Run
	master, worker *timeline.Thread
	collectives    callList // of the worker
	contacts       []contact
}

func newDialogue(run *timeline.Run, master, worker *timeline.Thread) *dialogue {
	var questions, replies []contact
	for _, channel := range run.Threads[worker.Rank].SortedChannels() {
		if channel.Peer != master.Rank {
			continue
		}
		sent := pairing.Between(run, worker.Rank, master.Rank, channel.Envelope)
		for k := range sent.Len() {
			questions = append(questions, contact{call: sent.Send(k).Start, send: sent.Send(k), receive: sent.Receive(k)})
		}
		got := pairing.Between(run, master.Rank, worker.Rank, channel.Envelope)
		for k := range got.Len() {
			replies = append(replies, contact{isReply: true, call: got.Receive(k).Done, send: got.Send(k), receive: got.Receive(k)})
		}
	}

	// Where one call does both, as MPI_Sendrecv does, the question comes first.
	contacts := callsOnThread(worker, slices.Concat(questions, replies))
	slices.SortStableFunc(contacts, func(a, b contact) int { return cmp.Compare(a.call, b.call) })
	collectives := collectiveCalls(worker)
	for i := range contacts {
		contacts[i].phase = collectives.countBefore(contacts[i].call)
	}
	return &dialogue{run: run, master: master, worker: worker, collectives: collectives, contacts: contacts}
}

// callsOnThread keeps the contacts that a thread makes, and gives them its own numbers. The master's own rank has both ends.
func callsOnThread(thread *timeline.Thread, contacts []contact) (own []contact) {
	for _, c := range contacts {
		if c.call >= thread.FirstCall && c.call-thread.FirstCall < thread.Steps() {
			c.call -= thread.FirstCall
			own = append(own, c)
		}
	}
	return own
}

func (d *dialogue) requests() (requests []request) {
	for i, current := range d.contacts {
		switch {
		case current.isReply && len(requests) > 0:
			d.noteReply(&requests[len(requests)-1], current)
		case current.isReply: // the master dealt this job unasked
		case i == 0 || d.contacts[i-1].isReply || d.contacts[i-1].phase != current.phase:
			requests = append(requests, d.requestAt(i))
		}
	}
	return requests
}

func (d *dialogue) noteReply(asked *request, reply contact) {
	if !asked.isAnswered {
		asked.replyLay = max(0, d.worker.Entry(reply.call)-d.run.Entry(d.master.Point(reply.send.Start)))
	}
	asked.isAnswered = true
	asked.timeAfter = d.endOfPhase(reply.phase) - d.worker.Exit(reply.call)
}

func (d *dialogue) requestAt(i int) request {
	question := d.contacts[i]
	masterWaitsIn, isProbed := d.master.Probes[question.receive.Order]
	if !isProbed {
		masterWaitsIn = question.receive.Done
	}
	asked := request{
		worker:       d.worker.Index,
		call:         d.turnsToMasterAt(i),
		sentAt:       d.worker.Entry(question.call),
		takenBy:      question.receive.Done,
		awaitedSince: d.run.Entry(d.master.Point(masterWaitsIn)),
	}

	if choice, isChosen := d.master.Choices[question.receive.Order]; isChosen {
		asked.choice = &choice
	}

	busySince := d.startOfPhase(question.phase)
	if i > 0 && d.contacts[i-1].phase == question.phase {
		reply := d.contacts[i-1]
		busySince = d.worker.Exit(reply.call)
		asked.previousReply = reply.send.Start
		asked.wasSentWork = true
	}
	asked.timeBefore = asked.sentAt - busySince
	return asked
}

// postingsPerJob says when the receive for a reply is posted "just before" its request: the time between the two fits into
// the job more often than this. It is a judgement, which tells MPI_Irecv and then MPI_Send from a receive posted ahead of the job.
const postingsPerJob = 10

// turnsToMasterAt returns the call with which a request begins. That is its send, or a posting for the reply just before.
func (d *dialogue) turnsToMasterAt(i int) uint32 {
	send := d.contacts[i].call
	untilReply := slices.IndexFunc(d.contacts[i:], func(c contact) bool { return c.isReply })
	if i == 0 || untilReply < 0 {
		return send
	}
	previous := d.contacts[i-1].call
	posting := d.contacts[i+untilReply].receive.Posted - d.worker.FirstCall
	if posting <= previous || posting >= send {
		return send
	}

	sentAt := d.worker.Entry(send)
	if postingsPerJob*(sentAt-d.worker.Entry(posting)) < sentAt-d.worker.Exit(previous) {
		return posting
	}
	return send
}

func (d *dialogue) startOfPhase(number int) int64 {
	if number == 0 {
		return d.run.Start
	}
	return d.run.Exit(d.worker.Point(d.collectives[number-1]))
}

func (d *dialogue) endOfPhase(number int) int64 {
	if number == len(d.collectives) {
		return d.worker.End()
	}
	return d.run.Entry(d.worker.Point(d.collectives[number]))
}
