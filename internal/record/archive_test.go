package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/pathtune/pathtune/trace"
)

// rounds makes each rank's file some 20 MB, so that it is packed in several pieces.
const rounds = 100_000

// scriptedSpool is of two ranks that send each other a message in each round.
func scriptedSpool(t *testing.T) (folder string, bytes int64) {
	const world, capacity = 91, 64
	const calls, callOfSend, callOfReceive = "MPI_Send\x00MPI_Recv\x00", 0, 9
	folder = t.TempDir()
	write := func(name string, data []byte) {
		path := filepath.Join(folder, spoolFolder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		bytes += int64(len(data))
	}
	write(callsFile, []byte(calls))
	for rank := range uint64(2) {
		var words []uint64
		time := uint64(1000)
		note := func(k kind, values ...uint64) {
			time += 100
			words = append(append(words, uint64(k)|uint64(len(values))<<8, time), values...)
		}
		for range rounds {
			note(enterCall, callOfSend, 1)
			note(send, world, 1-rank, 0, 8)
			note(leaveCall)
			note(enterCall, callOfReceive, 1)
			note(receive, world, 1-rank, 0, 8)
			note(leaveCall)
		}
		h := header{ID: 10 + rank, HasEnded: 1}
		h.headerOfVersion1 = headerOfVersion1{
			Magic: [8]byte([]byte(magicOfVersion2)), Capacity: capacity, Written: uint64(len(words)), Flushed: uint64(len(words)),
			Job: 1, Rank: rank, Ranks: 2, World: world, Began: 1000,
		}
		data := append(must(binary.Append(nil, binary.LittleEndian, h)), make([]byte, 8*capacity)...)
		write(fmt.Sprint(rank, ".0000"), must(binary.Append(data, binary.LittleEndian, words)))
	}
	return folder, bytes
}

func expectAllMessages(t *testing.T, folder string) {
	t.Helper()
	run := must(trace.Read(t.Context(), folder, trace.Options{}))
	if want := (trace.Messages{Matched: 2 * rounds}); run.Messages != want || exists(filepath.Join(folder, spoolFolder)) {
		t.Errorf("got %+v, want %+v and no spool", run.Messages, want)
	}
}

func TestTheArchiveNeedsNoRoomBeyondTheSpool(t *testing.T) {
	folder, spoolBytes := scriptedSpool(t)
	var mutex sync.Mutex
	var most, read int64
	archives := must(Finish(folder, func(bytes int, _ int64) {
		mutex.Lock()
		defer mutex.Unlock()
		read += int64(bytes)
		used := int64(0)
		_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
			if err == nil {
				used += info.Size()
			}
			return nil
		})
		most = max(most, used)
	}))
	if most > spoolBytes+pieceBytes || archives[0].Bytes < 2*pieceBytes || float64(read) < 0.99*float64(spoolBytes) {
		t.Errorf("a spool of %d bytes took up to %d, for %+v; the progress was %d", spoolBytes, most, archives[0], read)
	}
	expectAllMessages(t, folder)
}

// A folder in the place of a file stops the conversion there, as a kill or a full disk would.
func TestAConversionThatIsStoppedCanGoOn(t *testing.T) {
	for _, obstacle := range []string{
		fmt.Sprintf("spool/1.0000%s%018d~", packedMark, 0), "traces/1.evt", "spool/1.part~", "spool/1.0000~", "traces/0.def", "traces.def",
	} {
		folder, _ := scriptedSpool(t)
		path := filepath.Join(folder, obstacle)
		if err := os.MkdirAll(filepath.Join(path, "inside"), 0o777); err != nil {
			t.Fatal(err)
		}
		if _, err := Finish(folder, nil); err == nil {
			t.Fatalf("%s stops nothing", obstacle)
		}
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
		must(Finish(folder, nil))
		expectAllMessages(t, folder)
	}
}

// Without round trips, a node whose clock began 500 later shows 500 less at the same time of day.
func TestClocksFallBackOnTheTimeOfDay(t *testing.T) {
	process := func(clock uint64, began, timeOfDay int64) *spooled {
		return &spooled{header: header{headerOfVersion1: headerOfVersion1{Clock: clock, Began: began}, TimeOfDay: timeOfDay}}
	}
	clocks, unaligned := alignClocks([]*spooled{process(1, 2000, 70_000), process(2, 1600, 70_500), process(1, 2050, 70_001)})
	if first, second := clocks[1].at(2000), clocks[2].at(1600); first != 0 || second != 100 || unaligned != 1 {
		t.Errorf("the processes begin at %d and %d, with %d unaligned; want 0 and 100, with 1", first, second, unaligned)
	}
}

// A failing node may leave any records, in any order. Their values are small, so that they often refer to each other.
func TestRandomRecordsGiveAReadableArchive(t *testing.T) {
	const seeds, processes, threads, records, capacity = 150, 3, 2, 60, 1024
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		folder := t.TempDir()
		spool := filepath.Join(folder, spoolFolder)
		if err := os.Mkdir(spool, 0o777); err != nil {
			t.Fatal(err)
		}
		for file := range uint64(processes * threads) {
			var words, samples []uint64
			time := 1000 + random.Uint64N(3000)
			h := header{ID: 1 + random.Uint64N(processes), ParentID: random.Uint64N(processes), HasEnded: random.Uint64N(2)}
			h.Began = int64(time)
			for range random.IntN(records) {
				k := 1 + random.IntN(len(leastValues)-1)
				count := leastValues[k] + random.IntN(4)
				time += random.Uint64N(100)
				samples = append(samples, time, random.Uint64N(3))
				words = append(words, uint64(k|count<<8), time)
				for range count {
					words = append(words, random.Uint64N(3))
				}
			}
			h.Magic = [8]byte([]byte(magicOfVersion2))
			h.Capacity, h.Written, h.IsSampled, h.World = capacity, uint64(len(words)), seed%2, random.Uint64N(2)
			if file < threads {
				h.Ranks = seed / 2 % 2
			}
			path := filepath.Join(spool, fmt.Sprintf("%d.%04d", file/threads, file%threads))
			data := must(binary.Append(must(binary.Append(nil, binary.LittleEndian, h)), binary.LittleEndian, words))
			err := os.WriteFile(path+samplesSuffix, must(binary.Append(nil, binary.LittleEndian, samples)), 0o666)
			if err := errors.Join(err, os.WriteFile(path, data, 0o666)); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := Finish(folder, nil); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if _, err := trace.Read(t.Context(), folder, trace.Options{}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}
