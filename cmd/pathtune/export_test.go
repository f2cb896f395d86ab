package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

type pathResult struct {
	Makespan float64
	Profile  []struct {
		Type, Kind string
		Critical   float64 `json:"critical_time"`
		Total      float64 `json:"total_time"`
	}
}

func TestPProfShowsTheTotalsOfPath(t *testing.T) {
	row := regexp.MustCompile(`(?m)^ *(\d+)(?:ns)? +\S+% +\S+% +\S+ +\S+% +(.*)$`)
	for _, name := range []string{"tachyon", "nextflow", "graph-v1.json"} {
		var want pathResult
		decode(t, output(t, "path", testenv.Data(name), "--format", "json"), &want)
		path := filepath.Join(t.TempDir(), "profile.pb.gz")
		output(t, "export", testenv.Data(name), "--to", "pprof", "-o", path)
		top := func(flags ...string) (flat map[string]float64, sum float64) {
			args := slices.Concat([]string{"tool", "pprof", "-top", "-unit=ns", "-nodefraction=0"}, flags, []string{path})
			text, err := exec.Command(testenv.Program(t, "go"), args...).CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, text)
			}
			flat = map[string]float64{}
			for _, match := range row.FindAllStringSubmatch(string(text), -1) {
				nanoseconds, _ := strconv.ParseFloat(match[1], 64)
				flat[match[2]] = nanoseconds / 1e9
				sum += nanoseconds / 1e9
			}
			return flat, sum
		}
		critical, makespan := top()
		total, _ := top("-sample_index=total")
		const rounding = 1e-7 // a nanosecond for each call path
		if math.Abs(makespan-want.Makespan) > rounding {
			t.Errorf("%s: pprof has %v in all, and path %v", name, makespan, want.Makespan)
		}
		for _, f := range want.Profile {
			if math.Abs(critical[f.Type]-f.Critical) > rounding || math.Abs(total[f.Type]-f.Total) > rounding {
				t.Errorf("%s: pprof has %v and %v, and path %+v", name, critical[f.Type], total[f.Type], f)
			}
		}
	}
}

type viewerEvent struct {
	Ph, Name     string
	Pid, Tid, ID int
	TS, Dur      float64
	Args         struct{ Name, Task string }
}

// viewed returns the slices by track, and the tasks that each flow joins, as a viewer binds them.
func viewed(t *testing.T, input string) (tracks map[string][]viewerEvent, flows map[string][][2]string) {
	var file struct{ TraceEvents []viewerEvent }
	decode(t, output(t, "export", input, "--to", "perfetto"), &file)
	tracks, flows = map[string][]viewerEvent{}, map[string][][2]string{}
	names, starts := map[int]string{}, map[int]viewerEvent{}
	taskAt := func(e viewerEvent) string {
		track := tracks[names[e.Tid]]
		holdsEvent := func(s viewerEvent) bool { return s.TS <= e.TS && (e.TS < s.TS+s.Dur || e.TS == s.TS) }
		return track[slices.IndexFunc(track, holdsEvent)].Args.Task
	}
	for _, e := range file.TraceEvents {
		switch track := tracks[names[e.Tid]]; {
		case e.Name == "thread_name":
			names[e.Tid] = e.Args.Name
		case e.Ph == "X" && len(track) > 0 && math.Round(1e3*e.TS) < math.Round(1e3*(track[len(track)-1].TS+track[len(track)-1].Dur)):
			t.Errorf("%+v overlaps the slice before", e)
		case e.Ph == "X":
			tracks[names[e.Tid]] = append(track, e)
		case e.Ph == "s":
			starts[e.ID] = e
		case e.Ph == "f" && e.TS < starts[e.ID].TS:
			t.Errorf("%+v ends before it starts", e)
		case e.Ph == "f":
			flows[e.Name] = append(flows[e.Name], [2]string{taskAt(starts[e.ID]), taskAt(e)})
		}
	}
	return tracks, flows
}

func TestPerfettoHasThePathAndTheFlows(t *testing.T) {
	tracks, flows := viewed(t, testenv.Data("detour.json"))
	var path []string
	for _, slice := range tracks["Critical path"] {
		path = append(path, slice.Name)
	}
	if !slices.Equal(path, []string{"a", "b", "c"}) || tracks["p2"][0].TS != 10e6 || len(flows["dependency"]) != 2 ||
		!slices.Contains(flows["dependency"], [2]string{"u", "c"}) || !slices.Contains(flows["dependency"], [2]string{"a", "v"}) {
		t.Errorf("got the tracks %+v and the flows %v", tracks, flows)
	}
	// The script of this farm has 16 messages.
	if _, flows := viewed(t, testenv.Data("farm-v1.json")); len(flows["message"]) != 16 {
		t.Errorf("got the flows %v", flows)
	}
}

func TestPerfettoHasTheCriticalPathOfPath(t *testing.T) {
	check := func(t *testing.T, input string) {
		var want pathResult
		decode(t, output(t, "path", input, "--format", "json"), &want)
		tracks, _ := viewed(t, input)
		length, times := 0.0, map[string]float64{}
		for _, slice := range tracks["Critical path"] {
			length += slice.Dur / 1e6
			times[slice.Name] += slice.Dur / 1e6
		}
		const rounding = 1e-7
		if math.Abs(length-want.Makespan) > rounding {
			t.Errorf("%s: the track holds %v of %v", input, length, want.Makespan)
		}
		for _, f := range want.Profile {
			if f.Kind == "code" && math.Abs(times[f.Type]-f.Critical) > rounding {
				t.Errorf("%s: the track has %v, and path %+v", input, times[f.Type], f)
			}
		}
	}
	for _, name := range []string{"climate", "tachyon", "threads", "nextflow", "graph-v1.json"} {
		check(t, testenv.Data(name))
	}
	t.Run("rnaseq", func(t *testing.T) { check(t, testenv.Shared(t, "traces/workflows/nextflow/cws-rnaseq")) })
}

func TestAnExportTakesItsFormatFromItsName(t *testing.T) {
	for name, start := range map[string]string{
		"a.dot": "digraph", "a.pb.gz": "\x1f\x8b", "a.trace.json": `{"displayTimeUnit"`, "a.json": `{"pathtune"`,
	} {
		path := filepath.Join(t.TempDir(), name)
		output(t, "export", testenv.Data("detour.json"), "-o", path)
		if text, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(text), start) {
			t.Errorf("%s starts with %.20q: %v", name, text, err)
		}
	}
}
