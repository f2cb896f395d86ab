package spool_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/record/spool/spooltest"
	"github.com/pathtune/pathtune/internal/testenv"
)

func read(t *testing.T, folder string) []*spool.Process {
	t.Helper()
	processes, err := spool.Read(folder)
	if err != nil {
		t.Fatal(err)
	}
	return processes
}

func recordsOf(t *testing.T, p *spool.Process) []spool.Record {
	t.Helper()
	stream, err := p.OpenThread(p.Threads[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()

	var records []spool.Record
	var record spool.Record
	for stream.Next(&record) {
		records = append(records, spooltest.Record(record.Time, record.Kind, slices.Clone(record.Values)...))
	}
	return records
}

func TestRecordsAreReadUpToTheFirstDamagedOne(t *testing.T) {
	var sound []spool.Record
	for time := range int64(7) {
		sound = append(sound, spooltest.Record(time, spool.Post, 5, uint64(time)))
	}
	for _, damaged := range []spool.Record{{Kind: 0}, {Kind: spool.LastKind + 1}, spooltest.Record(9, spool.Post, 5)} {
		folder := spooltest.New(t)
		spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 1), slices.Concat(sound, []spool.Record{damaged}, sound)...)
		if got := recordsOf(t, read(t, folder)[0]); !reflect.DeepEqual(got, sound) {
			t.Errorf("before %v come %v, want %v", damaged, got, sound)
		}
	}
}

func TestARankThatComesAgainBeginsAnotherJob(t *testing.T) {
	folder := spooltest.New(t)
	spooltest.Write(t, folder, "a.0000", spooltest.Rank(0, 2))
	spooltest.Write(t, folder, "b.0000", spooltest.Rank(1, 2))
	spooltest.Write(t, folder, "c.0000", spooltest.Rank(1, 2))
	spooltest.Write(t, folder, "script.0000", spooltest.Process(1, 0, 500))

	processes := read(t, folder)
	want := []spool.Job{
		{IsMPI: true, Roots: []*spool.Process{processes[0], processes[1]}},
		{IsMPI: true, Roots: []*spool.Process{nil, processes[2]}},
	}
	if got := spool.FindJobs(processes); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnExecMakesNoNewProcess(t *testing.T) {
	folder := spooltest.New(t)
	spooltest.Write(t, folder, "a.0000", spooltest.Process(1, 0, 100))
	spooltest.Write(t, folder, "b.0000", spooltest.Process(2, 1, 200))
	spooltest.Write(t, folder, "c.0000", spooltest.Process(2, 1, 300))

	processes := read(t, folder)
	jobs := spool.FindJobs(processes)
	count, _ := jobs[0].Size()
	shell, forked, executed := processes[0], processes[1], processes[2]
	if count != 2 || forked.Parent != shell || forked.LastProgram() != executed {
		t.Errorf("got %d processes, of which the second is %+v", count, forked)
	}
}

func TestAnAddressMayBeAnotherLibrarysLater(t *testing.T) {
	text := "map 10 100 200 0 7 /lib/first one.so\x00damaged\x00closed 20\x00map 35 100 200 0 7 /lib/second.so\x00"
	folder := filepath.Dir(testenv.Save(t, "a.names", text))
	process := spool.Process{Stem: filepath.Join(folder, "a")}
	names, err := process.ReadNames()
	if err != nil {
		t.Fatal(err)
	}

	// Each is in use some time before it is noted.
	for time, want := range map[int64]string{5: "/lib/first one.so", 30: "/lib/second.so"} {
		if got, _ := names.SegmentAt(150, names.EpochAt(time)); got.Path != want {
			t.Errorf("at %d lies %q, want %q", time, got.Path, want)
		}
	}
}

func TestASpoolIsNotFinishedWhileItIsWritten(t *testing.T) {
	folder := spooltest.New(t)
	unlock, err := spool.LockForWriting(folder)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := spool.LockForFinishing(folder); err == nil {
		t.Error("it can be finished while it is written")
	}

	unlock()
	unlock, err = spool.LockForFinishing(folder)
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

func FuzzRecords(f *testing.F) {
	folder := spooltest.New(f)
	path := filepath.Join(folder, "a.0000")
	spooltest.Write(f, folder, "a.0000", spooltest.Rank(0, 1), spooltest.Record(1, spool.Post, 5, 6))
	seed, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)

	f.Fuzz(func(t *testing.T, data []byte) {
		testenv.Overwrite(t, path, data)
		processes, _ := spool.Read(folder)
		for _, p := range processes {
			for _, record := range recordsOf(t, p) {
				if len(record.Values) < record.Kind.LeastValues() {
					t.Errorf("%v lacks values", record)
				}
			}
		}
	})
}
