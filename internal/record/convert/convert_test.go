package convert

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/record/spool/spooltest"
)

var at = spooltest.Record

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// convertSpool returns the archive of the only job.
func convertSpool(t *testing.T, folder string) *otf2.Archive {
	t.Helper()
	processes, err := spool.Read(folder)
	check(t, err)
	jobs := spool.FindJobs(processes)
	converter, err := New(folder, processes, jobs, nil)
	check(t, err)

	target := t.TempDir()
	_, err = converter.Write(target, jobs[0])
	check(t, err)
	archive, err := otf2.Open(filepath.Join(target, "traces.otf2"))
	check(t, err)
	return archive
}

func expectEvents(t *testing.T, archive *otf2.Archive, location int, want ...otf2.Event) {
	t.Helper()
	reader, err := archive.Events(archive.Locations[location], nil)
	check(t, err)
	var got []otf2.Event
	for reader.Next() {
		got = append(got, *reader.Event())
		*reader.Event() = otf2.Event{}
	}
	check(t, reader.Close())
	if !slices.Equal(got, want) {
		t.Errorf("location %d has\n%+v, want\n%+v", location, got, want)
	}
}

func TestEachStartOfAPersistentReceiveIsARequest(t *testing.T) {
	const handle = 7
	folder := spooltest.New(t)
	spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 1),
		at(1010, spool.Persist),
		at(1010, spool.Post, spooltest.World, handle),
		at(1020, spool.Start, handle),
		at(1030, spool.Complete, handle, 0, 5, 64, 0),
		at(1040, spool.Start, handle),
		at(1050, spool.Cancel, handle),
		at(1060, spool.Complete, handle, 0, 0, 0, 1),
	)

	expectEvents(t, convertSpool(t, folder), 0,
		otf2.Event{Kind: otf2.IrecvRequest, Time: 0, Request: 1},
		otf2.Event{Kind: otf2.Irecv, Time: 30, Tag: 5, Bytes: 64, Request: 1},
		otf2.Event{Kind: otf2.IrecvRequest, Time: 30, Request: 2},
		otf2.Event{Kind: otf2.RequestCancelled, Time: 60, Request: 2},
	)
}

// The ranks have different handles for the two duplicates, and use them in different orders.
func TestRanksAgreeOnACommunicatorByItsOrigin(t *testing.T) {
	folder := spooltest.New(t)
	spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 2),
		at(1000, spool.Duplicate, 20, spooltest.World),
		at(1000, spool.Duplicate, 21, spooltest.World),
		at(1000, spool.Send, 20, 1, 0, 0),
		at(1000, spool.Send, 21, 1, 0, 0),
	)
	spooltest.Write(t, folder, "b.0000", spooltest.Rank(1, 2),
		at(1000, spool.Duplicate, 30, spooltest.World),
		at(1000, spool.Duplicate, 31, spooltest.World),
		at(1000, spool.Receive, 31, 0, 0, 0),
		at(1000, spool.Receive, 30, 0, 0, 0),
	)

	archive := convertSpool(t, folder)
	expectEvents(t, archive, 0, otf2.Event{Kind: otf2.Send, Comm: 1, Peer: 1}, otf2.Event{Kind: otf2.Send, Comm: 2, Peer: 1})
	expectEvents(t, archive, 1, otf2.Event{Kind: otf2.Recv, Comm: 2}, otf2.Event{Kind: otf2.Recv, Comm: 1})
}

func TestThreadsShareALocationOnlyIfOneFollowsTheOther(t *testing.T) {
	const handle = 7
	for waitsFor, wantLocations := range map[uint64]int{handle: 2, handle + 1: 3} {
		folder := spooltest.New(t)
		spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 1),
			at(1010, spool.Create, 1, handle),
			at(1040, spool.Wait, waitsFor),
			at(1050, spool.Create, 2, handle),
		)
		spooltest.Write(t, folder, "a.0001", spool.Header{},
			at(1020, spool.Begin, 1),
			at(1030, spool.Exit),
			at(1060, spool.Begin, 2),
			at(1070, spool.Exit),
		)
		if got := len(convertSpool(t, folder).Locations); got != wantLocations {
			t.Errorf("after a wait for %d there are %d locations, want %d", waitsFor, got, wantLocations)
		}
	}
}

func TestATeamsLocationsFollowItsThreadNumbers(t *testing.T) {
	const team = 5
	folder := spooltest.New(t)
	spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 1),
		at(1010, spool.Fork, 3, team, 0, 1),
		at(1040, spool.TeamBegin, team, 0),
		at(1050, spool.TeamDone, team),
		at(1050, spool.Join),
	)
	spooltest.Write(t, folder, "a.0001", spool.Header{}, at(1020, spool.TeamBegin, team, 2))
	spooltest.Write(t, folder, "a.0002", spool.Header{}, at(1030, spool.TeamBegin, team, 1))

	archive := convertSpool(t, folder)
	var starts []uint64
	for _, location := range archive.Locations[1:] {
		reader, err := archive.Events(location, nil)
		check(t, err)
		reader.Next()
		starts = append(starts, reader.Event().Time)
		check(t, reader.Close())
	}
	if len(starts) != 2 || starts[0] != starts[1]+10 {
		t.Errorf("the workers begin at %v, want number 1 to be 10 later than number 2", starts)
	}
}

// Without round trips, a node whose clock began 500 later shows 500 less at the same time of day.
func TestClocksFallBackOnTheTimeOfDay(t *testing.T) {
	process := func(clock uint64, began, timeOfDay int64) *spool.Process {
		header := spool.Header{HeaderOfVersion1: spool.HeaderOfVersion1{Clock: clock, Began: began}, TimeOfDay: timeOfDay}
		return &spool.Process{Header: header}
	}
	clocks, unaligned := alignClocks([]*spool.Process{process(1, 2000, 70_000), process(2, 1600, 70_500), process(1, 2050, 70_001)})

	got := fmt.Sprint(clocks[1].at(2000), clocks[2].at(1600), unaligned)
	if got != "0 100 1" {
		t.Errorf("the two starts and the number of unaligned clocks are %s, want 0 100 1", got)
	}
}
