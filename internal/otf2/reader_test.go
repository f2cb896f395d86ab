package otf2

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

func TestACachedCorrectionIsTheInterpolatedOne(t *testing.T) {
	const span = 1 << 20 // a power of two, so that the slope is exact
	testenv.Check(t, 20, func(r *rapid.T) {
		from := rapid.Int64Range(-50, 50).Draw(r, "first offset")
		to := rapid.Int64Range(-50, 50).Draw(r, "last offset")
		var events []Event
		time := uint64(1000)
		for _, step := range rapid.SliceOfN(rapid.Uint64Range(0, 3000), 3000, 3000).Draw(r, "steps") {
			time += step
			events = append(events, Event{Kind: Enter, Time: time})
		}

		local := LocalDefinitions{Offsets: []ClockOffset{{Time: 0, Offset: from}, {Time: span, Offset: to}}}
		got, err := readEvents(writeArchive(t, false, local, events))
		if err != nil {
			r.Fatal(err)
		}
		for i, event := range events {
			drifted := float64((to-from)*int64(event.Time)) / span
			want := int64(event.Time) + from + int64(math.RoundToEven(drifted))
			if int64(got[i].Time) != want {
				r.Fatalf("time %d became %d, want %d", event.Time, got[i].Time, want)
			}
		}
	})
}

// withoutStaleFields clears what the fast path may have set before it gave up on a record.
func withoutStaleFields(events []Event) []Event {
	for i, e := range events {
		if e.Kind < Enter || e.Kind > Irecv {
			events[i] = Event{Kind: e.Kind, Time: e.Time}
		}
	}
	return events
}

// The fast path must read any bytes as the general decoder does alone, up to the same error.
func FuzzEvents(f *testing.F) {
	anchor := writeArchive(f, false, translation, sampleEvents(4))
	path := filepath.Join(filepath.Dir(anchor), "traces", "0.evt")
	seed, err := os.ReadFile(path)
	check(f, err)
	f.Add(seed)

	f.Fuzz(func(t *testing.T, data []byte) {
		testenv.Overwrite(t, path, data)
		got, gotErr := readEvents(anchor)
		want, wantErr := readEventsBy(anchor, (*EventReader).nextOfAnyKind)

		gotFault, _ := errors.AsType[*FormatError](gotErr)
		wantFault, _ := errors.AsType[*FormatError](wantErr)
		if (gotFault == nil) != (wantFault == nil) || gotFault != nil && *gotFault != *wantFault {
			t.Errorf("got %v, want %v", gotErr, wantErr)
		}
		if !slices.Equal(withoutStaleFields(got), withoutStaleFields(want)) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func FuzzDefinitions(f *testing.F) {
	folder := filepath.Dir(writeArchive(f, false, translation, sampleEvents(1)))
	anchor := filepath.Join(folder, "traces.otf2")
	paths := []string{anchor, filepath.Join(folder, "traces.def"), filepath.Join(folder, "traces", "0.def")}
	var seeds [3][]byte
	for i, path := range paths {
		var err error
		seeds[i], err = os.ReadFile(path)
		check(f, err)
	}
	f.Add(seeds[0], seeds[1], seeds[2])

	f.Fuzz(func(t *testing.T, anchorData, global, local []byte) {
		for i, data := range [][]byte{anchorData, global, local} {
			testenv.Overwrite(t, paths[i], data)
		}
		_, err := readEvents(anchor)
		_, isFormatError := errors.AsType[*FormatError](err)
		if err != nil && !isFormatError && !errors.Is(err, os.ErrNotExist) {
			t.Errorf("the error has no file and offset: %v", err)
		}
	})
}
