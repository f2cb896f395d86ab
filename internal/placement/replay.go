package placement

import (
	"context"
	"math"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// maxRepeatedTasks bounds the replay of a short program that repeats beside a long one, at about a second's computing.
// After so many tasks no program begins again. It is a judgement.
const maxRepeatedTasks = 5_000_000

// stepsBetweenChecks is how often the replay looks whether it was interrupted.
const stepsBetweenChecks = 4096

// sharedReplay plays several programs on one cluster. It holds the clock, and passes it to the CPUs or to a program's
// playback, whichever is due first.
//
// A program that ends begins again, so that the others never have the cluster to themselves.
type sharedReplay struct {
	cpus    *sharedCPUs
	network *network
	players []*player
	// unfinished counts the programs that have not ended once.
	unfinished int
	tasksLeft  int // of maxRepeatedTasks
}

// player is one program in a replay. For its playback it is the hardware.
type player struct {
	shared   *sharedReplay
	index    int
	playback *replay.Playback
	graph    *taskgraph.Graph
	nodes    Placement
	messages messageSizes
	// makespan is that of its first run, or 0 until that ends.
	makespan float64
}

// replayedTimes returns how long each run takes in a placement, or nil if the context ends first.
func (p *Problem) replayedTimes(ctx context.Context, runs []*trace.Run, placement Placement) []float64 {
	var models []replay.Model
	for _, program := range p.Programs {
		models = append(models, program.model)
	}

	for {
		r := p.newReplay(models, placement)
		deadlocked := r.play(ctx)
		if deadlocked == nil {
			return r.makespans()
		}
		// As in its model, a run whose queues deadlock falls back on its recorded order.
		i := deadlocked.index
		models[i] = replay.InFixedOrder(runs[i], models[i].Types())
	}
}

func (p *Problem) newReplay(models []replay.Model, placement Placement) *sharedReplay {
	r := &sharedReplay{
		cpus:       newSharedCPUs(p.Nodes),
		network:    newNetwork(p.Cluster),
		unfinished: len(models),
		tasksLeft:  maxRepeatedTasks,
	}
	for i, nodes := range p.Split(placement) {
		g := models[i].Types().Graph()
		player := &player{shared: r, index: i, graph: g, nodes: nodes, messages: p.messageSizesOf(g, p.Programs[i].Traffic, nodes)}
		player.playback = replay.NewPlayback(models[i], player)
		player.playback.Begin(0)
		r.players = append(r.players, player)
	}
	return r
}

// play goes on until each program has ended once, or the context ends. It returns a player that is in a deadlock, if any.
func (r *sharedReplay) play(ctx context.Context) (deadlocked *player) {
	for steps := 0; r.unfinished > 0; steps++ {
		if steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			return nil
		}
		player := r.step()
		if player.playback.IsDeadlocked() {
			return player
		}
		if player.playback.IsFinished() {
			r.finish(player)
		}
	}
	return nil
}

// step does what is due first, and returns whom that concerns. On a tie the CPUs go first, and then the programs in order.
func (r *sharedReplay) step() *player {
	var first *player
	due := math.Inf(1)
	for _, player := range r.players {
		if player.playback.HasSteps() && (first == nil || player.playback.NextTime() < due) {
			first = player
			due = player.playback.NextTime()
		}
	}

	if end, isBusy := r.cpus.nextEnd(); isBusy && (first == nil || end <= due) {
		ended := r.cpus.endNext()
		owner := r.players[ended.program]
		owner.playback.End(ended.task, end)
		return owner
	}
	first.playback.Step()
	return first
}

func (r *sharedReplay) finish(player *player) {
	if player.makespan == 0 {
		player.makespan = player.playback.Makespan()
		r.unfinished--
	}
	if r.tasksLeft > 0 {
		r.tasksLeft -= len(graph.Of(player.graph).Edges.Processor)
		player.playback.Begin(player.playback.Timetable().Makespan)
	}
}

// makespans returns nil if some program has not ended.
func (r *sharedReplay) makespans() []float64 {
	if r.unfinished > 0 {
		return nil
	}
	var makespans []float64
	for _, player := range r.players {
		makespans = append(makespans, player.makespan)
	}
	return makespans
}

// Start is that of replay.Hardware.
func (p *player) Start(task taskgraph.Task, rank int32, now float64) (takesTime bool) {
	load := loadOf(p.graph, task)
	if rank == graph.NoProcessor || load <= 0 {
		return false
	}
	p.shared.cpus.start(p.nodes[rank], programTask{program: p.index, task: task}, load, now)
	return true
}

// Send is that of replay.Hardware. A job's messages keep their recorded sizes, on whichever worker it runs now.
func (p *player) Send(from, to replay.Endpoint, now float64) (arrival float64) {
	if from.Processor == graph.NoProcessor || from.Recorded == to.Recorded {
		return now
	}

	network := p.shared.network
	sender := p.nodes[from.Processor]
	pair := rankPair{from: from.Recorded, to: to.Recorded}
	if to.Processor == graph.NoProcessor {
		return network.pass(network.lineOutOf(sender), p.messages.bytes[pair], now) + p.messages.collectiveLatency
	}
	if receiver := p.nodes[to.Processor]; receiver != sender {
		return network.send(sender, receiver, p.messages.bytes[pair], now)
	}
	return now
}
