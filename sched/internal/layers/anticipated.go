package layers

import (
	"context"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// local is the server that all tasks belong to. A server is one of the problem's Nodes.
const local = 0

type scheduler struct {
	*core.Problem
	result   core.Result
	serverOf []int // by task

	// The layer before the one in hand runs from previousStart until now.
	previousStart, now float64
}

// Anticipated schedules on a problem's nodes. It takes time in tasks times processors, and is not cut short.
func Anticipated(_ context.Context, p *core.Problem, _ uint64) core.Result {
	tasks := p.Tasks()
	s := &scheduler{Problem: p, serverOf: make([]int, tasks)}
	s.result = core.Result{
		Start:      make([]float64, tasks),
		Finish:     make([]float64, tasks),
		Processors: make([][]int, tasks),
	}

	levelOf, levels := p.PrecedenceLevels()
	members := graph.GroupBy(levels, tasks, func(task int) int { return levelOf[task] })
	for level := range levels {
		layer := s.runLayer(members.Of(level))
		s.result.Layers = append(s.result.Layers, layer)
		s.previousStart = layer.Start
		s.now = layer.Finish
	}
	s.result.Makespan = s.now
	return s.result
}

func (s *scheduler) runLayer(tasks []int32) core.Layer {
	layer := core.Layer{Start: s.now, Finish: s.now}
	for _, task := range tasks {
		layer.Jobs = append(layer.Jobs, int(task))
	}

	assigned := s.assign(layer.Jobs)
	layer.Migratable = assigned.migratable
	layer.Migrated = len(layer.Jobs) - len(assigned.tasksOn[local])
	for server, own := range assigned.tasksOn {
		layer.Finish = max(layer.Finish, s.runOn(server, own))
	}
	layer.Bound = s.bound(layer, assigned)
	return layer
}

// time returns that of a task on so many of a server's processors, without load.
func (s *scheduler) time(task, server, count int) float64 {
	first := s.Nodes[server].First
	if s.Table[task] != nil {
		return s.Table[task][first]
	}
	return s.Shapes[task].Time(count) / s.Speed[first]
}

// arrival returns when a task's inputs are on a server, if none is sent before a given time.
func (s *scheduler) arrival(task, server int, notBefore float64) (arrival float64) {
	transferFrom := func(origin int, volume float64) float64 {
		return s.Transfer(volume, s.Nodes[origin].First, s.Nodes[server].First)
	}
	for _, edge := range s.Preds[task] {
		if origin := s.serverOf[edge.Task]; origin != server {
			sent := max(s.result.Finish[edge.Task], notBefore)
			arrival = max(arrival, sent+transferFrom(origin, edge.Volume))
		}
	}

	// Files that no task writes lie on the local server.
	if s.ExternalInput[task] > 0 && server != local {
		arrival = max(arrival, notBefore+transferFrom(local, s.ExternalInput[task]))
	}
	return arrival
}
