package sched_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

func slot(start, finish float64, processors ...int) sched.Slot {
	return sched.Slot{Processors: processors, Start: start, Finish: finish}
}

func TestValidatorFindsEachFault(t *testing.T) {
	w, platform := workload("a4 b4 c2 ab3"), sched.Uniform(2)
	// b on the fast processor takes 2, and its input 1 + 8 bytes / 2.
	platform.Processors[1].Speed, platform.Processors[1].Bandwidth, platform.Processors[0].Bandwidth, platform.Latency, w.Dependencies[0].Bytes = 2, 4, 2, 1, 8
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
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATaskOnSeveralProcessorsHoldsThemAll(t *testing.T) {
	w, platform := workload("a3 b4 c1"), sched.Uniform(2)
	w.Jobs[1].Scaling = &taskgraph.Scaling{}
	s := &sched.Schedule{Slots: []sched.Slot{slot(0, 3, 1), slot(3, 5, 0, 1), slot(5, 6, 1)}, Makespan: 6}
	if err := sched.Validate(w, platform, s); err != nil || replay(t, w, platform, s) != 6 {
		t.Errorf("got %v and a replay of %v, want 6", err, replay(t, w, platform, s))
	}
}

// The fixture has every key of version 1, and must open like this for good.
func TestPlatformVersion1(t *testing.T) {
	file, err := os.Open(testenv.Data("platform-v1.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	got, err := sched.ReadPlatform("p.json", file)
	want := sched.Platform{Latency: 0.25, Processors: []sched.Processor{{Name: "p0", Speed: 1, Bandwidth: 1}, {Name: "fast", Speed: 2, Bandwidth: 0.5}, {Name: "p2"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadPlatforms(t *testing.T) {
	for text, want := range map[string]string{
		``:                        ":1: the file is empty",
		`{"processors": [{}]}`:    `:1: a platform file needs "pathtune": 1`,
		`{"pathtune": 2, "x": 1}`: `:1: a platform file needs "pathtune": 1`,
		`{"pathtune": 1}`:         ": a platform has from 1",
		"{\"pathtune\": 1,\n\"processors\": [{\"speed\": \"2\"}]}": `:2: "processors.speed" cannot be a JSON string`,
		`{"pathtune": 1, "processors": [{"sped": 2}]}`:             `: unknown key "sped"`,
		`{"pathtune": 1, "processors": [{"speed": 0}]}`:            ": processor 0 needs a speed",
		`{"pathtune": 1, "processors": [{"name": "p1"}, {}]}`:      ": processor 1 needs a name of its own",
	} {
		if _, err := sched.ReadPlatform("p.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "p.json"+want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestValidatorChecksThePortAndTheFiles(t *testing.T) {
	w, platform := workload("a1 b1"), sched.Uniform(2)
	w.Files, w.Jobs[0].Inputs, w.Jobs[1].Inputs, platform.Processors[1].Bandwidth = []taskgraph.File{{Name: "f", Size: 4}}, []int{0}, []int{0}, 2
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
		err := sched.Validate(w, platform, &sched.Schedule{Slots: []sched.Slot{slot(4, 5, 0), slot(6, 7, 1)}, Makespan: 7, Transfers: transfers})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
