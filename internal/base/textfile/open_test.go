package textfile

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text)) // A buffer cannot fail.
	writer.Close()
	return packed.String()
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for _, content := range []string{"é", "\ufeffé", "e\u0301", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9", gzipped("é")} {
		got, err := ReadFile(testenv.Save(t, "file", content), Small)
		if err != nil || string(got) != "é" {
			t.Errorf("%q gives %q and %v", content, got, err)
		}
	}
}

func TestLimitsOnSize(t *testing.T) {
	_, err := ReadFile(testenv.Save(t, "file", strings.Repeat("a", 1<<20+1)), 1<<20)
	wantError(t, err, "limit of 1 MiB")

	_, err = ReadFile(testenv.Save(t, "file", gzipped(strings.Repeat("a", 17<<20))), Small)
	wantError(t, err, "over 200 times its size")
}

func TestLimitsOnNesting(t *testing.T) {
	braces := strings.Repeat("{", 101)
	wantError(t, CheckDOT("g", []byte(braces)), "nested deeper")
	if err := CheckDOT("g", []byte(`"`+braces+`"`)); err != nil {
		t.Errorf("braces in a label give %v", err)
	}

	decoder, _ := NewXML([]byte(strings.Repeat("<a>", 101)))
	wantError(t, decoder.Decode(&struct{}{}), "nested deeper")
}

func TestJSONErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"count\" 1}":       "f:2: not valid JSON",
		"{\n\n\"count\": true}": `f:3: "count" cannot be a JSON bool`,
		"{\n":                   "f:2: the file is empty or cut short",
	} {
		var value struct{ Count int }
		err := json.NewDecoder(strings.NewReader(text)).Decode(&value)
		wantError(t, JSONError("f", []byte(text), err), want)
	}
}

func TestANameMayBeANumber(t *testing.T) {
	var got [3]Name
	err := json.Unmarshal([]byte(`[-1, "a", "\u0062"]`), &got)
	if err != nil || got != [3]Name{"-1", "a", "b"} {
		t.Errorf("got %q and %v", got, err)
	}
}
