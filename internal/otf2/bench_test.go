package otf2

import "testing"

// BenchmarkEvents reads a mix like that of a real trace: mostly calls and messages, and now and then a collective.
func BenchmarkEvents(b *testing.B) {
	exchange := []Event{
		{Kind: Enter, Region: 1}, {Kind: IrecvRequest, Request: 700}, {Kind: Leave, Region: 1},
		{Kind: Enter, Region: 1}, {Kind: Send, Peer: 1, Tag: 3, Bytes: 4096}, {Kind: Leave, Region: 1},
		{Kind: Enter, Region: 1}, {Kind: Irecv, Peer: 1, Tag: 3, Bytes: 4096, Request: 700}, {Kind: Leave, Region: 1},
	}
	var events []Event
	for round := range 20_000 {
		events = append(events, exchange...)
		if round%4 == 0 {
			events = append(events, Event{Kind: CollectiveBegin}, Event{Kind: CollectiveEnd, Op: Allreduce, Bytes: 8})
		}
	}
	for i := range events {
		events[i].Time = uint64(1000 + 100*i)
	}
	local := translation
	local.Offsets = []ClockOffset{{Time: 0, Offset: 5}, {Time: 1e9, Offset: 9000}}
	archive, err := Open(writeArchive(b, false, local, events))
	check(b, err)

	for b.Loop() {
		if count := countEvents(b, archive); count != len(events) {
			b.Fatalf("read %d events of %d", count, len(events))
		}
	}
}

func countEvents(b *testing.B, archive *Archive) int {
	reader, err := archive.Events(archive.Locations[0], nil)
	check(b, err)
	count := 0
	for reader.Next() {
		count++
	}
	check(b, reader.Close())
	return count
}
