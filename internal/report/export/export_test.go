package export

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// In this graph the critical path is a, a delay of 1, c, and then d, which only follows c on q. It takes 16.
const smallGraph = `{"pathtune": 1,
	"tasks": [{"id": "a", "duration": 10, "processor": "p"}, {"id": "b", "duration": 4, "processor": "q"},
	          {"id": "c", "duration": 2, "processor": "q"}, {"id": "d", "duration": 3, "processor": "q"}],
	"edges": [{"from": "a", "to": "c", "delay": 1}, {"from": "b", "to": "c"}]}`

func read(t *testing.T, path string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestDOTMarksTheCriticalPath(t *testing.T) {
	var out strings.Builder
	if err := DOT(&out, read(t, testenv.Save(t, "graph.json", smallGraph))); err != nil {
		t.Fatal(err)
	}
	var red []string
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, "color=red") {
			name, _, _ := strings.Cut(strings.TrimSpace(line), " [")
			red = append(red, name)
		}
	}
	if want := []string{`"a"`, `"c"`, `"d"`, `"a" -> "c"`, `"c" -> "d"`}; !slices.Equal(red, want) {
		t.Errorf("got %q in red, want %q", red, want)
	}
}

func TestPProfHasCriticalAndTotalTimes(t *testing.T) {
	var out bytes.Buffer
	warnings, err := PProf(&out, read(t, testenv.Save(t, "graph.json", smallGraph)))
	if err != nil || len(warnings) != 1 {
		t.Fatalf("want a warning about the unit, and got %v: %v", warnings, err)
	}
	parsed, err := profile.Parse(&out)
	if err != nil {
		t.Fatal(err)
	}

	got := map[string][2]int64{}
	for _, sample := range parsed.Sample {
		got[sample.Location[0].Line[0].Function.Name] = [2]int64(sample.Value)
	}
	want := map[string][2]int64{"a": {10e9, 10e9}, "b": {0, 4e9}, "c": {2e9, 2e9}, "d": {3e9, 3e9}, "(delays between processors)": {1e9, 0}}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func eventsOf(t *testing.T, run *trace.Run) []traceEvent {
	t.Helper()
	var out bytes.Buffer
	if _, err := Perfetto(&out, run); err != nil {
		t.Fatal(err)
	}
	var file struct{ TraceEvents []traceEvent }
	if err := json.Unmarshal(out.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	return file.TraceEvents
}

func TestPerfettoFillsTheTrackOfThePath(t *testing.T) {
	var names []string
	var ends []float64
	for _, event := range eventsOf(t, read(t, testenv.Save(t, "graph.json", smallGraph))) {
		if event.Phase == slicePhase && event.Track == pathTrack {
			names = append(names, event.Name)
			ends = append(ends, (event.Time+*event.Duration)/1e6)
		}
	}
	if !slices.Equal(names, []string{"a", "(delay or queueing)", "c", "d"}) || !slices.Equal(ends, []float64{10, 11, 13, 16}) {
		t.Errorf("got %q, ending at %v", names, ends)
	}
}

func TestAFlowIsNamedByItsEdgeAndNotByACall(t *testing.T) {
	const program = `{"pathtune": 2, "pinned": true,
		"tasks": [{"id": "a", "duration": 5, "processor": "rank0"}, {"id": "MPI_Bcast", "duration": 1, "processor": "rank1"}],
		"edges": [{"from": "a", "to": "MPI_Bcast", "kind": "handshake"}]}`
	var flows []string
	for _, event := range eventsOf(t, read(t, testenv.Save(t, "graph.json", program))) {
		if event.Phase == flowStartPhase {
			flows = append(flows, event.Name)
		}
	}
	if !slices.Equal(flows, []string{"handshake"}) {
		t.Errorf("got the flows %q", flows)
	}
}

func TestAFilterHasTheNameThatScorePKnows(t *testing.T) {
	function := taskgraph.Function{Name: "double* at[2] (grid.c:7)", File: "src/grid.c", Line: 7}
	var out strings.Builder
	if err := ScorePFilter(&out, []advisor.ShortFunction{{Function: function}}); err != nil {
		t.Fatal(err)
	}
	if want := `EXCLUDE double\*\ at\[2\]` + "\n"; !strings.Contains(out.String(), want) {
		t.Errorf("%q lacks %q", out.String(), want)
	}
}
