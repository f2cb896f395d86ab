package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/pathtune/pathtune/internal/source"
)

// In this run three ranks spend 10, 9 and 6 s in assemble, each in another line. Rank 0's line has 8 s in malloc, of which
// 7 s are in _int_malloc. Each then spends 5 s in transform: 1 s in its own code, which is unoptimised, and 4 s in FFTW,
// of which 1.5 s are in memcpy.
const withLibraries = "testdata/libraries.json"

type explained struct {
	SameAsProfile   bool `json:"same_as_profile"`
	Recommendations []struct {
		Type                  string
		ShortName             string `json:"short_name"`
		Lines, Loops, Callees []part
	}
	Remedies []struct {
		Kind, Type  string
		Gain, Share float64
	}
}

type part struct {
	Source, Name, Text string
	Share              float64
}

func (p part) String() string { return fmt.Sprintf("%s%s=%.3f", p.Source, p.Name, p.Share) }

func explain(t *testing.T, args ...string) (e explained) {
	t.Helper()
	decode(t, output(t, append([]string{"advise", "--format", "json"}, args...)...), &e)
	return e
}

func (e explained) remedies() (remedies []string) {
	for _, remedy := range e.Remedies {
		remedies = append(remedies, fmt.Sprintf("%s=%.3f", remedy.Kind, remedy.Gain))
	}
	return remedies
}

func TestHotLinesAreThoseOfThePathsThatMustShrink(t *testing.T) {
	// The plan reaches 7 s in assemble. Ranks 0 and 1 are above that, and rank 2 is not.
	assemble := explain(t, withLibraries).Recommendations[0]
	expect(t, "lines", assemble.Lines, "[/src/solver.c:12=0.526 /src/solver.c:20=0.474]")
	expect(t, "loops", assemble.Loops, "[/src/solver.c:11=0.526 /src/solver.c:19=0.474]")
	expect(t, "callees", assemble.Callees, "[malloc=0.421]")

	// With 5% off, rank 0 stays the longest.
	assemble = explain(t, withLibraries, "--max-improvement", "5%").Recommendations[0]
	expect(t, "lines at 5%", assemble.Lines, "[/src/solver.c:12=1.000]")

	main := explain(t, withLibraries, "--inclusive", "main", "--max-improvement", "5%").Recommendations[0]
	expect(t, "lines of an inclusive function", main.Lines, "[/src/solver.c:5=1.000]")
	expect(t, "its callees", main.Callees, "[assemble=0.667 transform=0.333]")
}

func TestRemediesAreRankedByTheirReplays(t *testing.T) {
	// Of 15 s: 4.5 s by the plan, 10 - 25/3 s by balance, 1.5 s without copying, 1.2 s by 30% of FFTW, and 1 s without
	// allocation, after which rank 1 leads. Only a fifth of transform is unoptimised code, which is no evidence.
	advice := explain(t, withLibraries)
	expect(t, "remedies", advice.remedies(), "[tuning=0.300 balance=0.111 copying=0.100 library=0.080 allocation=0.067]")
	expect(t, "same as the profile", advice.SameAsProfile, true)
	text := output(t, "advise", withLibraries)
	expectOpening(t, text, "Speed up 2 functions.")
	expectWords(t, text, "FFTW, called from transform, is 80%", "A flat profile would have given the same plan.")

	expectOpening(t, output(t, "advise", withLibraries, "--max-improvement", "10%"),
		"The best remedy is to even out assemble, for a gain of 11.1%.")

	// By its leaves, transform is all unoptimised, and half of its 1 s goes.
	expect(t, "remedies by leaves", explain(t, withLibraries, "--leaves", "--top", "all").remedies(),
		"[tuning=0.300 unoptimised=0.033]")
	expect(t, "remedies without evidence", explain(t, "../../testdata/climate").remedies(), "[tuning=0.237]")
}

func TestPlansByLineAndByLoop(t *testing.T) {
	expect(t, "by line", ask(t, "advise", withLibraries, "--by", "line", "--top", "2").Predicted, 12.0) // lines 12 and 20
	byLoop := ask(t, "advise", withLibraries, "--by", "loop")
	expect(t, "by loop", byLoop.Predicted, 10.5)
	expect(t, "first loop", byLoop.Recommendations[0].Type, "loop at solver.c:11")
	expect(t, "typed back", predictedWith(t, []string{withLibraries, "--by", "loop"}, byLoop.improvements()), 10.5)

	// Rank 2's part of assemble is in no loop. The function's own name stands for all its parts.
	for change, want := range map[string]float64{"assemble=100%": 5, "assemble (outside loops)=100%": 15} {
		expect(t, change, predictedWith(t, []string{withLibraries, "--by", "loop"}, []string{change}), want)
	}
	// Only rank 0 runs that loop, so there is nothing to even out.
	expect(t, "a loop balanced", ask(t, "whatif", withLibraries, "--by", "loop", "--balance", "loop at solver.c:11").Predicted, 15.0)
	expect(t, "all but the rest", predictedWith(t, []string{withLibraries, "--by", "loop"}, []string{"loop at *=100%"}), 11.0)
}

func TestPartsOfFunctionsCanBeNamed(t *testing.T) {
	for change, want := range map[string]float64{
		"_int_malloc=10%":                  14.3,
		"malloc=10%":                       14.2,
		"FFTW=50%":                         13,
		"fftw, called from transform=50%":  13,
		"FFTW, called from waves.c:41=50%": 13,
		"fftw_*=50%":                       13,
		"memcpy=100%":                      13.5,
		"(code in libfftw3.so.3)=100%":     12.5,
		"solver.c:12=5%":                   14.5,
		"vendor/waves.c:41=20%":            14,
		"loop at solver.c:11=100%":         14,
	} {
		expect(t, change, predicted(t, withLibraries, change), want)
	}

	// Rank 0's 8 s in malloc are taken out of its loop, whatever the order. With 10% off the other 2 s, rank 1 leads.
	for _, changes := range [][]string{{"malloc=100%", "loop at solver.c:11=10%"}, {"loop at solver.c:11=10%", "malloc=100%"}} {
		expect(t, fmt.Sprint(changes), predictedWith(t, []string{withLibraries}, changes), 14.0)
	}
	expect(t, "a callee of an inclusive function",
		predictedWith(t, []string{withLibraries, "--inclusive", "main"}, []string{"transform=50%"}), 12.5)

	// With malloc fixed, rank 0 loses 30% of its other 7 s.
	limits := save(t, "limits.csv", "type,max_improvement\nmalloc,0\n")
	expect(t, "with a limit on malloc", ask(t, "advise", withLibraries, "--limits", limits).Predicted, 12.9)
	limits = save(t, "limits.csv", "type,max_improvement\nassemble,0\n")
	expect(t, "with a limit below an inclusive function",
		ask(t, "advise", withLibraries, "--limits", limits, "--inclusive", "main").Predicted, 10.5)
}

func TestFlagsCorrectWhoseCodeIsWhose(t *testing.T) {
	for flags, want := range map[string]string{
		"":                             "assemble transform",
		"--leaves":                     "_int_malloc assemble libfftw3.so.3+0x10",
		"--leaves --library libc":      "assemble libfftw3.so.3+0x10 transform",
		"--own FFTW":                   "assemble libfftw3.so.3+0x10 transform",
		"--own libfftw3":               "assemble libfftw3.so.3+0x10 transform",
		"--library vendor":             "assemble main",
		"--library trans*":             "assemble main",
		"--library *.c --own solver.c": "assemble main",
	} {
		var names []string
		for _, planned := range explain(t, append(strings.Fields(flags), withLibraries)...).Recommendations {
			names = append(names, planned.Type)
		}
		expect(t, flags, strings.Join(slices.Sorted(slices.Values(names)), " "), want)
	}
	expectWords(t, output(t, "advise", withLibraries, "--own", "FFTW"),
		"in libfftw3.so.3, install libfftw3-double3-dbgsym and record again.")
	expect(t, "warnings of a glob that fits nothing", ask(t, "advise", withLibraries, "--own", "PETSc").count("unused_limit"), 1)
}

func TestVerifyTakesALimitOnWhatTuningHasRemoved(t *testing.T) {
	before := save(t, "before.json", `{"pathtune": 2, "tasks": [{"id": "a", "work": {"solve": 10, "malloc": 5}}]}`)
	after := save(t, "after.json", `{"pathtune": 2, "tasks": [{"id": "a", "work": {"solve": 10}}]}`)
	limits := save(t, "limits.csv", "type,max_improvement\nmalloc,90%\n")
	expectWords(t, output(t, "verify", before, after, "--limits", limits), "a gain of 33.3%", "take 30% off solve")
}

func TestATreeTakesTheInterpreterForAFunctionsOwnTime(t *testing.T) {
	input := save(t, "script.json", `{"pathtune": 2, "calls": [{"function": "step"},
		{"function": "step", "caller": 0, "callee": {"name": "long_add", "build": {"library": "Python"}}}],
		"tasks": [{"id": "a", "work": {"step": 2}, "split": [{"call": 1, "time": 2}]}]}`)
	tree := output(t, "path", input, "--tree")
	expectWords(t, tree, "step 2 100% 2")
	expect(t, "names the interpreter's function", strings.Contains(tree, "long_add"), false)
}

func TestAGraphFileKeepsThatCallPathsAreMissing(t *testing.T) {
	input := save(t, "leaves.json", `{"pathtune": 2, "origin": {"lacks_call_paths": true},
		"functions": [{"name": "_int_malloc", "build": {"object": "/usr/lib/libc.so.6"}}],
		"tasks": [{"id": "a", "work": {"_int_malloc": 1}}]}`)
	exported := save(t, "exported.json", output(t, "export", input, "--to", "json"))
	expectWords(t, output(t, "advise", exported), "record again with call paths.")
}

func TestSourceTextIsShownOnlyWhileTheFileIsAsItRan(t *testing.T) {
	file := save(t, "solver.c", strings.Repeat("\r\n", 11)+"\t  cells =  malloc(size);\x1b[2J\r\n")
	graph, err := os.ReadFile(withLibraries)
	if err != nil {
		t.Fatal(err)
	}
	checksum := fmt.Sprintf(`"program": true, "source_checksum": %d}`, source.Checksum(file))
	input := save(t, "run.json", strings.NewReplacer("/src/solver.c", file, `"program": true}`, checksum).Replace(string(graph)))

	text := output(t, "advise", input)
	expectWords(t, text, "52.6% solver.c:12 cells = malloc(size);")
	expect(t, "has an escape", strings.Contains(text, "\x1b"), false)

	if err := os.WriteFile(file, []byte(strings.Repeat("edited\n", 30)), 0o666); err != nil {
		t.Fatal(err)
	}
	expect(t, "shows an edited file", strings.Contains(output(t, "advise", input), "edited"), false)
}

func TestAProfileChargesALibraryToItsLine(t *testing.T) {
	exported, err := profile.ParseData([]byte(output(t, "export", withLibraries, "--to", "pprof")))
	if err != nil {
		t.Fatal(err)
	}
	seconds := map[string]float64{}
	for _, sample := range exported.Sample {
		var stack []string
		for _, location := range sample.Location {
			stack = append(stack, fmt.Sprint(location.Line[0].Function.Name, ":", location.Line[0].Line))
		}
		seconds[strings.Join(stack, "<")] += float64(sample.Value[1]) / 1e9
	}
	expect(t, "seconds", seconds, "map[assemble:12<main:5:10 assemble:20<main:5:9 assemble:30<main:5:6 transform:41<main:5:15]")
}

// Each function of testdata/mpi/causes.c takes a quarter of a second.
func TestAStoredRecordingKeepsItsLinesAndBuilds(t *testing.T) {
	advice := explain(t, "../../testdata/causes-v1", "--top", "all")
	firstLines := map[string]string{}
	for _, planned := range advice.Recommendations {
		if len(planned.Loops) > 0 {
			firstLines[planned.Type] = planned.Lines[0].Source
		}
	}
	expect(t, "the line that copies", firstLines["copies"], "/home/user/causes.c:30")
	expect(t, "the line that prints", firstLines["prints"], "/home/user/causes.c:34")
	expectWords(t, strings.Join(advice.remedies(), " "), "allocation=", "page_faults=", "copying=", "io=", "unoptimised=")
}
