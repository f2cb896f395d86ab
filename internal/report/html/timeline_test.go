package html

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/report/document"
)

// evenPanel has every lane work for the first quarter of each unit of time, in eight colours. The first lane is critical.
func evenPanel(lanes, steps int, name string) document.Panel {
	spans := func(yield func(document.Span) bool) {
		for i := range lanes * steps {
			lane, step := i%lanes, i/lanes
			if !yield(document.Span{Lane: lane, Type: step % 8, Task: i, Start: float64(step), Duration: 0.25, IsCritical: lane == 0}) {
				return
			}
		}
	}
	return document.Panel{
		Makespan: float64(steps),
		Lanes:    slices.Repeat([]string{name}, lanes),
		Spans:    spans,
		Type:     func(k int) document.Key { return document.Key{Name: name, Colour: document.Colour(k)} },
		Task:     func(task int) string { return strconv.Itoa(task) + name },
	}
}

func timelineOf(panels ...document.Panel) document.Timeline {
	timeline := document.Timeline{Unit: "s", Gap: "Waiting", Panels: panels}
	for colour := range document.Colour(8) {
		timeline.Keys = append(timeline.Keys, document.Key{Colour: colour})
	}
	return timeline
}

func pageOf(t *testing.T, header Header, blocks ...document.Block) string {
	t.Helper()
	var written bytes.Buffer
	if err := Write(&written, header, &document.Document{Blocks: blocks}); err != nil {
		t.Fatal(err)
	}
	return written.String()
}

func TestATimelineKeepsToItsBytes(t *testing.T) {
	for _, panel := range []document.Panel{
		evenPanel(7, 1900, "f"),
		evenPanel(7, 3700, ""),
		evenPanel(7, 1900, strings.Repeat("<", 999)),
		evenPanel(400, 100, "f"),
		evenPanel(5000, 9, "f"),
	} {
		if size := len(pageOf(t, Header{}, timelineOf(panel, panel))); size > 2_600_000 {
			t.Errorf("%d lanes take %d bytes", len(panel.Lanes), size)
		}
	}
}

func TestBinsKeepTheShares(t *testing.T) {
	timeline := packTimeline(timelineOf(evenPanel(1000, 8, "f")), maxTimelineBytes)
	panel := timeline.Panels[0]
	sums := make([]float64, 9)
	for i, share := range panel.Bins {
		sums[i%9] += float64(share) / 255 / float64(timeline.Bins)
	}

	// Each colour has a quarter of an eighth of every row, and the critical path a quarter of one row.
	rows := float64(len(panel.Rows))
	for channel, want := range append(slices.Repeat([]float64{rows / 32}, 8), 0.25) {
		if sums[channel] < 0.999*want || sums[channel] > 1.001*want {
			t.Errorf("channel %d has %v, want %v", channel, sums[channel], want)
		}
	}
}

func TestTheNoteOnSpansIsOnlyShownWithSpans(t *testing.T) {
	for lanes, want := range map[int]string{2: "about spans", maxSingleLanes + 1: "about any timeline"} {
		timeline := timelineOf(evenPanel(lanes, 1, "f"))
		timeline.Note = "about any timeline"
		timeline.NoteOnSpans = "about spans"
		if page := pageOf(t, Header{}, timeline); !strings.Contains(page, want+"</figcaption>") {
			t.Errorf("%d lanes lack the note %q", lanes, want)
		}
	}
}

// withWaits explains the gaps of an evenPanel. Each is in two parts: a quarter of a unit for function 1, and half for function 2.
// Both are on the next lane.
func withWaits(panel document.Panel, steps int, name string) document.Panel {
	lanes := len(panel.Lanes)
	panel.Function = func(function int) string { return strconv.Itoa(function) + name }
	panel.Waits = func(yield func(document.Wait) bool) {
		for i := range 2 * lanes * steps {
			lane, step, cause := i%lanes, i/lanes/2, 1+i/lanes%2
			reason := document.Reason{Waiter: 0, Cause: cause, Origin: (lane + 1) % lanes}
			duration := 0.25 * float64(cause)
			if !yield(document.Wait{Lane: lane, Start: float64(step) + duration, Duration: duration, Reason: reason}) {
				return
			}
		}
	}
	return panel
}

func TestWaitsKeepToTheBytesToo(t *testing.T) {
	name := strings.Repeat("<", 99)
	for _, size := range []struct{ lanes, steps int }{{7, 200}, {7, 1000}, {500, 3}} {
		panel := withWaits(evenPanel(size.lanes, size.steps, name), size.steps, name)
		if bytes := len(pageOf(t, Header{}, timelineOf(panel, panel))); bytes > 2_400_000 {
			t.Errorf("%v takes %d bytes", size, bytes)
		}
	}

	one := timelineOf(withWaits(evenPanel(100, 50, name), 50, name))
	several := document.Timelines{Names: make([]string, 12), All: slices.Repeat([]document.Timeline{one}, 12)}
	if bytes := len(pageOf(t, Header{}, several)); bytes > 4_700_000 {
		t.Errorf("a dozen take %d bytes", bytes)
	}
}

func TestABinNamesTheReasonWithMostOfItsWaiting(t *testing.T) {
	const steps = 50_000 // several to a bin
	timeline := packTimeline(timelineOf(withWaits(evenPanel(3, steps, "rank"), steps, "f")), maxTimelineBytes)
	panel := timeline.Panels[0]
	for cell := range 3 * timeline.Bins {
		leading := panel.Leading[cell*bytesPerLeading:]
		reason := panel.Reasons[binary.LittleEndian.Uint16(leading)-1]
		share := float64(leading[2]) / 255
		if timeline.Names[reason.Cause] != "2f" || reason.Row != (cell/timeline.Bins+1)%3 || math.Abs(share-0.5) > 0.05 {
			t.Fatalf("cell %d has %+v, with a share of %v", cell, reason, share)
		}
	}
}
