package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/pipeline"
)

// expectGate checks the exit status of --fail-below, and what is said on standard error.
func expectGate(t *testing.T, before, after, least string, want int, phrases ...string) {
	t.Helper()
	status, notes := statusAndNotes(t, "verify", before, after, "--fail-below", least)
	expect(t, "--fail-below "+least, status, want)
	expectWords(t, notes, phrases...)
}

var (
	// 10 s, and 7 s with solve halved
	quietRank = scriptedRank{calls: "solve 6, pack 2, MPI_Sendrecv 2"}
	tunedRank = scriptedRank{calls: "solve 3, pack 2, MPI_Sendrecv 2"}
	// The same with half a core. Load makes the call of MPI four times as long, so they take 24 s and 18 s.
	busyRank      = scriptedRank{calls: "solve 12, pack 4, MPI_Sendrecv 8", queued: 8, queuedInMPI: 6}
	busyTunedRank = scriptedRank{calls: "solve 6, pack 4, MPI_Sendrecv 8", queued: 5, queuedInMPI: 6}
)

func TestLoadIsNoGain(t *testing.T) {
	quiet := scriptedRun(t, quietRank)
	for name, rank := range map[string]scriptedRank{
		"even": busyRank,
		// Halved, these are 5% under and 15% over their true times.
		"uneven":       {calls: "solve 11.4, pack 4.6, MPI_Sendrecv 8", queued: 8, queuedInMPI: 6},
		"slower cores": {calls: "solve 13.5, pack 4.5, MPI_Sendrecv 6", queued: 9, queuedInMPI: 4},
	} {
		t.Run(name, func(t *testing.T) {
			busy := scriptedRun(t, rank)
			v := verify(t, busy, quiet)
			expect(t, "verdict", []any{v.Improvements, v.PredictedGain, v.count("load_differs")}, "[[] 0 1]")
			expect(t, "makespan", v.Makespan, 24.0)
			expect(t, "measured", v.MeasuredGain, 14.0/24)
			expect(t, "load", v.Load.Gain, 14.0/24)
			text := output(t, "verify", busy, quiet)
			expect(t, "opening", strings.HasPrefix(text, "The measured difference is load, not tuning"), true)
			expectWords(t, text, "for 50% of its time before and 0% after", "quiet machine", "No function changed noticeably")
			expectGate(t, busy, quiet, "5%", pipeline.StatusCheckFailed, "is 58.3%; without the change in the machine's load it is 0%")
			expectGate(t, quiet, busy, "0%", 0, "the load on the machine changed")
		})
	}
}

func TestTuningShowsThroughAChangeOfLoad(t *testing.T) {
	for name, c := range map[string]struct {
		before, after scriptedRank
		measured      float64
		words         string
	}{
		"busy before": {busyRank, tunedRank, 17.0 / 24, "about 40.8 points of that, which leaves a gain of 30%"},
		"busy after":  {quietRank, busyTunedRank, -0.8, "about 110.0 points of that, which leaves a gain of 30%"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := scriptedRun(t, c.before), scriptedRun(t, c.after)
			v := verify(t, before, after)
			expect(t, "changes", v.Improvements, "[{solve 0.5}]")
			expect(t, "predicted", v.PredictedGain, 0.3)
			expect(t, "measured", v.MeasuredGain, c.measured)
			expect(t, "load", v.Load.Gain, c.measured-0.3)
			expectWords(t, output(t, "verify", before, after), "Part of the measured difference is load",
				c.words, "solve 6 s 3 s 50% 30%")
			expectGate(t, before, after, "29%", 0)
			expectGate(t, before, after, "31%", pipeline.StatusCheckFailed)
		})
	}
}

func TestLessLoadHidesNoRegression(t *testing.T) {
	before := scriptedRun(t, busyRank)
	after := scriptedRun(t, scriptedRank{calls: "solve 9, pack 2, MPI_Sendrecv 2"})
	expect(t, "changes", verify(t, before, after).Improvements, "[{solve -0.5}]")
	expectGate(t, before, after, "0%", pipeline.StatusCheckFailed, "is 45.8%; without the change in the machine's load it is -30%")
}

func TestEqualLoadIsLeftAlone(t *testing.T) {
	unmeasured := func(rank scriptedRank) string {
		rank.isUnmeasured = true
		return scriptedRun(t, rank)
	}
	sleeper := scriptedRank{calls: "solve 6, pack 2, MPI_Sendrecv 2", asleep: 5}
	reader := scriptedRank{calls: "solve 6, pack 2, MPI_Sendrecv 2", blocked: 5}
	pairs := [][2]scriptedRank{{quietRank, tunedRank}, {busyRank, busyTunedRank}, {sleeper, tunedRank}, {reader, tunedRank}}
	for _, pair := range pairs {
		want := output(t, "verify", unmeasured(pair[0]), unmeasured(pair[1]))
		expect(t, "both measured", output(t, "verify", scriptedRun(t, pair[0]), scriptedRun(t, pair[1])), want)
		expect(t, "one measured", output(t, "verify", scriptedRun(t, pair[0]), unmeasured(pair[1])), want)
	}
}

// Scaled alike, nap would seem to go from 6.7 s to 10 s, and solve from 13.3 s to 10 s.
func TestSleepUnderLoadIsNoChange(t *testing.T) {
	busy := scriptedRun(t, scriptedRank{calls: "nap 10, solve 20", asleep: 10, queued: 10})
	quiet := scriptedRun(t, scriptedRank{calls: "nap 10, solve 10", asleep: 10})
	v := verify(t, busy, quiet)
	expect(t, "changes and prediction", []any{v.Improvements, v.PredictedGain}, "[[] 0]")
	expect(t, "assured", v.AssuredGain, 0.0)
}

// Only the second rank is busy, so its function's time says nothing against the first one's change of 10%.
func TestLoadIsTakenOutByProcessor(t *testing.T) {
	before := scriptedRun(t, scriptedRank{calls: "solve 10"}, scriptedRank{calls: "pack 20", queued: 15})
	after := scriptedRun(t, scriptedRank{calls: "solve 9"}, scriptedRank{calls: "pack 5"})
	expect(t, "assured", verify(t, before, after).AssuredGain, 0.1)
	expectWords(t, output(t, "verify", before, after), "50% of its time before and 0% after (on rank1, 75% and 0%)",
		"Gain alone solve 10 s 9 s 10% 10% These")
}

// The rank was off the CPU for 0.5 s, or 0.6 s with the allowance, so 4.9 s of the 5.5 s that were saved are no load.
func TestALittleLoadLeavesAGainInMPI(t *testing.T) {
	before := scriptedRun(t, scriptedRank{calls: "solve 10.5, MPI_Sendrecv 9.5", queued: 0.5})
	after := scriptedRun(t, scriptedRank{calls: "solve 10, MPI_Sendrecv 4.5"})
	v := verify(t, before, after)
	expect(t, "assured", v.AssuredGain, 4.9/(14.5+4.9))
}

func TestLoadIsTakenOutOfRepeatedRuns(t *testing.T) {
	before := scriptedRuns(t, quietRank, busyRank, quietRank)
	after := scriptedRuns(t, slices.Repeat([]scriptedRank{quietRank}, 3)...)
	v := verify(t, before, after)
	expect(t, "verdict", []any{v.Improvements, v.PredictedGain, v.count("load_differs")}, "[[] 0 1]")
	expectGate(t, before, after, "1%", pipeline.StatusCheckFailed, "load, and at the low end")
}
