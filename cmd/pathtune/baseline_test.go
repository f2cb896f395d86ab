package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

type scheduleAnswer struct {
	Makespan   float64
	LowerBound float64 `json:"lower_bound"`
	Baseline   *float64
	Enough     int `json:"enough_processors"`
}

func askSchedule(t *testing.T, args ...string) (a scheduleAnswer) {
	t.Helper()
	decode(t, output(t, append([]string{"schedule", "--format", "json"}, args...)...), &a)
	return a
}

// Both tasks are tied to x, which has one core, although y is idle.
const tiedToAHost = `{"pathtune": 2,
	"engine": {"edges": "recorded", "order": "simulated", "pools": [{"name": "x", "cores": 1}, {"name": "y", "cores": 1}]},
	"tasks": [{"id": "a", "duration": 10}, {"id": "b", "duration": 10}]}`

// Three tasks are in a row on one of two processors.
const badlyPlaced = `{"pathtune": 2, "processors": ["p", "q"], "tasks": [{"id": "a", "duration": 10, "processor": "p"},
	{"id": "b", "duration": 10, "processor": "p"}, {"id": "c", "duration": 10, "processor": "p"}]}`

func TestOneInputHasOneBaseline(t *testing.T) {
	for _, c := range []struct {
		input string
		flags []string
		want  float64
		// isScheduled is set where the baseline is itself a new schedule, so that schedule has none to compare with.
		isScheduled bool
	}{
		{input: tiedToAHost, want: 20},
		{input: tiedToAHost, flags: []string{"--processors", "2"}, want: 20},
		{input: tiedToAHost, flags: []string{"--processors", "3"}, want: 10},
		{input: badlyPlaced, want: 30},
		{input: badlyPlaced, flags: []string{"--processors", "2"}, want: 30},
		{input: badlyPlaced, flags: []string{"--processors", "3"}, want: 10, isScheduled: true},
		{input: `{"pathtune": 2, "tasks": [{"id": "a", "duration": 10, "cores": 2}, {"id": "b", "duration": 10, "cores": 2}]}`, want: 10},
	} {
		args := append([]string{save(t, "g.json", c.input)}, c.flags...)
		for _, command := range [][]string{{"path"}, {"advise"}, {"advise", "--reschedule", "last"}} {
			expect(t, fmt.Sprint(command, c), ask(t, append(command, args...)...).Makespan, c.want)
		}
		expectWords(t, output(t, append([]string{"report"}, args...)...), fmt.Sprintf("The run takes %v now", c.want))

		scheduled := askSchedule(t, args...)
		if c.isScheduled != (scheduled.Baseline == nil) || scheduled.Baseline != nil && *scheduled.Baseline != c.want {
			t.Errorf("%+v: schedule has the baseline %v", c, scheduled.Baseline)
		}
		if scheduled.LowerBound > c.want {
			t.Errorf("%+v: the lower bound is %v", c, scheduled.LowerBound)
		}
	}
}

// The run has a and b beside c, d and e, in 6. The longest first, as in hlfet, takes 3 + 2 + 2.
func TestAScheduleThatIsWorseThanTheRunSaysSo(t *testing.T) {
	path := save(t, "t.csv", "id,duration,start\na,3,0\nb,3,3\nc,2,0\nd,2,2\ne,2,4\n")
	expectWords(t, output(t, "schedule", path, "--algorithm", "hlfet"), "worse than the run as it is: that takes 6 s, and this 16.7% more")
	expectWords(t, output(t, "advise", path, "--reschedule", "hlfet"), "worse than the one in hand: it takes 7 s")
}

func TestHowManyCoresAreEnough(t *testing.T) {
	workflow := save(t, "t.csv", "id,type,duration,start,cores\na,x,10,0,4\nb,x,10,10,4\nc,x,10,20,4\n")
	expect(t, "three tasks of four cores", askSchedule(t, workflow).Enough, 12)
	expectWords(t, output(t, "advise", workflow), "--processors 12 comes within 5%")

	graph := save(t, "g.json", badlyPlaced)
	expectWords(t, output(t, "schedule", graph, "--processors", "1,2"), "More processors still pay: on 3 it takes 10")
	for _, text := range []string{
		output(t, "schedule", graph, "--processors", "1,3"),
		output(t, "schedule", workflow, "--processors", "4,12"),
	} {
		if strings.Contains(text, "still pay") || !strings.Contains(text, "needs no more than") {
			t.Errorf("the last number is enough, and got:\n%s", text)
		}
	}
}

func TestNoBoundIsClaimedAgainstTheRecord(t *testing.T) {
	path := testenv.Shared(t, "traces/workflows/wfformat/v1.3-eager-nextflow-chameleon-001.json")
	expectWords(t, output(t, "schedule", path, "--algorithm", "heft"), "No bound is given")
}

func TestThePageReschedulesARunWithResources(t *testing.T) {
	page := output(t, "report", testenv.Data("resources-v2.json"))
	if !strings.Contains(page, "Rescheduling alone") || strings.Contains(page, "takes no account of resources") {
		t.Error("the page lacks a sound new schedule")
	}
}

// The tasks wait for memory. The engine's order takes 241 s on any number of cores,
// while from six on a schedule is as short as the chain t0, t2, t5: 94 + 36 + 66.
const heldUpByOrder = `id,duration,depends_on,cores,memory,start
t0,94,,1,16GB,0
t1,66,,1,12GB,0
t2,36,t0,4,12GB,94
t3,75,,1,16GB,66
t4,12,,1,16GB,130
t5,66,t0 t2,4,6GB,141
t6,99,t3,1,12GB,142
`

func TestCoresThatOnlyAScheduleCanUseStillPay(t *testing.T) {
	path := save(t, "t.csv", heldUpByOrder)
	expectWords(t, output(t, "schedule", path), "More processors still pay: on 6 it takes 196 s", "no more memory than now")
	expectWords(t, output(t, "schedule", path, "--processors", "5,6,64"), "needs no more than 6 processors")
}
