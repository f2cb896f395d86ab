package record_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
)

// The spool and the names of one rank are fuzzed, beside a sound second rank.
func FuzzSpool(f *testing.F) {
	const spool = "spool-v1/spool/"
	paths, _ := filepath.Glob(testenv.Data(spool + "*.0000"))
	first := strings.TrimSuffix(filepath.Base(paths[0]), ".0000")
	second := testenv.Fixture(f, spool+filepath.Base(paths[1]))
	names := testenv.Fixture(f, spool+first+".names")

	f.Add([]byte(testenv.Fixture(f, spool+first+".0000")), names)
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
