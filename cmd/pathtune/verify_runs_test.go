package main

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/pipeline"
)

// runsOfLengths writes a folder of runs that spend all their time in one function.
func runsOfLengths(t *testing.T, lengths ...float64) string {
	var runs []scriptedRank
	for _, length := range lengths {
		runs = append(runs, scriptedRank{calls: fmt.Sprint("solve ", length)})
	}
	return scriptedRuns(t, runs...)
}

func expectInterval(t *testing.T, v verdict, low, high float64) {
	t.Helper()
	const tolerance = 1e-5 // the expected values have as many digits
	if math.Abs(v.Interval.Low-low) > tolerance || math.Abs(v.Interval.High-high) > tolerance {
		t.Errorf("got the interval %+v, want %v to %v", *v.Interval, low, high)
	}
}

// Student's sleep data, with 10 added to make them times. R's t.test(extra ~ group, data = sleep) gives
// 17.776 degrees of freedom, and the interval from -3.3654832 to 0.2054832.
func TestTheIntervalIsWelchs(t *testing.T) {
	before := runsOfLengths(t, 11.9, 10.8, 11.1, 10.1, 9.9, 14.4, 15.5, 11.6, 14.6, 13.4)
	after := runsOfLengths(t, 10.7, 8.4, 9.8, 8.8, 9.9, 13.4, 13.7, 10.8, 10, 12)
	v := verify(t, before, after)
	expect(t, "gain", v.MeasuredGain, 1.58/12.33)
	expectInterval(t, v, -0.2054832/12.33, 3.3654832/12.33)
	expect(t, "the tenth run comes last", v.LengthsBefore[9], 13.4)
	expect(t, "noise and changes", []any{v.Interval.IsWithinNoise, v.Improvements, v.count("runs_unlike")}, "[true [] 0]")
	expectWords(t, output(t, "verify", before, after), "from -1.7% to 27.3%. That is within the noise")
	expectGate(t, before, after, "5%", pipeline.StatusCheckFailed, "is 12.8%; at the low end of its 95% interval it is -1.7%")
}

// Three runs that lie 1 apart have a variance of 1. Tables give t = 2.776445 for 4 degrees of freedom, and 4.302653 for 2.
func TestIntervalsByHand(t *testing.T) {
	before, after := runsOfLengths(t, 19, 20, 21), runsOfLengths(t, 11, 12, 13)
	margin := 2.776445 * math.Sqrt(1.0/3+1.0/3) / 20
	v := verify(t, before, after)
	expectInterval(t, v, 0.4-margin, 0.4+margin)
	expect(t, "predicted", v.PredictedGain, 0.4)
	expect(t, "noise", v.Interval.IsWithinNoise, false)
	expectWords(t, output(t, "verify", before, after), "20 s before (the mean of 3 runs, from 19 s to 21 s)",
		"20 s 12 s 40% ± 11.3% 40%")
	expectGate(t, before, after, "28%", 0)
	expectGate(t, before, after, "29%", pipeline.StatusCheckFailed)

	margin = 4.302653 * math.Sqrt(1.0/3+1) / 20
	expectInterval(t, verify(t, before, filepath.Join(after, "run2")), 0.4-margin, 0.4+margin)
	expectInterval(t, verify(t, filepath.Join(before, "run2"), after), 0.4-margin, 0.4+margin)
	expectInterval(t, verify(t, runsOfLengths(t, 20, 20), runsOfLengths(t, 12, 12)), 0.4, 0.4)
}

// Both functions lose 1 s on average, but only pack does so in every run.
func TestAFunctionChangesBeyondItsOwnSpread(t *testing.T) {
	before := scriptedRuns(t, scriptedRank{calls: "solve 19, pack 4"}, scriptedRank{calls: "solve 21, pack 4"})
	after := scriptedRuns(t, scriptedRank{calls: "solve 18, pack 3"}, scriptedRank{calls: "solve 20, pack 3"})
	expect(t, "changes", verify(t, before, after).Improvements, "[{pack 0.25}]")
}

func TestUnlikeRunsAreWarnedOfOrRefused(t *testing.T) {
	single := scriptedRun(t, quietRank)
	moreRanks := scriptedRuns(t, quietRank)
	writeScriptedRun(t, filepath.Join(moreRanks, "run2"), quietRank, quietRank)
	for folder, want := range map[string]string{
		moreRanks:               "run 1 has 1 processor and run 2 has 2",
		runsOfLengths(t, 4, 10): "they take from 4 s to 10 s",
		scriptedRuns(t, quietRank, scriptedRank{calls: "solve 2, pack 6"}): "run 2 spends 50% of its code's time elsewhere",
	} {
		expect(t, want, verify(t, single, folder).count("runs_unlike"), 1)
		_, notes := statusAndNotes(t, "verify", folder, single)
		expectWords(t, notes, "the runs before are not alike: "+want)
	}
	otherProgram := scriptedRuns(t, quietRank, scriptedRank{calls: "plot 10"})
	expectWords(t, refusal(t, "verify", single, otherProgram), "the runs after: runs 1 and 2:", "not runs of one program")
	expectWords(t, refusal(t, "verify", single, moreRanks, "--by", "task"), "task by task")
}

func TestOtherCommandsOnAFolderOfRuns(t *testing.T) {
	folder := runsOfLengths(t, 10, 12)
	first, second := filepath.Join(folder, "run1"), filepath.Join(folder, "run2")
	expect(t, "advice", output(t, "advise", folder), output(t, "advise", first, second))
	for _, command := range []string{"inspect", "path", "balance", "report"} {
		expectWords(t, refusal(t, command, folder), "holds 2 runs; name one of them, such as '"+first+"'")
	}
	expect(t, "a folder of one run is that run", ask(t, "advise", runsOfLengths(t, 7)).Makespan, 7.0)
	writeScriptedRun(t, folder, scriptedRank{calls: "solve 3"})
	expect(t, "a folder's own trace comes first", ask(t, "advise", folder).Makespan, 3.0)
}

// A second rank doubles the functions' times, and leaves the run as long as it was.
func TestSingleRunsThatDisagreeNameRepeat(t *testing.T) {
	before := scriptedRun(t, scriptedRank{calls: "solve 10, pack 1"})
	after := scriptedRun(t, scriptedRank{calls: "solve 10, pack 1"}, scriptedRank{calls: "solve 10, pack 1"})
	expectWords(t, output(t, "verify", before, after), "record --repeat")
}
