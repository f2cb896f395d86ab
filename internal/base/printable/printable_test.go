package printable

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
)

func TestTextSpellsOutControlCharacters(t *testing.T) {
	if got := Text("größe\x1b[0m\n\u202e"); got != `größe\x1b[0m\n\u202e` {
		t.Errorf("got %q", got)
	}
}

func FuzzJSONKeepsTheValue(f *testing.F) {
	f.Add("a\x7f\u0085\u202e\U0001f600")
	f.Fuzz(func(t *testing.T, name string) {
		want := strings.ToValidUTF8(name, "")
		encoded, _ := json.Marshal(want)
		escaped := JSON(encoded)

		var got string
		err := json.Unmarshal(escaped, &got)
		if err != nil || got != want || strings.ContainsAny(string(escaped), "\x7f\u0085\u202e") {
			t.Errorf("%q became %q (%v)", want, escaped, err)
		}
	})
}

func TestShortKeepsBothEnds(t *testing.T) {
	fits := strings.Repeat("ä", 60)
	if got := Short(fits); got != fits {
		t.Errorf("got %s", got)
	}
	want := strings.Repeat("ä", 39) + "…" + strings.Repeat("ä", 19) + "z"
	if got := Short(fits + "z"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestApartKeepsWhatDiffers(t *testing.T) {
	dots := func(count int) string { return strings.Repeat(".", count) }
	first := dots(50) + "A" + dots(80)
	second := dots(50) + "B" + dots(80)
	third := dots(50) + "B" + dots(40) + "C" + dots(39)

	want := map[string]string{
		first:  dots(20) + "…" + dots(8) + "A" + dots(27) + "…",
		second: dots(20) + "…" + dots(8) + "B" + dots(27) + "…",
		third:  dots(20) + "…" + dots(8) + "B" + dots(27) + "…3",
	}
	if got := Apart([]string{third, "short", first, second}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
