package otf2

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func archiveWithParameter(t *testing.T, isDefined bool) (anchor string) {
	t.Helper()
	folder := t.TempDir()
	writer, err := Create(folder, false)
	check(t, err)
	events, err := writer.Location(0, LocalDefinitions{})
	check(t, err)
	events.Write(Event{Kind: ParameterValue, Time: 1, Parameter: Matching, Serial: 3})
	check(t, events.Close())

	definitions := WorldOf(1, 1000)
	definitions.HasParameters = isDefined
	check(t, writer.Finish(definitions))
	return filepath.Join(folder, "traces.otf2")
}

func TestParametersAreKnownByName(t *testing.T) {
	for isDefined, want := range map[bool]Parameter{true: Matching, false: ForeignParameter} {
		archive, err := Open(archiveWithParameter(t, isDefined))
		check(t, err)
		reader, err := archive.Events(archive.Locations[0], nil)
		check(t, err)
		if !reader.Next() || reader.Event().Parameter != want || reader.Event().Serial != 3 {
			t.Errorf("got %+v, want the parameter %d", reader.Event(), want)
		}
		check(t, reader.Close())
	}
}

func TestOTF2PrintReadsParameters(t *testing.T) {
	printed, err := exec.CommandContext(t.Context(), testenv.Program(t, "otf2-print"), archiveWithParameter(t, true)).CombinedOutput()
	check(t, err)
	if !regexp.MustCompile(`PARAMETER_UINT64 .*"pathtune::matching".*Value: 3`).Match(printed) {
		t.Errorf("got %s", printed)
	}
}
