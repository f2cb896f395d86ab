package sched_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
	"github.com/pathtune/pathtune/taskgraph"
)

// expectFault wants an error that has some text, or for no text no error.
func expectFault(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func slot(start, finish float64, processors ...int) sched.Slot {
	return sched.Slot{Processors: processors, Start: start, Finish: finish}
}

func TestValidatorFindsEachFault(t *testing.T) {
	w, platform := schedtest.Workload("a4 b4 c2 ab3"), sched.Uniform(2)
	// b on the fast processor takes 2, and its input 1 + 8 bytes / 2.
	platform.Processors = []sched.Processor{{Name: "slow", Bandwidth: 2}, {Name: "fast", Speed: 2, Bandwidth: 4}}
	platform.Latency = 1
	w.Dependencies[0].Bytes = 8
	for want, slots := range map[string][]sched.Slot{
		"":                     {slot(0, 4, 0), slot(9, 11, 1), slot(4, 6, 0)},
		"2 slots":              {slot(0, 4, 0), slot(9, 11, 1)},
		"arrives at 9":         {slot(0, 4, 0), slot(8, 10, 1), slot(9, 11, 0)},
		"overlap":              {slot(0, 4, 0), slot(9, 11, 1), slot(3, 5, 0)},
		"overlap on processor": {slot(0, 4, 0), slot(9, 11, 1), slot(9, 11, 0, 1)},
		"runs for 1":           {slot(0, 4, 0), slot(10, 11, 1), slot(4, 6, 0)},
		"runs for 3":           {slot(0, 4, 0), slot(9, 11, 1), slot(4, 7, 0)},
		"cannot have":          {slot(0, 4, 0), slot(9, 11, 2), slot(4, 6, 0)},
		"starts at -1":         {slot(-1, 3, 0), slot(9, 11, 1), slot(4, 6, 0)},
		"ends at 12":           {slot(0, 4, 0), slot(10, 12, 1), slot(4, 6, 0)},
	} {
		err := sched.Validate(w, platform, &sched.Schedule{Slots: slots, Makespan: 11})
		expectFault(t, err, want)
	}
}

func TestATaskOnSeveralProcessorsHoldsThemAll(t *testing.T) {
	w, platform := schedtest.Workload("a3 b4 c1"), sched.Uniform(2)
	w.Jobs[1].Scaling = &taskgraph.Scaling{}
	s := &sched.Schedule{Slots: []sched.Slot{slot(0, 3, 1), slot(3, 5, 0, 1), slot(5, 6, 1)}, Makespan: 6}
	if err := sched.Validate(w, platform, s); err != nil || schedtest.Replay(t, w, platform, s) != 6 {
		t.Errorf("got %v and a replay of %v, want 6", err, schedtest.Replay(t, w, platform, s))
	}
}

func TestValidatorChecksThePortAndTheFiles(t *testing.T) {
	w, platform := schedtest.Workload("a1 b1"), sched.Uniform(2)
	w.Files = []taskgraph.File{{Name: "f", Size: 4}}
	w.Jobs[0].Inputs = []int{0}
	w.Jobs[1].Inputs = []int{0}
	platform.Processors[1].Bandwidth = 2
	sent := func(processor int, start, finish float64) sched.Transfer {
		return sched.Transfer{Processor: processor, Start: start, Finish: finish}
	}
	for want, transfers := range map[string][]sched.Transfer{
		"":                    {sent(0, 0, 4), sent(1, 4, 6)},
		"port is free from 4": {sent(0, 0, 4), sent(1, 3, 5)},
		"it takes 2":          {sent(0, 0, 4), sent(1, 4, 5)},
		`"b" starts at 6`:     {sent(0, 0, 4)},
		`"a" starts at 4`:     {sent(1, 0, 2), sent(0, 2, 6)},
		"to no processor":     {sent(2, 0, 4)},
	} {
		s := &sched.Schedule{Slots: []sched.Slot{slot(4, 5, 0), slot(6, 7, 1)}, Makespan: 7, Transfers: transfers}
		err := sched.Validate(w, platform, s)
		expectFault(t, err, want)
	}
}

func TestTheValidatorKnowsModelsAndLoad(t *testing.T) {
	w, platform := schedtest.Moldable("a8", 0.5), schedtest.Nodes(3)
	w.Jobs[0].Scaling.MaxCores = 2
	platform.Nodes[0].Load = []sched.Load{{From: 4, Share: 0.5}}
	for want, s := range map[string]sched.Slot{"": slot(0, 8, 0, 1), "runs for 6": slot(0, 6, 0, 1), "cannot have": slot(0, 7, 0, 1, 2)} {
		err := sched.Validate(w, platform, &sched.Schedule{Slots: []sched.Slot{s}, Makespan: s.Finish})
		expectFault(t, err, want)
	}
}
