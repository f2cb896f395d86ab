package record

import (
	"slices"
	"syscall"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// offspring follows the child processes of a process.
type offspring struct {
	// spawners has the threads that have started children which have not begun yet, by the child's id.
	// A child of system or popen has the id unknownChild there.
	spawners map[uint64][]*thread
	unreaped []*process
	// wasKilled is set if its own parent saw it end by a signal.
	wasKilled bool
	// isFirstWaiting is set once its first thread has ended, while the process goes on.
	isFirstWaiting bool
}

const unknownChild = 0

// beginProcess begins the life of the first thread, as the child of its parent if that is in the family.
func (p *process) beginProcess() {
	first := p.threads[0]
	s := p.spooled
	switch {
	case p.life != nil: // It goes on from an exec.
		first.beginLife(p.life)
	case s.parent == nil:
		p.life = &life{}
		first.beginLife(p.life)
	default:
		p.life = p.newLife()
		parent := p.processOf(s.parent)
		for parent.spooled.successor != nil && parent.spooled.successor.Began < s.Began {
			parent = p.processOf(parent.spooled.successor)
		}
		parent.unreaped = append(parent.unreaped, p)
		if creator := parent.spawnerOf(s.ID); creator != nil {
			creator.catchUp(s.Began)
			creator.noteCreation(s.Began, p.life)
		}
		first.beginLife(p.life)
		first.noteBeginning(s.Began)
	}
}

func (t *thread) noteSpawn(child uint64) {
	if t.spawners == nil {
		t.spawners = map[uint64][]*thread{}
	}
	t.spawners[child] = append(t.spawners[child], t)
}

// spawnerOf falls back on the first thread. It returns nil if the process has ended.
func (p *process) spawnerOf(child uint64) *thread {
	var candidates []*thread
	if known := p.spawners[child]; len(known) > 0 {
		candidates = append(candidates, known[len(known)-1])
		delete(p.spawners, child)
	} else if unknown := p.spawners[unknownChild]; len(unknown) > 0 {
		candidates = append(candidates, unknown[0])
		p.spawners[unknownChild] = unknown[1:]
	}
	for _, t := range append(candidates, p.threads[:min(1, len(p.threads))]...) {
		if t.life != nil {
			return t
		}
	}
	return nil
}

// noteReaping takes an unknown child for the one that has ended last.
func (t *thread) noteReaping(id uint64, status syscall.WaitStatus) {
	const commandNotFound = 127
	found := -1
	for i, child := range t.unreaped {
		isLater := found < 0 || child.life.lane.now > t.unreaped[found].life.lane.now
		if child.spooled.ID == id || id == unknownChild && child.life.hasEnded && isLater {
			found = i
		}
	}
	if found < 0 {
		if status.Exited() && status.ExitStatus() != commandNotFound {
			t.losses[accounting.UnrecordedProcesses]++
		}
		return
	}
	child := t.processOf(t.unreaped[found].spooled.lastProgram())
	t.unreaped = slices.Delete(t.unreaped, found, found+1)
	child.wasKilled = status.Signaled()
	if child.life != nil {
		t.noteJoin(t.time, child.life)
	}
}

// exit takes the end of a thread. A process lasts until its last thread ends or one calls exit, so its first thread is made
// to wait for those.
func (t *thread) exit(endsProcess bool) {
	first := t.threads[0]
	if t == first && !endsProcess && !t.isVersion1() {
		t.leaveTo(t.time, 0)
		t.enter(t.time, frame{region: t.region(regionOfCall("pthread_exit"))}, otf2.Undefined)
		t.isFirstWaiting = true
		return
	}
	ended := t.life
	if ended.lane == t.lanes[0] && !t.spooled.isRank() { // A run lasts until its last event.
		t.leaveTo(t.time, 0)
		t.enter(t.time, frame{region: t.region(exitRegion)}, otf2.Undefined)
	}
	t.noteEnd(t.time)
	if t != first && first.life != nil && (t.isFirstWaiting || endsProcess) {
		first.catchUp(t.time)
		first.noteJoin(t.time, ended)
	}
}

// handOver lets the program that this process goes on to exec have its life and its children.
func (t *thread) handOver(successor *process) {
	t.leaveTo(successor.spooled.Began, 0)
	successor.life = t.life
	successor.unreaped = t.unreaped
	t.life = nil
}
