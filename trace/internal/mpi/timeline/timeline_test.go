package timeline

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/testenv"
)

func TestThePairOfTheComment(t *testing.T) {
	var room pairBytes
	size := putPair(room[:], 5, 0x0102)
	if want := []byte{0b0010_001, 0x05, 0x02, 0x01}; !bytes.Equal(room[:size], want) {
		t.Errorf("got % x, want % x", room[:size], want)
	}
}

func FuzzPair(f *testing.F) {
	f.Add(uint32(0), uint64(0))
	f.Add(uint32(256), uint64(255))
	f.Add(^uint32(0), ^uint64(0))
	f.Fuzz(func(t *testing.T, small uint32, large uint64) {
		var room pairBytes
		size := putPair(room[:], small, large)
		for i := size; i < len(room); i++ { // as the next pair would
			room[i] = 0xff
		}
		if gotSmall, gotLarge, gotSize := pairAt(&room); gotSmall != small || gotLarge != large || gotSize != size || size > longestPair {
			t.Errorf("got %d and %d in %d of %d bytes", gotSmall, gotLarge, gotSize, size)
		}
	})
}

func TestAWorkLogReadsBack(t *testing.T) {
	const sites = 300
	graphSites := make([]int, sites)
	for i := range graphSites {
		graphSites[i] = sites - 1 - i
	}
	selfTimes := rapid.Custom(func(t *rapid.T) SelfTime {
		key := graph.Key(rapid.IntRange(0, graph.KeyCount(sites)-1).Draw(t, "key"))
		return SelfTime{Key: key, Ticks: rapid.Int64Range(0, 1<<53).Draw(t, "ticks")}
	})

	testenv.Check(t, 100, func(t *rapid.T) {
		steps := rapid.SliceOfN(rapid.SliceOf(selfTimes), 1, 100).Draw(t, "steps")
		var log WorkLog
		for i, times := range steps {
			log.Add(times, SiteID(i))
		}

		reader := log.Reader()
		for i, times := range steps {
			work := graph.NewWork(sites, 1, len(times))
			call := reader.CopyStep(work, graphSites, 1)
			var got []SelfTime
			for entry, key := range work.Key {
				got = append(got, SelfTime{Key: key.At(sites - 1 - key.Site()), Ticks: int64(work.Time[entry])})
			}

			resumed := slices.DeleteFunc(slices.Clone(times), func(s SelfTime) bool { return !s.Key.IsResumed() })
			begun := slices.DeleteFunc(slices.Clone(times), func(s SelfTime) bool { return s.Key.IsResumed() })
			if want := slices.Concat(resumed, begun); call != SiteID(i) || !slices.Equal(got, want) {
				t.Fatalf("step %d: got %v and the call %d, want %v", i, got, call, want)
			}
		}
	})
}

// The rank has two calls of its own, and its further threads three and one.
func TestLocate(t *testing.T) {
	rank := &Thread{Further: []*Thread{{Index: 1, FirstCall: 2}, {Index: 2, FirstCall: 5}}}
	rank.Entries.Push()
	rank.Entries.Push()
	run := Run{Threads: rank.WithFurther()}
	for call, want := range []Point{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {1, 2}, {2, 0}} {
		if got := run.Locate(rank.Point(uint32(call))); got != want {
			t.Errorf("call %d: got %v, want %v", call, got, want)
		}
	}
}
