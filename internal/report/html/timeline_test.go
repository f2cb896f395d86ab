package html

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// evenPlay has every lane work for the first quarter of each unit of time, in eight colours. The first lane is critical.
func evenPlay(lanes, steps int, name string) Play {
	return Play{
		Makespan: float64(steps), Lanes: slices.Repeat([]string{name}, lanes),
		Type: func(k int) Key { return Key{name, Colour(k)} },
		Task: func(task int) string { return strconv.Itoa(task) + name },
		Spans: func(yield func(Span) bool) {
			for i := 0; i < lanes*steps && yield(Span{i % lanes, i / lanes % 8, i, float64(i / lanes), 0.25, i%lanes == 0}); {
				i++
			}
		},
	}
}

var eightKeys = []Key{{"", 0}, {"", 1}, {"", 2}, {"", 3}, {"", 4}, {"", 5}, {"", 6}, {"", 7}}

func TestATimelineKeepsToItsBytes(t *testing.T) {
	for _, play := range []Play{evenPlay(7, 1900, "f"), evenPlay(7, 3700, ""), evenPlay(7, 1900, strings.Repeat("<", 999)), evenPlay(400, 100, "f"), evenPlay(5000, 9, "f")} {
		var written bytes.Buffer
		timeline := NewTimeline("s", "Waiting", eightKeys, play, play)
		if err := (Page{Blocks: []Block{{Timeline: timeline}}}).Write(&written); err != nil || written.Len() > 2_600_000 {
			t.Errorf("%d lanes take %d bytes: %v", len(play.Lanes), written.Len(), err)
		}
	}
}

func TestBinsKeepTheShares(t *testing.T) {
	timeline := NewTimeline("s", "Waiting", eightKeys, evenPlay(1000, 8, "f"))
	panel, sums := timeline.Panels[0], make([]float64, 9)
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
