package textfile

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

type largeItem struct {
	ID   Name
	Time *float64
}

type largeFile struct {
	largeItem
	Kind  string
	Names []Name
	Words []string
	Items []*largeItem
	Inner struct{ Sizes []float64 }
}

const plainJSON = ` {"id": 7, "TIME": -1.5e+2, "kind": "a\n\u00e9\"é", "names": ["x", 1.0], "words": [],
	"other": [true, false, null, {"a": [0, "\\"]}], "items": [{"id": "a", "time": null}, null, {}], "inner": {"sizes": [0, 1E-3]}} `

func TestPlainJSONNeedsNoSecondPass(t *testing.T) {
	cursor := jsonCursor{text: plainJSON}
	var got largeFile
	decoderOf(reflect.TypeFor[largeFile]())(&cursor, reflect.ValueOf(&got).Elem())
	if cursor.hasGivenUp || *got.Time != -150 || len(got.Items) != 3 {
		t.Errorf("got %+v at byte %d", got, cursor.at)
	}
}

func FuzzUnmarshalLarge(f *testing.F) {
	for _, seed := range []string{
		plainJSON, plainJSON[:70], plainJSON + "1", "", "null", "[]", `{"id": true}`, `{"kind": 1}`, `{"kind": "\x"}`, "{\"kind\": \"\t\"}",
		`{"time": 01}`, `{"time": 1.}`, `{"time": 1e999}`, `{"x": -}`, `{"x": nul}`, `{"x": [1,]}`, `{"x": 1,}`, `{"words": ["a", null]}`,
		`{"items": [{"id": 1}], "items": [{"time": 2}]}`, `{"time": 1, "time": null}`, `{"\u212aind": "a"}`,
		`{"words": [` + strings.Repeat(`"a",`, 5000) + `"b"]}`, `{"x": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) { // Decode lets none through.
			return
		}
		var want largeFile
		wantErr := json.Unmarshal([]byte(text), &want)
		got, err := UnmarshalLarge[largeFile]([]byte(text))
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(*got, want) {
			t.Errorf("%q gives %+v and %v, want %+v and %v", text, got, err, want, wantErr)
		}
	})
}
