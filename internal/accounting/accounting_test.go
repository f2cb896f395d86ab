package accounting

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
)

// The names are spelled out, since archives that users keep have them.
var stored = []otf2.Property{
	{Location: 7, Name: "pathtune::wall_time", Value: 50},
	{Location: 7, Name: "pathtune::cpu_time", Value: 40},
	{Location: 7, Name: "pathtune::code_time", Value: 30},
	{Location: 7, Name: "pathtune::queued_time", Value: 20},
	{Location: 7, Name: "pathtune::blocked_time", Value: 10},
	{Location: 0, Name: "pathtune::absent_ranks", Value: 2},
	{Location: 1, Name: "pathtune::absent_ranks", Value: 1},
	{Location: 1, Name: "pathtune::unsampled_time", Value: 1_500_000_000},
	{Location: 2, Name: "pathtune::of_a_later_version", Value: 1},
}

func TestTimesAsProperties(t *testing.T) {
	want := Time{Wall: 50, CPU: 40, Code: 30, Queued: 20, Blocked: 10}
	if got := TimesIn(stored); !maps.Equal(got, map[uint64]Time{7: want}) {
		t.Errorf("read %+v, want %+v", got, want)
	}
	if got := want.Properties(7); !slices.Equal(got, stored[:5]) {
		t.Errorf("wrote %+v", got)
	}
}

func TestLossesAreSummedAndWorded(t *testing.T) {
	notices := LossesIn(stored).Notices()
	if len(notices) != 2 {
		t.Fatalf("got %+v", notices)
	}
	if ranks := notices[0]; ranks.Count != 3 || !ranks.IsFatal || !strings.HasPrefix(ranks.Message, "the record lacks 3 ranks,") {
		t.Errorf("got %+v", ranks)
	}
	if time := notices[1]; time.Count != 1 || time.IsFatal || !strings.HasPrefix(time.Message, "1.5 s of the threads' time") {
		t.Errorf("got %+v", time)
	}
}

func TestEveryKindHasItsOwnPropertyAndAMessage(t *testing.T) {
	var losses Losses
	for kind := range losses {
		losses[kind] = uint64(kind + 1)
	}
	if got := LossesIn(losses.Properties(0)); got != losses {
		t.Errorf("%v came back as %v", losses, got)
	}
	for _, notice := range losses.Notices() {
		if strings.Contains(notice.Message, "%!") {
			t.Errorf("kind %d has the message %q", notice.Kind, notice.Message)
		}
	}
}
