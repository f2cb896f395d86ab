package units

import (
	"strings"
	"testing"
)

func TestWriting(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Time(0, "s"), "0 s"},
		{Time(0.000123456, "s"), "123.5 µs"},
		{Time(-0.005, "s"), "-5 ms"},
		{Time(0.05, "s"), "0.05 s"},
		{Time(999.9, "s"), "999.9 s"},
		{Time(999.96, "s"), "16 min 40 s"},
		{Time(-1883, "s"), "-31 min 23 s"},
		{Time(3599.6, "s"), "1 h"},
		{Time(7190, "s"), "2 h"},
		{Time(94200, "s"), "26 h 10 min"},
		{Time(7336, ""), "7336"},
		{Time(0.005, ""), "0.005"},
		{Number(123456.7), "123457"},
		{Percent(0.25), "25%"},
		{Percent(0.1234), "12.3%"},
		{Percent(0), "0%"},
		{Percent(0.0001), "<0.1%"},
		{Percent(-0.0001), ">-0.1%"},
		{Count(0, "rank"), "0 ranks"},
		{Count(1, "process"), "1 process"},
		{Count(2, "process"), "2 processes"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestParseShare(t *testing.T) {
	for text, want := range map[string]float64{"25%": 0.25, " 0,5 ": 0.5, "1": 1, "12.5 %": 0.125} {
		if got, err := ParseShare(text); err != nil || got != want {
			t.Errorf("%q gives %v and %v, want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"30":     "write 30% or 0.3",
		"101%":   "from 0% to 100%",
		"NaN":    "like 30%",
		"0x1p-1": "like 30%",
	} {
		if _, err := ParseShare(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzShare(f *testing.F) {
	f.Add("1,5e1%")
	f.Fuzz(func(t *testing.T, text string) {
		share, _ := ParseShare(text)
		if !(share >= 0 && share <= 1) {
			t.Errorf("%q gives %v", text, share)
		}
	})
}
