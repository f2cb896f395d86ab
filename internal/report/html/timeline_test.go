package html

import (
	"bytes"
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
	timeline := packTimeline(timelineOf(evenPanel(1000, 8, "f")))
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
		if page := pageOf(t, Header{}, timeline); !strings.Contains(page, `<p class="aside">`+want) {
			t.Errorf("%d lanes lack the note %q", lanes, want)
		}
	}
}
