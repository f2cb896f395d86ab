package queueing

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrDeadlock is the error for rules under which some job can never start.
var ErrDeadlock = errors.New("no task can give it one")

// deadlockIn names a job of an incomplete timetable that waits for nothing but a pool.
func (s *System) deadlockIn(table *Timetable, idOf func(job int32) string) error {
	hasStarted := make([]bool, s.jobs)
	for _, job := range table.Order {
		hasStarted[job] = true
	}
	for job := range int32(s.jobs) {
		isStuck := !hasStarted[job]
		for edge := range s.EdgesInto(job) {
			isStuck = isStuck && hasStarted[edge.From]
		}
		if isStuck {
			return fmt.Errorf("task %q waits for ever for a unit of %s: %w", idOf(job), s.poolsOf(job), ErrDeadlock)
		}
	}
	return ErrDeadlock
}

// poolsOf names those that a job waits for.
func (s *System) poolsOf(job int32) string {
	var names []string
	for _, need := range s.Claims[job].Needs {
		if need.Use != Gives {
			names = append(names, strconv.Quote(s.Pools[need.Pool].Name))
		}
	}
	return strings.Join(names, " or ")
}
