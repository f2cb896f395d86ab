package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/record/spool/spooltest"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

const (
	// pieceBytes is how much of a file the spool compresses at a time.
	pieceBytes = 4 << 20
	// rounds makes each rank's file some 20 MB, so that it is packed in several pieces.
	rounds = 100_000
)

// pingPongSpool is of two ranks that send each other a message in each round. It returns the recording's folder.
func pingPongSpool(t *testing.T) string {
	const (
		calls         = "MPI_Send\x00MPI_Recv\x00"
		callOfSend    = 0
		callOfReceive = 9
		returnAddress = 1
	)
	spoolPath := spooltest.New(t)
	testenv.Overwrite(t, filepath.Join(spoolPath, spool.CallsFile), []byte(calls))

	for rank := range uint64(2) {
		message := []uint64{spooltest.World, 1 - rank, 0, 8}
		round := []spool.Record{
			{Kind: spool.EnterCall, Values: []uint64{callOfSend, returnAddress}},
			{Kind: spool.Send, Values: message},
			{Kind: spool.LeaveCall},
			{Kind: spool.EnterCall, Values: []uint64{callOfReceive, returnAddress}},
			{Kind: spool.Receive, Values: message},
			{Kind: spool.LeaveCall},
		}
		records := slices.Repeat(round, rounds)
		for i := range records {
			records[i].Time = int64(1100 + 100*i)
		}
		spooltest.Write(t, spoolPath, fmt.Sprint(rank, ".0000"), spooltest.Rank(rank, 2), records...)
	}
	return filepath.Dir(spoolPath)
}

func expectAllMessages(t *testing.T, folder string) {
	t.Helper()
	run := must(trace.Read(t.Context(), folder, trace.Options{}))
	want := trace.Messages{Matched: 2 * rounds}
	if run.Messages != want || exists(filepath.Join(folder, spool.Folder)) {
		t.Errorf("got %+v, want %+v and no spool", run.Messages, want)
	}
}

// diskUsed passes over the files that go while it looks.
func diskUsed(folder string) int64 {
	var used int64
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			used += info.Size()
		}
		return nil
	})
	return used
}

func TestTheArchiveNeedsNoRoomBeyondTheSpool(t *testing.T) {
	folder := pingPongSpool(t)
	spoolBytes := diskUsed(folder)

	var mutex sync.Mutex
	var most, read int64
	archives := must(Finish(folder, func(bytes int, _ int64) {
		mutex.Lock()
		defer mutex.Unlock()
		read += int64(bytes)
		most = max(most, diskUsed(folder))
	}))

	if most > spoolBytes+pieceBytes || archives[0].Bytes < 2*pieceBytes || float64(read) < 0.99*float64(spoolBytes) {
		t.Errorf("a spool of %d bytes took up to %d, for %+v; the progress was %d", spoolBytes, most, archives[0], read)
	}
	expectAllMessages(t, folder)
}

// A folder in the place of a file stops the conversion there, as a kill or a full disk would.
func TestAConversionThatIsStoppedCanGoOn(t *testing.T) {
	original := pingPongSpool(t)
	for _, obstacle := range []string{
		"spool/1.0000.packed-000000000000000000~", "traces/1.evt", "spool/1.part~", "spool/1.0000~", "traces/0.def", "traces.def",
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, obstacle)
		if err := errors.Join(os.CopyFS(folder, os.DirFS(original)), os.MkdirAll(filepath.Join(path, "inside"), 0o777)); err != nil {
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

// drawRecords draws records in order of time, with a sample at each. Their values are small, so that they often refer to
// each other.
func drawRecords(r *rapid.T, time int64) (records []spool.Record, samples []byte) {
	var kinds []spool.Kind
	for kind := range spool.LastKind {
		kinds = append(kinds, kind+1)
	}
	kinds = rapid.Permutation(kinds).Draw(r, "kinds") // rapid favours the first of a list.
	value := rapid.Uint64Range(0, 2)

	for _, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), rapid.IntRange(0, 60).Draw(r, "least"), 60).Draw(r, "records") {
		time += rapid.Int64Range(0, 99).Draw(r, "step")
		values := rapid.SliceOfN(value, kind.LeastValues(), kind.LeastValues()+3).Draw(r, "values")
		records = append(records, spooltest.Record(time, kind, values...))
		samples = spool.AppendSample(samples, uint64(time), value.Draw(r, "address"))
	}
	return records, samples
}

// A failing node may leave any records, in any order.
func TestRandomRecordsGiveAReadableArchive(t *testing.T) {
	const (
		processes = 3
		threads   = 2
	)
	zeroOrOne := rapid.Uint64Range(0, 1)
	testenv.Check(t, 150, func(r *rapid.T) {
		spoolPath := spooltest.New(t)
		isSampled := zeroOrOne.Draw(r, "is sampled")
		ranks := zeroOrOne.Draw(r, "ranks")
		for file := range uint64(processes * threads) {
			id := rapid.Uint64Range(1, processes).Draw(r, "id")
			parentID := rapid.Uint64Range(0, processes-1).Draw(r, "parent")
			header := spooltest.Process(id, parentID, rapid.Int64Range(1000, 4000).Draw(r, "began"))
			header.HasEnded = zeroOrOne.Draw(r, "has ended")
			header.World = zeroOrOne.Draw(r, "world")
			header.IsSampled = isSampled
			if file < threads {
				header.Ranks = ranks
			}

			stem := fmt.Sprint(file / threads)
			records, samples := drawRecords(r, header.Began)
			spooltest.Write(t, spoolPath, fmt.Sprintf("%s.%04d", stem, file%threads), header, records...)
			testenv.Overwrite(t, spool.SamplesPath(filepath.Join(spoolPath, stem), file%threads), samples)
		}

		folder := filepath.Dir(spoolPath)
		if _, err := Finish(folder, nil); err != nil {
			r.Fatal(err)
		}
		if _, err := trace.Read(t.Context(), folder, trace.Options{}); err != nil {
			r.Fatal(err)
		}
	})
}
