package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// scriptedRank is one rank of a made-up recording. Times are in seconds.
type scriptedRank struct {
	// calls follow each other, as in "solve 4, MPI_Sendrecv 1". They include the waiting for a core.
	calls string
	// The parts of the calls outside MPI in which the rank was off the CPU
	queued, blocked, asleep float64
	// queuedInMPI lowers only its CPU time, as for a rank that polls.
	queuedInMPI float64
	// isUnmeasured leaves the CPU times out, as other tracers do.
	isUnmeasured bool
	losses       accounting.Losses
}

func nanoseconds(seconds float64) uint64 { return uint64(math.Round(seconds * 1e9)) }

// writeScriptedRun writes an archive into a folder, and returns that.
func writeScriptedRun(t *testing.T, folder string, ranks ...scriptedRank) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	archive, err := otf2.Create(folder, false)
	check(err)
	defs := otf2.WorldOf(len(ranks), nanoseconds(1))
	var names []string
	for location, rank := range ranks {
		out, err := archive.Location(uint64(location), otf2.LocalDefinitions{})
		check(err)
		var now, outsideMPI float64
		for call := range strings.SplitSeq(rank.calls, ",") {
			var name string
			var seconds float64
			_, err := fmt.Sscan(call, &name, &seconds)
			check(err)
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			region := uint32(slices.Index(names, name))
			out.Write(otf2.Event{Kind: otf2.Enter, Time: nanoseconds(now), Region: region})
			now += seconds
			out.Write(otf2.Event{Kind: otf2.Leave, Time: nanoseconds(now), Region: region})
			if !strings.HasPrefix(name, "MPI_") {
				outsideMPI += seconds
			}
		}
		check(out.Close())
		times := accounting.Time{
			Wall:    nanoseconds(now),
			CPU:     nanoseconds(now - rank.queued - rank.blocked - rank.asleep - rank.queuedInMPI),
			Code:    nanoseconds(outsideMPI - rank.asleep),
			Queued:  nanoseconds(rank.queued),
			Blocked: nanoseconds(rank.blocked),
		}
		if !rank.isUnmeasured {
			defs.Properties = append(defs.Properties, times.Properties(uint64(location))...)
		}
		defs.Properties = append(defs.Properties, rank.losses.Properties(uint64(location))...)
	}
	for id, name := range names {
		defs.Regions = append(defs.Regions, otf2.Region{ID: uint32(id), Name: name, Paradigm: otf2.ParadigmUser})
	}
	check(archive.Finish(defs))
	return folder
}

func scriptedRun(t *testing.T, ranks ...scriptedRank) string {
	t.Helper()
	return writeScriptedRun(t, t.TempDir(), ranks...)
}

// scriptedRuns writes a folder of runs, which have one rank each.
func scriptedRuns(t *testing.T, runs ...scriptedRank) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "my runs")
	for i, rank := range runs {
		writeScriptedRun(t, filepath.Join(folder, fmt.Sprint("run", i+1)), rank)
	}
	return folder
}

func TestInspectShowsCPUTimes(t *testing.T) {
	path := scriptedRun(t,
		scriptedRank{calls: "solve 8, MPI_Sendrecv 2", queued: 3, blocked: 1, asleep: 0.5},
		scriptedRank{calls: "solve 9", isUnmeasured: true},
		scriptedRank{calls: "solve 6"})
	expectWords(t, output(t, "inspect", path), "Processor Wall time CPU time In code Of that, no core Of that, blocked "+
		"rank0 10 s 5.5 s 7.5 s 3 s 1 s rank2 6 s 6 s 6 s 0 s 0 s")
	expectWords(t, output(t, "inspect", path, "--format", "json"), `"cpu_times": [ { "processor": "rank0", "wall_time": 10, `+
		`"cpu_time": 5.5, "code_time": 7.5, "queued_time": 3, "blocked_time": 1 }, { "processor": "rank2",`)

	other := scriptedRun(t, scriptedRank{calls: "solve 9", isUnmeasured: true})
	expectWords(t, output(t, "inspect", other, "--format", "json"), `"cpu_times": [],`)
	expect(t, "an empty table", strings.Contains(output(t, "inspect", other), "CPU time"), false)
}

func TestOffCPUIsWarnedOfFromATenth(t *testing.T) {
	quiet := scriptedRank{calls: "solve 10"}
	for name, c := range map[string]struct {
		ranks []scriptedRank
		want  string // or empty for no warning
	}{
		"just under": {[]scriptedRank{{calls: "solve 10", queued: 0.99}}, ""},
		"just over": {[]scriptedRank{{calls: "solve 10", queued: 1.01}},
			"off the CPU for 10.1% of its time on all processors: for 10.1% it waited for a core"},
		"both causes together": {[]scriptedRank{{calls: "solve 10", queued: 0.4, blocked: 0.7}},
			"off the CPU for 11% of its time on all processors: for 7% it was blocked"},
		"one rank just under": {[]scriptedRank{quiet, {calls: "solve 10", queued: 0.99}, quiet}, ""},
		"one rank just over":  {[]scriptedRank{quiet, {calls: "solve 10", queued: 1.01}, quiet}, "10.1% of its time on rank1"},
		"sleep":               {[]scriptedRank{{calls: "solve 10", asleep: 9}}, ""},
		"hardly any code":     {[]scriptedRank{{calls: "solve 0.1, MPI_Sendrecv 10", queued: 0.05}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			path := scriptedRun(t, c.ranks...)
			expect(t, "warned", ask(t, "inspect", path).count("off_cpu") == 1, c.want != "")
			status, notes := statusAndNotes(t, "inspect", path, "--strict")
			expect(t, "status, since load is no damage", status, 0)
			expectWords(t, notes, c.want)
		})
	}
}

func TestLostRecordsAreWarnedOfOrRefused(t *testing.T) {
	dropped := scriptedRun(t,
		scriptedRank{calls: "solve 1", losses: accounting.Losses{accounting.DroppedThreads: 2}},
		scriptedRank{calls: "solve 1", losses: accounting.Losses{accounting.DroppedThreads: 3}})
	got := ask(t, "advise", dropped)
	expect(t, "lost and unreliable", []int{got.count("lost_records"), got.count("unreliable")}, "[5 0]")
	expectWords(t, refusal(t, "advise", dropped, "--strict"), "the work of 5 threads is missing")

	absent := scriptedRun(t, scriptedRank{calls: "solve 1", losses: accounting.Losses{accounting.AbsentRanks: 1}})
	got = ask(t, "advise", absent)
	expect(t, "lost and unreliable", []int{got.count("lost_records"), got.count("unreliable")}, "[1 1]")
	expectWords(t, refusal(t, "advise", absent, "--strict"), "the record lacks 1 rank")
}
