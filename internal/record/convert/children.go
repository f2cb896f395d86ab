package convert

import (
	"slices"
	"syscall"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// unknownChild stands for the process id of a child of system or popen, which those calls do not tell.
const unknownChild = 0

// beginFirstThread begins the life that stands for the process. A child process is written as a thread that its parent creates.
func (p *process) beginFirstThread() {
	first := p.threads[0]
	switch {
	case p.life != nil: // It goes on from an exec.
		first.beginLife(p.life)
	case p.spooled.Parent == nil:
		p.life = unseenLife()
		first.beginLife(p.life)
	default:
		p.life = p.rank.newLife()
		p.parent().adopt(p)
		first.beginLife(p.life)
		first.writeLifeEvent(p.spooled.Began, otf2.ThreadBegin, p.life)
	}
}

// parent returns the program that the parent process ran when this one began.
func (p *process) parent() *process {
	parent := p.spooled.Parent
	for parent.Successor != nil && parent.Successor.Began < p.spooled.Began {
		parent = parent.Successor
	}
	return p.rank.processOf(parent)
}

func (p *process) adopt(child *process) {
	p.unreaped = append(p.unreaped, child)
	if creator := p.takeSpawner(child.spooled.ID); creator != nil {
		child.life.origin = creator.life.origin // A forked child has the stack of that thread.
		creator.catchUp(child.spooled.Began)
		creator.writeCreation(child.spooled.Began, child.life)
	}
}

func (t *thread) handleSpawn(child uint64) {
	t.process.spawners[child] = append(t.process.spawners[child], t)
}

// takeSpawner returns the thread that started a child, or else the first thread. It returns nil if both have ended.
func (p *process) takeSpawner(child uint64) *thread {
	var spawner *thread
	if known := p.spawners[child]; len(known) > 0 {
		spawner = known[len(known)-1]
		delete(p.spawners, child)
	} else if unknown := p.spawners[unknownChild]; len(unknown) > 0 {
		spawner = unknown[0]
		p.spawners[unknownChild] = unknown[1:]
	}

	switch {
	case spawner != nil && spawner.life != nil:
		return spawner
	case len(p.threads) > 0 && p.threads[0].life != nil:
		return p.threads[0]
	}
	return nil
}

// handleReap writes that the thread has waited for a child process.
func (t *thread) handleReap(id uint64, status syscall.WaitStatus) {
	const commandNotFound = 127 // This is a shell's exit status where no program ran at all.
	p := t.process
	index := p.findUnreaped(id)
	if index < 0 {
		if status.Exited() && status.ExitStatus() != commandNotFound {
			t.rank.losses[accounting.UnrecordedProcesses]++
		}
		return
	}

	child := t.rank.processOf(p.unreaped[index].spooled.LastProgram())
	p.unreaped = slices.Delete(p.unreaped, index, index+1)
	child.wasKilled = status.Signaled()
	if child.life != nil {
		t.writeJoin(t.record.Time, child.life)
	}
}

// findUnreaped returns the index of a child, or -1. It takes an unknown child for the one that has ended last.
func (p *process) findUnreaped(id uint64) int {
	found := -1
	for i, child := range p.unreaped {
		isLater := found < 0 || child.life.location.now > p.unreaped[found].life.location.now
		isBestGuess := id == unknownChild && child.life.hasEnded && isLater
		if child.spooled.ID == id || isBestGuess {
			found = i
		}
	}
	return found
}

// handOver lets the program that this process goes on to exec have its life and its children.
func (t *thread) handOver(successor *process) {
	t.leaveTo(successor.spooled.Began, 0)
	successor.life = t.life
	successor.unreaped = t.process.unreaped
	t.life = nil
}
