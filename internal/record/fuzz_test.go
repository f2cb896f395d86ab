package record_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/record/spool/spooltest"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
)

// The spool and the names of one rank are fuzzed, beside a sound second rank.
func FuzzSpool(f *testing.F) {
	const folder = "spool-v1/spool/"
	paths, _ := filepath.Glob(testenv.Data(folder + "*.0000"))
	first := strings.TrimSuffix(filepath.Base(paths[0]), ".0000")
	second := testenv.Fixture(f, folder+filepath.Base(paths[1]))
	names := testenv.Fixture(f, folder+first+".names")

	f.Add([]byte(testenv.Fixture(f, folder+first+".0000")), names)
	f.Fuzz(func(t *testing.T, data []byte, ownNames string) {
		marker := testenv.Save(t, "x", "",
			"spool/a.0000", string(data), "spool/a.names", ownNames,
			"spool/b.0000", second, "spool/b.names", names)
		archives, _ := record.Finish(filepath.Dir(marker), nil)
		for _, archive := range archives {
			fuzzing.CheckInput(t, archive.Folder, trace.Options{})
		}
	})
}

// Any two words make up a call path, which a sample, a team and a call then refer to.
func FuzzPaths(f *testing.F) {
	const address = 0x1000
	for _, end := range []spool.Mark{spool.FromRoot, spool.FromStart, spool.Cut} {
		for _, inner := range []uint64{address, spool.Gap.With(0), spool.Guess.With(address)} {
			f.Add(inner, end.With(address), spool.KnownPath.With(0))
		}
	}
	f.Fuzz(func(t *testing.T, inner, end, reference uint64) {
		folder := spooltest.New(t)
		header := spooltest.Process(1, 0, 1000)
		header.IsSampled = 1
		spooltest.Write(t, folder, "a.0000", header,
			spooltest.Record(1100, spool.Path, 0, inner, end),
			spooltest.Record(1200, spool.Sample, address, reference),
			spooltest.Record(1300, spool.Fork, 1, 1, address-1, address, reference),
			spooltest.Record(1400, spool.TeamBegin, 1),
			spooltest.Record(1500, spool.FaultSample, address, reference),
			spooltest.Record(1600, spool.EnterCall, 0, address, reference),
			spooltest.Record(1700, spool.Exit, 1))
		archives, err := record.Finish(filepath.Dir(folder), nil)
		if err != nil || len(archives) != 1 {
			t.Fatalf("got %v and %v, want one archive", archives, err)
		}
		fuzzing.CheckInput(t, archives[0].Folder, trace.Options{})
	})
}
