package otf2

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sampleDefinitions() Definitions {
	defs := WorldOf(2, 1000)
	defs.Regions = []Region{
		{ID: 0, Name: "main", File: "main.c", FirstLine: 3, LastLine: 700, Role: RoleFunction, Paradigm: ParadigmCompiler},
		{ID: 1, Name: fmt.Sprintf("long%0300d", 0), Role: RoleWrapper, Paradigm: ParadigmMPI},
	}
	defs.Groups = append(defs.Groups, Group{ID: 2, Type: GroupCommRanks, Paradigm: ParadigmMPI, Members: []uint64{0}},
		Group{ID: 3, Type: GroupCommRanks, Paradigm: ParadigmMPI, Members: []uint64{1}, GlobalMembers: true})
	defs.Comms = append(defs.Comms, Comm{ID: 1, Group: 2, Inter: true, OtherGroup: 3})
	return defs
}

// sampleEvents has every kind that is written, in as many rounds as asked. 4,000 rounds fill several chunks.
func sampleEvents(rounds int) []Event {
	var events []Event
	for round := range uint64(rounds) {
		for i, e := range []Event{
			{Kind: Enter, Region: 1}, {Kind: Send, Peer: 1, Tag: 70000, Bytes: 1 << 40}, {Kind: Isend, Peer: 1, Request: round},
			{Kind: IsendComplete, Request: round}, {Kind: IrecvRequest, Request: 1 << 60}, {Kind: RequestTest, Request: 1 << 60},
			{Kind: Irecv, Peer: 1, Request: 1 << 60}, {Kind: Recv, Comm: 1}, {Kind: RequestCancelled, Request: 3}, {Kind: CollectiveBegin},
			{Kind: CollectiveEnd, Op: Allreduce, Peer: Undefined, Bytes: 8}, {Kind: CollectiveRequest, Request: 9},
			{Kind: CollectiveComplete, Op: Bcast, Request: 9}, {Kind: MeasurementOnOff, Off: true}, {Kind: Leave, Region: 1},
		} {
			e.Time = 1000 + 10*round + uint64(i/2)
			events = append(events, e)
		}
	}
	return events
}

func writeArchive(t testing.TB, bigEndian bool, local LocalDefinitions, events []Event) string {
	t.Helper()
	dir := t.TempDir()
	w, err := Create(dir, bigEndian)
	check(t, err)
	for location := range uint64(2) {
		out, err := w.Location(location, local)
		check(t, err)
		for _, e := range events {
			out.Write(e)
		}
		check(t, out.Close())
		events = events[:1]
	}
	check(t, w.Finish(sampleDefinitions()))
	return filepath.Join(dir, "traces.otf2")
}

// readEvents returns the events of the first location.
func readEvents(anchor string) ([]Event, error) { return readEventsBy(anchor, (*EventReader).Next) }

func readEventsBy(anchor string, next func(*EventReader) bool) ([]Event, error) {
	a, err := Open(anchor)
	if err != nil || len(a.Locations) == 0 {
		return nil, err
	}
	r, err := a.Events(a.Locations[0], nil)
	if err != nil {
		return nil, err
	}

	var events []Event
	for next(r) {
		events = append(events, *r.Event())
		*r.Event() = Event{}
	}
	return events, r.Close()
}

func TestRoundTripInBothByteOrders(t *testing.T) {
	for _, bigEndian := range []bool{false, true} {
		want := sampleEvents(4000)
		anchor := writeArchive(t, bigEndian, LocalDefinitions{}, want)
		got, err := readEvents(anchor)
		check(t, err)
		if !slices.Equal(got, want) {
			t.Errorf("big-endian %v: %d events came back other than the %d written", bigEndian, len(got), len(want))
		}
		a, err := Open(anchor)
		check(t, err)
		defs := sampleDefinitions()
		defs.Locations[0].Events, defs.Locations[1].Events = uint64(len(want)), 1
		if !reflect.DeepEqual(a.Definitions, defs) {
			t.Errorf("got definitions %+v, want %+v", a.Definitions, defs)
		}
	}
}

var translation = LocalDefinitions{
	Regions: Mapping{Dense: []uint32{1, 0}}, Comms: Mapping{Sparse: map[uint32]uint32{1: 0}},
	Offsets: []ClockOffset{{Time: 2000, Offset: -1}, {Time: 3000, Offset: 499}, {Time: 5000, Offset: -1}},
}

func TestMappingsAndClockOffsets(t *testing.T) {
	got, err := readEvents(writeArchive(t, false, translation, []Event{
		{Kind: Enter, Time: 1000, Region: 0}, {Kind: Enter, Time: 2001, Region: 7}, {Kind: Recv, Time: 2003, Comm: 1},
		{Kind: BufferFlush, Time: 3000, Until: 4000}, {Kind: Leave, Time: 7000, Region: 1},
	}))
	check(t, err)
	// The slopes are 1/2 and -1/4, halves round to even, and the outer intervals extrapolate.
	want := []Event{
		{Kind: Enter, Time: 499, Region: 1}, {Kind: Enter, Time: 2000, Region: 7}, {Kind: Recv, Time: 2004, Comm: 0},
		{Kind: BufferFlush, Time: 3499, Until: 4249}, {Kind: Leave, Time: 6499, Region: 0},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOTF2PrintReadsWhatWeWrite(t *testing.T) {
	program := testenv.Program(t, "otf2-print")
	line := regexp.MustCompile(`(?m)^[A-Z_]+ +0 +(\d+)`)
	for _, bigEndian := range []bool{false, true} {
		anchor := writeArchive(t, bigEndian, translation, sampleEvents(2000))
		out, err := exec.CommandContext(t.Context(), program, "-Werror", anchor).Output()
		check(t, err)
		events, err := readEvents(anchor)
		check(t, err)
		printed := line.FindAllSubmatch(out, -1)
		if len(printed) != len(events) {
			t.Fatalf("otf2-print has %d events, and we have %d", len(printed), len(events))
		}
		for i, e := range events {
			if want := string(printed[i][1]); strconv.FormatUint(e.Time, 10) != want {
				t.Fatalf("event %d is at %d, and for otf2-print at %s", i, e.Time, want)
			}
		}
	}
}

func TestEveryTruncationIsAnErrorWithAnOffset(t *testing.T) {
	anchor := writeArchive(t, false, translation, sampleEvents(1))
	dir := filepath.Dir(anchor)
	for name, spare := range map[string]int{"traces.otf2": 24, "traces.def": 1, "traces/0.def": 1, "traces/0.evt": 1} {
		path := filepath.Join(dir, name)
		whole, err := os.ReadFile(path)
		check(t, err)
		for size := range len(whole) - spare { // the last bytes hold nothing that is read
			check(t, os.WriteFile(path, whole[:size], 0o600))
			var fault *FormatError
			if _, err := readEvents(anchor); !errors.As(err, &fault) || fault.File != path || fault.Offset > int64(size) {
				t.Fatalf("%s cut to %d bytes: got %v", name, size, err)
			}
		}
		check(t, os.WriteFile(path, whole, 0o600))
	}
}
