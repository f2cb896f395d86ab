package otf2

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// The values take none, one, six and all eight bytes.
var sampleProperties = []Property{
	{Location: 0, Name: "pathtune::queued_time", Value: 0},
	{Location: 0, Name: "pathtune::absent_ranks", Value: 3},
	{Location: 1, Name: "pathtune::queued_time", Value: 1 << 40},
	{Location: 1, Name: "pathtune::wall_time", Value: 1 << 63},
}

func writeProperties(t *testing.T, bigEndian bool) (anchor string) {
	t.Helper()
	defs := sampleDefinitions()
	defs.Properties = sampleProperties
	return writeDefinitions(t, defs, bigEndian)
}

func writeDefinitions(t *testing.T, defs Definitions, bigEndian bool) (anchor string) {
	t.Helper()
	dir := t.TempDir()
	w, err := Create(dir, bigEndian)
	check(t, err)
	for location := range uint64(2) {
		out, err := w.Location(location, LocalDefinitions{})
		check(t, err)
		check(t, out.Close())
	}
	check(t, w.Finish(defs))
	return filepath.Join(dir, "traces.otf2")
}

func TestPropertiesReadBack(t *testing.T) {
	for _, bigEndian := range []bool{false, true} {
		archive, err := Open(writeProperties(t, bigEndian))
		check(t, err)
		if !slices.Equal(archive.Properties, sampleProperties) {
			t.Errorf("got %+v", archive.Properties)
		}
	}
}

func TestOTF2PrintReadsOurProperties(t *testing.T) {
	program := testenv.Program(t, "otf2-print")
	for _, bigEndian := range []bool{false, true} {
		anchor := writeProperties(t, bigEndian)
		printed, err := exec.CommandContext(t.Context(), program, "-G", "-Werror", anchor).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		for _, p := range sampleProperties {
			line := fmt.Sprintf(`(?m)^LOCATION_PROPERTY +Location: .*<%d>, Name: "%s" <\d+>, Type: UINT64, Value: %d$`,
				p.Location, p.Name, p.Value)
			if !regexp.MustCompile(line).Match(printed) {
				t.Errorf("%+v is not in:\n%s", p, printed)
			}
		}
	}
}
