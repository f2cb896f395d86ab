package sched_test

import (
	"context"
	"testing"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
	"github.com/pathtune/pathtune/taskgraph"
)

// Run validates each schedule. The tasks times the processors are too many for a heuristic to go on when the time is up.
func TestAScheduleThatIsCompletedInHasteIsSound(t *testing.T) {
	const tasks = 2500
	const processors = 512
	ended, end := context.WithCancel(t.Context())
	end()
	platform := sched.Uniform(processors)
	for i := range platform.Processors {
		platform.Processors[i].Speed = float64(1 + i%2)
	}

	demanding := schedtest.Layered(1, tasks)
	for i := range demanding.Jobs {
		job := &demanding.Jobs[i]
		job.Cores = 1 + i%4
		job.LaunchDelay = float64(i % 2)
		if i%3 == 0 {
			job.Host.First = i % 8
			job.Host.Count = 16
		}
	}
	for _, w := range []*taskgraph.Workload{schedtest.Layered(1, tasks), demanding} {
		for _, algorithm := range []string{"heft", "ish", "etf"} {
			s, err := sched.Run(ended, w, platform, sched.Options{Algorithm: algorithm})
			if err != nil || len(s.Slots) != tasks {
				t.Errorf("%s: %v", algorithm, err)
			}
		}
	}
}
