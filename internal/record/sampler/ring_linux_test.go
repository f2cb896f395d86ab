package sampler

import (
	"encoding/binary"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/pathtune/pathtune/internal/record/spool"
)

const millisecond = 1_000_000

// kernelRecord is laid out as perf_event_open(2) has it.
func kernelRecord(kind uint32, flags uint16, words ...uint64) []byte {
	record := binary.NativeEndian.AppendUint32(nil, kind)
	record = binary.NativeEndian.AppendUint16(record, flags)
	record = binary.NativeEndian.AppendUint16(record, uint16(8+8*len(words)))
	for _, word := range words {
		record = binary.NativeEndian.AppendUint64(record, word)
	}
	return record
}

// kernelSample is of a thread that is always on a CPU.
func kernelSample(time, address uint64) []byte {
	return kernelRecord(unix.PERF_RECORD_SAMPLE, 0, time, time, 2, 0, address)
}

func sample(time, address uint64) []byte { return spool.AppendSample(nil, time, address) }

func TestAGapInTheSamplesIsTimeInTheKernel(t *testing.T) {
	r := &ring{sampling: sampling{period: 2 * millisecond}}
	r.addRecords(slices.Concat(
		kernelSample(2*millisecond, 10),
		kernelSample(8*millisecond, 11),
		kernelRecord(unix.PERF_RECORD_LOST, 0), // The gap after this one says nothing.
		kernelSample(20*millisecond, 12),
		kernelRecord(unix.PERF_RECORD_COMM, unix.PERF_RECORD_MISC_COMM_EXEC),
		kernelSample(22*millisecond, 13),
	))

	want := slices.Concat(
		sample(2*millisecond, 10),
		sample(4*millisecond, spool.InKernel),
		sample(6*millisecond, spool.InKernel),
		sample(8*millisecond, 11),
		sample(20*millisecond, 12),
	)
	if !slices.Equal(r.samples, want) || !r.isOver {
		t.Errorf("got %x, want %x and an end at the exec", r.samples, want)
	}
}

func TestRecordsMayWrapAroundTheRing(t *testing.T) {
	r := &ring{data: []byte("cd....ab"), control: &unix.PerfEventMmapPage{Data_tail: 14, Data_head: 18}}
	if got := string(r.takeRecords()); got != "abcd" || r.control.Data_tail != 18 {
		t.Errorf("got %q, and the tail is at %d", got, r.control.Data_tail)
	}
}

func TestThinningOutKeepsOneSampleForEachLongPeriod(t *testing.T) {
	got := thinOut(slices.Concat(sample(1, 0), sample(2, 0), sample(3, 0), sample(4, 0), sample(5, 0)), spool.LongPeriod/2)
	if want := slices.Concat(sample(2, 0), sample(4, 0)); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
