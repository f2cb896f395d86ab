package sched_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Pathtune gives these names to what it adds to a graph. Users may give them to anything, and that must change nothing.
var addedNames = []string{sched.Master, sched.Transfers, sched.ChangingLoad}

// Three independent tasks of 4, 3 and 1 take 4 on two processors, and 8 if the second is mistaken for a master.
func TestNamesDoNotChangeWhatIsScheduledAgain(t *testing.T) {
	const graph = `{"pathtune": %d, "processors": ["p0", %[2]q], "tasks": [
		{"id": "a", "duration": 4, "processor": "p0"},
		{"id": "b", "duration": 3, "processor": "p0"},
		{"id": %[2]q, "type": %[2]q, "duration": 1, "processor": %[2]q}]}`
	for _, version := range []int{1, 2} {
		for _, name := range addedNames {
			run, err := trace.Read(t.Context(), testenv.Save(t, "g.json", fmt.Sprintf(graph, version, name)), trace.Options{})
			if err != nil {
				t.Fatal(err)
			}
			s, _, err := advisor.Reschedule(t.Context(), run, advisor.Rescheduling{})
			if err != nil {
				t.Fatal(err)
			}

			var lengths []float64
			for _, slot := range s.Slots {
				lengths = append(lengths, slot.Finish-slot.Start)
			}
			slices.Sort(lengths)
			if s.Makespan != 4 || !slices.Equal(lengths, []float64{1, 3, 4}) {
				t.Errorf("version %d with %s: got %+v", version, name, s)
			}
		}
	}
}

// Placed adds transfers or lost time, and Untimed must take out just those, whatever the user's own things are called.
func TestUntimedTakesOutOnlyWhatPlacedAdded(t *testing.T) {
	for _, name := range addedNames {
		for _, kind := range []taskgraph.Kind{taskgraph.Code, taskgraph.Overhead} {
			for _, algorithm := range []string{"heft", "min-min", "anticipated"} {
				w := schedtest.Workload("a4 b3")
				w.Calls.Functions[0] = taskgraph.Function{Name: name, Kind: kind}
				w.Files = []taskgraph.File{{Name: name, Size: 1}}
				w.Jobs[0].Inputs = []int{0}
				platform := schedtest.Nodes(1, 1)
				platform.Processors[1].Name = name
				if algorithm == "anticipated" {
					platform.Nodes[0].Load = []sched.Load{{From: 1, Share: 0.5}}
				}

				timed, placed, err := schedtest.Run(t, w, platform, algorithm).Placed(w, platform)
				if err != nil {
					t.Fatal(err)
				}
				if got := sched.Untimed(timed, placed).Jobs; !reflect.DeepEqual(got, w.Jobs) {
					t.Errorf("%s as %v under %s: got %+v", name, kind, algorithm, got)
				}
				if got := sched.PlatformOf(placed).Processors; !slices.Equal(got, platform.Processors) {
					t.Errorf("%s under %s: got %+v", name, algorithm, got)
				}
			}
		}
	}
}
