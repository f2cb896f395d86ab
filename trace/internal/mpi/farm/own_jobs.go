package farm

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// piecesPerJob tells a master that polls within its jobs: its pieces fit so often into a worker's mean job. It is a judgement,
// which leaves room for a master that has drawn short jobs by chance.
const piecesPerJob = 3

// ownJobsOf returns the pieces of the workers' code that the master runs between its polls. They are shared with the workers
// if it seems to take the next job whenever nobody asks: it never waits while jobs are left, and stops when the workers do.
func ownJobsOf(run *timeline.Run, master *timeline.Thread, phases []phase) (own []dealing.Span, areShared bool) {
	pieces := piecesBeforePolls(master)
	if pieces == nil {
		return nil, false
	}
	workersCode := codeOfWorkers(run, phases)

	areShared = true
	collectives := collectiveCalls(master)
	for _, requests := range phases {
		number := collectives.countBefore(requests[0].takenBy)
		brief := requests.briefTime()
		var inPhase []dealing.Span
		for ; len(pieces) > 0 && collectives.countBefore(pieces[0].End.Call) <= number; pieces = pieces[1:] {
			if collectives.countBefore(pieces[0].End.Call) == number && pieces[0].isJob(workersCode, brief) {
				inPhase = append(inPhase, pieces[0].Span)
			}
		}
		areShared = areShared && (inPhase == nil || requests.sharesWith(master, inPhase))
		own = append(own, inPhase...)
	}
	return own, areShared && own != nil
}

func codeOfWorkers(run *timeline.Run, phases []phase) profile {
	all := profile{}
	for _, code := range profilesOfJobs(run, phases) {
		for function, ticks := range code {
			all[function] += ticks
		}
	}
	return all
}

// jobsOnOtherThreads returns how long the master's threads that neither deal nor ask run the workers' code. They may take
// their jobs from memory, which the record does not show.
func jobsOnOtherThreads(run *timeline.Run, master *timeline.Thread, phases []phase) (ticks int64) {
	if master.Further == nil {
		return 0
	}
	isInFarm := map[int32]bool{}
	for _, asked := range slices.Concat(phases...) {
		isInFarm[asked.worker] = true
		isInFarm[run.Locate(master.Point(asked.takenBy)).Thread] = true
	}
	workersCode := codeOfWorkers(run, phases)
	for _, thread := range master.WithFurther() {
		if isInFarm[thread.Index] {
			continue
		}
		code := profile{}
		for _, step := range thread.Work.All() {
			code.add(thread, step.Work)
		}
		ticks += code.ticksIn(workersCode)
	}
	return ticks
}

// piece is what the master does from one MPI call up to a poll, or from a vain poll up to the next request.
type piece struct {
	dealing.Span
	code            profile
	followsVainPoll bool
}

func piecesBeforePolls(master *timeline.Thread) (pieces []piece) {
	isVain := map[uint32]bool{}
	for _, call := range master.Service.VainPolls {
		isVain[call] = true
	}
	isChoice := map[uint32]bool{}
	for _, choice := range master.Choices {
		isChoice[choice.Call] = true
	}
	if len(isChoice) == 0 {
		return nil
	}

	begin := timeline.NoCall
	code := profile{}
	for call, step := range master.Work.All() {
		code.add(master, step.Work)
		if step.Call == timeline.NoSite || !master.Sites[step.Call].Function.IsMPI() {
			continue
		}
		class := master.Sites[step.Call].Function.Class
		isPoll := isVain[call] || isChoice[call] && (class == catalog.Test || class == catalog.Iprobe)
		if begin != timeline.NoCall && len(code) > 0 && (isPoll || isVain[begin] && isChoice[call]) {
			span := dealing.Span{Begin: master.Point(begin), End: master.Point(call)}
			pieces = append(pieces, piece{Span: span, code: code, followsVainPoll: isVain[begin]})
			code = profile{}
		}
		begin = call
		clear(code)
	}
	return pieces
}

// leastWorkersShare is the part of their time from which a function counts as the workers' code. It is a judgement, which
// leaves out main, and the like.
const leastWorkersShare = 0.01

func (p profile) ticksIn(workersCode profile) (ticks int64) {
	least := leastWorkersShare * float64(workersCode.total())
	for function, own := range p {
		if float64(workersCode[function]) >= least {
			ticks += own
		}
	}
	return ticks
}

// isJob needs no length of a piece that follows a vain poll, since that cannot be the rest of serving a request.
func (p piece) isJob(workersCode profile, brief int64) bool {
	inWorkersCode := p.code.ticksIn(workersCode)
	return isMost(int(inWorkersCode), int(p.code.total())) && (p.followsVainPoll || inWorkersCode >= brief)
}

func (p phase) sharesWith(master *timeline.Thread, own []dealing.Span) bool {
	if len(p) == 1 || slices.ContainsFunc(p, func(asked request) bool { return asked.takenBy >= master.Steps() }) {
		return false
	}
	retired := p.firstToRetire()
	if own[len(own)-1].End.Call > p[retired].takenBy {
		return false
	}

	var busy, waited int64
	for _, job := range own {
		busy += master.Entry(job.End.Call) - master.Exit(job.Begin.Call)
	}
	for _, asked := range p[:retired] {
		if asked.takenBy > own[0].Begin.Call {
			waited += max(0, asked.sentAt-asked.awaitedSince)
		}
	}
	meanJob := p.briefTime() * briefTimesPerJob
	return piecesPerJob*busy >= int64(len(own))*meanJob && waited < meanJob
}
